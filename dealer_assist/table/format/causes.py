"""What an alert, a new epoch or a device's fault is about, as facts. `wording` puts them into words."""

from typing import Annotated, Literal

from pydantic import Field

from dealer_assist.core.model import Model, added
from dealer_assist.table.format.differences import Difference
from dealer_assist.table.format.registries import MadeAt, PinSource
from dealer_assist.table.format.sittings import Bar
from dealer_assist.table.format.stacks import PayoutVerdict

TroubleKind = Literal[
    "misdeal",
    "extra_card",
    "duplicate_card",
    "jam",
    "missed_card",
    "cards_differ",
    "house_card_exposed",
    "board_card_exposed",
    "bad_stub",
    "several",
    "called_misdeal",
    "rewound",
]
Misfit = Literal["gap", "fork", "twin", "damaged"]  # Why a floor set an entry aside.
FaultCode = Literal[
    "starting",
    "not_connected",
    "silent",
    "stuck",
    "garbled",
    "busy",
    "misconfigured",
    "unread_spots",
    "poor_antenna",
    "jam",
    "door_open",
    "missing_card",
    "extra_card",
    "duplicate_card",
    "unreadable_card",
    "sort_mode",
    "wrong_machine",
    "wrong_version",
    "other",
]


class DeviceFault(Model):
    code: FaultCode
    seats: tuple[int, ...] = added(())  # Whose chips cannot be read.
    detail: str = added("")  # Format 1 kept the words alone.


# Why an epoch began


class Restored(Model):
    code: Literal["restored"] = "restored"


class FloorAhead(Model):
    """The floor has this entry, which the table's journal lacks."""

    code: Literal["floor_ahead"] = "floor_ahead"
    epoch: int
    sequence: int


class Salvaged(Model):
    """The journal's end was lost or may have been, or entries are missing before it."""

    code: Literal["salvaged"] = "salvaged"
    missing: int  # Entries that are known to be.


EpochCause = Annotated[Restored | FloorAhead | Salvaged, Field(discriminator="code")]


# Alerts at a table


class MovedFrom(Model):
    code: Literal["moved_from"] = "moved_from"
    seat: int
    bet: str


class WrongPayout(Model):
    code: Literal["wrong_payout"] = "wrong_payout"
    verdict: PayoutVerdict


class Stoppage(Model):
    code: Literal["stoppage"] = "stoppage"
    trouble: TroubleKind


class TrayCounted(Model):
    code: Literal["tray_counted"] = "tray_counted"
    shift: int
    counted: int


class OnPaper(Model):
    code: Literal["on_paper"] = "on_paper"
    shift: int
    paper: int
    dealer: str


class PlayerCash(Model):
    """The alert's amount is the sum of their buy-ins."""

    code: Literal["player_cash"] = "player_cash"
    player: str
    day: str
    currency: str
    threshold: int
    tables: tuple[str, ...] = added(())  # Where the floor raises it.


class CurrencyWaits(Model):
    code: Literal["currency_waits"] = "currency_waits"
    old: str
    new: str


class ClockStepped(Model):
    code: Literal["clock_stepped"] = "clock_stepped"
    minutes: int


class NewKey(Model):
    code: Literal["new_key"] = "new_key"
    old: str  # Fingerprints.
    new: str
    table: str = added("")  # Where the floor raises it.


class IdTaken(Model):
    code: Literal["id_taken"] = "id_taken"


class WentOn(Model):
    code: Literal["went_on"] = "went_on"
    lacked: FloorAhead
    epoch: int


class Guessed(Model):
    code: Literal["guessed"] = "guessed"
    source: PinSource
    attempts: int
    locked_out: tuple[str, ...] = added(())  # The first few.
    names: tuple[tuple[str, str], ...]  # Each after its staff id.


class Repaired(Model):
    code: Literal["repaired"] = "repaired"
    count: int
    first: tuple[Difference, ...]
    evidence: str  # The name of the copy that was made before. Empty after a salvage.


class PinRecovered(Model):
    code: Literal["pin_recovered"] = "pin_recovered"
    staff_id: str
    name: str
    login: str  # On the computer, of whoever did it.


