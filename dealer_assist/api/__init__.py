"""The table API's schema: all that a kiosk knows. Amounts are in hundredths; every text is plain text."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, SecretStr

from dealer_assist.core.model import added
from dealer_assist.wording.language import PLAIN, Voice

DEFAULT_PORT = 8470
DEFAULT_URL = f"http://127.0.0.1:{DEFAULT_PORT}"
PLAIN_HEADER = "Plain-English"  # With any value: a program wants its answers so, whoever has signed in.
HEARTBEAT_S = 1.0  # The live stream sends a view or a comment at least this often.

Role = Literal["dealer", "supervisor", "manager", "auditor"]


class Message(BaseModel):
    # Unknown fields are ignored, so that an older kiosk can follow a newer service.
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


def _known_keys(given: object) -> object:
    return {key: given[key] for key in Voice._fields if key in given} if isinstance(given, dict) else given


# The voice that a message is worded in, as an object. It is left out while it is plain English.
Spoken = Annotated[Voice, BeforeValidator(_known_keys), PlainSerializer(Voice._asdict, dict[str, str])]


# Requests and their answers


class Welcome(Message):
    """What a screen may know before anybody has signed in."""

    voice: Spoken = PLAIN


class Credentials(Message):
    id: Annotated[str, Field(max_length=64)]
    secret: Annotated[SecretStr, Field(max_length=256)]


class StaffMember(Message):
    id: str
    name: str
    role: Role


class SignedIn(Message):
    token: str  # Sent back as "Authorization: Bearer ...".
    person: StaffMember
    voice: Spoken = added(PLAIN)  # Theirs.


class Line(Message):
    text: str
    urgent: bool = False
    cards: tuple[str, ...] = added(())  # Shown beside the text.


class Refused(Message):
    """The body of every answer with a status of 400 or more."""

    # signed_out, forbidden, needs_approval, read_back, stale, checking, refused, invalid or storage.
    # From a floor also unknown: the table has not said whether it did it.
    code: str
    message: str
    approver: Role | None = None
    why: str = added("")  # For a refusal by the table: what `message` says, as a code with its facts.
    facts: dict[str, Any] = added({})
    terms: tuple[Line, ...] = added(())  # What is signed for, or read back.
    seen: str = added("")  # Goes with the command again, to say that these terms were shown.
    voice: Spoken = added(PLAIN)


# What can be done


class Choice(Message):
    label: str
    value: str | int | bool
    card: str | None = added(None)  # That it stands for.


class Input(Message):
    """One answer that an action needs. It goes into the action's command at `path`."""

    kind: Literal["text", "amount", "number", "choice", "card"]
    label: str
    path: tuple[str, ...]
    also: tuple[tuple[str, ...], ...] = ()  # Further paths that get the same answer.
    value: str | int | bool | None = None  # To start from.
    choices: tuple[Choice, ...] = ()  # All options of a choice; shortcuts for a text or an amount.
    chip: int | None = None  # For a number that counts chips of this value.
    optional: bool = False  # Left out of the command when it has no answer.
    signed: bool = added(False)  # An amount that may be below zero.
    fixed: bool = added(False)  # An amount that is its one choice, or nothing.


class Action(Message):
    """A command that is legal now. With no inputs and no approver it is sent by one tap."""

    id: str
    label: str
    command: dict[str, Any]
    inputs: tuple[Input, ...] = ()
    approver: Role | None = None  # As far as known: any command can be answered with needs_approval.
    explanation: str = ""
    chosen: bool = added(False)  # It is in force, and a tap takes it back.


class Menu(Message):
    title: str
    actions: tuple[Action, ...]
    # The id and label of all that it can ever offer, in an order that stays the same.
    places: tuple[tuple[str, str], ...] = ()


class CardRequest(Message):
    """The dealer is asked for a turned card. The answer goes into the command as "card"."""

    place: str
    label: str
    remaining: int
    taken: tuple[str, ...]  # Turned cards only.
    command: dict[str, Any]


# The felt


class CardView(Message):
    place: str
    state: Literal["absent", "face_down", "unknown", "face_up"]  # Unknown: turned, but not read.
    card: str | None = None
    plays: bool = False  # In its holder's hand. For the board, see `HandView.cards`.
    decides: bool = False


class HandView(Message):
    name: str
    cards: tuple[str, ...]  # Those that play.


class ChipCut(Message):
    value: int
    count: int


