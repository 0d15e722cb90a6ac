"""The one interface of all card sources, and what they report. A card is two letters, such as "Th"."""

from dataclasses import dataclass, field
from typing import Literal, Protocol


@dataclass(frozen=True)
class Packet:
    """Cards taken from a shuffler. None is a card that it could not read."""

    cards: tuple[str | None, ...] = field(repr=False)
    token: str
    follows: str | None  # The token of the packet before it in the same deal.
    delayed: bool  # Taken while the host was not listening.


@dataclass(frozen=True)
class CaughtUp:
    """Contact is made, and everything that waited has been reported."""

    last_packet: str | None  # Its token, if a deal is under way.


@dataclass(frozen=True)
class Card:
    card: str = field(repr=False)
    # The same card as in the message before: surely read twice, or perhaps.
    repeat: Literal["sure", "perhaps"] | None = None


@dataclass(frozen=True)
class Unread:
    """A message that stands for one card or for none."""


@dataclass(frozen=True)
class Garbled:
    """Bytes that may stand for any number of cards."""


@dataclass(frozen=True)
class Mishap:
    kind: Literal["missed_card", "jam", "unloaded"]


Report = Packet | CaughtUp | Card | Unread | Garbled | Mishap


class CardSource(Protocol):
    """A driver. It opens its link by itself, and again after each `LinkError` that it lets pass."""

    # Whether cards drawn while the link is down are still reported afterwards.
    keeps_backlog: bool

    @property
    def ready(self) -> bool:
        """In contact, and without a fault."""

    @property
    def fault(self) -> str | None:
        """What the device says is wrong, or "silent". With None and not ready, contact is being made."""

    @property
    def identity(self) -> str:
        """What the device calls itself, if it can say."""

    def poll(self, timeout_s: float) -> list[Report]: ...

    def acknowledge(self) -> None:
        """Everything reported so far is durable."""

    def close(self) -> None: ...
