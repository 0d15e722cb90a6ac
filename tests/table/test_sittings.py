"""Whose round a seat plays."""

import pytest

from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format import events as e
from dealer_assist.table.refusals import Refusal
from dealer_assist.view.records import record_document
from dealer_assist.view.sittings import sitting_view
from tests.support.jackpots import ALSO_NOTHING, NOTHING, STRAIGHT, finish, jackpot_rules, play, show_down
from tests.support.journals import faults_in
from tests.support.tables import MANAGER, OPENING_COUNT, Engine

MINUTE_MS = 60_000
TWO = {1: NOTHING, 2: ALSO_NOTHING}


@pytest.fixture
def engine():
    yield (engine := Engine(jackpot_rules()))
    assert faults_in(engine.recorder.store.path) == []


def seat(engine, number, player=None, **more):
    engine.do(c.SeatPlayer(seat=number, player=player, **more))


def players(engine, number):
    return {seat: rated.player for seat, rated in engine.past_round(number)[0].players.items()}


def closings(engine):
    return [(each.rated.player, each.why) for each in engine.events if isinstance(each, e.SittingClosed)]


def test_a_record_names_the_players_who_bet_and_seating_spoils_no_tap(engine):
    version = engine.table.version
    seat(engine, 1, "00 10-01")
    seat(engine, 2)
    seat(engine, 3, "a7")
    assert engine.table.version == version
    first, second = record_document(play(engine, TWO), "T1")["seats"]
    assert (first["player"], second["player"][:6], players(engine, 1).keys()) == ("1001", "guest-", {1, 2})


@pytest.mark.parametrize("typed", ["", "000", "Jean Dupont", "1" * 21, "=1+1"])
def test_only_a_number_enters_the_journal(typed):
    with pytest.raises(ValueError, match="a player's number"):
        c.SeatPlayer(seat=1, player=typed)


def test_a_round_stays_with_who_bet_and_counts_for_a_card_handed_over_late(engine):
    seat(engine, 1, "1")
    play(engine, TWO)
    show_down(engine, TWO)
    seat(engine, 1, "3")
    seat(engine, 2, "9")
    seat(engine, 2, "2")  # The first was mistyped.
    finish(engine)
    play(engine, TWO)
    assert (players(engine, 2), players(engine, 3)) == ({1: "1", 2: "2"}, {1: "3", 2: "2"})


def test_a_card_at_another_seat_moves_the_sitting_unless_both_are_played(engine):
    seat(engine, 1, "7")
    first = play(engine, TWO).players[1]
    seat(engine, 2, "7")
    assert play(engine, TWO).players == {2: first}
    seat(engine, 1, "7", second_seat=True)
    assert len({rated.sitting for rated in play(engine, TWO).players.values()}) == 2


def test_a_card_put_on_the_wrong_seat_takes_its_round_along(engine):
    show_down(engine, TWO)
    seat(engine, 1, "7")
    seat(engine, 2, "7")
    finish(engine)
    assert players(engine, 1) == {2: "7"}


def test_a_sitting_closes_by_itself_later_if_paused_and_never_in_its_round(engine):
    for number in (1, 3, 4):
        seat(engine, number, str(number))
    engine.do(c.PauseSitting(seat=4))
    show_down(engine, TWO)
    engine.at_ms += 20 * MINUTE_MS
    engine.read(r.Review())
    assert closings(engine) == [("3", "idle")]
    engine.at_ms += 40 * MINUTE_MS
    engine.read(r.Review())
    assert closings(engine)[1:] == [("4", "idle")]


def test_a_long_round_does_not_end_its_players_sittings(engine):
    seat(engine, 1, "1")
    show_down(engine, TWO)
    engine.at_ms += 25 * MINUTE_MS
    finish(engine)
    play(engine, TWO)
    assert players(engine, 2) == {1: "1"}


def test_a_bet_ends_a_pause_and_the_tables_closing_every_sitting(engine):
    seat(engine, 1, "1")
    engine.do(c.PauseSitting(seat=1))
    play(engine, TWO)
    assert not engine.table.sittings[1].paused
    engine.chips = {}
    engine.approved(c.CloseTable(count=OPENING_COUNT), MANAGER)
    assert closings(engine) == [("1", "table_closed")]


