"""One row for each command. The engine, the view and the pit read it. A command without one cannot run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, Union

from pydantic import Field, TypeAdapter

from dealer_assist.table import commands as c
from dealer_assist.table.conditions import Condition, between_rounds, during, only_if
from dealer_assist.table.decision import Decision
from dealer_assist.table.format.people import Approver
from dealer_assist.table.format.terms import Terms
from dealer_assist.table.meter import ledger
from dealer_assist.table.phases import BETS_OPEN
from dealer_assist.table.refusals import Refusal, Why
from dealer_assist.table.round import (
    betting,
    card_entry,
    corrections,
    dealer_bets,
    dealing,
    irregularities,
    paying,
)
from dealer_assist.table.shift import debts, oversight, set_up, tray
from dealer_assist.table.sittings import commands as sittings
from dealer_assist.table.state import Table

Standing = Literal[
    "anyone",  # But an auditor.
    "dealer",  # Of this table.
    "dealer_or_pit",  # Either needs the signer.
    "pit_or_signed",  # The signer does it alone, or signs it for the dealer.
    "pit",
]


@dataclass(frozen=True)
class CommandRow:
    handler: Callable[[Decision, Any], None]
    by: Standing
    signer: Approver | None  # Who always signs. The money that moves can ask for more.
    when: tuple[Condition, ...]
    # What the command is good for. A request for it lapses when that has passed, and with its shift.
    bound_to: Literal["step", "count", "nothing"]
    signed_if: Callable[[Table, Terms], object] = lambda table, terms: False  # Then by a supervisor.
    from_console: bool = False

    def obstacle(self, table: Table) -> Why | None:
        """Whatever the command's own fields are. The view offers a command only when there is none."""
        for condition in self.when:
            if why := condition(table):
                return why
        return None


_TRAY_IS_OPEN = only_if(lambda table: table.tray, "tray_not_counted")
# What changes hands must fall into a shift.
_IN_A_SHIFT = only_if(lambda table: table.tray or not table.settings.controls.count_tray, "table_not_open")
_IS_PAYING = only_if(lambda table: table.is_paying, "wrong_step")
_CARDS_ARE_OUT = during("entering", "deciding", "counting", "paying")
_SOMEBODY_SITS = only_if(lambda table: table.sittings, "nobody_is_rated")
_RULES_MAY_CHANGE = between_rounds("rules_in_round")

