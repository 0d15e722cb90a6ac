"""What the shoe and the scanners share: they only talk, and say each thing once."""

from abc import ABC, abstractmethod
from typing import Generic, Protocol, TypeVar

from drivers.cards.source import Report
from drivers.clock import Clock
from drivers.links import Link

Message = TypeVar("Message")
Parsed_co = TypeVar("Parsed_co", covariant=True)

# A message that stops short for this long will not be finished.
UNFINISHED_S = 0.5
_KEPT_BYTES = 128


class Parser(Protocol[Parsed_co]):
    @property
    def patience_s(self) -> float:
        """The silence after which it is flushed."""

    def feed(self, data: bytes) -> "tuple[Parsed_co, ...]": ...

    def flush(self) -> "tuple[Parsed_co, ...]":
        """Give up on an unfinished message."""


class Listener(Generic[Message]):
    def __init__(self, link: Link, parser: Parser[Message], clock: Clock) -> None:
        self._link = link
        self._parser = parser
        self._clock = clock
        self._heard_at: float | None = None  # Of the last bytes, until the parser is flushed.
        self._unspent = b""
        self.heard = b""  # What the latest messages were made of. For a technician's eyes, never for a log.

    def listen(self, timeout_s: float) -> tuple[Message, ...]:
        if not self._link.is_open:
            self._flush()
            self._open()
            timeout_s = 0  # The caller learns at once that the link is up.
        patience_s = self._parser.patience_s
        if data := self._link.read(timeout_s if self._heard_at is None else min(timeout_s, patience_s)):
            self._heard_at, self._unspent = self._clock.now(), (self._unspent + data)[-_KEPT_BYTES:]
            if messages := self._parser.feed(data):
                self.heard, self._unspent = self._unspent, b""
            return messages
        if self._heard_at is None or self._clock.now() - self._heard_at < patience_s:
            return ()
        return self._flush()

    def close(self) -> None:
        self._link.close()

    def _flush(self) -> tuple[Message, ...]:
        self.heard, self._unspent, self._heard_at = self._unspent or self.heard, b"", None
        return self._parser.flush()

    def _open(self) -> None:
        self._link.open()


class OneWayDriver(Listener[Message], ABC):
    keeps_backlog = False
    fault = None
    identity = ""

    @property
    def ready(self) -> bool:
        return self._link.is_open

    def poll(self, timeout_s: float) -> list[Report]:
        return [report for message in self.listen(timeout_s) for report in self._interpret(message)]

    def acknowledge(self) -> None:
        """The device does not listen."""

    @abstractmethod
    def _interpret(self, message: Message) -> list[Report]: ...
