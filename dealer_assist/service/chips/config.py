"""The `[[readers]]` sections of a table's config."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictInt, model_validator

from dealer_assist.core.keywords import plain_keys
from dealer_assist.core.model import Model
from dealer_assist.games.game import Game
from dealer_assist.games.layout import SEATS
from drivers.chips.messages import VENDOR
from drivers.chips.reader import QUIET_S, Antenna, Reader
from drivers.clock import Clock
from drivers.emulation.felt import USUAL_SPOTS, Spot
from drivers.registry import CHIP_READER

_Seat = Annotated[int, Field(ge=SEATS[0], le=SEATS[-1])]
_UsbId = Annotated[StrictInt, Field(ge=0, le=0xFFFF)]
_Outputs = Annotated[
    tuple[Annotated[StrictInt, Field(ge=1, le=8)], ...],
    Field(min_length=1, max_length=3),
    BeforeValidator(lambda outputs: outputs if isinstance(outputs, list | tuple) else [outputs]),
]


class UsbIds(Model):
    vendor: _UsbId = VENDOR
    product: _UsbId | None = None
    serial_number: Annotated[str, Field(coerce_numbers_to_str=True)] | None = None


class ReaderConfig(Model):
    name: Annotated[str, Field(min_length=1, max_length=32)]
    port: Annotated[str, Field(min_length=1)] | None = None
    usb: UsbIds | None = None
    # By seat and spot: the multiplexer's output, or one output for each level of a cascade.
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
        return self

    @property
    def antennas(self) -> dict[Spot, Antenna]:
        return {Spot(seat, name): path for seat, spots in self.seats.items() for name, path in spots.items()}

    def driver(self, clock: Clock, usb_backend: Any = None) -> Reader:
        if self.port:
            return CHIP_READER.driver(CHIP_READER.serial_link(self.port), clock, QUIET_S)
        usb = self.usb or UsbIds()
        link = CHIP_READER.usb_link(usb.vendor, usb.product, usb.serial_number, usb_backend)
        return CHIP_READER.driver(link, clock)


def reader_faults(readers: Sequence[ReaderConfig], games: Iterable[Game] = ()) -> list[str]:
    """What is wrong across readers. Each seat that is fitted needs an antenna for every bet of `games`."""
    owners: dict[Spot, list[str]] = defaultdict(list)
    for reader in readers:
        for spot in reader.antennas:
            owners[spot].append(reader.name)
    faults = [fault for index, reader in enumerate(readers) for fault in _clashes(reader, readers[:index])]
    faults += (
        f"seat {spot.seat} {spot.name} is mapped twice, on {' and '.join(names)}"
        for spot, names in owners.items()
        if len(names) > 1
    )
    played = {"ante", "play"}.union(*(game.bet_on for game in games))
    known = played.union(USUAL_SPOTS)
    faults += (
        f"seat {spot.seat} {spot.name} is no spot of these games: choose from {', '.join(sorted(known))}"
        for spot in owners
        if spot.name not in known
    )
    needed = played.union(spot.name for spot in owners if spot.name in known)
    for seat in sorted({spot.seat for spot in owners}):
        if missing := sorted(name for name in needed if Spot(seat, name) not in owners):
            faults.append(f"seat {seat} has no antenna for {', '.join(missing)}")
    return [f"readers: {fault}" for fault in faults]


def output_text(antenna: Antenna) -> str:
    """As the config has it."""
    return str(antenna[0] if len(antenna) == 1 else list(antenna))


def _clashes(reader: ReaderConfig, earlier: Sequence[ReaderConfig]) -> Iterator[str]:
    for other in earlier:
        if other.name == reader.name:
            yield f"two are named {reader.name}"
        if (other.port, other.usb) == (reader.port, reader.usb):
            yield f"{other.name} and {reader.name} are the same device: give each its port or serial_number"
    antennas = sorted(reader.antennas.items(), key=lambda antenna: antenna[1])
    if not antennas:
        yield f"{reader.name} has no seats: `dealer-assist antennas` maps them"
    for (spot, path), (other_spot, other_path) in pairwise(antennas):
        if other_path[: len(path)] == path:
            both = f"seat {spot.seat} {spot.name} and seat {other_spot.seat} {other_spot.name}"
            yield f"{reader.name}: {both} share output {output_text(path)}"
