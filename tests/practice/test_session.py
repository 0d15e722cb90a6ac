import pytest

from dealer_assist.api import practice as p
from dealer_assist.practice import staff
from dealer_assist.table import commands as c
from dealer_assist.table.refusals import Refusal
from tests.support.practice import ACES_UP, LOSER, ROYAL, sitting
from tests.support.refusals import refused

ROYAL_ON_THE_BOARD = "As Ks Qs Js Ts  7h 2h  8d 3c".split()
LOWER_BUT_UNQUALIFIED = "Kd 9c 5s 3h Jd  7s 2h  As Qc".split()


@pytest.fixture
def at(tmp_path):
    with sitting(tmp_path) as at:
        yield at


def shown_cards(view):
    cards = (*view.board, *view.house, *view.cards, *(card for place in view.seats for card in place.cards))
    return {card.place for card in cards if card.card}


def test_each_button_is_live_only_when_legal(at):
    at.alone(LOSER)
    assert at.live == set()
    at.bet(ante=5)
    assert at.live == {"clear"}
    assert "Blind is 0: make it 5" in at.view.detail
    with pytest.raises(Refusal):
        at.session.make(p.Press(button="deal"))
    at.bet(blind=5)
    assert at.live == {"clear", "deal"}
    for press, then in (
        ("deal", {"check", "bet-4", "bet-3"}),
        ("check", {"check", "bet-2"}),
        ("check", {"bet-1", "fold"}),
        ("fold", {"new-game"}),
        ("new-game", {"repeat"}),
    ):
        at.press(press)
        at.wait(lambda: at.live)
        assert at.live == then
    assert at.view.winnings == -10_00
    at.press("repeat")
    assert at.totals() == {"ante": 5, "blind": 5}


def test_a_bet_runs_to_the_showdown_and_the_result_stays(at):
    at.alone(ACES_UP)
    at.bet(ante=5, blind=5, side=1)
    at.press("deal", "bet-4")
    at.wait(lambda: at.view.net is not None)
    at.rest(10)
    assert (at.view.net, at.view.hand.name, at.kiosk.phase) == (24_00, "Two pair, aces and nines", "paying")
    assert at.totals() == {"ante": 10, "blind": 5, "play": 40}
    assert at.kiosk.felt.seats[3].payout.status == "right"
    assert not at.kiosk.alerts


@pytest.mark.parametrize(
    ("game", "deck", "button", "winning"),
    [
        ("ultimate", ACES_UP, "bet-4", "As Ad 9c 9h Qh"),
        ("ultimate", LOSER, "bet-4", "Ks Kd Qc Jd 9c"),
        ("casino-holdem", ACES_UP, "fold", "9c 9h Ad Kd 7c"),
        ("casino-holdem", ROYAL_ON_THE_BOARD, "bet-2", ""),
        ("casino-holdem", LOWER_BUT_UNQUALIFIED, "bet-2", "Kd Jd 9c 7s 5s"),
        ("ultimate", LOWER_BUT_UNQUALIFIED, "bet-4", "As Kd Qc Jd 9c"),
    ],
)
def test_the_winning_cards_are_those_of_whoever_wins(tmp_path, game, deck, button, winning):
    with sitting(tmp_path, game) as at:
        at.alone(deck)
        at.bet(ante=5, **({"blind": 5} if game == "ultimate" else {}))
        at.press("deal")
        at.wait(lambda: button in at.live)
        assert at.view.winning_cards == ()
        at.press(button)
        at.wait(lambda: at.view.net is not None)
        assert set(at.view.winning_cards) == set(winning.split())


def test_the_hands_follow_a_round_that_is_tapped_on_the_kiosk(at):
    at.alone(ACES_UP)
    at.bet(ante=5, blind=5)
    at.on_kiosk()
    at.wait(lambda: "check" in at.live)
    at.on_kiosk()
    at.wait(lambda: "bet-2" in at.live)
    at.bet(play=5)
    at.bet(play=5)
    at.on_kiosk()
    at.rest(5)
    assert (at.kiosk.step, at.live) == (3, {"go-on"})  # Nobody taps for a user who deals.
    at.on_kiosk()
    at.on_kiosk("confirm")
    assert at.ended.nets == {4: 15_00}
    assert (at.totals(), at.view.winnings) == ({}, 15_00)
    assert at.ended.flags == ()  # The hands were done in time, although the confirmation came at once.


def test_only_the_players_own_cards_show_before_they_are_turned(at):
    at.bet(ante=5, blind=5)
    own, flop = {"seat4.1", "seat4.2"}, {"board.1", "board.2", "board.3"}
    at.press("deal")
    seen = set()

    def watch(button):
        at.wait(lambda: seen.update(shown_cards(at.view)) or button in at.live)

    watch("check")
    assert seen == own
    assert len(at.kiosk.felt.seats) > sum(not seat.playing for seat in at.kiosk.felt.seats) + 1
    with refused(Refusal, "between rounds"):
        at.session.make(p.Sit(seat=1))
    at.press("check")
    watch("bet-2")
    assert seen == own | flop


