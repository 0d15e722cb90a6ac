"""What waits for the pit: its order, its counts, and the summons on every page."""

import re
import time

import pytest

from dealer_assist.pit.source import TablePit, Tile
from dealer_assist.pit.web.attention import Attention
from dealer_assist.table import commands as c
from dealer_assist.table.format.records import Alert
from dealer_assist.table.readings import RaiseAlert
from tests.support.jackpots import NOTHING, ROYAL, jackpot_rules, show_down
from tests.support.pit import ZONE, raise_alerts, served, visitor
from tests.support.rounds import two_seats
from tests.support.tables import AUDITOR, DEALER, MANAGER, SUPERVISOR, Engine, hand_table

MINUTE_MS = 60_000


@pytest.fixture
def live(tmp_path):
    with hand_table(tmp_path, gaming_day=ZONE) as service, served(TablePit(service)) as url:
        yield service, url


def test_an_old_call_comes_before_any_number_of_alerts_and_all_are_counted(live):
    service, url = live
    service.runner.now_ms = lambda: time.time_ns() // 1_000_000 - 10 * MINUTE_MS
    service.command(c.CallSupervisor(reason="Dispute"), author=DEALER)
    service.runner.submit(RaiseAlert(alert=Alert(kind="paid_unsigned", seat=2, amount=9000_00)))
    raise_alerts(service, 230)
    with visitor(url, SUPERVISOR) as pit:
        board = pit.get("/live/board").text
        rows = re.findall(r'class="call (\w+)"', board)
        assert rows == ["calling", "urgent", *["routine"] * 99]
        assert "232 alerts" in board
        assert "10 min ago" in board
        assert pit.get("/live/waiting").text == "232"
        assert re.findall(r'data-id="(.*?)"', pit.get("/live/summons").text) == ["alert-T1-1", "alert-T1-2"]


def test_the_longest_wait_comes_first_whatever_the_tables_clocks_say():
    engine = two_seats()
    engine.do(c.CallSupervisor(reason="Dispute"))
    [call] = engine.view().alerts

    def tile(name, minute, ahead):
        alert = call.model_copy(update={"at_ms": (minute + ahead) * MINUTE_MS})
        return Tile(table=name, alerts=(alert,), clock_ahead_ms=ahead * MINUTE_MS)

    attention = Attention([tile("T1", 102, -60), tile("T2", 101, 0), tile("T3", 100, 60)], 103 * MINUTE_MS)
    assert [matter.tile.table for matter in attention.waiting] == ["T3", "T2", "T1"]


def test_do_not_pay_is_a_call_until_the_dealer_asks_also_as_a_floor_sees_the_table():
    def calls():
        return [(each.kind, each.text) for each in Attention([Tile.of(engine.view(AUDITOR))], 0).waiting]

    engine = two_seats()
    assert calls() == [("call", "Do not pay: a manager must sign for seat 1")]
    engine.ask(c.SignPayout(seat=1))
    assert [kind for kind, _ in calls()] == ["ask"]
    engine.approved(c.SignPayout(seat=1), MANAGER)
    assert calls() == []


def test_one_request_stands_for_a_jackpot_and_its_envy():
    engine = Engine(jackpot_rules())
    show_down(engine, {1: NOTHING, 2: ROYAL})
    engine.do(c.CountStub(cards=41))
    engine.ask(c.SignPayout(seat=2))
    assert [each.kind for each in Attention([Tile.of(engine.view(AUDITOR))], 0).waiting] == ["ask"]


def test_the_signer_of_a_large_payout_sees_its_cards(live):
    engine = two_seats()
    engine.ask(c.SignPayout(seat=1))

    class Paying(TablePit):
        def tiles(self):
            return [Tile.of(engine.view())]

    cards = [card for line in engine.view().asks[0].terms for card in line.cards]
    with served(Paying(live[0])) as url, visitor(url, MANAGER) as pit:
        row = re.search(r'<form id="ask-.*?</form>', pit.get("/").text, re.DOTALL)[0]
    assert cards
    assert re.findall(r'class="card suit-(.)', row) == [card[1] for card in cards]
