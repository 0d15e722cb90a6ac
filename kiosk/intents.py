"""What a tap or a key can mean."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from dealer_assist.api import Action

Layer = Literal["digits", "letters", "capitals", "symbols", "accents"]


@dataclass(frozen=True)
class Do:
    action: Action
    seat: int | None = None  # That it was offered for.
    others: tuple[Action, ...] = ()  # Offered beside its form.
    then: int | None = None  # The seat to go on with.
    field: int = 0  # Of its form, to begin at.


@dataclass(frozen=True)
class Page:
    """Show this in place of the table. `number` is a seat, a page of a list, or so many rounds back."""

    name: Literal[
        "table",
        "menu",
        "seat",
        "alerts",
        "devices",
        "rules",
        "recall",
        "corrections",
        "requests",
        "debts",
        "tray",
        "players",
        "languages",
    ]
    number: int = 0


@dataclass(frozen=True)
class Choose:
    """The seat that is shown large, or whose bets or cards are entered."""

    seat: int


@dataclass(frozen=True)
class PickRank:
    rank: str


@dataclass(frozen=True)
class PickCard:
    card: str


@dataclass(frozen=True)
class Type:
    characters: str


@dataclass(frozen=True)
class Answer:
    value: str | int | bool


@dataclass(frozen=True)
class GoTo:
    field: int


@dataclass(frozen=True)
class Switch:
    layer: Layer


@dataclass(frozen=True)
class Speak:
    language: str


class Order(Enum):
    ERASE = auto()
    NEXT = auto()
    SUBMIT = auto()
    ASK_PIT = auto()
    READ_ON = auto()
    CANCEL = auto()
    SIGN_OUT = auto()


TABLE = Page("table")
