"""What the shoe and the scanners share: they only talk, and say each thing once."""

from abc import ABC, abstractmethod
from typing import Generic, Protocol, TypeVar

from drivers.cards.source import Report
from drivers.clock import Clock
from drivers.links import Link

Message = TypeVar("Message")
Parsed_co = TypeVar("Parsed_co", covariant=True)

# A message that stops short for this long will not be finished.
_UNFINISHED_S = 0.5


class Parser(Protocol[Parsed_co]):
    def feed(self, data: bytes) -> "tuple[Parsed_co, ...]": ...

    def flush(self) -> "tuple[Parsed_co, ...]":
        """Give up on an unfinished message."""


class OneWayDriver(ABC, Generic[Message]):
    keeps_backlog = False
    fault = None
    identity = ""

    def __init__(self, link: Link, parser: Parser[Message], clock: Clock) -> None:
        self._link = link
        self._parser = parser
        self._clock = clock
        self._heard_at = clock.now()

    @property
    def ready(self) -> bool:
        return self._link.is_open

    def poll(self, timeout_s: float) -> list[Report]:
        return [report for message in self.listen(timeout_s) for report in self._interpret(message)]

    def listen(self, timeout_s: float) -> tuple[Message, ...]:
        """The messages themselves, in place of `poll`."""
        if not self._link.is_open:
            self._parser.flush()
            self._open()
            timeout_s = 0  # The caller learns at once that the link is up.
        if data := self._link.read(timeout_s):
            self._heard_at = self._clock.now()
            return self._parser.feed(data)
        return self._parser.flush() if self._clock.now() - self._heard_at >= _UNFINISHED_S else ()

    def acknowledge(self) -> None:
        """The device does not listen."""

    def close(self) -> None:
        self._link.close()

    def _open(self) -> None:
        self._link.open()

    @abstractmethod
    def _interpret(self, message: Message) -> list[Report]: ...