def test_earlier_rounds_are_given_with_a_signature_and_outlast_a_correction(engine):
    seat(engine, 1, "9")
    for hands in (TWO, {2: NOTHING}, TWO):
        play(engine, hands)
    seat(engine, 1, "7")
    give = c.GiveRounds(seat=1, from_round=1)
    assert engine.needs(give) == ("supervisor", [f"Round {n}, seat 1, counts for: 9 → 7" for n in (1, 3)])
    engine.approved(give)
    assert "corrected" not in engine.past_round(1)[0].flags
    engine.approved(
        c.CorrectRound(
            round=1, cards=dict(zip(("seat1.1", "seat1.2"), STRAIGHT.split(), strict=True)), reason="Misread"
        )
    )
    assert [players(engine, number) for number in (1, 2, 3)] == [{1: "7"}, {}, {1: "7"}]
    with pytest.raises(Refusal, match="no_round_to_give"):
        engine.approved(give)


def test_the_round_in_which_a_player_took_anothers_seat_can_be_given_alone(engine):
    seat(engine, 1, "9")
    play(engine, TWO)
    show_down(engine, TWO)
    seat(engine, 1, "7")  # The dealer had missed that 9 left.
    finish(engine)
    view = sitting_view(engine.table, 1)
    give = c.GiveRounds(seat=1, from_round=view.actions[-1].inputs[0].choices[0].value)
    assert engine.needs(give) == ("supervisor", ["Round 2, seat 1, counts for: 9 → 7"])
    assert view.note == "Since round 3"


def test_a_buy_in_counts_for_the_player_at_its_seat(engine):
    seat(engine, 1, "7")
    for number in (1, 2):
        engine.do(c.BuyIn(amount=100_00, seat=number))
    assert [paper.rated and paper.rated.player for paper in engine.table.papers] == ["7", None]


@pytest.mark.parametrize("meanwhile", [c.SeatPlayer(seat=1, player="8"), c.MoveSitting(seat=1, to=2)])
@pytest.mark.parametrize("wanted", [c.BuyIn(amount=30_000_00, seat=1), c.GiveRounds(seat=1, from_round=1)])
def test_a_request_for_one_player_is_not_approved_for_the_next(engine, wanted, meanwhile):
    play(engine, TWO)
    seat(engine, 1, "7")
    asked = engine.ask(wanted)
    engine.do(meanwhile)
    with pytest.raises(Refusal, match="ask_not_open"):
        engine.do(c.AnswerAsk(ask=asked, approve=True), MANAGER)


def test_a_buy_in_that_waits_counts_for_a_card_handed_over_meanwhile(engine):
    asked = engine.ask(c.BuyIn(amount=30_000_00, seat=1))
    seat(engine, 1, "7")
    engine.do(c.AnswerAsk(ask=asked, approve=True), MANAGER)
    assert engine.table.papers[-1].rated.player == "7"


def test_a_sitting_that_is_moved_after_the_lock_gets_the_round_of_its_new_seat(engine):
    seat(engine, 3, "7")
    play(engine, TWO)
    show_down(engine, TWO)
    engine.do(c.MoveSitting(seat=3, to=2))
    finish(engine)
    assert players(engine, 2) == {2: "7"}


def test_rounds_of_the_players_own_earlier_sitting_are_not_given_again(engine):
    seat(engine, 1, "7")
    play(engine, TWO)
    engine.do(c.CloseSitting(seat=1))
    seat(engine, 1, "7")
    with pytest.raises(Refusal, match="no_round_to_give"):
        engine.approved(c.GiveRounds(seat=1, from_round=1))


def test_seating_and_giving_rounds_spoil_no_tap_request_or_take_back(engine):
    play(engine, TWO)
    asked = engine.ask(c.CorrectRound(round=1, seat=1, amounts={"bonus": 5_00}, reason="Missed"))
    old_version = engine.table.version
    show_down(engine, TWO)
    engine.do(c.CardsDiffer())
    version = engine.table.version
    engine.do(c.SeatPlayer(seat=1, player="7"), version=old_version)
    engine.do(c.GiveRounds(seat=1, from_round=1), MANAGER)
    engine.do(c.TakeBackStop(), version=version)
    assert (players(engine, 1), list(engine.table.asks)) == ({1: "7"}, [asked])


def test_a_seat_that_a_correction_removes_is_nobodys_round(engine):
    seat(engine, 1, "7")
    seat(engine, 2, "8")
    play(engine, TWO)
    nothing = dict.fromkeys(("ante", "blind", "play", "jackpot"), 0)
    engine.approved(c.CorrectRound(round=1, seat=2, amounts=nothing, reason="Nobody played"), MANAGER)
    assert players(engine, 1) == {1: "7"}


def test_cash_without_a_seat_is_nobodys_and_a_players_alert_names_their_seat(engine):
    seat(engine, 1, "7")
    for number in (0, 1, 1):
        engine.approved(c.BuyIn(seat=number, amount=2_000_00))
    assert [(a.kind, a.seat, a.amount) for a in engine.table.alerts.values()] == [
        ("cash_adds_up", 1, 4_000_00)
    ]
