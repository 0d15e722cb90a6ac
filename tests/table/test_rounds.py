"""Normal rounds, and bets that hold a step."""

import pytest

from dealer_assist.games import parse_rules
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format.stacks import Chip, Stack
from dealer_assist.table.refusals import Refusal, Stale
from dealer_assist.table.round.bet_checks import open_bets
from tests.support.refusals import refused
from tests.support.tables import Engine


def shown(cards):
    return [card.card or card.state for card in cards]


def test_ultimate_costs_one_tap_a_step_and_one_to_confirm():
    engine = Engine()
    engine.bet(1, ante=10, blind=10, bonus=5)
    engine.bet(4, ante=5, blind=5)
    engine.tap()
    assert engine.view().prompt.cue == "Deal"
    engine.draw("Kd 9c 5s 3h 2d", "Ks Qh", "8s 6h", "9d 7c")
    assert shown(engine.view().felt.board) == ["face_down"] * 5

    engine.bet(1, play=40)
    engine.tap()
    view = engine.view()
    assert view.prompt.cue == "Turn the flop"
    assert shown(view.felt.board) == ["Kd", "9c", "5s", "face_down", "face_down"]
    assert (view.felt.seats[0].status, view.felt.seats[3].status) == ("Play 4x", "To decide")

    engine.tap()
    view = engine.view()
    assert view.prompt.cue == "Show the turn and river"
    assert (view.primary.label, view.felt.seats[3].folds) == ("Seat 4 folds: showdown", True)
    assert shown(view.felt.house.cards) == ["face_down"] * 2

    engine.tap()
    view = engine.view()
    assert view.prompt.cue == "Turn the house's cards"
    assert (view.felt.house.hand.name, view.felt.house.qualifies) == ("Pair of nines", True)
    assert view.felt.paying_order == (4, 1)
    payout = view.felt.seats[0].payout
    lines = [(line.bet, line.action, line.amount) for line in payout.lines]
    assert lines == [
        ("play", "pay", 40_00),
        ("ante", "pay", 10_00),
        ("blind", "push", 10_00),
        ("bonus", "take", 5_00),
    ]
    assert (payout.reason, [(cut.value, cut.count) for cut in payout.cut]) == (
        "Kings beat nines",
        [(25_00, 2)],
    )

    engine.do(c.Confirm())
    assert engine.table.last_record.nets == {1: 45_00, 4: -10_00}
    assert (engine.table.phase, engine.table.round.number) == ("betting", 2)


def test_casino_holdem_shows_seats_and_flop_and_runs_out_when_all_fold():
    engine = Engine("casino-holdem")
    engine.bet(2, ante=10, aa=5)
    engine.tap()
    engine.draw("Ad 9c 6s 4h 2d", "As Jh")
    assert shown(engine.view().felt.board) == ["face_down"] * 5
    engine.draw("Kd 7c")
    view = engine.view()
    assert shown(view.felt.seats[1].cards) == ["As", "Jh"]
    assert shown(view.felt.board) == ["Ad", "9c", "6s", "face_down", "face_down"]
    engine.tap()
    assert shown(engine.view().felt.house.cards) == ["Kd", "7c"]
    assert engine.table.round.result.nets == {2: -15_00}


def test_seats_are_confirmed_one_by_one_and_a_second_tap_does_nothing():
    engine = Engine("casino-holdem")
    engine.bet(1, ante=10)
    engine.bet(2, ante=10)
    engine.tap()
    engine.draw("Ad 9c 6s 4h 2d", "As Jh", "3s 3h", "Kd 7c")
    engine.tap()
    version = engine.table.version
    engine.do(c.Confirm(seat=2), version=version)
    with pytest.raises(Stale):
        engine.do(c.Confirm(seat=1), version=version)
    with refused(Refusal, "nothing to confirm"):
        engine.do(c.Confirm(seat=2))
    engine.do(c.Confirm(seat=1))
    assert engine.table.round.number == 2


@pytest.mark.parametrize(
    ("bets", "message"),
    [
        ({"ante": 10, "blind": 5}, "Seat 3: Blind is 5: make it 10, like the Ante"),
        ({"ante": 10}, "Seat 3: Blind is 0: make it 10, like the Ante"),
        ({"bonus": 5}, "Seat 3: Bonus 5 has no Ante: add one, or return it"),
        ({"ante": 2.5, "blind": 2.5}, "Seat 3: Ante 2.50 is outside the limits: make it 5"),
        ({"ante": 10, "blind": 10, "bonus": 125}, "Seat 3: Bonus 125 is outside the limits: make it 100"),
        ({"ante": 10, "blind": 10, "play": 40}, "Seat 3: Play 40 is too early: return it"),
        ({}, "There is no bet on the table"),
    ],
)
def test_a_wrong_first_bet_is_named_and_holds_the_step(bets, message):
    engine = Engine()
    engine.bet(3, **bets)
    engine.tap()
    assert (engine.table.phase, engine.view().prompt.details) == ("betting", (message,))


