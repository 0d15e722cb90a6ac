"""The demo with every side bet: four games at one table, and a jackpot from the stacked deck to the cage."""

import pytest

from dealer_assist.api.practice import InviteOthers
from dealer_assist.games import GAMES
from dealer_assist.view.display import display_view
from tests.support.practice import sitting


def jackpot_spot(at):
    return next(stack for stack in at.view.stacks if stack.spot == "jackpot")


@pytest.mark.parametrize(
    ("game", "cards", "bet"),
    [
        ("ultimate", "shuffler", "bet-4"),
        ("casino-holdem", "shoe", "bet-2"),
        ("caribbean-stud", "hand", "bet-2"),
    ],
)
def test_a_stacked_royal_waits_for_its_count_and_its_signature(tmp_path, game, cards, bet):
    with sitting(tmp_path, game, cards, all_bets=True) as at:
        at.session.make(InviteOthers(play=False))
        at.press("royal", "deal")
        at.wait(lambda: bet in at.live)
        assert (jackpot_spot(at).chips, jackpot_spot(at).collected) == ((), 5_00)
        assert at.view.meter.amount == 50_001_00
        at.press(bet)
        at.wait(lambda: at.service.runner.table.deck_count_is_due)
        at.rest(6)
        assert (at.live, at.view.way_on.label) == ({"way-on"}, "Count the deck")
        assert f"The stub has {at.felt.stub_size} cards" in at.view.detail
        at.on_kiosk("count_stub", cards=at.felt.stub_size)
        at.rest(2)
        assert (at.live, at.view.way_on.label) == ({"way-on"}, "Have it signed")
        at.press("way-on")
        assert display_view(at.service.runner.table, {}).celebration.kind == "jackpot"
        at.press("new-game")
        at.wait(lambda: at.view.round == 2)
        assert (at.ended.prizes, at.view.winnings) == ({4: 50_001_00}, 50_001_00 + at.ended.nets[4])
        alerts = {alert.kind for alert in at.service.runner.table.alerts.values()}
        assert (alerts - {"tax_form"}, "slip" in at.view.detail) == ({"jackpot_won"}, True)
        at.press("repeat")
        assert at.finish().prizes == {}


def test_a_supervisor_switches_among_all_the_games(tmp_path):
    with sitting(tmp_path, "three-card-poker", all_bets=True, offers=GAMES) as at:
        assert "royal" not in at.live
        for game in GAMES:
            at.on_kiosk("change_game", offer=game)
            at.bet(**{stack.spot: 5 for stack in at.view.stacks if stack.spot != "play"})
            ended = at.finish()
            (own,) = (seat for seat in ended.deal.seats if seat.seat == 4)
            assert (ended.game, ended.status) == (game, "settled")
            assert own.bets.keys() == at.service.runner.table.game.bet_named.keys()
        assert not at.service.runner.table.alerts


def test_a_long_deal_by_hand_is_not_taken_for_a_stall(tmp_path):
    with sitting(tmp_path, "caribbean-stud", "hand") as at:
        at.bet(ante=5)
        at.rest(3)
        at.on_kiosk()
        while not at.view.way_on:  # A slow computer.
            at.table.emulated.wait(0.5)
            at.session.tick()
        assert at.view.way_on.label == "Enter the cards"