class BetView(Message):
    name: str
    label: str
    spot: str  # ante, blind, play or side. Further side bets have spots of their own.
    amount: int = 0
    chips: tuple[ChipCut, ...] = ()
    state: Literal["open", "locked", "unread"] = "open"
    by_hand: bool = False
    wrong: bool = False
    alarm: bool = added(False)  # Its chips are not those that were locked.
    note: str = ""  # Such as "4x".
    collected: bool = added(False)  # Its chips go into the tray once it is locked.


class PayoutLine(Message):
    bet: str
    label: str
    action: Literal["pay", "push", "take"]
    stake: int
    amount: int  # Won for a pay; the stake for a push or a take.
    odds: str | None = None
    reason: str
    cut: tuple[ChipCut, ...] = ()
    rounding: int = 0
    is_extra: bool = added(False)  # An Ante bonus, or envy. It follows the line of its bet.
    collected: bool = added(False)  # The stake went into the tray before the deal: a loss moves no chip.


class JackpotView(Message):
    """A share of the meter. The cage pays it, so it is in no other amount of the payout."""

    share: str
    hand: str
    amount: int | None  # None until the meter is known.
    awaited: str = added("")  # Until then, what it waits for.


class Payout(Message):
    outcome: Literal["higher", "tie", "lower", "fold"]
    reason: str
    lines: tuple[PayoutLine, ...]
    cap_deduction: int = 0
    pay: int  # All that leaves the tray, after the cap.
    take: int  # From the felt, so without a collected stake.
    net: int
    cut: tuple[ChipCut, ...]  # For `pay`.
    uncuttable: int = 0  # The part of `pay` that no chips make.
    status: Literal["waiting", "right", "unverified", "wrong", "overridden", "confirmed"] = "waiting"
    # Where chips have moved already and do not match: what to pay on top, or if negative to take back.
    owed: int | None = None
    notes: tuple[str, ...] = ()  # A wrong payout's difference, a signature, a tax form, a correction.
    signer: Role | None = added(None)  # Whose signature it waits for. Nothing is paid until then.
    jackpot: JackpotView | None = added(None)


class SittingView(Message):
    """A rated player. It never holds a name, nor anything that tells of a bar."""

    player: str  # Their number.
    label: str  # The number, or "Guest".
    note: str
    paused: bool = False
    leave: Action | None = None
    actions: tuple[Action, ...] = ()


class Seating(Message):
    """How a player is seated. The seat goes into the command as "seat", and any number as "player"."""

    command: dict[str, Any]
    by_form: Action  # For a number with letters.
    card: str | None = None  # The player whose card was just read, until they are seated or it lapses.


class SeatView(Message):
    seat: int
    playing: bool = False
    status: str = ""  # Such as "Checks" or "Plays 4x".
    folds: bool = False  # Has folded, or will be taken to by the next tap.
    undecided: bool = added(False)  # Nothing says yet whether it bets, checks or folds.
    cards: tuple[CardView, ...] = ()
    hand: HandView | None = None
    bets: tuple[BetView, ...] = ()
    total: int = 0
    problems: tuple[str, ...] = ()
    alarms: tuple[str, ...] = added(())  # What to do about chips that changed after the lock.
    payout: Payout | None = None
    confirm: Action | None = None
    actions: tuple[Action, ...] = ()  # Offered when the seat is tapped.
    buttons: tuple[Action, ...] = added(())  # On the seat itself.
    sitting: SittingView | None = added(None)


class HouseView(Message):
    cards: tuple[CardView, ...]
    hand: HandView | None = None
    qualifies: bool | None = None


class Felt(Message):
    board: tuple[CardView, ...]
    house: HouseView
    seats: tuple[SeatView, ...]  # All seven, seat 1 first: it is at the dealer's far left.
    paying_order: tuple[int, ...] = ()
    in_hand: int | None = None  # The seat whose cards were the last to be typed in full.
    total: int = 0


class PastRound(Message):
    number: int
    revision: int
    corrected: bool = added(False)  # A revision may also be a prize's amount, or a player's name.
    status: Literal["settled", "void"]
    game: str
    reason: str = ""
    felt: Felt
    actions: tuple[Action, ...] = ()


# The table


class LimitView(Message):
    label: str
    spot: str
    min: int
    max: int


class PayTableView(Message):
    label: str
    lines: tuple[tuple[str, str], ...]  # Hand and odds, best first.
    otherwise: str


class StreetView(Message):
    name: str
    multiples: tuple[int, ...]


class ChipView(Message):
    """A chip that the house draws in its own way."""

    value: int
    colour: str = ""  # "#rrggbb". Without one, the customary colour.
    label: str = ""  # Without one, its value.


