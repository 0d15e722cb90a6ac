"""The machine's side of the packet shuffler protocol. It shuffles in no time."""

import random
from collections import deque

from drivers.cards.hands import EmulatedCardSource
from drivers.cards.shuffler import codec
from drivers.emulation.felt import Felt
from drivers.emulation.wire import LINE_FAULTS, Wire

MACHINE_FAULTS = (
    "jam",
    "door_open",
    "missing_card",
    "extra_card",
    "duplicate_card",
    "unreadable_card",
    "sort_mode",
)
_HEARTBEAT_S = 1.0
_RESEND_S = 0.3
_MAX_WAITING = 64
_PACKET_SIZES = range(1, 11)


class EmulatedShuffler(EmulatedCardSource):
    faults = (*MACHINE_FAULTS, "reboot", "unplug", *LINE_FAULTS)
    _BAUD = codec.BAUD
    _state: str
    _deal: int
    _taken: int

    def __init__(self, felt: Felt, wire: Wire, serial_number: str = "E-0001", seed: int = 0) -> None:
        super().__init__(felt, wire)
        self.fault: str | None = None  # While one stands, no card comes out.
        self.first_packet, self.later_packets = codec.USUAL_PACKETS  # Cards in each, from the next deal on.
        self.can_be_set = True  # Otherwise it neither tells those sizes nor takes any from the host.
        self._packet = self.later_packets  # Of the deal under way.
        self._serial_number = serial_number
        self._random = random.Random(seed)
        self._parser = codec.FrameParser()
        self._heartbeat_at = self._resend_at = 0.0
        self._power_up()

    def shuffle(self) -> None:
        with self.wire.lock:
            self.unload()
            super().shuffle()
            self._deal += 1
            self._enter("shuffling")
            if not self.fault:
                self._enter("ready")

    def draw(self) -> tuple[str, ...]:
        with self.wire.lock:
            if self.fault or self._state not in ("ready", "packet"):
                return ()
            if not self._taken:
                self._packet = self.later_packets
            cards = self.felt.draw(self._packet if self._taken else self.first_packet)
            if cards:
                self._taken, self._state = self._taken + 1, "packet"
                self._queue(codec.Taken(*self._next_number(), self._deal, self._taken, " ".join(cards)))
            return cards

    def unload(self) -> None:
        with self.wire.lock:
            if self._taken:
                self._taken, self._state = 0, "unloading"
                self._queue(codec.Unloaded(*self._next_number()))
                self._enter("empty")

    def clear(self) -> None:
        """A deck that was being shuffled is ready afterwards. One that was being dealt is out."""
        with self.wire.lock:
            super().clear()
            if self.fault:
                self.fault = None
                self._enter("ready" if self._state == "shuffling" else self._state)

    @property
    def busy(self) -> bool:
        return super().busy or (bool(self._events) and self.wire.connected)

    def receive(self, data: bytes) -> None:
        for message in self._parser.feed(data):
            if isinstance(message, codec.Hello):
                self._send_status()
                self._send_oldest()
            elif isinstance(message, codec.Packets) and self.can_be_set:
                if message.first in _PACKET_SIZES and message.later in _PACKET_SIZES:
                    self.first_packet, self.later_packets = message.first, message.later
                self._send_status()
            elif self._events and message == codec.Ack(self._run, self._events[0].sequence):
                self._events.popleft()
                if self._events:
                    self._send_oldest()
                else:
                    self._send_status()

    def tick(self) -> None:
        now = self.wire.clock.now()
        if now >= self._heartbeat_at:
            self._send_status()
        if now >= self._resend_at:
            self._send_oldest()

    def _suffer(self, fault: str) -> None:
        if fault == "reboot":
            # A deck that has given out no card stays in the machine, and is shuffled again.
            state = "empty" if self._taken else self._state
            self._power_up()
        else:
            self.fault = fault
            state = "empty" if self._taken or self._state == "empty" else "shuffling"
            if self._taken:
                self._taken = 0
                self._queue(codec.Aborted(*self._next_number()))
        self._enter(state)

    def _power_up(self) -> None:
        self._run = f"{self._random.getrandbits(32):08X}"
        self._state = "empty"
        self._sequence = self._deal = self._taken = 0
        self._events: deque[codec.Event] = deque()

    def _next_number(self) -> tuple[str, int]:
        self._sequence += 1
        return self._run, self._sequence

    def _enter(self, state: str) -> None:
        self._state = state
        self._send_status()

    def _queue(self, event: codec.Event) -> None:
        self._events.append(event)
        if len(self._events) > _MAX_WAITING:
            self._events.popleft()
        elif len(self._events) == 1:
            self._send_oldest()

    def _send_oldest(self) -> None:
        if self._events:
            self._resend_at = self.wire.clock.now() + _RESEND_S
            self._send(codec.encode(self._events[0]))

    def _send_status(self) -> None:
        self._heartbeat_at = self.wire.clock.now() + _HEARTBEAT_S
        status = codec.Status(
            version=codec.VERSION,
            model="Emulated shuffler",
            serial_number=self._serial_number,
            run=self._run,
            state=self._state,
            fault=self.fault or codec.NO_FAULT,
            deal=self._deal,
            taken=self._taken,
            waiting=len(self._events),
            packets=(self.first_packet, self.later_packets) if self.can_be_set else None,
        )
        self._send(codec.encode(status))
