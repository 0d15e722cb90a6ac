"""What happened, as the journal stores it. Names and fields are a stored format: add, never rename."""

import re
from datetime import date
from typing import ClassVar, Literal

from dealer_assist.games import Result, Rules
from dealer_assist.model import Model
from dealer_assist.poker import Card
from dealer_assist.table.commands import Command
from dealer_assist.table.people import Approver, Person
from dealer_assist.table.records import Alert, ChipCount, ClosingReport, EndedRound, TroubleKind
from dealer_assist.table.settings import Settings
from dealer_assist.table.stacks import PayoutCheck, Problem, Stack

EVENTS: dict[str, type["Event"]] = {}


class Event(Model):
    KIND: ClassVar[str]
    VERSION: ClassVar[int] = 1
    # A passive event leaves the dealer's step as it was, so a tap in flight still counts.
    PASSIVE: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if not cls.__name__.endswith("Event"):
            cls.KIND = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
            EVENTS[cls.KIND] = cls


class RoundEvent(Event):
    """Belongs to the round in hand."""


# Bets


class StepClosing(RoundEvent):
    folds: tuple[int, ...] = ()
    by_card: bool = False
    cutoff: tuple[Stack, ...] | None = None  # What lay on the open spots when the card was drawn.


class StepHeld(RoundEvent):
    problems: tuple[Problem, ...]


class BetsLocked(RoundEvent):
    """Ends a stage."""

    stacks: tuple[Stack, ...]
    folds: tuple[int, ...] = ()


class BetsEntered(RoundEvent):
    stacks: tuple[Stack, ...]
    replace_all: bool = False


class BetAccepted(RoundEvent):
    stack: Stack
    reason: str


class BetsCorrected(RoundEvent):
    seat: int
    stacks: tuple[Stack, ...]  # All that the seat now has locked.
    reason: str


class ChipsChanged(RoundEvent):
    """A locked bet's chips were changed for valid ones of the same total."""

    PASSIVE = True
    stack: Stack


class WentByHand(RoundEvent):
    what: Literal["cards", "bets"]


class StepReopened(RoundEvent):
    reason: str


# Cards


class CardsDealt(RoundEvent):
    commitments: tuple[str, ...]
    token: str | None = None
    doubtful: bool = False


class DoubtAnswered(RoundEvent):
    was_card: bool


class DeckUnloaded(RoundEvent):
    pass


class Reveal(Model):
    commitment: str
    card: Card | None
    salt: str
    place: str | None  # None for a reading that does not play.


class CardsTurned(RoundEvent):
    reveals: tuple[Reveal, ...]


class CardEntered(RoundEvent):
    place: str
    card: Card


class CardsCorrected(RoundEvent):
    cards: dict[str, Card]
    reason: str


class CardExposed(RoundEvent):
    holder: str
    reason: str


class StubCounted(RoundEvent):
    cards: int
    expected: int


# The round's end


class RoundStopped(RoundEvent):
    trouble: TroubleKind


class RoundResumed(RoundEvent):
    reason: str


class RoundSettled(RoundEvent):
    result: Result


class PayoutChecked(RoundEvent):
    PASSIVE = True
    check: PayoutCheck


class PayoutOverridden(RoundEvent):
    check: PayoutCheck
    reason: str


class SeatsConfirmed(RoundEvent):
    nets: dict[int, int]
    unverified: tuple[int, ...] = ()


class RoundEnded(RoundEvent):
    record: EndedRound
    owed: dict[int, int]  # To seats that were confirmed before a void.


class RoundCorrected(Event):
    record: EndedRound
    owed: dict[int, int]  # To each seat; negative where the seat owes the house.


class DifferencesPaid(Event):
    owed: dict[int, int]


# The table


class TableConfigured(Event):
    rules: Rules
    fingerprint: str
    settings: Settings
    favours_player: tuple[str, ...] = ()
    config_digest: str | None = None  # Set where the config file is the cause.


class RulesApproved(Event):
    rules: str
    reason: str


class DayBegan(Event):
    PASSIVE = True
    day: date


class DealerChanged(Event):
    dealer: Person


class DeckChanged(Event):
    reason: str


class TableOpened(Event):
    count: ChipCount


class BoughtIn(Event):
    amount: int
    seat: int | None = None


class TrayFilled(Event):
    count: ChipCount


class TrayCredited(Event):
    count: ChipCount


class TableClosed(Event):
    report: ClosingReport


# Oversight


class PassiveEvent(Event):
    PASSIVE = True


class AlertRaised(PassiveEvent):
    id: int
    alert: Alert


class AlertAcknowledged(PassiveEvent):
    id: int


class ApprovalAsked(PassiveEvent):
    id: int
    author: Person
    command: Command
    approver: Approver


class ApprovalAnswered(PassiveEvent):
    id: int
    approved: bool


class NoteAdded(PassiveEvent):
    round: int
    text: str


class RoundReviewed(PassiveEvent):
    round: int


class DeviceChanged(PassiveEvent):
    device: str
    reads: Literal["cards", "chips"]
    fault: str | None  # None once it works again.


class RegistryChanged(PassiveEvent):
    """A staff account or a chip was added or changed. Never holds a PIN or its hash."""

    registry: Literal["staff", "chips"]
    change: str
    subjects: tuple[str, ...]
    detail: str = ""


class ServiceStarted(PassiveEvent):
    version: str


class StorageRecovered(PassiveEvent):
    fault: str


class EpochBegan(PassiveEvent):
    """The first entry of an epoch. It names the entry that it chains to."""

    after_epoch: int
    after_sequence: int
    reason: str
