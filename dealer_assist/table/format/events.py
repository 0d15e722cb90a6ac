"""What happened, as the journal stores it."""

from datetime import date
from typing import ClassVar, Literal

from pydantic import JsonValue

from dealer_assist.core.model import Model, added
from dealer_assist.games import Result
from dealer_assist.games.meters import Contribution
from dealer_assist.games.prizes import WrittenShare
from dealer_assist.poker import Card
from dealer_assist.table.format.causes import DeviceFault, EpochCause, TroubleKind
from dealer_assist.table.format.configuration import StoredRules, StoredSettings
from dealer_assist.table.format.meters import MeterReason, MeterTerms, Source
from dealer_assist.table.format.people import Approver, Person
from dealer_assist.table.format.records import Alert, ChipCount, ClosingReport, Debt, EndedRound, Paper
from dealer_assist.table.format.registries import (
    AccountState,
    BadgeState,
    BadgeUse,
    ChipRating,
    ChipsState,
    Guesses,
    MadeAt,
    Registry,
    RegistryChange,
)
from dealer_assist.table.format.signing import fingerprint_of
from dealer_assist.table.format.sittings import Leaving, PlayerState, Rated
from dealer_assist.table.format.stacks import ChipAnswer, PayoutCheck, Problem, Stack
from dealer_assist.table.format.terms import Payout, Terms

EVENTS: dict[str, type["Event"]] = {}  # By kind.
# A replay works out what the dealer's screen said. Raise this when a cue changes, so that none is misquoted.
SCREEN = 1


class Event(Model):
    KIND: ClassVar[str]
    VERSION: ClassVar[int]
    # A passive event leaves the dealer's step as it was, so a tap in flight still counts.
    PASSIVE: ClassVar[bool]

    def __init_subclass__(cls, kind: str = "", version: int = 1, passive: bool = False) -> None:
        super().__init_subclass__()
        if kind:
            cls.KIND, cls.VERSION, cls.PASSIVE = kind, version, passive
            EVENTS[kind] = cls


class RoundEvent(Event):
    """Belongs to the round in hand."""


# Bets


class StepClosing(RoundEvent, kind="step_closing"):
    folds: tuple[int, ...] = ()
    by_card: bool = False
    cutoff: tuple[Stack, ...] | None = None  # What lay on the open spots when the card was drawn.
    answer: ChipAnswer | None = added(None)


class StepHeld(RoundEvent, kind="step_held"):
    problems: tuple[Problem, ...]


class BetsLocked(RoundEvent, kind="bets_locked"):
    """Ends a stage."""

    stacks: tuple[Stack, ...]
    folds: tuple[int, ...] = ()


class BetsEntered(RoundEvent, kind="bets_entered"):
    stacks: tuple[Stack, ...]
    replace_all: bool = False  # Formats 1 and 2.


class BetAccepted(RoundEvent, kind="bet_accepted"):
    stack: Stack
    reason: str


class BetsCorrected(RoundEvent, kind="bets_corrected"):
    seat: int
    stacks: tuple[Stack, ...]  # All that the seat now has locked.
    reason: str


class ChipsChanged(RoundEvent, kind="chips_changed", passive=True):
    """A locked bet's chips were changed for valid ones of the same total."""

    stack: Stack


class DealerBetPlaced(RoundEvent, kind="dealer_bet_placed"):
    """It lies beside the player's bet of that name. An amount of 0 takes it back."""

    stack: Stack


class WentByHand(RoundEvent, kind="went_by_hand"):
    what: Literal["cards", "bets"]


class StepReopened(RoundEvent, kind="step_reopened"):
    reason: str


# Cards


class CardsDealt(RoundEvent, kind="cards_dealt"):
    commitments: tuple[str, ...]
    token: str | None = None
    doubtful: bool = False


class DoubtAnswered(RoundEvent, kind="doubt_answered"):
    was_card: bool


class DeckUnloaded(RoundEvent, kind="deck_unloaded"):
    pass


class Reveal(Model):
    commitment: str
    card: Card | None
    salt: str
    place: str | None  # None for a reading that does not play.


class CardsTurned(RoundEvent, kind="cards_turned"):
    reveals: tuple[Reveal, ...]


class CardEntered(RoundEvent, kind="card_entered"):
    place: str
    card: Card


class CardErased(RoundEvent, kind="card_erased"):
    """The dealer took back a card that they had typed."""

    place: str
    card: Card


class CardsCorrected(RoundEvent, kind="cards_corrected"):
    cards: dict[str, Card]
    reason: str


class CardExposed(RoundEvent, kind="card_exposed"):
    holder: str
    reason: str


class StubCounted(RoundEvent, kind="stub_counted"):
    cards: int
    expected: int


# The round's end


class RoundStopped(RoundEvent, kind="round_stopped"):
    trouble: TroubleKind
    by_one_tap: bool = added(False)  # Of the dealer's, which can be a slip.


