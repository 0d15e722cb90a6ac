"""The host's side of the packet shuffler protocol."""

from drivers.cards.shuffler import codec
from drivers.cards.source import CaughtUp, Mishap, Packet, Report
from drivers.clock import Clock
from drivers.links import Link

SILENT_AFTER_S = 3.5  # Three heartbeats.
_HELLO_EVERY_S = 1.0


class ShufflerDriver:
    keeps_backlog = True

    def __init__(self, link: Link, clock: Clock, serial_number: str | None = None) -> None:
        self._link = link
        self._clock = clock
        self._serial_number = serial_number
        self._parser = codec.FrameParser()
        self._status: codec.Status | None = None  # None while out of contact.
        self._caught_up = False
        self._silent = False
        self._quiet_s = self._hello_at = self._ask_at = 0.0
        self._reported: codec.Ack | None = None  # The newest event.
        self._owes_ack = False
        self.wanted: tuple[int, int] | None = None  # Cards in the first packet, and in each later one.
        self._asked: tuple[int, int] | None = None  # And not granted yet.
        self._refused: tuple[int, int] | None = None  # The status since then has other sizes.
        self._last_dealt = codec.USUAL_PACKETS

    @property
    def can_be_set(self) -> bool:
        return bool(self._status and self._status.packets)

    @property
    def deals_otherwise(self) -> bool:
        """Than `wanted`. A machine that cannot be told is taken to go on as it last dealt."""
        if self._status is None or self.wanted is None:
            return False
        if self.can_be_set:
            return self._status.packets != self.wanted == self._refused
        return self.wanted != self._last_dealt

    @property
    def ready(self) -> bool:
        return self._link.is_open and self._caught_up and not self.fault

    @property
    def fault(self) -> str | None:
        status = self._status
        if status is None:
            return "silent" if self._silent else None
        return self._stranger(status) or (None if status.fault == codec.NO_FAULT else status.fault)

    @property
    def identity(self) -> str:
        return f"{self._status.model}, serial number {self._status.serial_number}" if self._status else ""

    def poll(self, timeout_s: float) -> list[Report]:
        if not self._link.is_open:
            self._status, self._caught_up = None, False
            self._link.open()
            self._quiet_s, self._hello_at = 0.0, self._clock.now()
        if self._status is None and self._clock.now() >= self._hello_at:
            self._hello_at = self._clock.now() + _HELLO_EVERY_S
            self._link.write(codec.encode(codec.Hello()))
        self._ask_for_packets()

        began = self._clock.now()
        data = self._link.read(timeout_s)
        # Only time spent listening counts as silence, so a stalled host does not blame the machine.
        self._quiet_s += min(self._clock.now() - began, timeout_s)
        reports: list[Report] = []
        for message in self._parser.feed(data):
            if isinstance(message, codec.Status):
                reports += self._on_status(message)
            elif isinstance(message, codec.Event):
                reports += self._on_event(message)
        if self._quiet_s >= SILENT_AFTER_S:
            self._status, self._caught_up, self._silent = None, False, True
        return reports

    def acknowledge(self) -> None:
        if self._owes_ack and self._reported and self._link.is_open:
            self._owes_ack = False
            self._link.write(codec.encode(self._reported))

    def close(self) -> None:
        self._link.close()

    def _ask_for_packets(self) -> None:
        status, wanted = self._status, self.wanted
        if not (status and status.packets and wanted) or self._stranger(status):
            return
        # Once a second at most, since a machine that cannot obey answers at once.
        too_soon = wanted == self._asked and self._clock.now() < self._ask_at
        if wanted != status.packets and not too_soon:
            self._asked, self._ask_at = wanted, self._clock.now() + _HELLO_EVERY_S
            self._link.write(codec.encode(codec.Packets(*wanted)))

    def _stranger(self, status: codec.Status) -> str | None:
        if status.version != codec.VERSION:
            return "wrong_version"
        return None if self._serial_number in (None, status.serial_number) else "wrong_machine"

    def _on_status(self, status: codec.Status) -> list[Report]:
        if self._status is None or self._status.run != status.run:
            self._caught_up = False
        self._status, self._silent, self._quiet_s = status, False, 0.0
        self._asked = self._refused = None if self._asked == status.packets else self._asked
        if self._caught_up or status.waiting or self._stranger(status):
            return []
        self._caught_up = True
        return [CaughtUp(_token(status.run, status.deal, status.taken))]

    def _on_event(self, event: codec.Event) -> list[Report]:
        status, last = self._status, self._reported
        if status is None or status.run != event.run or self._stranger(status):
            return []  # Not acknowledged, so it comes again once we know who speaks.
        self._owes_ack, self._quiet_s = True, 0.0
        if last and last.run == event.run and event.sequence <= last.sequence:
            return []
        self._reported = codec.Ack(event.run, event.sequence)
        if not isinstance(event, codec.Taken):
            return [Mishap("unloaded" if isinstance(event, codec.Unloaded) else "jam")]
        size, (first, later) = len(event.cards.split()), self._last_dealt
        self._last_dealt = (size, later) if event.packet == 1 else (first, size)
        packet = Packet(
            cards=tuple(None if card == codec.UNREAD else card for card in event.cards.split()),
            token=_token(event.run, event.deal, event.packet) or "",
            follows=_token(event.run, event.deal, event.packet - 1),
            delayed=not self._caught_up,
        )
        # A bridge cannot always keep a machine from dealing a sorted or short deck.
        return [packet, Mishap("jam")] if self.fault else [packet]


def _token(run: str, deal: int, packet: int) -> str | None:
    return f"{run}.{deal}.{packet}" if packet > 0 else None
