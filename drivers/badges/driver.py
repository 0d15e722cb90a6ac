"""Turns what a reader says into touches. A card that lies on the reader makes no further one."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from drivers.cards.one_way import Listener, Parser
from drivers.cards.scanner.codec import Message, NoScan, Scan
from drivers.cards.scanner.driver import enable_reports
from drivers.chips.reader import QUIET_S, Reader
from drivers.clock import Clock
from drivers.errors import DriverError
from drivers.links import Link

AWAY_S = 1.0  # A card must be gone this long before it counts again.
SETTLING_S = 0.5  # What is read so soon after the link opens lay there already.
_NUMBER = re.compile(r"[ -~]{4,128}")
_BETWEEN_SCANS_S = 0.1


@dataclass(frozen=True)
class Touch:
    number: str | None = field(repr=False)  # None if it could not be read.


def number_in(message: Message) -> str | None:
    code = message.code.strip() if isinstance(message, Scan) else ""
    return code if _NUMBER.fullmatch(code) else None


class BadgeReader(ABC):
    def __init__(self, link: Link, clock: Clock) -> None:
        self._link, self._clock = link, clock
        self._answers_since_s: float | None = None
        self._last_read_s: dict[str | None, float] = {}

    @property
    def ready(self) -> bool:
        return self._answers_since_s is not None and self._clock.now() - self._answers_since_s >= SETTLING_S

    def poll(self, timeout_s: float) -> list[Touch]:
        """Opens the link if need be. Raises `DriverError`."""
        try:
            numbers = self._read(timeout_s)
        except DriverError:
            self._answers_since_s = None
            raise
        now_s = self._clock.now()
        if self._answers_since_s is None:
            self._answers_since_s = now_s
        # Time in which nobody listened is no proof that a card was away.
        lying = self._last_read_s
        new = [Touch(number) for number in dict.fromkeys(numbers) if number not in lying]
        self._last_read_s = {number: at_s for number, at_s in lying.items() if now_s - at_s < AWAY_S}
        self._last_read_s |= dict.fromkeys(numbers, now_s)
        return new if self.ready else []

    def close(self) -> None:
        self._link.close()

    @abstractmethod
    def _read(self, timeout_s: float) -> list[str | None]: ...


class _Listener(Listener[Message]):
    def _open(self) -> None:
        super()._open()
        enable_reports(self._link)


class TalkingReader(BadgeReader):
    """It sends each number unasked."""

    def __init__(self, parser: type[Parser[Message]], link: Link, clock: Clock) -> None:
        super().__init__(link, clock)
        self._listener = _Listener(link, parser(), clock)

    def _read(self, timeout_s: float) -> list[str | None]:
        return [number_in(each) for each in self._listener.listen(timeout_s) if not isinstance(each, NoScan)]


class PolledReader(BadgeReader):
    """A FEIG reader with one antenna, and no multiplexer."""

    def __init__(self, link: Link, clock: Clock) -> None:
        super().__init__(link, clock)
        self._reader = Reader(link, clock, QUIET_S)

    def _read(self, timeout_s: float) -> list[str | None]:
        self._clock.sleep(min(timeout_s, _BETWEEN_SCANS_S))
        self._reader.aim(())
        return [*sorted(self._reader.inventory().uids)]