def test_chips_follow_the_player_to_another_seat(at):
    at.bet(ante=100, blind=100)
    at.session.make(p.Sit(seat=1))
    assert at.totals() == {"ante": 100, "blind": 100}
    record = at.finish()
    assert record.deal.seats[0].bets["ante"] == 100_00
    assert len(record.deal.seats) > 1


def test_the_others_play_on_while_the_player_sits_out(at):
    assert at.live == {"go-on"}
    at.press("go-on", "new-game")
    at.wait(lambda: at.view.round == 2)
    assert at.ended.status == "settled"
    assert 4 not in at.ended.nets
    assert "repeat" not in at.live


def test_a_tall_stack_is_changed_up_and_then_refused(at):
    for _ in range(25):
        at.bet(ante=1)
    assert at.totals() == {"ante": 25}
    with refused(Refusal, "at most 20"):
        for _ in range(25):
            at.bet(side=1000)


@pytest.mark.parametrize(
    ("game", "cards"), [("ultimate", "shoe"), ("casino-holdem", "scanner"), ("ultimate", "hand")]
)
def test_each_card_source_plays_a_round(tmp_path, game, cards):
    with sitting(tmp_path, game, cards) as at:
        at.alone("As Qh Kd 7c Ad 9c 5s 9h 2d".split())
        at.bet(ante=5, **({"blind": 5} if game == "ultimate" else {}))
        at.press("deal", "bet-4" if game == "ultimate" else "bet-2", "new-game")
        at.wait(lambda: at.view.round == 2)
        assert at.ended.nets == {4: 25_00 if game == "ultimate" else 15_00}


def test_a_large_payout_is_signed_for(at):
    at.alone(ROYAL)
    at.bet(ante=100, blind=100)
    assert at.finish().nets == {4: 50_200_00}
    assert "large_payout" in at.ended.flags


BETWEEN_ROUNDS = {
    "another game": lambda at: at.on_kiosk("change_game", offer="casino-holdem"),
    "closed": lambda at: at.on_kiosk("close_table", count={}),
    "another dealer": lambda at: at.service.command(c.TakeTable(), author=staff.RELIEF),
    "the supervisor deals": lambda at: at.service.command(c.TakeTable(), author=staff.SUPERVISOR),
    "a wrong entry": lambda at: at.on_kiosk("enter_bets", seat=2, amounts={"ante": 7_00, "blind": 0}),
    "bets by hand": lambda at: at.on_kiosk("bets_by_hand"),
    "cards by hand": lambda at: at.on_kiosk("cards_by_hand"),
}
IN_THE_ROUND = {
    "void": (lambda at: at.on_kiosk("void_round"), "void"),
    "house card": (lambda at: at.on_kiosk("expose_card", holder="house"), "void"),
    "too early": (lambda at: at.on_kiosk("reopen_step"), "settled"),
    "corrected": (lambda at: at.on_kiosk("correct_bets", seat=4, amounts={"bonus": 7_25}), "settled"),
    "bets by hand": (lambda at: at.on_kiosk("bets_by_hand"), "settled"),
    "cards by hand": (lambda at: at.on_kiosk("cards_by_hand"), "settled"),
}


@pytest.mark.parametrize("deed", BETWEEN_ROUNDS)
def test_play_goes_on_whatever_the_kiosk_does_between_rounds(at, deed):
    at.bet(ante=5, blind=5)
    BETWEEN_ROUNDS[deed](at)
    assert at.finish().status == "settled"


@pytest.mark.parametrize("deed", IN_THE_ROUND)
def test_play_goes_on_whatever_the_kiosk_does_in_a_round(at, deed):
    do, status = IN_THE_ROUND[deed]
    at.alone(ROYAL)
    at.bet(ante=5, blind=5)
    at.press("deal", "check")
    at.wait(lambda: "bet-2" in at.live)
    do(at)
    assert at.finish(1).status == status
    at.press("repeat", "clear")
    at.bet(ante=5, blind=5)
    assert at.finish().status == "settled"


def test_a_showdown_that_is_taken_back_puts_the_bets_back(at):
    at.alone(LOSER)
    at.bet(ante=5, blind=5)
    at.press("deal", "check", "check", "fold")
    at.wait(lambda: at.view.net is not None and not at.totals())
    at.on_kiosk("reopen_step")
    assert at.totals() == {"ante": 5, "blind": 5}
    assert at.finish().nets == {4: -15_00}