class GameView(Message):
    name: str
    title: str
    qualifier: str
    streets: tuple[StreetView, ...]
    limits: tuple[LimitView, ...]
    pay_tables: tuple[PayTableView, ...]
    house_rules: tuple[str, ...] = ()
    currency: str
    denominations: tuple[int, ...]
    meter_terms: tuple[tuple[str, str], ...] = added(())
    play_is_watched: bool = added(True)  # The alert on a seat's play covers this game.
    chips: tuple[ChipView, ...] = added(())


class MeterView(Message):
    label: str
    amount: int | None  # None while the floor that keeps it cannot be heard.
    stake: int


class DeviceView(Message):
    name: str
    kind: Literal["cards", "chips", "floor"]
    ok: bool
    problem: str = ""  # What is wrong, in the dealer's words.
    remedy: str = ""


class AlertView(Message):
    id: int
    kind: str
    text: str
    round: int | None = None
    seat: int | None = None
    acknowledge: Action
    on_the_felt: bool = added(False)  # The seat or the cue shows it, for as long as it is true.
    at_ms: int | None = added(None)  # When it was raised. Only the pit console says.


class AskView(Message):
    """A command that waits for an approval from the pit console."""

    id: int
    author: str
    approver: Role
    text: str  # The title and the terms.
    title: str = ""
    terms: tuple[Line, ...] = ()
    seen: str = ""  # Goes into an approval, which then holds for these terms alone.
    author_id: str = ""
    barred: tuple[str, ...] = ()  # The ids of those who deal, or dealt what it is about.
    actions: tuple[Action, ...] = ()
    at_ms: int | None = added(None)
    pays_seat: int | None = added(None)  # If it is for a large payout's signature.
    pays_too: tuple[int, ...] = added(())  # The other seats that this signature takes.


class News(Message):
    """How a request ended, or what was just booked."""

    kind: Literal["approved", "refused", "withdrawn", "lapsed", "booked", "clock", "dealer_bets"]
    text: str
    ask: int | None = None
    fresh: bool = True  # Otherwise it is from the round before.


class Item(Message):
    """A debt, or a buy-in, fill or credit."""

    id: str
    text: str
    note: str = ""
    round: int | None = None
    seat: int | None = None
    actions: tuple[Action, ...] = ()


class Prompt(Message):
    cue: str  # What to do now, in a few words.
    details: tuple[str, ...] = ()
    tone: Literal["normal", "busy", "attention", "stop"] = "normal"


class Report(Message):
    title: str
    lines: tuple[tuple[str, str], ...]
    urgent: tuple[str, ...] = ()  # The names of lines that need attention.


class TableView(Message):
    table: str
    version: int  # Goes with each command, which is refused as stale if the table has moved on.
    round: int
    phase: Literal[
        "closed",
        "betting",
        "closing",
        "dealing",
        "doubt",
        "entering",
        "deciding",
        "counting",
        "paying",
        "stopped",
        "halted",
    ]
    steps: tuple[str, ...]
    step: int  # Index into `steps`: 0 is betting, then each street, then the showdown.
    game: GameView
    dealer: StaffMember | None
    prompt: Prompt
    primary: Action | None  # The one obvious next step.
    first: Action | None = None  # A signature that is due before `primary`, and shown in its place.
    secondary: tuple[Action, ...] = ()  # Shown beside it.
    menus: tuple[Menu, ...] = ()
    card_request: CardRequest | None = None
    seat_requests: tuple[CardRequest, ...] = ()  # Each seat's next card, for a dealer who chooses the seat.
    bets_by_hand: bool = False
    cards_read: int = 0  # By the card device in this round, with burnt cards and reads in doubt.
    felt: Felt
    devices: tuple[DeviceView, ...] = ()
    alerts: tuple[AlertView, ...] = ()
    more_alerts: int = added(0)  # Open, and beyond those listed.
    acknowledge_all: Action | None = None
    asks: tuple[AskView, ...] = ()
    shift: int = 0  # The open one, or the last.
    news: tuple[News, ...] = ()  # Newest first.
    debts: tuple[Item, ...] = ()
    report: Report | None = None  # The last closing, while the table is closed.
    meter: MeterView | None = added(None)
    seating: Seating | None = added(None)
    voice: Spoken = added(PLAIN)  # The viewer's.
    table_voice: Spoken = added(PLAIN)  # For the screen once they have signed out.
    languages: tuple[Choice, ...] = added(())  # For POST /api/me/language, each under its own name.
