"""Large cash and suspicious play, by player."""

from queue import Queue
from random import Random

from dealer_assist.analysis.patterns import find_floor_patterns, find_patterns
from dealer_assist.analysis.watch import watching_floor
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.games import default_rules
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.odds.positions import Positions
from dealer_assist.simulation.history import ROUND_MS, History
from dealer_assist.simulation.players import Players
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.decision import Request
from dealer_assist.table.settings import Settings
from dealer_assist.view.alerts import alert_views
from dealer_assist.wording.alerts import alert_text
from tests.support.journals import entries_of, faults_in
from tests.support.ratings import floor_desk
from tests.support.tables import NOON_MS, Engine

HOLDEM = default_rules("casino-holdem")


def sums_alerted(table):
    return [alert.amount // 100 for alert in table.alerts.values() if alert.kind == "cash_adds_up"]


def cash_log(path, **scope):
    with open_for_reading(path) as db:
        rows = report(db, "large-cash", Scope(**scope)).rows[::-1]
    return [(row.cells["player"], row.cells["cash"] // 100, row.cells["so_far"] // 100) for row in rows]


def test_a_lone_table_adds_up_a_players_day_and_tells_only_the_pit():
    engine = Engine()

    def buy(*amounts, seat=1):
        for amount in amounts:
            engine.approved(c.BuyIn(seat=seat, amount=amount * 100))
        return sums_alerted(engine.table)

    engine.do(c.SeatPlayer(seat=1, player="7"))
    engine.do(c.SeatPlayer(seat=2, player="8"))
    assert buy(2000, 900) == buy(2900, seat=2) == buy(2000, 2000, seat=3) == []
    engine.approved(c.ReversePaper(paper=2, reason="Typo"))
    engine.do(c.CloseSitting(seat=1))
    engine.do(c.SeatPlayer(seat=4, player="7"))
    assert buy(999, seat=4) == []
    assert buy(1, 2999, seat=4) == [3000]
    assert buy(1, seat=4) == [3000, 6000]
    assert list(alert_views(engine.table, at_kiosk=True)) == []
    assert "add up to 6,000: player 7, on the gaming day 2026-06-15" in next(alert_views(engine.table)).text
    assert buy(3000, seat=5) == [3000, 6000] and "large_cash" in engine.alerts

    engine.at_ms += 24 * 3_600_000
    engine.read(r.Review())
    engine.do(c.SeatPlayer(seat=2, player="8"))
    assert buy(2900, seat=2) == [3000, 6000]
    assert cash_log(engine.recorder.store.path) == [
        *(
            ("7", *each)
            for each in ((2000, 2000), (900, 2000), (999, 2999), (1, 3000), (2999, 5999), (1, 6000))
        ),
        (None, 3000, 3000),
    ]


def test_a_floor_adds_up_its_tables_once(tmp_path):
    def table(name, **settings):
        class AtTable(Engine):
            def _recorder(self):
                return Recorder(super()._recorder().store, name)

        (engine := AtTable(**settings)).do(c.SeatPlayer(seat=1, player="7"))
        return engine

    def buy(engine, amount):
        engine.do(c.BuyIn(seat=1, amount=amount * 100))
        receive(entries_of(engine.recorder.store.path))  # All of them again, as after a lost receipt.
        return sums_alerted(desk.table)

    first, second = table("T1", shared_meter=True), table("T2", shared_meter=True)
    with floor_desk(path := tmp_path / "floor.db") as (desk, _, receive):
        assert buy(first, 2000) == buy(table("T3", shared_meter=True, currency="USD"), 2000) == []
        assert buy(second, 1500) == buy(second, 1500) == [3500]
        assert buy(second, 1000) == [3500, 6000]
        assert "player 7, at T1 and T2," in next(alert_views(desk.table)).text
    assert sums_alerted(second.table) == []
    assert cash_log(path, table="T1") == [("7", 2000, 2000)] and len(cash_log(path)) == 4
    assert faults_in(path) == []


class WanderingCheat(Players):
    """Sees the house's first card, at whatever seat."""

    def __init__(self):
        super().__init__(Random(1))
        self.positions, self.seat = Positions(HOLDEM), 1

    def wagers(self, game, limits):
        return {self.seat: {"ante": 10_00}}

    def decide(self, seat, sight):
        return 2 * (self.positions.value(sight.cards, sight.board).peeks[sight.house[0]] > 0)


def wander(path, table, seats, rounds, start_ms=NOON_MS):
    configure, cheat = r.Configure(offer=r.Offer(rules=HOLDEM), settings=Settings()), WanderingCheat()
    with Store(path) as store:
        history = History(
            Recorder(store, table), configure, start_ms, start_ms=start_ms, players=cheat, mishaps=0
        )
        history.play(1)
        for cheat.seat in seats:
            history._scribe.command(c.SeatPlayer(seat=cheat.seat, player="7"))
            history.play(rounds)
    return path


def test_suspicious_play_follows_a_player_from_seat_to_seat(tmp_path):
    path = wander(tmp_path / "T1.db", "T1", range(1, 8), 20)
    [alert] = find_patterns(path, "T1")
    assert (alert.seat, alert.cause.player) == (7, "7")
    assert "Player 7, at T1 in rounds" in alert_text(alert, HOLDEM)
    with Store(path) as store:
        Recorder(store, "T1").record(Request(r.RaiseAlert(alert=alert), NOON_MS + 150 * ROUND_MS))
    assert find_patterns(path, "T1") == []


def test_suspicious_play_follows_a_player_from_table_to_table(tmp_path):
    raised, names = Queue(), [f"T{number}" for number in range(1, 8)]
    with floor_desk(path := tmp_path / "floor.db") as (desk, intake, receive):
        desk.listeners.append(
            lambda events: [raised.put(each.alert) for each in events if hasattr(each, "alert")]
        )
        journals = [
            wander(tmp_path / f"{name}.db", name, [1], 19, NOON_MS + n * 30 * ROUND_MS)
            for n, name in enumerate(names)
        ]
        assert [find_patterns(*each) for each in zip(journals, names, strict=True)] == [[]] * 7
        for journal in journals[:-1]:
            receive(entries_of(journal))
        with watching_floor(desk, path, intake.round_listeners):
            receive(entries_of(journals[-1]))
            alert = raised.get(timeout=500)
        assert (alert.kind, alert.cause.player, len(alert.cause.places) > 1) == ("play_pattern", "7", True)
        assert find_floor_patterns(path, "T7") == []
