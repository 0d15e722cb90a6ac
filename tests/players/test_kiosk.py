"""Seating players by touch, without getting in the way of play."""

import pytest

from dealer_assist.registries.players import Listed
from dealer_assist.service.player_cards import WAITS_MS
from dealer_assist.table import commands as c
from tests.kiosk.test_layout import faults_of
from tests.support.kiosk import kiosk_at
from tests.support.player_scenes import player_scenes
from tests.support.tables import MANAGER, SUPERVISOR, play_by_hand


@pytest.fixture
def kiosk(qtbot, service):
    service.players.add([Listed("1001", "Jeanne Dupont", ("04A1B2C3",))], MANAGER)
    with kiosk_at(qtbot, service) as kiosk:
        yield kiosk


def seated(service):
    return {seat: each.player[:6] for seat, each in service.runner.table.sittings.items()}


def test_a_card_or_a_guest_takes_two_taps_and_a_number_its_digits_too(kiosk, service):
    assert service.player_cards.touched("04a1b2c3")
    before = kiosk.taps
    kiosk.tap("players", "Seat card")
    kiosk.do("player3", "Seat here")
    kiosk.tap("players", "Players")
    kiosk.do("act5", "Guest")
    kiosk.tap("players")
    kiosk.type("77")
    kiosk.do("player1")
    assert (kiosk.taps - before, seated(service)) == (8, {3: "1001", 5: "guest-", 1: "77"})

    kiosk.tap("players")
    kiosk.see("player3", "1001", "Since round 1")
    assert "Dupont" not in service.view(MANAGER).model_dump_json()
    kiosk.type("000")
    kiosk.do("player2")
    kiosk.see("message", "at least one digit")


def test_pause_move_cash_earlier_rounds_and_leaving(kiosk, service):
    def choose(seat, action):
        kiosk.tap("players")
        kiosk.tap(f"player{seat}")
        kiosk.do(action)

    play_by_hand(service)
    service.command(c.SeatPlayer(seat=2, player="1001"), author=SUPERVISOR)
    choose(2, "pause_sitting")
    assert service.runner.table.sittings[2].paused
    choose(2, "move_sitting")
    kiosk.tap("choice:1")
    kiosk.do("primary")
    choose(1, "give_rounds")
    kiosk.tap("choice:1", "1 round")
    kiosk.do("primary")
    kiosk.approve()
    assert service.runner.recorder.past_round(1)[0].players[1].player == "1001"
    for whose in (1, 0):
        kiosk.tap("menu")
        for tile in ("buy_in", "choice:10000", f"choice:{whose}"):
            kiosk.tap(tile)
        kiosk.do("primary")
    papers = service.runner.table.papers
    assert [(each.seat, each.rated and each.rated.player) for each in papers] == [(1, "1001"), (None, None)]
    kiosk.tap("players")
    kiosk.do("act1", "Has left")
    assert seated(service) == {}


def test_a_waiting_card_changes_no_other_tile_and_lapses(kiosk, service):
    def tiles():
        return [tile for tile in kiosk.window.shown.tiles if tile.name != "players"]

    play_by_hand(service, confirm=False)
    kiosk.see("payout")
    before, later_ms = tiles(), service.runner.now_ms() + 2 * WAITS_MS
    service.player_cards.touched("1001")
    kiosk.see("players", "Seat card")
    assert tiles() == before
    service.runner.now_ms = lambda: later_ms
    kiosk.see("players", "Players")


@pytest.mark.parametrize("size", [(1280, 800), (1920, 1080)])
def test_every_screen_fits(qtbot, size):
    assert faults_of(player_scenes(), size) == []
