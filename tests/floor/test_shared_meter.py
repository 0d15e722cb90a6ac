"""One meter for several tables, while they and the floor are running."""

import asyncio
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pytest

from benchmarks.shared_meter import (
    GAMES,
    MUST_NOT_HAPPEN,
    ROYAL,
    STRAIGHT_FLUSH,
    deal_out,
    is_at_rest,
    linked_table,
    pay,
    play_at_random,
    reconcile,
)
from dealer_assist.app.desk import Desk
from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.core.errors import InputError
from dealer_assist.files.floor_section import DESK, FloorLink
from dealer_assist.floor import catching_up, meter_news, uplink
from dealer_assist.floor.catching_up import CatchingUp
from dealer_assist.floor.messages import Meters, Uptime
from dealer_assist.games.currencies import in_currency
from dealer_assist.journal.entries import Head
from dealer_assist.runtime.background import in_background
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.readings import MeterTold
from dealer_assist.table.refusals import Refusal
from dealer_assist.table.settings import GamingDay, Settings
from tests.support.floors import SecuredBrokers, eventually, faults, floor_health, forgotten_by, tile
from tests.support.jackpots import SEED, jackpot_rules
from tests.support.pit import served, visitor
from tests.support.relay import Relay
from tests.support.tables import MANAGER, PIN, SUPERVISOR


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(uplink, "BEAT_S", 0.25)
    monkeypatch.setattr(catching_up, "_ROLL_CALL_S", 0.5)


@contextmanager
def keeping(path, link):
    with Desk(FloorConfig(journal=path, floor=link)) as desk, in_background(desk.collector.run):
        eventually(lambda: desk.collector.fault is None)
        yield desk


@contextmanager
def linked(folder, name, link, **settings):
    config = linked_table(folder, name, link)
    with TableService(replace(config, settings=config.settings.model_copy(update=settings))) as service:
        own = uplink.Uplink(service, link)
        service.other_health.append(own.health)
        with in_background(own.run):
            yield service


def shown(service):
    return service.view().meter.amount


def prize(service, number):
    return service.runner.recorder.past_round(number)[0].prizes[1]


def test_two_wins_at_once_are_put_in_one_order_within_each_tables_permissions(tmp_path):
    with (
        SecuredBrokers(tmp_path, ["T1", "T3"]) as brokers,
        keeping(tmp_path / "floor.db", brokers.link("floor")) as desk,
        linked(tmp_path, "T1", brokers.link("T1")) as first,
        linked(tmp_path, "T3", brokers.link("T3")) as second,
    ):
        eventually(lambda: shown(first) == shown(second) == SEED)  # Before any stake.
        deal_out(first)
        pay(first)
        eventually(lambda: shown(second) == SEED + 1_00)

        for person in (MANAGER, SUPERVISOR):
            desk.staff.add(person, PIN)
        [meter] = desk.runner.table.meters
        desk.command(DESK, c.AdjustMeter(meter=meter, amount=30_000_00, reason="Old system"), SUPERVISOR, "a")
        [ask] = tile(desk, DESK).asks
        with pytest.raises(Refusal):
            desk.command(DESK, c.AnswerAsk(ask=ask.id, approve=True), SUPERVISOR, "b")
        desk.command(DESK, c.AnswerAsk(ask=ask.id, approve=True), MANAGER, "c")
        eventually(lambda: shown(first) == SEED + 30_001_00)

        for service in (first, second):
            deal_out(service, ROYAL)
        eventually(lambda: not (first.runner.table.open_claims or second.runner.table.open_claims))
        for service in (first, second):
            pay(service)
        small, large = sorted((prize(first, 2), prize(second, 1)))
        assert small + large == 2 * SEED + 30_003_00 and small <= SEED + 1_00
        eventually(lambda: shown(first) == shown(second) == SEED)
        eventually(lambda: is_at_rest(desk.journal, [first.config.journal, second.config.journal]))
    assert faults(desk.journal) == []


