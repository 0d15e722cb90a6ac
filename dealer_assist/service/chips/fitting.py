"""The technician's use of a reader, with no table running: checking it, and finding its antennas."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager

from dealer_assist.core.errors import ExplainedError
from dealer_assist.service.checks import Finding
from dealer_assist.service.chips.config import ReaderConfig, output_text
from dealer_assist.service.devices import Surroundings
from drivers.chips.reader import Antenna, Reader, ReaderError
from drivers.errors import DriverError

Fitted = tuple[str, Antenna]  # With its reader's name.

_SCANS = 5
_TRIES = 3
_OUTPUTS = range(1, 9)
_LEVELS = 3


def check_reader(config: ReaderConfig, surroundings: Surroundings) -> Iterator[Finding]:
    """The reader first, then each antenna that fails."""
    with closing(config.driver(surroundings.clock_for(config.name), surroundings.usb_backend)) as reader:
        try:
            version = reader.identify()
            yield Finding(config.name, True, f"{version.model}, firmware {version.firmware}.")
            working, chips = 0, set[str]()
            for spot, antenna in config.antennas.items():
                try:
                    chips |= chips_on(reader, antenna)
                    working += 1
                except ReaderError as error:
                    if not error.is_local:
                        raise
                    where = f"Seat {spot.seat} {spot.name}, output {output_text(antenna)}"
                    yield Finding(config.name, False, f"{where}: {error}", error.remedy)
            text = f"{working} of {len(config.antennas)} antennas work. Chips seen: {len(chips)}."
            yield Finding(config.name, working == len(config.antennas), text)
        except DriverError as error:
            yield Finding(config.name, False, str(error), error.remedy)


def chips_on(reader: Reader, antenna: Antenna, scans: int = _SCANS) -> set[str]:
    """The chips that most scans find: one that is missed once counts, and one cross-read does not."""
    hits: Counter[str] = Counter()
    done = failures = 0
    while done < scans:
        try:
            reader.aim(antenna)
            hits.update(reader.inventory().uids)
            done += 1
        except ReaderError:
            failures += 1
            if failures == _TRIES:
                raise
    return {uid for uid, count in hits.items() if count * 2 > scans}


class AntennaFinder:
    """Tells which antenna lies under a chip."""

    def __init__(self, readers: Mapping[str, Reader]) -> None:
        self._readers = readers
        self.antennas: list[Fitted] = []
        for name, reader in readers.items():
            with explained(name):
                self.antennas += ((name, antenna) for antenna in _antennas_of(reader))

    def with_chips(self) -> list[Fitted]:
        return [(name, antenna) for name, antenna in self.antennas if self._has_chips(name, antenna)]

    def _has_chips(self, name: str, antenna: Antenna) -> bool:
        """One quick scan, and a closer look if that sees something."""
        with explained(name):
            return all(chips_on(self._readers[name], antenna, scans) for scans in (1, _SCANS))


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except DriverError as error:
        raise ExplainedError(f"{name}: {error} {error.remedy}") from None


def _antennas_of(reader: Reader, above: Antenna = ()) -> Iterator[Antenna]:
    """Every output with a working antenna, through all levels of multiplexers."""
    for antenna in ((*above, output) for output in _OUTPUTS):
        if len(antenna) < _LEVELS and _fault_of(reader, (*antenna, 1)) != "multiplexer":
            yield from _antennas_of(reader, antenna)
        elif _fault_of(reader, antenna) is None:
            yield antenna


def _fault_of(reader: Reader, antenna: Antenna) -> str | None:
    try:
        chips_on(reader, antenna, scans=1)
    except ReaderError as error:
        if not error.is_local:
            raise
        return error.kind
    return None
