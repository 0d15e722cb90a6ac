"""Who may give each command, and who signs it."""

from typing import Literal

import pytest

from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.authority import require_standing, signer_for
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.format.terms import Terms
from dealer_assist.table.refusals import Forbidden, NeedsApproval, Refusal
from dealer_assist.table.rows import ROWS, parse_command
from dealer_assist.wording.commands import WORDS
from tests.support.refusals import refused
from tests.support.rounds import ROYAL, at_showdown, settled
from tests.support.tables import AUDITOR, DEALER, MANAGER, RELIEF, SUPERVISOR, Engine

# Written out apart from the rows. For the table's dealer, another dealer, a supervisor and a manager:
# "-" may not, "." may, and "s" or "m" may with a supervisor's or a manager's signature.
HOUSE_RULES = {
    ".---": """tap enter_bets repeat_bets bets_by_hand enter_card answer_doubt count_stub confirm cards_differ
        expose_card change_deck mark_paid buy_in defer_wins bet_for_dealer erase_card call_misdeal
        take_back_stop""",
    ".-..": "seat_player move_sitting pause_sitting close_sitting",
    "....": "take_table call_supervisor withdraw_ask",
    "s-ss": """accept_bet cards_by_hand override_payout resume reopen_step void_round correct_cards
        correct_bets correct_round write_off""",
    "s---": "open_table fill credit close_table reverse_paper sign_payout",
    "s-..": "change_limits change_game acknowledge follow_clock give_rounds",
    "m-m.": "approve_rules adjust_meter",
    "--..": "answer_ask add_note mark_reviewed count_drop",
}
NAMES = {kind.model_fields["type"].default: kind for kind in ROWS}
VOID = c.VoidRound(reason="Misdeal")


def test_every_command_by_everyone():
    engine = settled()

    def right_of(kind, person):
        command = kind.model_construct()
        try:
            require_standing(engine.table, command, person)
        except Forbidden:
            return "-"
        return (signer_for(engine.table, command, person, Terms()) or ".")[0]

    people = (DEALER, RELIEF, SUPERVISOR, MANAGER)
    found = {name: "".join(right_of(kind, person) for person in people) for name, kind in NAMES.items()}
    assert found == {name: rights for rights, names in HOUSE_RULES.items() for name in names.split()}
    assert {right_of(kind, person) for kind in ROWS for person in (AUDITOR, None)} == {"-"}


def test_which_requests_outlast_a_step_and_which_come_from_the_console():
    at_the_table = "call_supervisor change_deck mark_paid buy_in fill credit reverse_paper take_table".split()
    at_the_table += "change_limits change_game approve_rules".split()
    at_the_table += "seat_player move_sitting pause_sitting close_sitting give_rounds".split()
    console = """correct_round write_off count_drop follow_clock adjust_meter acknowledge answer_ask
        withdraw_ask add_note mark_reviewed""".split()
    bound = dict.fromkeys(NAMES, "step") | dict.fromkeys(at_the_table + console, "nothing")
    counts = dict.fromkeys(("open_table", "close_table"), "count")
    assert {name: ROWS[kind].bound_to for name, kind in NAMES.items()} == bound | counts
    assert [name for name, kind in NAMES.items() if ROWS[kind].from_console] == console


def test_a_command_without_a_row_cannot_be_sent_or_run():
    class EmptyTheTray(c.Command):
        type: Literal["empty_the_tray"] = "empty_the_tray"

    kinds = (kind for kind in vars(c).values() if isinstance(kind, type) and issubclass(kind, c.Command))
    assert set(kinds) - {c.Command, c.MoveChips, c.SittingCommand} == ROWS.keys()
    with pytest.raises(ValueError, match="does not match any of the expected tags"):
        parse_command(EmptyTheTray().model_dump())
    with refused(Refusal, "does not know that command"):
        Engine().do(EmptyTheTray(), MANAGER, approver=SUPERVISOR)


