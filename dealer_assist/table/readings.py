"""What the service tells the engine about devices and itself. No caller of the API can send these."""

from typing import Literal

from dealer_assist.core.model import Model
from dealer_assist.games import Rules
from dealer_assist.table.format.events import (
    ChipsChanged,
    CountDiffered,
    DeviceChanged,
    MeterClaimed,
    MeterStaked,
    RegistryChanged,
    ServiceStarted,
    StorageRecovered,
)
from dealer_assist.table.format.meters import Source
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.sealing import Sealed
from dealer_assist.table.format.stacks import PayoutCheck, Problem, Stack
from dealer_assist.table.settings import Settings


class Reading(Model):
    pass


class Offer(Model):
    """Rules that a table may play."""

    rules: Rules
    favours_player: tuple[str, ...] = ()  # Bets on which the player has the edge.


class Configure(Reading):
    offer: Offer
    settings: Settings


class Restate(Reading):
    """Record the rules and the dealer again, so that a new epoch can be read without the one before."""


class Review(Reading):
    """Look at the waiting requests, which time, the felt or an account may have changed."""


class CardsDrawn(Reading):
    """One packet from a shuffler, or one card from any other source."""

    cards: tuple[Sealed, ...]
    token: str | None = None  # The device's name for the packet, so that a resent one counts once.
    doubtful: bool = False  # A failed read that may not stand for a card of its own.


class CardMishap(Reading):
    """The deal may have gone wrong. It matters only while this round still needs cards."""

    kind: Literal["missed_card", "jam", "unloaded"]


class Rewound(Reading):
    """The journal was put back into the round in hand, whose cards may all have been seen since."""


class ChipsCounted(Reading):
    """Fresh scans of the spots that are closing. A spot left out could not be read."""

    stacks: tuple[Stack, ...]
    doubts: tuple[Problem, ...] = ()  # What only the dealer can tell.


class PayoutsSeen(Reading):
    checks: tuple[PayoutCheck, ...]


class MeterTold(Reading):
    """The floor's answer to a claim."""

    claim: str
    amount: int
    keeper: str = ""
    fed: int = 0


class MeterReported(Reading):
    """For the floor's desk: what an entry of a table's asks of a shared meter."""

    table: str
    source: Source
    report: MeterStaked | MeterClaimed
    held: int | None = None  # An answer that the table has from a part of the desk's record that is lost.


class CardShown(Reading):
    """A player's card at the reader, before anybody has said where they sit."""

    number: str


class SeatedElsewhere(Reading):
    """The floor has seen this sitting's player sit down at another table."""

    sitting: str


class RaiseAlert(Reading):
    alert: Alert


class Observe(Reading):
    """A fact for the record that needs no decision."""

    event: ChipsChanged | CountDiffered | DeviceChanged | RegistryChanged | ServiceStarted | StorageRecovered