class RoundResumed(RoundEvent, kind="round_resumed"):
    reason: str
    slip: bool = added(False)  # The dealer took the stop back.


class SeatsSettled(RoundEvent, kind="seats_settled"):
    """While cards are still being entered: the house's hand, and the seats that have just become known."""

    result: Result


class RoundSettled(RoundEvent, kind="round_settled"):
    result: Result


class PayoutChecked(RoundEvent, kind="payout_checked", passive=True):
    check: PayoutCheck


class PayoutSigned(RoundEvent, kind="payout_signed"):
    payout: Payout


class PayoutOverridden(RoundEvent, kind="payout_overridden"):
    check: PayoutCheck
    reason: str


class SeatsConfirmed(RoundEvent, kind="seats_confirmed"):
    nets: dict[int, int]
    unverified: tuple[int, ...] = ()
    owed: bool = added(False)  # Their wins were booked as debts, and not paid.


class DealerBetsSettled(RoundEvent, kind="dealer_bets_settled"):
    """Once for each seat: what is in the tip box stays there."""

    nets: dict[int, int]


class RoundEnded(RoundEvent, kind="round_ended"):
    record: EndedRound
    owed: dict[int, int]  # To seats that were confirmed before a void.
    screen: int = added(0)  # The `SCREEN` that showed the round. Formats 1 and 2 do not say.
    at_ms: int = added(0)  # Only where it keeps a sitting open.


class RoundCorrected(Event, kind="round_corrected"):
    record: EndedRound
    owed: dict[int, int]  # To each seat; negative where the seat owes the house.
    by_meter: bool = added(False)  # Nobody corrected anything: a prize's amount has come from the floor.
    for_rating: bool = added(False)  # Nor here: a seat's round was given to a player.

    @property
    def corrects(self) -> bool:
        return not (self.by_meter or self.for_rating)


class DebtsBooked(Event, kind="debts_booked"):
    """Follows each `owed`, and takes it over. Format 1 kept that only until the next bets."""

    debts: tuple[Debt, ...]
    # Added too, though no result stands behind them: a write-off undone, or the tip box's due put right.
    adjustments: tuple[Debt, ...] = added(())


class DebtSettled(Event, kind="debt_settled"):
    debt: Debt
    written_off: bool = False
    reason: str = ""


class DifferencesPaid(Event, kind="differences_paid"):
    """Format 1 alone."""

    owed: dict[int, int]


# The meter. A table reports stakes and claims. The meter's keeper, that table or the floor, books them.


class MeterEvent(Event):
    pass


class MeterStaked(MeterEvent, kind="meter_staked", passive=True):
    """What a round owes the meter has changed by so much. Negative after a void or a correction."""

    terms: MeterTerms
    round: int
    change: Contribution


class MeterClaimed(MeterEvent, kind="meter_claimed", passive=True):
    terms: MeterTerms
    round: int
    id: str
    shares: dict[int, WrittenShare]  # By seat, in paying order. With none, it only withdraws a claim.
    replaces: str = added("")
    at_most: int | None = added(None)  # For an ended round: the meter as it stood then.


class MeterAnswered(MeterEvent, kind="meter_answered", passive=True):
    round: int
    claim: str
    amount: int  # The meter that the shares are of.
    # From a floor, which can lose its journal: its head then, and what stakes had put on the meter.
    keeper: str = added("")
    fed: int = added(0)


class MeterOpened(MeterEvent, kind="meter_opened", passive=True):
    terms: MeterTerms


class MeterMoved(MeterEvent, kind="meter_moved", passive=True):
    """The keeper's alone. A meter and its reserve are the sums of these."""

    meter: str
    reason: MeterReason
    amount: int
    reserve: int = added(0)
    table: str = added("")  # Where it is not the keeper.
    round: int | None = added(None)
    claim: str = added("")
    source: Source | None = added(None)  # With `table`.
    stood_at: int = added(0)  # Before a prize. On a floor also after stakes.
    note: str = added("")  # Of an adjustment.


# Sittings. Play never waits for one, so all are passive.


class SittingEvent(Event):
    seat: int
    rated: Rated
    at_ms: int


class SittingOpened(SittingEvent, kind="sitting_opened", passive=True):
    pass


class SittingMoved(SittingEvent, kind="sitting_moved", passive=True):
    to: int


class SittingPaused(SittingEvent, kind="sitting_paused", passive=True):
    paused: bool  # Or it goes on.


class SittingClosed(SittingEvent, kind="sitting_closed", passive=True):
    why: Leaving
    active_ms: int  # Where nobody saw the player leave, its time counts up to here.


# The table


class TableConfigured(Event, kind="table_configured", version=2):
    rules: StoredRules
    fingerprint: str
    settings: StoredSettings
    favours_player: tuple[str, ...] = ()
    config_digest: str | None = None  # Set where the config file is the cause.