@pytest.mark.parametrize(
    ("checks", "play", "message"),
    [
        (0, 35, "Seat 1: Play is 35: make it 30 or 40"),
        (0, 20, "Seat 1: Play is 20: make it 30 or 40, or return it"),
        (1, 40, "Seat 1: Play is 40: make it 20"),
        (2, 20, "Seat 1: Play is 20: make it 10"),
    ],
)
def test_a_play_bet_of_the_wrong_size_for_its_street_holds_the_next_cards(checks, play, message):
    engine = Engine()
    engine.bet(1, ante=10, blind=10)
    engine.tap()
    engine.draw("Kd 9c 5s 3h 2d", "Ks Qh", "9d 7c")
    for _ in range(checks):
        engine.tap()
    turned = dict(engine.table.round.cards)
    engine.bet(1, play=play)
    engine.tap()
    assert engine.view().prompt.details == (message,)
    assert engine.table.round.cards == turned


def test_a_fold_that_the_screen_did_not_show_is_shown_before_the_house_is_turned():
    engine = Engine("casino-holdem")
    engine.bet(1, ante=10)
    engine.tap()
    engine.draw("Ad 9c 6s 4h 2d", "As Jh", "Kd 7c")
    engine.do(c.Tap(folds=()))
    engine.scan()
    assert engine.view().prompt.cue == "Check the fold at seat 1"
    assert "house.1" not in engine.table.round.cards
    engine.do(c.EnterBets(seat=1, amounts={"call": 20_00}))
    engine.tap()
    assert engine.table.round.result.seats[0].outcome == "higher"
    assert engine.alerts == ["bets_by_hand"]


@pytest.mark.parametrize(
    ("ante", "bonus", "problems"), [(200, 100, 0), (5, 1, 0), (200.5, 100.5, 2), (4.5, 0.5, 2)]
)
def test_a_bet_at_exactly_a_limit_stands(ante, bonus, problems):
    engine = Engine()
    engine.bet(1, ante=ante, blind=ante, bonus=bonus)
    engine.tap()
    assert (len(engine.table.round.held_for), engine.table.round.stage) == (problems, not problems)


def test_an_unread_spot_is_not_an_empty_one():
    engine = Engine()
    engine.bet(1, ante=10, blind=10)
    engine.do(c.Tap())
    engine.read(r.ChipsCounted(stacks=tuple(stack for stack in engine.felt() if stack.spot != (1, "bonus"))))
    assert [(problem.kind, problem.seat) for problem in engine.table.round.held_for] == [("unread", 1)]


@pytest.mark.parametrize(
    ("dealing", "deck"),
    [
        ({}, "Ks Qh 8s 6h 9d 7c / Kd 9c 5s / 3h 2d"),
        ({"cards": "one_at_a_time"}, "Ks 8s 9d Qh 6h 7c / Kd 9c 5s / 3h 2d"),
        ({"burn": True}, "Ks Qh 8s 6h 9d 7c / Ac Kd 9c 5s / Ah 3h 2d"),
        ({"board": "first"}, "Kd 9c 5s 3h 2d Ks Qh 8s 6h 9d 7c / /"),
        ({"board": "first", "flop_end": "last"}, "2d 3h 5s 9c Kd Ks Qh 8s 6h 9d 7c / /"),
    ],
)
def test_every_dealing_order_puts_the_cards_in_their_places(dealing, deck):
    engine = Engine(parse_rules({"game": "ultimate", "dealing": dealing}), card_source="shoe")
    engine.bet(1, ante=10, blind=10)
    engine.bet(2, ante=10, blind=10)
    for street in deck.split("/"):
        engine.tap()
        engine.draw(*street.split())
    engine.tap()
    deal = engine.table.deal
    assert (deal.board, deal.house) == (("Kd", "9c", "5s", "3h", "2d"), ("9d", "7c"))
    assert [seat.cards for seat in deal.seats] == [("Ks", "Qh"), ("8s", "6h")]


def test_a_card_drawn_before_the_tap_closes_betting_and_later_chips_need_a_ruling():
    engine = Engine(card_source="shoe")
    engine.bet(1, ante=10, blind=10)
    engine.draw("Ks")
    engine.bet(1, bonus=5)
    engine.scan()
    view = engine.view()
    assert view.prompt.details == ("Seat 1: Bonus is 5, but was 0 when the card came: rule on it",)
    late = view.felt.seats[0].actions[1]
    engine.do(c.EnterBets.model_validate(late.command))
    engine.tap()
    assert engine.table.round.bets(1) == {"ante": 10_00, "blind": 10_00}
    assert engine.view().prompt.details == ("Next card: seat 1.",)


def test_an_unread_card_holds_its_place_and_is_asked_for_when_turned():
    engine = Engine("casino-holdem", card_source="shoe")
    engine.bet(1, ante=10)
    engine.tap()
    engine.draw("As", "Jh", "??", "7c", "Ad", "9c", "6s")
    assert engine.view().card_request is None
    engine.bet(1, call=20)
    engine.tap()
    engine.draw("4h", "2d")
    assert engine.view().card_request.label == "House, first card"
    engine.enter("Kd")
    assert engine.table.deal.house == ("Kd", "7c")