def test_a_floor_keeps_a_meter_without_decimals_in_whole_units(tmp_path, link):
    rules = jackpot_rules(side_bets=["jackpot"], bets={"jackpot": {"meter": {"to_meter": "35%"}}})
    settings = Settings(currency="XPF", chip_readers=False, shared_meter=True)
    config = replace(
        linked_table(tmp_path, "T1", link), offers={"rules": in_currency(rules, "XPF")}, settings=settings
    )
    with (
        keeping(tmp_path / "floor.db", link) as desk,
        TableService(config) as service,
        in_background(uplink.Uplink(service, link).run),
    ):
        deal_out(service, STRAIGHT_FLUSH)
        eventually(lambda: not service.runner.table.open_claims)
        pay(service)
        eventually(lambda: is_at_rest(desk.journal, [config.journal]))
        [meter] = desk.runner.table.meters.values()
        assert (prize(service, 1), meter.amount, meter.reserve) == (5_000_00, SEED, 0)
        assert [win.paid for win in meter.wins.values()] == [5_000_00]
        desk.staff.add(MANAGER, PIN)
        with pytest.raises(Refusal, match="unpayable"):
            desk.command(DESK, c.AdjustMeter(meter=meter.terms.id, amount=50, reason="A half"), MANAGER, "a")
        with pytest.raises(InputError, match="cannot be paid in XPF"):
            desk.chips.enrol({"E004010000000001": 50})
    assert faults(desk.journal) == faults(config.journal) == []


def test_a_table_that_is_cut_off_shows_no_meter_says_so_and_gets_its_prize_later(
    tmp_path, broker, link, monkeypatch
):
    monkeypatch.setattr(meter_news, "FRESH_S", 2.0)
    with (
        Relay(broker.port) as cable,
        keeping(tmp_path / "floor.db", link),
        linked(tmp_path, "T1", FloorLink(servers=f"nats://127.0.0.1:{cable.port}")) as service,
    ):
        painted = []
        service.runner.listeners.append(lambda events: painted.append(service.floor_meters()))
        eventually(lambda: shown(service) == SEED and floor_health(service).ok)
        with cable.stalled():
            eventually(lambda: painted[-1:] == [{}])
            assert shown(service) is None
            assert "take the jackpot bet" in floor_health(service).remedy
            deal_out(service, STRAIGHT_FLUSH)
            pay(service)
            assert prize(service, 1) is None
        assert eventually(lambda: prize(service, 1)) == (SEED + 1_00) // 10
        eventually(lambda: shown(service) == SEED and floor_health(service).ok)


def test_a_floor_that_is_behind_its_stream_gives_no_amount(tmp_path, link, monkeypatch):
    monkeypatch.setattr(meter_news, "FRESH_S", 1.5)
    with keeping(tmp_path / "floor.db", link) as desk, linked(tmp_path, "T1", link) as service:
        eventually(lambda: shown(service) == SEED)
        take, disk = desk.collector.intake.take, threading.Lock()

        def take_slowly(*arguments):
            with disk:
                take(*arguments)

        monkeypatch.setattr(desk.collector.intake, "take", take_slowly)
        with disk:
            deal_out(service)
            eventually(lambda: floor_health(service).problem == "The jackpot's meter is not heard.")
            assert (shown(service), tile(desk, "T1").link) == (None, "online")
        assert eventually(lambda: shown(service)) == SEED + 1_00


@pytest.mark.parametrize("after", [SEED, None])  # None from a floor that is behind its stream.
def test_the_answer_to_a_win_never_brings_back_the_amount_from_before_it(tmp_path, after):
    async def hear(amount, *answers):
        amounts = amount and {service.runner.table.meter_terms.id: amount}
        news.hear(Meters(asked=Uptime(run="", seconds=time.monotonic()), amounts=amounts, answers=answers))

    with TableService(linked_table(tmp_path, "T1", None)) as service:
        news, painted = meter_news.MeterNews(service.runner), set()
        service.floor_meters = news.amounts
        asyncio.run(hear(2 * SEED))
        deal_out(service, ROYAL)
        service.runner.listeners.append(lambda events: painted.add(shown(service)))
        [claim] = service.runner.table.open_claims
        asyncio.run(hear(after, MeterTold(claim=claim, amount=2 * SEED)))
        assert (painted - {None}, shown(service)) == ({after} - {None}, after)