class RulesApproved(Event, kind="rules_approved"):
    rules: str
    reason: str


class DayBegan(Event, kind="day_began", passive=True):
    day: date


class DealerChanged(Event, kind="dealer_changed"):
    dealer: Person


class DeckChanged(Event, kind="deck_changed"):
    reason: str


class TableOpened(Event, kind="table_opened"):
    count: ChipCount


class BoughtIn(Event, kind="bought_in"):
    amount: int
    seat: int | None = None
    rated: Rated | None = added(None)


class ChipsMoved(Event):
    count: ChipCount
    serial: int = added(0)
    cashier: str = added("")
    runner: str = added("")


class TrayFilled(ChipsMoved, kind="tray_filled"):
    pass


class TrayCredited(ChipsMoved, kind="tray_credited"):
    pass


class PaperReversed(Event, kind="paper_reversed"):
    paper: Paper
    reason: str


class TableClosed(Event, kind="table_closed"):
    report: ClosingReport


class HeadSigned(Event, kind="head_signed", passive=True):
    """Ends the step of a round's end or a closing, or the one in which a key is taken up."""

    key: str  # Ed25519, in hex, as is the signature.
    signature: str
    closing: str = added("")  # After a closing: the head that is signed.

    def on(self, report: ClosingReport) -> ClosingReport:
        return report.model_copy(update={"head": self.closing, "key": fingerprint_of(self.key)})


class CountDiffered(Event, kind="count_differed", passive=True):
    """A closing count that was entered, and not signed at once."""

    variance: int


class DropCounted(Event, kind="drop_counted", passive=True):
    shift: int
    counted: int
    recorded: int


# Oversight


class AlertRaised(Event, kind="alert_raised", version=2, passive=True):
    id: int
    alert: Alert


class AlertAcknowledged(Event, kind="alert_acknowledged", passive=True):
    id: int
    withdrawn: bool = added(False)  # With the slip that raised it.


class ApprovalAsked(Event, kind="approval_asked", version=2, passive=True):
    id: int
    author: Person
    command: dict[str, JsonValue]  # As it was sent.
    approver: Approver
    terms: Terms | None = added(None)  # Format 1 has none.
    at_ms: int = added(0)
    epoch: int = added(0)
    again: bool = added(False)  # The same request, whose terms have changed.
    lapses: bool = added(False)  # Format 1 dropped it, with no entry, as soon as the table moved on.


Lapse = Literal[
    "disabled", "relief", "shift", "moved_on", "tray_moved", "expired", "revised", "restored", "moot",
    "role",
]  # fmt: skip


class ApprovalAnswered(Event, kind="approval_answered", passive=True):
    id: int
    approved: bool
    by: Person | None = added(None)
    reason: str = added("")
    withdrawn: bool = added(False)
    lapse: Lapse | None = added(None)

    @property
    def outcome(self) -> Literal["approved", "refused", "withdrawn", "lapsed"]:
        if self.lapse:
            return "lapsed"
        return "withdrawn" if self.withdrawn else "approved" if self.approved else "refused"


class SignedByBadge(Event, kind="signed_by_badge", passive=True):
    """Begins the step whose approver gave a badge in place of an id."""

    badge: BadgeUse


class NoteAdded(Event, kind="note_added", passive=True):
    round: int
    text: str


class RoundReviewed(Event, kind="round_reviewed", passive=True):
    round: int


class DeviceChanged(Event, kind="device_changed", version=2, passive=True):
    device: str
    reads: Literal["cards", "chips"]
    fault: DeviceFault | None  # None once it works again.


class RegistryChanged(Event, kind="registry_changed", passive=True):
    """A registry was changed. Never holds a PIN, a badge's number, the hash of either, or a player's name."""

    registry: Registry
    change: RegistryChange
    subjects: tuple[str, ...]
    detail: str = ""
    # As they stand afterwards. Left out where `change` and `detail` say it all.
    accounts: tuple[AccountState, ...] = added(())
    chips: tuple[ChipsState, ...] = added(())
    players: tuple[PlayerState, ...] = added(())  # But those that are a number and no more.
    as_of_ms: int = added(0)  # When the floor read what it sent, by its own clock.
    made_at: MadeAt | None = added(None)
    guesses: Guesses | None = added(None)
    token: str = added("")  # SHA-256 of a sign-in's token.
    rating: ChipRating | None = added(None)
    badges: tuple[BadgeState, ...] = added(())
    badge: BadgeUse | None = added(None)  # Of a sign-in.


class ServiceStarted(Event, kind="service_started", passive=True):
    version: str


class StorageRecovered(Event, kind="storage_recovered", passive=True):
    fault: str


class EpochBegan(Event, kind="epoch_began", version=2, passive=True):
    """The first entry of an epoch. It names the entry that it chains to."""

    after_epoch: int
    after_sequence: int
    cause: EpochCause | None
    reason: str = added("")  # Format 1 kept the words alone.