class BadgeTouched(Model):
    code: Literal["badge_touched"] = "badge_touched"
    badge: str
    staff_id: str
    name: str
    reason: str  # Of its block.


class NoBackup(Model):
    code: Literal["no_backup"] = "no_backup"
    hours: int


class RoomLeft(Model):
    code: Literal["room_left"] = "room_left"
    free_mb: int
    total_mb: int


class BarredPlayer(Model):
    code: Literal["barred_player"] = "barred_player"
    player: str
    bar: Bar
    table: str = added("")  # Where the floor raises it, for a table that lacked the bar.


class Evidence(Model):
    first_round: int
    last_round: int
    power_of_ten: int  # By which the suspicion fits better than chance.


class PlayEvidence(Evidence):
    code: Literal["play_evidence"] = "play_evidence"
    house_card: Literal["first", "second", "either"]
    decisions: int
    departures: int  # From best play.
    agreed: int  # Departures that were right, given that card.
    tenths_by_chance: int
    # Where the evidence follows a player. The first and last round then count that player's own.
    player: str = added("")
    places: tuple[tuple[str, int, int], ...] = added(())  # Each table, with its first and last round.


class DealEvidence(Evidence):
    code: Literal["deal_evidence"] = "deal_evidence"
    source: Literal["shuffler", "shoe", "scanner", "hand"]
    cards: str  # A card, a rank, a suit, "high" or "repeats".
    holder: Literal["any", "house", "board"] | int
    dealt: int
    found: int
    by_chance: int


# Alerts of the floor


class TwoTables(Model):
    code: Literal["two_tables"] = "two_tables"
    rounds: tuple[tuple[str, int], ...]  # Table and number, sorted.


class SetAside(Model):
    code: Literal["set_aside"] = "set_aside"
    why: Misfit
    table: str
    epoch: int = added(0)  # Of the entry, where one is to blame.
    sequence: int = added(0)


class BadSignature(Model):
    code: Literal["bad_signature"] = "bad_signature"
    table: str


class UnreadableMessage(Model):
    code: Literal["unreadable_message"] = "unreadable_message"
    table: str


class NewEpoch(Model):
    code: Literal["new_epoch"] = "new_epoch"
    table: str
    epoch: int
    cause: EpochCause | None
    prizes: tuple[int, ...] = added(())  # The rounds of which it forgot a correction that moved the meter.


class InRound(Model):
    code: Literal["in_round"] = "in_round"
    table: str
    round: int


Withdrawal = Literal["blocked", "disabled", "demoted", "new secret"]
Uptake = Literal["taken", "already", "overtaken", "only_manager", "no_manager"]


class UsedMeanwhile(Model):
    """What a table did with an account or a chip while it lacked a change."""

    code: Literal["used_meanwhile"] = "used_meanwhile"
    table: str
    change: Withdrawal
    subject: str  # A staff id or a UID.
    name: str = added("")
    first_ms: int
    last_ms: int
    rounds: tuple[int, ...] = added(())
    sign_ins: int = added(0)
    steps: int = added(0)
    signatures: int = added(0)
    badge: str = added("")  # Where it is the subject's badge that was blocked.


class BarredAtTable(Model):
    """A table has disabled this account, or blocked the alert's chips."""

    code: Literal["barred_at_table"] = "barred_at_table"
    made_at: MadeAt
    by: str  # A name.
    uptake: Uptake
    staff_id: str = added("")
    name: str = added("")
    reason: str = added("")
    badge: str = added("")  # Where it has blocked that account's badge instead.


AlertCause = Annotated[
    MovedFrom
    | WrongPayout
    | Stoppage
    | TrayCounted
    | OnPaper
    | PlayerCash
    | CurrencyWaits
    | ClockStepped
    | NewKey
    | IdTaken
    | WentOn
    | Guessed
    | Repaired
    | PinRecovered
    | BadgeTouched
    | NoBackup
    | RoomLeft
    | BarredPlayer
    | PlayEvidence
    | DealEvidence
    | TwoTables
    | SetAside
    | BadSignature
    | UnreadableMessage
    | NewEpoch
    | InRound
    | UsedMeanwhile
    | BarredAtTable,
    Field(discriminator="code"),
]
