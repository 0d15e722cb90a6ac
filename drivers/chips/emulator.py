"""A reader, its multiplexers and the air above the felt, byte for byte."""

import random
from collections import Counter
from collections.abc import Mapping
from typing import Literal, get_args

from drivers.chips import messages as m
from drivers.chips.frames import Frame, FrameParser
from drivers.chips.reader import QUIET_S, Antenna
from drivers.emulation.felt import Felt, Spot
from drivers.emulation.usb_bus import UsbDevice
from drivers.emulation.wire import Wire

# The first two befall a chip in one inventory, the others a scan.
Fault = Literal[
    "missed_read", "cross_read", "partial_scan", "air_error", "antenna_fault", "failed_selection", "reboot"
]
FAULTS: tuple[Fault, ...] = get_args(Fault)

USB_PRODUCT = 0x0002
REBOOT_S = 2.0
# A model, not a measurement. With the quiet before each request, a spot takes 55 ms.
_REPLY_S = {m.VERSION: 0.005, m.SELECT: 0.010, m.RF_RESET: 0.015, m.INVENTORY: 0.015}
_CHIP_S = 0.015
_TAGS_PER_PAGE = 16
_MR102 = bytes.fromhex("02 06 00 00 4D 00 08")
_SELECTED, _NOT_SELECTED = bytes.fromhex("00 00 00 47 0F"), bytes.fromhex("00 00 11 4F 0E")


def _neighbours(spot: Spot, felt: Felt) -> tuple[Spot, ...]:
    """A seat's spots lie close together, and its Blind next to the following seat's Ante."""
    return tuple(
        other
        for other in felt.spots
        if (other.seat == spot.seat and other != spot)
        or (spot.name, other.name, other.seat - spot.seat) in (("blind", "ante", 1), ("ante", "blind", -1))
    )


def modelled_scan_s(chips: int) -> float:
    """For one spot behind one multiplexer."""
    return (
        sum(_REPLY_S[command] + QUIET_S for command in (m.SELECT, m.RF_RESET, m.INVENTORY)) + chips * _CHIP_S
    )