ROWS: Mapping[type[c.Command], CommandRow] = {
    # Bets
    c.Tap: CommandRow(betting.tap, "dealer", None, (during("betting", "deciding"), betting.blocker), "step"),
    c.EnterBets: CommandRow(betting.enter_bets, "dealer", None, (during(*BETS_OPEN),), "step"),
    c.RepeatBets: CommandRow(
        betting.repeat_bets,
        "dealer",
        None,
        (
            during("betting"),
            only_if(lambda table: table.bets_by_hand, "readers_count_bets"),
            only_if(betting.bets_to_repeat, "nothing_to_repeat"),
        ),
        "step",
    ),
    c.BetsByHand: CommandRow(
        betting.bets_by_hand,
        "dealer",
        None,
        (
            during(*BETS_OPEN, "closing"),
            only_if(lambda table: not table.bets_by_hand, "bets_already_by_hand"),
        ),
        "step",
        signed_if=lambda table, terms: terms.blocked,  # By hand, nothing would stop the chip any more.
    ),
    c.AcceptBet: CommandRow(betting.accept_bet, "dealer_or_pit", "supervisor", (during(*BETS_OPEN),), "step"),
    c.BetForDealer: CommandRow(
        dealer_bets.bet_for_dealer,
        "dealer",
        None,
        (only_if(lambda table: table.settings.controls.dealer_bet_max, "no_dealer_bets"), during(*BETS_OPEN)),
        "step",
    ),
    # Cards
    c.CardsByHand: CommandRow(
        dealing.cards_by_hand,
        "dealer_or_pit",
        "supervisor",
        (
            only_if(lambda table: not table.cards_by_hand, "cards_already_by_hand"),
            only_if(dealing.can_do_without_the_device, "wrong_step"),
        ),
        "step",
    ),
    c.EnterCard: CommandRow(card_entry.enter_card, "dealer", None, (_CARDS_ARE_OUT,), "step"),
    c.EraseCard: CommandRow(
        card_entry.erase_card,
        "dealer",
        None,
        (_CARDS_ARE_OUT, only_if(card_entry.changeable_places, "card_stands")),
        "step",
    ),
    c.AnswerDoubt: CommandRow(dealing.answer_doubt, "dealer", None, (during("doubt"),), "step"),
    c.CountStub: CommandRow(
        dealing.count_stub, "dealer", None, (only_if(dealing.can_count_the_stub, "wrong_step"),), "step"
    ),
    # Paying
    c.SignPayout: CommandRow(paying.sign_payout, "dealer", "supervisor", (_IS_PAYING,), "step"),
    c.Confirm: CommandRow(paying.confirm, "dealer", None, (_IS_PAYING,), "step"),
    c.DeferWins: CommandRow(
        paying.defer_wins,
        "dealer",
        None,
        (
            during("paying"),
            only_if(paying.only_large_wins_remain, "confirm_the_rest"),
            only_if(lambda table: not table.jackpot_seats, "jackpot_waits"),
        ),
        "step",
        signed_if=lambda table, terms: terms.seen_paid + terms.signed_before,  # Or it could be paid twice.
    ),
    c.OverridePayout: CommandRow(
        paying.override_payout, "dealer_or_pit", "supervisor", (_IS_PAYING,), "step"
    ),
    # Irregularities
    c.CardsDiffer: CommandRow(
        irregularities.cards_differ,
        "dealer",
        None,
        (only_if(lambda table: table.round.cards and not table.round.trouble, "no_turned_card"),),
        "step",
    ),
    c.CallMisdeal: CommandRow(
        irregularities.call_misdeal,
        "dealer",
        None,
        (during("dealing", "doubt", "entering", "deciding", "counting", "paying"),),
        "step",
    ),
    c.TakeBackStop: CommandRow(
        irregularities.take_back_stop,
        "dealer",
        None,
        (only_if(lambda table: table.round.may_be_a_slip, "stop_stands"),),
        "step",
    ),
    c.ExposeCard: CommandRow(
        irregularities.expose_card,
        "dealer",
        None,
        (only_if(lambda table: table.street, "no_card_face_down"),),
        "step",
    ),
    c.Resume: CommandRow(
        irregularities.resume,
        "dealer_or_pit",
        "supervisor",
        (only_if(irregularities.can_resume, "cannot_resume"),),
        "step",
    ),
    c.ReopenStep: CommandRow(
        irregularities.reopen_step,
        "dealer_or_pit",
        "supervisor",
        (only_if(irregularities.can_reopen, "no_tap_to_undo"),),
        "step",
    ),
    c.VoidRound: CommandRow(
        irregularities.void_round,
        "dealer_or_pit",
        "supervisor",
        (only_if(lambda table: table.round.begun, "no_round_in_play"),),
        "step",
    ),
    c.CallSupervisor: CommandRow(irregularities.call_supervisor, "anyone", None, (), "nothing"),
    c.ChangeDeck: CommandRow(
        irregularities.change_deck, "dealer", None, (between_rounds("deck_in_round"),), "nothing"
    ),
    # Corrections
    c.CorrectCards: CommandRow(
        corrections.correct_cards,
        "dealer_or_pit",
        "supervisor",
        (only_if(corrections.can_correct_cards, "no_card_to_correct"),),
        "step",
    ),
    c.CorrectBets: CommandRow(
        corrections.correct_bets,
        "dealer_or_pit",
        "supervisor",
        (only_if(corrections.can_correct_bets, "no_bet_to_correct"),),
        "step",
    ),
    c.CorrectRound: CommandRow(
        corrections.correct_round, "dealer_or_pit", "supervisor", (_IN_A_SHIFT,), "nothing", from_console=True
    ),
    # Debts
    c.MarkPaid: CommandRow(debts.mark_paid, "dealer", None, (_IN_A_SHIFT,), "nothing"),
    c.WriteOff: CommandRow(debts.write_off, "dealer_or_pit", "supervisor", (), "nothing", from_console=True),
    # The tray. The dealer answers for it, so one of the two signatures is theirs.
    c.OpenTable: CommandRow(
        tray.open_table,
        "dealer",
        "supervisor",
        (between_rounds("opening_in_round"), only_if(lambda table: table.tray is None, "already_open")),
        "count",
    ),
    c.BuyIn: CommandRow(
        tray.buy_in, "dealer", None, (_TRAY_IS_OPEN,), "nothing", lambda table, terms: terms.exceeds_tray
    ),
    c.Fill: CommandRow(tray.move_chips, "dealer", "supervisor", (_TRAY_IS_OPEN,), "nothing"),
    c.Credit: CommandRow(tray.move_chips, "dealer", "supervisor", (_TRAY_IS_OPEN,), "nothing"),
    c.ReversePaper: CommandRow(tray.reverse_paper, "dealer", "supervisor", (_TRAY_IS_OPEN,), "nothing"),
    c.CountDrop: CommandRow(tray.count_drop, "pit", None, (), "nothing", from_console=True),
    c.CloseTable: CommandRow(
        tray.close_table, "dealer", "supervisor", (between_rounds("closing_in_round"), _TRAY_IS_OPEN), "count"
    ),
    # Sittings
    c.SeatPlayer: CommandRow(sittings.seat_player, "dealer_or_pit", None, (_IN_A_SHIFT,), "nothing"),
    c.MoveSitting: CommandRow(sittings.move_sitting, "dealer_or_pit", None, (_SOMEBODY_SITS,), "nothing"),
    c.PauseSitting: CommandRow(sittings.pause_sitting, "dealer_or_pit", None, (_SOMEBODY_SITS,), "nothing"),
    c.CloseSitting: CommandRow(sittings.close_sitting, "dealer_or_pit", None, (_SOMEBODY_SITS,), "nothing"),
    c.GiveRounds: CommandRow(
        sittings.give_rounds, "pit_or_signed", "supervisor", (_SOMEBODY_SITS,), "nothing"
    ),
    # The set-up
    c.TakeTable: CommandRow(
        set_up.take_table,
        "anyone",
        None,
        (),
        "nothing",
        lambda table, terms: table.round.begun and terms.changes,
    ),
    c.FollowClock: CommandRow(
        set_up.follow_clock,
        "pit_or_signed",
        "supervisor",
        (between_rounds("day_in_round"),),
        "nothing",
        from_console=True,
    ),
    c.ChangeLimits: CommandRow(
        set_up.change_limits, "pit_or_signed", "supervisor", (_RULES_MAY_CHANGE,), "nothing"
    ),
    c.ChangeGame: CommandRow(
        set_up.change_game,
        "pit_or_signed",
        "supervisor",
        (_RULES_MAY_CHANGE, only_if(lambda table: not table.currency_waits, "currency_waits")),
        "nothing",
    ),
    c.ApproveRules: CommandRow(
        set_up.approve_rules,
        "pit_or_signed",
        "manager",
        (only_if(lambda table: table.favours_player, "no_approval_needed"),),
        "nothing",
    ),
    c.AdjustMeter: CommandRow(
        ledger.adjust_meter,
        "pit_or_signed",
        "manager",
        (only_if(lambda table: table.meters, "no_such_meter"),),
        "nothing",
        from_console=True,
    ),
    # Oversight
    c.Acknowledge: CommandRow(
        oversight.acknowledge, "pit_or_signed", "supervisor", (), "nothing", from_console=True
    ),
    c.AnswerAsk: CommandRow(oversight.answer_ask, "pit", None, (), "nothing", from_console=True),
    c.WithdrawAsk: CommandRow(oversight.withdraw_ask, "anyone", None, (), "nothing", from_console=True),
    c.AddNote: CommandRow(oversight.annotate, "pit", None, (), "nothing", from_console=True),
    c.MarkReviewed: CommandRow(oversight.annotate, "pit", None, (), "nothing", from_console=True),
}


def _one_of(*kinds: type[c.Command]) -> Any:
    return Annotated[Union[kinds], Field(discriminator="type")]  # noqa: UP007


# For parsing. They come from the rows, so nothing without a row gets in.
if TYPE_CHECKING:
    AnyCommand: TypeAlias = c.Command
    ConsoleCommand: TypeAlias = c.Command
else:
    AnyCommand = _one_of(*ROWS)
    ConsoleCommand = _one_of(*(kind for kind, row in ROWS.items() if row.from_console))


def row_of(command: c.Command) -> CommandRow:
    if type(command) not in ROWS:
        raise Refusal("unknown_command")
    return ROWS[type(command)]


def is_open(kind: type[c.Command], table: Table) -> bool:
    return ROWS[kind].obstacle(table) is None


def parse_command(document: object) -> c.Command:
    """Raises `ValueError`."""
    return _commands().validate_python(document)


@cache
def _commands() -> TypeAdapter[c.Command]:
    return TypeAdapter(AnyCommand)
