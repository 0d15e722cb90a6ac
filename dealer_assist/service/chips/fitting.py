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
    """The reader first, then its antennas: those that are mapped, or else whichever it has."""
    with closing(config.driver(surroundings.clock_for(config.name), surroundings.usb_backend)) as reader:
        try:
            version = reader.identify()
            yield Finding(config.name, True, f"{version.model}, firmware {version.firmware}.")
            yield from _check_mapped(config, reader) if config.antennas else [_survey(config.name, reader)]
        except DriverError as error:
            yield Finding(config.name, False, str(error), error.remedy)


def _check_mapped(config: ReaderConfig, reader: Reader) -> Iterator[Finding]:
    working, chips = 0, set[str]()
    for spot, antenna in config.antennas.items():
        try:
            chips |= chips_on(reader, antenna)
            working += 1
        except ReaderError as error:
            if not error.is_local:
                raise
            where = f"Seat {spot.seat} {spot.name}" + f", output {output_text(antenna)}" * bool(antenna)
            yield Finding(config.name, False, f"{where}: {error}", error.remedy)
    text = f"{working} of {len(config.antennas)} antennas work. Chips seen: {len(chips)}."
    yield Finding(config.name, working == len(config.antennas), text)


def _survey(name: str, reader: Reader) -> Finding:
    antennas = list(_antennas_of(reader))
    if not antennas:
        return Finding(name, False, "No antenna works.", "Check the antennas' cables and their tuning.")
    seen = f"Chips seen: {len({uid for antenna in antennas for uid in chips_on(reader, antenna)})}."
    if antennas == [()]:
        advice = "For a trial, give it seats.1 = { ante = [] }. If a multiplexer is fitted, check it."
        return Finding(name, True, f"One antenna, and no multiplexer answers. {seen}", advice)
    return Finding(name, True, f"Antennas on outputs {', '.join(map(output_text, antennas))}. {seen}")


def chips_on(reader: Reader, antenna: Antenna, scans: int = _SCANS) -> set[str]:
    """The chips that most scans find: one that is missed once counts, and one cross-read does not."""
    hits: Counter[str] = Counter()
    done = failures = 0
    while done < scans:
        try:
            reader.aim(antenna)
            found = reader.inventory()
            if found.warned:  # The table makes do with it, but a technician can mend it.
                raise ReaderError("antenna")
            hits.update(found.uids)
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
    """Every working antenna, through all levels of multiplexers, or on the reader itself."""
    if len(above) < _LEVELS and _fault_of(reader, (*above, 1)) != "multiplexer":
        for output in _OUTPUTS:
            yield from _antennas_of(reader, (*above, output))
    elif _fault_of(reader, above) is None:
        yield above


def _fault_of(reader: Reader, antenna: Antenna) -> str | None:
    try:
        chips_on(reader, antenna, scans=1)
    except ReaderError as error:
        if not error.is_local:
            raise
        return error.kind
    return None