class EmulatedReader:
    """With `timed` off it answers at once. On a manual clock the timing model costs no real time."""

    def __init__(
        self,
        felt: Felt,
        wire: Wire,
        antennas: Mapping[Spot, Antenna],
        seed: int | None = None,
        timed: bool = True,
    ) -> None:
        self.wire = wire
        self.timed = timed
        self.rates: dict[Fault, float] = {}
        self.injected: Counter[Fault] = Counter()  # The faults that have happened.
        self.dead_tags: set[str] = set()
        self.broken_antennas: set[Spot] = set()
        self.detuned_antennas: set[Spot] = set()  # They read, with an RF warning.
        self.host_mode = True
        self._felt = felt
        self._neighbours = {spot: _neighbours(spot, felt) for spot in antennas}
        self._spots = {antenna: spot for spot, antenna in antennas.items()}
        # A multiplexer hangs on every output that leads to an antenna at a deeper level.
        self._multiplexers = {antenna[:level] for antenna in self._spots for level in range(len(antenna))}
        self._random = random.Random(seed)
        self._parser = FrameParser(m.COMMANDS)
        self._armed: set[Fault] = set()
        self._selected: Antenna = ()
        self._silenced: set[str] = set()
        self._unsent: list[str] = []
        self._ready_at = 0.0
        self._booted_at = float("-inf")
        wire.attach(self)

    def usb_device(self, serial_number: str) -> UsbDevice:
        return UsbDevice(self.wire, m.VENDOR, USB_PRODUCT, serial_number, "Emulated ID ISC.MR102")

    def inject(self, fault: Fault) -> None:
        """Once, at the next chance."""
        self._armed.add(fault)

    def receive(self, data: bytes) -> None:
        for request in self._parser.feed(data):
            now = self.wire.clock.now()
            if request.command == m.INVENTORY and self._strikes("reboot"):
                self._booted_at, self._selected = now + REBOOT_S, ()
            if now < self._booted_at:
                continue
            payload, chips = self._answer(request)
            delay_s = max(self._ready_at - now, 0) + _REPLY_S[request.command] + chips * _CHIP_S
            self._ready_at = now + delay_s + QUIET_S if self.timed else now
            self.wire.send(Frame(0, request.command, payload).encode(), delay_s if self.timed else 0)

    def tick(self) -> None:
        """A reader in host mode says nothing unasked."""

    def _answer(self, request: Frame) -> tuple[bytes, int]:
        """The reply from its status on, and how many chips were read for it."""
        if request.command == m.SELECT:
            return self._select(request.payload), 0
        if request.command == m.RF_RESET:
            self._silenced, self._unsent = set(), []
            return bytes([m.OK]), 0
        if request.command == m.VERSION:
            return bytes([m.OK]) + _MR102, 0
        if not self.host_mode:
            return bytes([m.NOT_IN_HOST_MODE]), 0
        if request.payload == m.NEXT_PAGE:
            return self._page(), 0
        return self._inventory() if request.payload == m.FIRST_PAGE else (bytes([m.BAD_PARAMETER]), 0)

    def _select(self, data: bytes) -> bytes:
        if len(data) != len(m.SELECT_PREFIX) + 3 or not data.startswith(m.SELECT_PREFIX):
            return bytes([m.BAD_PARAMETER])
        level, output = data[-3], data[-2]
        above = self._selected[: level - 1]
        reached = len(above) == level - 1 and above in self._multiplexers
        if not reached or not 1 <= output <= 8 or self._strikes("failed_selection"):
            return _NOT_SELECTED
        self._selected = (*above, output)
        return _SELECTED

    def _inventory(self) -> tuple[bytes, int]:
        spot = self._spots.get(self._selected)
        if spot is None or spot in self.broken_antennas or self._strikes("antenna_fault"):
            return bytes([m.RF_WARNING]), 0
        if self._strikes("air_error"):
            return bytes([m.AIR_ERROR]), 0
        felt, now_s, chance = self._felt, self.wire.clock.now(), self._random
        reached = list(felt.answering(spot, now_s, chance))
        if bleed := felt.bleeds.get(spot):
            beyond = felt.answering(bleed.source, now_s, chance)
            # A weak chip does not carry so far.
            reached += (uid for uid in beyond if uid not in felt.weak and chance.random() < bleed.seen)
        heard = [uid for uid in reached if not self._strikes("missed_read")]
        if "cross_read" in self.rates or self._armed:
            heard += (
                uid
                for near in self._neighbours[spot]
                for uid in felt.chips_on(near)
                if self._strikes("cross_read") and uid in felt.answering(near, now_s, chance)
            )
        found = [
            uid for uid in dict.fromkeys(heard) if uid not in self._silenced and uid not in self.dead_tags
        ]
        self._silenced.update(found)
        if self._strikes("partial_scan"):
            part = found[: self._random.randint(0, min(len(found), _TAGS_PER_PAGE))]
            return _tag_list(self._random.choice(m.PARTIAL), part), len(found)
        if spot in self.detuned_antennas:
            return _tag_list(m.RF_WARNING, found[:_TAGS_PER_PAGE]), len(found)
        self._unsent = found
        return self._page(), len(found)

    def _page(self) -> bytes:
        page, self._unsent = self._unsent[:_TAGS_PER_PAGE], self._unsent[_TAGS_PER_PAGE:]
        return _tag_list(m.MORE if self._unsent else m.OK if page else m.NO_TAG, page)

    def _strikes(self, fault: Fault) -> bool:
        if fault in self._armed or (fault in self.rates and self._random.random() < self.rates[fault]):
            self._armed.discard(fault)
            self.injected[fault] += 1
            return True
        return False


def _tag_list(status: int, uids: list[str]) -> bytes:
    if not uids:
        return bytes([status])
    return bytes([status, len(uids)]) + bytes.fromhex("".join(f"{m.ISO_15693:02X}00{uid}" for uid in uids))