def test_five_tables_reconcile_to_the_cent_whatever_stops(tmp_path, broker, link):
    floor, journals = tmp_path / "floor.db", [tmp_path / f"{name}.db" for name in GAMES]
    with ExitStack() as collector, ExitStack() as everything:
        collector.enter_context(keeping(floor, link))
        lives = {name: everything.enter_context(ExitStack()) for name in GAMES}
        tables = {name: life.enter_context(linked(tmp_path, name, link)) for name, life in lives.items()}

        def play(rounds):
            for _ in range(rounds):
                for service in tables.values():
                    play_at_random(service)

        play(4)
        eventually(lambda: is_at_rest(floor, journals))
        collector.close()
        lives["T2"].close()
        tables["T2"] = lives["T2"].enter_context(TableService(linked_table(tmp_path, "T2", link)))  # Cut off.
        with forgotten_by(broker):
            play(4)
        desk = collector.enter_context(keeping(floor, link))
        eventually(lambda: not tables["T1"].runner.table.open_claims)
        lives["T2"].close()
        lives["T2"].enter_context(linked(tmp_path, "T2", link))
        eventually(lambda: is_at_rest(floor, journals) and not desk.collector.intake.reporting)
    tally = reconcile(floor, journals)
    assert tally["wins"] >= 6
    assert {name: tally[name] for name in MUST_NOT_HAPPEN} == dict.fromkeys(MUST_NOT_HAPPEN, 0)


def test_the_meters_wait_for_the_backlog_and_for_tables_that_resend_but_not_for_one_that_is_stuck(
    monkeypatch,
):
    now_s = [0.0]
    monkeypatch.setattr(catching_up, "time", type("Clock", (), {"monotonic": lambda: now_s[0]}))

    def is_over(wait, at_s, has_backlog=False, reported=0, held=0):
        now_s[0] = at_s
        wait.look(has_backlog, {"T1": Head(1, reported)}, {"T1": Head(1, held)})
        return wait.is_over

    wait = CatchingUp()
    assert [is_over(wait, 0.1), is_over(wait, 60, has_backlog=True), is_over(wait, 61)] == [
        False,
        False,
        True,
    ]
    wait = CatchingUp()
    assert not any(is_over(wait, 61 + 5 * step, reported=900, held=100 * step) for step in range(9))
    assert is_over(wait, 106, reported=950, held=900)  # It has dealt on meanwhile.
    wait = CatchingUp()
    assert [is_over(wait, at_s, reported=900, held=7) for at_s in (107, 112, 114)] == [False, False, True]


def test_the_console_reconciles_the_meter_by_the_tables_gaming_day_and_adjusts_it(tmp_path, link):
    gaming_day = GamingDay(starts="00:00", time_zone="Pacific/Kiritimati")  # 20 hours ahead of the default.
    with (
        keeping(tmp_path / "floor.db", link) as desk,
        linked(tmp_path, "T1", link, gaming_day=gaming_day) as service,
        served(desk) as url,
    ):
        desk.staff.add(MANAGER, PIN)
        deal_out(service, STRAIGHT_FLUSH)
        eventually(lambda: not service.runner.table.open_claims)
        pay(service)
        eventually(lambda: is_at_rest(desk.journal, [service.config.journal]))
        [meter] = desk.runner.table.meters
        with visitor(url, MANAGER) as session:
            assert f'href="/meters/{DESK}/{meter}"' in session.get("/reports/meters?table=T1").text
            session.post(f"/meters/{DESK}/{meter}", data={"amount": 9_00, "reserve": 0, "reason": "Found"})
            eventually(lambda: shown(service) == SEED + 9_00)
            [day], moves = (
                [row["cells"] for row in session.get(f"/pit/api/reports/{name}").json()["rows"]]
                for name in ("meters", "meter-moves")
            )
            assert "5,000.10" in session.get("/rounds/T1/1/slips/1").text
    assert (day["day"], day["prize"], day["closing"]) == (
        str(service.runner.table.day),
        -5_000_10,
        SEED + 9_00,
    )
    signed = [(move["table"], move["round"], move["kind"]) for move in moves if move["signer"]]
    assert signed == [(DESK, None, "adjustment"), ("T1", 1, "prize")]
    assert faults(desk.journal) == []
