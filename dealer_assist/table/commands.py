"""What people ask of the table. Amounts are in hundredths. Each has its row in `rows`."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from dealer_assist.core.model import Model, added
from dealer_assist.core.money import MAX_AMOUNT
from dealer_assist.games.definitions import MAX_BETS
from dealer_assist.games.layout import SEATS
from dealer_assist.poker import parse_card
from dealer_assist.table.sittings.numbers import player_number

MAX_TEXT = 2000  # Characters of a reason or a note.

_Seat = Annotated[int, Field(ge=SEATS[0], le=SEATS[-1])]
_Debtor = Annotated[int, Field(ge=0, le=SEATS[-1])]  # 0 is the tip box.
_Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
_Positive = Annotated[int, Field(gt=0, le=MAX_AMOUNT)]
_Change = Annotated[int, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
_Player = Annotated[str, Field(max_length=64), AfterValidator(player_number)]
_Name = Annotated[str, Field(max_length=64)]
_Card = Annotated[str, Field(max_length=8), AfterValidator(parse_card)]
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)]
_Person = Annotated[str, StringConstraints(strip_whitespace=True, max_length=60)]
_Count = Annotated[dict[_Positive, Annotated[int, Field(ge=0, le=100_000)]], Field(max_length=12)]
_Bets = Annotated[dict[_Name, _Amount], Field(max_length=MAX_BETS)]
_Cards = Annotated[dict[_Name, _Card], Field(max_length=52)]


class Command(Model):
    type: str


class Tap(Command):
    """Close the open step."""

    type: Literal["tap"] = "tap"
    folds: Annotated[tuple[_Seat, ...], Field(max_length=7)] = ()  # The seats shown as folding.
    answer: _Amount | None = added(None)  # To the question about a chip in doubt: what the bet is.


class Confirm(Command):
    """One seat, or all that remain, is settled on the felt."""

    type: Literal["confirm"] = "confirm"
    seat: _Seat | None = None


class SignPayout(Command):
    """Have a large payout signed for, before its chips leave the tray. Envy is signed for along with it."""

    type: Literal["sign_payout"] = "sign_payout"
    seat: _Seat


class EnterBets(Command):
    """These amounts count, whatever the readers see, for spots that are still open."""

    type: Literal["enter_bets"] = "enter_bets"
    seat: _Seat
    amounts: _Bets


class RepeatBets(Command):
    """At the seats for which nothing has been entered."""

    type: Literal["repeat_bets"] = "repeat_bets"


class BetsByHand(Command):
    """Do without the readers for the rest of this round."""

    type: Literal["bets_by_hand"] = "bets_by_hand"


class CardsByHand(Command):
    """Do without the card device for the rest of this round."""

    type: Literal["cards_by_hand"] = "cards_by_hand"


class EnterCard(Command):
    type: Literal["enter_card"] = "enter_card"
    place: _Name
    card: _Card


class EraseCard(Command):
    """Take back a typed card. It is then asked for again."""

    type: Literal["erase_card"] = "erase_card"
    place: _Name


class AnswerDoubt(Command):
    """Whether a failed read stood for a card of its own."""

    type: Literal["answer_doubt"] = "answer_doubt"
    was_card: bool


class CountStub(Command):
    type: Literal["count_stub"] = "count_stub"
    cards: Annotated[int, Field(ge=0, le=104)]


class CardsDiffer(Command):
    type: Literal["cards_differ"] = "cards_differ"


class CallMisdeal(Command):
    type: Literal["call_misdeal"] = "call_misdeal"


class TakeBackStop(Command):
    """The tap that stopped the round was a slip."""

    type: Literal["take_back_stop"] = "take_back_stop"


class ExposeCard(Command):
    type: Literal["expose_card"] = "expose_card"
    holder: Literal["house", "board"] | _Seat
    reason: _Text


class AcceptBet(Command):
    """Let an open bet stand at this amount although it breaks a rule."""

    type: Literal["accept_bet"] = "accept_bet"
    seat: _Seat
    bet: _Name
    amount: _Amount
    reason: _Text


class CorrectCards(Command):
    type: Literal["correct_cards"] = "correct_cards"
    cards: _Cards
    reason: _Text


class CorrectBets(Command):
    """Replace locked bets of one seat. So a late bet stands, a seat is added, or with no bets removed."""

    type: Literal["correct_bets"] = "correct_bets"
    seat: _Seat
    amounts: _Bets
    reason: _Text


class Resume(Command):
    """The round was stopped for nothing."""

    type: Literal["resume"] = "resume"
    reason: _Text


class ReopenStep(Command):
    """Undo a tap made too early."""

    type: Literal["reopen_step"] = "reopen_step"
    reason: _Text


class OverridePayout(Command):
    type: Literal["override_payout"] = "override_payout"
    seat: _Seat
    reason: _Text


class VoidRound(Command):
    type: Literal["void_round"] = "void_round"
    reason: _Text


class CorrectRound(Command):
    """Settle a confirmed round again, as a new revision."""

    type: Literal["correct_round"] = "correct_round"
    round: _Positive
    cards: _Cards = Field(default_factory=dict)
    seat: _Seat | None = None
    amounts: _Bets = Field(default_factory=dict)
    reason: _Text


class MarkPaid(Command):
    """A round's debts, or one seat's, have changed hands. With no round: the one just ended or corrected."""

    type: Literal["mark_paid"] = "mark_paid"
    round: _Positive | None = added(None)
    seat: _Debtor | None = added(None)


class WriteOff(Command):
    type: Literal["write_off"] = "write_off"
    round: _Positive
    seat: _Debtor
    reason: _Text


class DeferWins(Command):
    """End the round with the wins that nobody present may sign recorded as owed."""

    type: Literal["defer_wins"] = "defer_wins"
    reason: _Text


class BetForDealer(Command):
    type: Literal["bet_for_dealer"] = "bet_for_dealer"
    seat: _Seat
    amounts: _Bets


class FollowClock(Command):
    """Go back to the gaming day that the clock gives."""

    type: Literal["follow_clock"] = "follow_clock"


class TakeTable(Command):
    """In mid-round a supervisor signs."""

    type: Literal["take_table"] = "take_table"


class CallSupervisor(Command):
    type: Literal["call_supervisor"] = "call_supervisor"
    reason: _Text


class ChangeDeck(Command):
    type: Literal["change_deck"] = "change_deck"
    reason: _Text


class OpenTable(Command):
    type: Literal["open_table"] = "open_table"
    count: _Count


class BuyIn(Command):
    type: Literal["buy_in"] = "buy_in"
    amount: _Positive
    seat: _Seat | Literal[0] | None = None  # 0, like None, is nobody at a seat.


class MoveChips(Command):
    count: _Count
    cashier: _Person = added("")
    runner: _Person = added("")


class Fill(MoveChips):
    type: Literal["fill"] = "fill"


class Credit(MoveChips):
    type: Literal["credit"] = "credit"


class ReversePaper(Command):
    """Take back a buy-in, fill or credit of the open shift, by its number."""

    type: Literal["reverse_paper"] = "reverse_paper"
    paper: _Positive
    reason: _Text


class CloseTable(Command):
    type: Literal["close_table"] = "close_table"
    count: _Count
    tips: _Amount | None = added(None)


class CountDrop(Command):
    """What the count room found in a closed shift's box. A later count replaces an earlier one."""

    type: Literal["count_drop"] = "count_drop"
    shift: _Positive
    amount: _Amount


