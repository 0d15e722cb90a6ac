"""Messages of the shoe and the scanners that could shift a card by a seat."""

import pytest

from dealer_assist.table import commands as c
from tests.support.card_tables import ONE_WAY

one_way = pytest.mark.parametrize("kind", ONE_WAY)


def dealing(fit, kind, cards=2):
    table = fit(kind)
    table.bet()
    table.draw(cards)
    return table


@one_way
def test_an_unread_card_holds_its_place_and_is_asked_for_when_turned(fit, kind):
    table = dealing(fit, kind, 4)
    table.hands.inject("unread_card")
    table.draw()
    table.do(c.AnswerDoubt(was_card=True))
    table.draw()
    assert (table.table.phase, table.table.places_to_enter) == ("deciding", ())
    table.settles_as_it_lies()
    assert table.table.round.just_entered == ("house.1",)


@pytest.mark.parametrize(
    ("kind", "fault", "answers"),
    [
        ("shoe", "alarm", [True]),
        ("shoe", "two_messages", [False, True]),
        ("shoe", "read_again", [False]),
        ("shoe", "warning", [False]),
        ("shoe", "repeat", [False]),
        ("newland", "read_again", [False]),
        ("newland", "double_scan", []),
        ("serial scanner", "repeat", []),
    ],
)
def test_a_count_settles_what_is_in_doubt(fit, kind, fault, answers):
    table = dealing(fit, kind)
    table.hands.inject(fault)
    table.draw()
    assert len(table.table.round.doubts) == len(answers)
    for was_card in answers:
        table.do(c.AnswerDoubt(was_card=was_card))
    assert len(table.table.round.drawn) == 3
    table.settles_as_it_lies()


@one_way
def test_no_card_is_turned_while_a_doubt_is_open(fit, kind):
    # The flop would be turned one card early, and that card may be the house's.
    table = fit(kind, game="casino-holdem")
    table.bet()
    table.draw(4)
    table.hands.inject("read_again")
    table.draw(4)
    assert (table.table.phase, table.table.round.cards) == ("doubt", {})
    table.settles_as_it_lies()


@one_way
def test_doubts_that_a_count_cannot_tell_apart_stop_the_round(fit, kind):
    table = dealing(fit, kind)
    for fault in ("read_again", "unread_card"):
        table.hands.inject(fault)
        table.draw()
    assert table.table.round.trouble == "missed_card"


@one_way
def test_half_a_message_stops_the_round_without_waiting_for_the_next(fit, kind):
    table = dealing(fit, kind)
    table.hands.inject("cut_short")
    table.draw()
    table.listen(0.6)
    assert table.table.round.trouble == "missed_card"
    table.do(c.CardsByHand(), approved=True)
    table.settles_as_it_lies()


def test_a_garbled_card_before_the_tap_is_not_dropped(fit):
    table = fit("shoe")
    table.hands.inject("garbled")
    table.draw()
    assert table.table.phase == "doubt"


@one_way
def test_a_restart_in_mid_deal_stops_the_round(fit, kind):
    table = dealing(fit, kind)
    with table.service_down():
        table.hands.draw()
    assert table.table.round.trouble == "missed_card"


@one_way
def test_a_round_may_begin_with_the_card_that_ended_the_last(fit, kind):
    table = dealing(fit, kind)
    table.felt.stack_deck(table.felt.drawn[-1:])
    table.do(c.VoidRound(reason="Test"), approved=True)
    table.hands.shuffle()
    table.bet()
    table.draw()
    assert (len(table.table.round.drawn), table.table.phase) == (1, "dealing")


@one_way
def test_a_deck_with_a_card_twice_in_a_row_is_found_out(fit, kind):
    table = fit(kind)
    table.felt.stack_deck(["4s", "4s"])
    table.hands.shuffle()
    table.bet()
    table.draw()
    table.listen(3)
    assert table.play_on() == "duplicate_card"


@one_way
def test_cards_in_quick_succession_all_count(fit, kind):
    table = dealing(fit, kind, 0)
    for _ in range(6):
        table.hands.draw()
    table.listen()
    assert table.table.phase == "deciding"
    table.settles_as_it_lies()