@pytest.mark.parametrize(("was_card", "house"), [(True, (None, "Kd")), (False, ("Kd", "7c"))])
def test_the_dealer_says_whether_a_doubtful_read_was_a_card(was_card, house):
    engine = Engine("casino-holdem", card_source="shoe")
    engine.bet(1, ante=10)
    engine.tap()
    engine.draw("As", "??")
    engine.draw("??", doubtful=True)
    engine.draw("Kd", "7c", "Ad", "9c", "6s")
    assert (engine.table.phase, engine.table.round.cards) == ("doubt", {})
    engine.do(c.AnswerDoubt(was_card=was_card))
    engine.approved(c.VoidRound(reason="To see the cards"))
    assert engine.table.last_record.deal.house == house


def test_a_table_with_no_hardware_asks_only_for_cards_that_count():
    engine = Engine("casino-holdem", card_source="hand", chip_readers=False)
    engine.do(c.EnterBets(seat=1, amounts={"ante": 10_00}))
    engine.do(c.EnterBets(seat=2, amounts={"ante": 5_00}))
    engine.tap()
    assert engine.view().prompt.cue == "Deal the hands, then the flop"
    engine.enter("Ad 9c 6s")
    with refused(Refusal, "on the table already"):
        engine.do(c.EnterCard(place="board.3", card="Ad"))
    engine.do(c.EnterBets(seat=1, amounts={"call": 20_00}))
    engine.tap()
    engine.enter("4h 2d 9d 7c As Jh")
    engine.do(c.Confirm())
    record = engine.table.last_record
    assert (record.nets, record.flags) == ({1: 30_00, 2: -5_00}, ("by_hand",))
    assert (record.deal.seats[1].cards, record.result.seats[1].hand) == ((None, None), None)
    engine.do(c.RepeatBets())
    assert engine.view().felt.total == 15_00


def test_a_resent_packet_counts_once():
    engine = Engine()
    engine.bet(1, ante=10, blind=10)
    engine.tap()
    engine.draw("Kd 9c 5s 3h 2d", "Kd 9c 5s 3h 2d", token="7:1")
    assert engine.table.round.packets == (5,)


def test_striking_out_a_bet_that_the_readers_see_alerts_the_pit():
    engine = Engine()
    engine.bet(1, ante=10, blind=10, bonus=5)
    engine.do(c.EnterBets(seat=1, amounts={"bonus": 0, "play": 0}))
    engine.tap()
    assert [alert.text for alert in engine.view().alerts] == ["Seat 1: Bonus entered by hand"]


@pytest.mark.parametrize(
    ("uids", "status", "by_hand", "problems"),
    [
        ("AB", "valid", False, []),
        ("AA", "valid", False, [("shared_chip", "ante"), ("shared_chip", "blind")]),
        ("AB", "unknown", False, [("unknown_chip", "ante"), ("unknown_chip", "blind")]),
        ("AB", "unknown", True, []),
    ],
)
def test_a_chip_that_is_unknown_or_on_two_spots_holds_its_bet(uids, status, by_hand, problems):
    engine = Engine()
    if by_hand:
        engine.do(c.EnterBets(seat=1, amounts={"ante": 5_00, "blind": 5_00}))
    lying = (
        Stack(seat=1, bet=bet, amount=5_00, chips=(Chip(uid=uid, value=5_00, status=status),))
        for bet, uid in zip(("ante", "blind"), uids, strict=True)
    )
    bets = open_bets(engine.table, (*engine.felt(), *lying))
    assert sorted((problem.kind, problem.bet) for problem in bets.problems) == problems
    assert {stack.by_hand for stack in bets.stacks} == {by_hand}


def test_a_bet_that_must_go_back_is_right_at_nothing():
    engine = Engine()
    engine.bet(1, ante=10, blind=10, play=40)
    engine.bet(2, bonus=5)
    problems = open_bets(engine.table, engine.felt()).problems
    assert [(each.kind, each.right) for each in problems] == [("too_early", (0,)), ("no_ante", (0,))]


def test_an_accepted_blind_of_nothing_is_locked_only_beside_an_ante():
    engine = Engine()
    engine.bet(1, ante=10)
    engine.approved(c.AcceptBet(seat=1, bet="blind", amount=0, reason="Let stand"))
    assert [stack.bet for stack in open_bets(engine.table, engine.felt()).stacks] == ["ante", "blind"]
    engine.chips.clear()
    assert open_bets(engine.table, engine.felt()).stacks == ()


def test_the_readers_count_for_nothing_once_bets_go_by_hand():
    engine = Engine()
    engine.do(c.BetsByHand())
    engine.bet(1, ante=10, blind=10)
    assert open_bets(engine.table, engine.felt()).stacks == ()