class SittingCommand(Command):
    """It is good whatever step the round has reached meanwhile."""


class SeatPlayer(SittingCommand):
    """Rate the player at a seat. One who sits at another seat of this table moves."""

    type: Literal["seat_player"] = "seat_player"
    seat: _Seat
    player: _Player | None = None  # Their number, or a card's. None for a guest without a card.
    second_seat: bool = False  # They keep the other seat too.


class MoveSitting(SittingCommand):
    type: Literal["move_sitting"] = "move_sitting"
    seat: _Seat
    to: _Seat


class PauseSitting(SittingCommand):
    """A bet at the seat resumes it too."""

    type: Literal["pause_sitting"] = "pause_sitting"
    seat: _Seat
    paused: bool = True


class CloseSitting(SittingCommand):
    type: Literal["close_sitting"] = "close_sitting"
    seat: _Seat


class GiveRounds(SittingCommand):
    """Count earlier rounds at a seat for the player who sits there now."""

    type: Literal["give_rounds"] = "give_rounds"
    seat: _Seat
    from_round: _Positive


class ChangeLimits(Command):
    type: Literal["change_limits"] = "change_limits"
    ante_min: _Positive
    ante_max: _Positive
    side_min: _Positive
    side_max: _Positive


class ChangeGame(Command):
    """Switch to one of the rules that the table's config offers."""

    type: Literal["change_game"] = "change_game"
    offer: _Name


class ApproveRules(Command):
    """Play the present rules although they give the player an edge."""

    type: Literal["approve_rules"] = "approve_rules"
    reason: _Text


class AdjustMeter(Command):
    """Add to a meter or its reserve, or take from them. It goes to the keeper: a lone table, or the floor."""

    type: Literal["adjust_meter"] = "adjust_meter"
    meter: _Name = ""  # Its id. Without one, the meter that the table plays for.
    amount: _Change = 0
    reserve: _Change = 0
    reason: _Text


class Acknowledge(Command):
    type: Literal["acknowledge"] = "acknowledge"
    alert: _Positive
    others: Annotated[tuple[_Positive, ...], Field(max_length=200)] = added(())  # By the same signature.


class AddNote(Command):
    type: Literal["add_note"] = "add_note"
    round: _Positive
    text: _Text


class MarkReviewed(Command):
    type: Literal["mark_reviewed"] = "mark_reviewed"
    round: _Positive


class AnswerAsk(Command):
    """Give or refuse an approval that the table asked the pit for."""

    type: Literal["answer_ask"] = "answer_ask"
    ask: _Positive
    approve: bool
    reason: Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT)] = added("")
    seen: _Name = added("")  # The digest of the terms that were shown. Other terms are then not approved.


class WithdrawAsk(Command):
    type: Literal["withdraw_ask"] = "withdraw_ask"
    ask: _Positive