def test_whatever_can_wait_for_a_signature_can_be_described_to_the_signer():
    signed = {kind for kind, row in ROWS.items() if row.signer}
    signed |= {c.Confirm, c.BetsByHand, c.BuyIn, c.MarkPaid, c.TakeTable, c.DeferWins}
    assert {kind for kind, words in WORDS.items() if words.request} == signed


@pytest.mark.parametrize(
    ("author", "command", "words"),
    [
        (AUDITOR, c.TakeTable(), "Auditors can only read"),
        (DEALER, c.MarkReviewed(round=1), "Only a supervisor can"),
        (RELIEF, c.Tap(), "Only the dealer at this table"),
    ],
)
def test_whoever_may_not_is_told_why(author, command, words):
    with refused(Forbidden, words):
        Engine().do(command, author)


@pytest.mark.parametrize(
    ("role", "approver", "words"),
    [
        ("manager", None, "A manager must approve"),
        ("supervisor", DEALER, "their own act"),
        ("supervisor", RELIEF, "Test Relief is not a supervisor"),
        ("manager", SUPERVISOR, "Test Supervisor is not a manager"),
    ],
)
def test_a_signature_that_does_not_count_says_whose_would(role, approver, words):
    with refused(NeedsApproval, words) as raised:
        Engine().approved(c.Fill(count={100_00: 250 if role == "manager" else 1}), approver)
    assert raised.value.approver == role


def test_a_supervisor_who_deals_neither_approves_nor_oversees():
    engine = Engine()
    engine.do(c.TakeTable(), SUPERVISOR)
    limits = c.ChangeLimits(ante_min=1_00, ante_max=9_00, side_min=1_00, side_max=9_00)
    with refused(NeedsApproval, "A supervisor must approve"):
        engine.do(limits, SUPERVISOR)
    engine.bet(1, ante=10, blind=10)
    engine.do(c.Tap(), SUPERVISOR)
    with refused(NeedsApproval, "Whoever deals cannot approve") as raised:
        engine.do(VOID, MANAGER, approver=SUPERVISOR)
    assert raised.value.approver == "supervisor"
    engine.do(VOID, SUPERVISOR, approver=MANAGER)
    assert engine.table.last_record.status == "void"


@pytest.mark.parametrize(
    ("controls", "signer"),
    [
        ({"supervisor_payout": "50.01"}, None),
        ({"supervisor_payout": 50}, "supervisor"),
        ({"supervisor_payout": 10, "manager_payout": "50.01"}, "supervisor"),
        ({"supervisor_payout": 10, "manager_payout": 50}, "manager"),
    ],
)
def test_the_threshold_is_on_what_leaves_the_tray_not_on_the_net(controls, signer):
    engine = at_showdown(bonus=20, controls=controls)
    [seat] = engine.table.round.result.seats
    assert (seat.paid, seat.net) == (50_00, 30_00)
    assert engine.needs(c.Confirm())[0] == engine.view().primary.approver == signer


def test_a_correction_that_pays_much_needs_a_manager():
    engine = settled(("Qs Js Ts 3h 3d", "As Kh", "8d 7c"), ante=50)
    royal = c.CorrectRound(round=1, cards={"seat1.2": "Ks"}, reason="Misread")
    with refused(NeedsApproval, "is not a manager"):
        engine.approved(royal)
    engine.approved(royal, MANAGER)
    assert engine.debts == {(1, 1): 24_950_00}


@pytest.mark.parametrize(
    "correction",
    [
        c.CorrectCards(cards={"house.1": "8h"}, reason="Misread"),
        c.CorrectBets(seat=1, amounts={"bonus": 1}, reason="Tag"),
        VOID,
    ],
)
def test_a_correction_that_confirms_a_large_ticked_payout_needs_its_signature(correction):
    engine = at_showdown(ROYAL, ante=50)
    assert engine.needs(correction)[0] == "supervisor"
    engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=1, verdict="right"),)))
    assert engine.needs(correction)[0] == "manager"
