"""The `[[readers]]` sections of a table's config."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictInt, model_validator

from dealer_assist.core.keywords import plain_keys
from dealer_assist.core.model import Model
from dealer_assist.games import GAMES
from dealer_assist.games.game import Game
from dealer_assist.games.layout import SEATS
from dealer_assist.games.side_bets import shared_side_bets
from drivers.chips.messages import VENDOR
from drivers.chips.reader import QUIET_S, Antenna, Reader
from drivers.clock import Clock
from drivers.emulation.felt import USUAL_SPOTS, Spot
from drivers.registry import CHIP_READER

_Seat = Annotated[int, Field(ge=SEATS[0], le=SEATS[-1])]
_UsbId = Annotated[StrictInt, Field(ge=0, le=0xFFFF)]
_Outputs = Annotated[
    tuple[Annotated[StrictInt, Field(ge=1, le=8)], ...],
    Field(max_length=3),
    BeforeValidator(lambda outputs: outputs if isinstance(outputs, list | tuple) else [outputs]),
]


class UsbIds(Model):
    vendor: _UsbId = VENDOR
    product: _UsbId | None = None
    serial_number: Annotated[str, Field(coerce_numbers_to_str=True)] | None = None


class ReaderConfig(Model):
    name: Annotated[str, Field(min_length=1, max_length=32)]
    port: Annotated[str, Field(min_length=1)] | None = None
    baud: Annotated[int, Field(ge=300, le=4_000_000)] | None = None
    usb: UsbIds | None = None
    # By seat and spot: one output for each level of multiplexers, and none without a multiplexer.
    seats: dict[_Seat, dict[Annotated[str, Field(max_length=32)], _Outputs]] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _in_any_case(cls, given: object) -> object:
        faults: list[str] = []
        plain = plain_keys(given, faults) if isinstance(given, dict) else given
        if faults:
            raise ValueError("\n".join(faults))
        return plain

    @model_validator(mode="after")
    def _has_one_link(self) -> Self:
        if (self.port is None) == (self.usb is None):
            raise ValueError("needs either port or usb")
        if self.usb and self.baud:
            raise ValueError("baud: does not apply to a reader on USB")
        return self

    @property
    def antennas(self) -> dict[Spot, Antenna]:
        return {Spot(seat, name): path for seat, spots in self.seats.items() for name, path in spots.items()}

    def driver(self, clock: Clock, usb_backend: Any = None) -> Reader:
        if self.port:
            return CHIP_READER.driver(CHIP_READER.serial_link(self.port, self.baud), clock, QUIET_S)
        usb = self.usb or UsbIds()
        link = CHIP_READER.usb_link(usb.vendor, usb.product, usb.serial_number, usb_backend)
        return CHIP_READER.driver(link, clock)


def reader_faults(
    readers: Sequence[ReaderConfig], games: Collection[Game] = (), *, mapped: bool = True
) -> list[str]:
    """What is wrong across readers. Unless they must be `mapped`, antennas may still be lacking."""
    owners: dict[Spot, list[str]] = defaultdict(list)
    for reader in readers:
        for spot in reader.antennas:
            owners[spot].append(reader.name)
    faults = [
        fault for index, reader in enumerate(readers) for fault in _clashes(reader, readers[:index], games)
    ]
    faults += (
        f"seat {spot.seat} {spot.name} is mapped twice, on {' and '.join(names)}"
        for spot, names in owners.items()
        if len(names) > 1
    )
    # A table stays fitted for a shipped bet that it does not offer for now.
    known = _played([*games, *GAMES.values()]).union(shared_side_bets())
    faults += (
        f"seat {spot.seat} {spot.name} is no spot of these games: choose from {', '.join(sorted(known))}"
        for spot in owners
        if spot.name not in known
    )
    if mapped:
        faults += yet_to_map(readers, games)
    return [f"readers: {fault}" for fault in faults]


def yet_to_map(readers: Sequence[ReaderConfig], games: Collection[Game]) -> Iterator[str]:
    """To deal, each reader needs a seat, and each seat that is fitted an antenna for every bet of `games`."""
    for reader in readers:
        if not reader.antennas:
            yield f"{reader.name} has no seats: `dealer-assist antennas` maps them"
    spots = {spot for reader in readers for spot in reader.antennas}
    needed = _played(games).union(spot.name for spot in spots if spot.name in USUAL_SPOTS)
    for seat in sorted({spot.seat for spot in spots}):
        if missing := sorted(name for name in needed if Spot(seat, name) not in spots):
            yield f"seat {seat} has no antenna for {', '.join(missing)}"


def may_share(spot: str, other: str, games: Collection[Game]) -> bool:
    """A further side bet can lie on the antenna of a spot that its game lacks."""
    both = {spot, other}
    return not both.issubset(USUAL_SPOTS) and not any(both.issubset(game.bet_on) for game in games)


def output_text(antenna: Antenna) -> str:
    """As the config has it."""
    return str(antenna[0] if len(antenna) == 1 else list(antenna))


def _played(games: Collection[Game]) -> set[str]:
    return {"ante", "play"}.union(*(game.bet_on for game in games))


def _clashes(reader: ReaderConfig, earlier: Sequence[ReaderConfig], games: Collection[Game]) -> Iterator[str]:
    for other in earlier:
        if other.name == reader.name:
            yield f"two are named {reader.name}"
        if (other.port, other.usb) == (reader.port, reader.usb):
            yield f"{other.name} and {reader.name} are the same device: give each its port or serial_number"
    antennas = sorted(reader.antennas.items(), key=lambda antenna: antenna[1])
    for (spot, path), (other_spot, other_path) in combinations(antennas, 2):
        is_one = (spot.seat, path) == (other_spot.seat, other_path)
        if other_path[: len(path)] == path and not (is_one and may_share(spot.name, other_spot.name, games)):
            both = f"seat {spot.seat} {spot.name} and seat {other_spot.seat} {other_spot.name}"
            shared = f"output {output_text(path)}" if path else "the reader's one socket: use a multiplexer"
            yield f"{reader.name}: {both} share {shared}"
            if not path:  # It clashes with every other.
                return
