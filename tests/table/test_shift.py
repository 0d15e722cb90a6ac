"""The tray, the gaming day, and changes between rounds."""

from datetime import date, datetime

import pytest

from dealer_assist.games import default_rules
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.refusals import Forbidden, NeedsApproval, Refusal
from tests.support.refusals import refused
from tests.support.tables import MANAGER, OPENING_COUNT, SUPERVISOR, Engine

LIMITS = c.ChangeLimits(ante_min=10_00, ante_max=500_00, side_min=5_00, side_max=50_00)


def test_the_closing_report_gives_variance_win_and_hold():
    engine = Engine("casino-holdem")
    engine.do(c.BuyIn(amount=200_00))
    engine.approved(c.Fill(count={100_00: 10}))
    engine.approved(c.Credit(count={25_00: 20}))
    engine.bet(1, ante=50)
    engine.tap()
    engine.draw("Ad 9c 6s 4h 2d", "3s 8h", "Kd 7c")
    engine.tap()
    engine.do(c.Confirm())
    # 16,000 + 1,000 - 500 - 200 + 50 is due; one chip of 5 is missing.
    engine.approved(c.CloseTable(count={5_00: 199, 25_00: 182, 100_00: 108}))
    report = dict(engine.view().report.lines)
    assert [report[line] for line in ("Expected chips", "Variance", "Win", "Hold")] == [
        "16,350",
        "-5",
        "45",
        "22.50%",
    ]
    assert engine.view().alerts[0].text.startswith("The tray is 5 short")
    with pytest.raises(Refusal):
        engine.do(c.Tap())


@pytest.mark.parametrize("kind", [c.Fill, c.Credit, c.CloseTable])
def test_the_tray_takes_two_signatures_and_known_chips(kind):
    engine = Engine()
    with pytest.raises(NeedsApproval):
        engine.do(kind(count=OPENING_COUNT))
    with refused(Refusal, "no 7 chip"):
        engine.approved(kind(count={7_00: 1}))


def test_a_fill_approved_at_the_kiosk_cannot_be_approved_again_in_the_pit():
    engine, fill = Engine(), c.Fill(count={100_00: 10})
    engine.do(fill, ask_pit=True)
    engine.approved(fill)
    with refused(Refusal, "no longer open"):
        engine.do(c.AnswerAsk(ask=1, approve=True), SUPERVISOR)
    assert engine.table.tray.fills == 1_000_00


def test_limits_and_game_change_between_rounds_only():
    engine = Engine()
    engine.recorder.offers = {"holdem": r.Offer(rules=default_rules("casino-holdem"))}
    engine.bet(1, ante=10, blind=10)
    engine.tap()
    for command in (LIMITS, c.ChangeGame(offer="holdem")):
        with refused(Refusal, "between rounds"):
            engine.approved(command)
    engine.approved(c.VoidRound(reason="Change of game"))
    engine.approved(LIMITS)
    engine.do(c.ChangeGame(offer="holdem"), SUPERVISOR)
    game = engine.view().game
    assert (game.name, game.limits[0].max) == ("casino-holdem", 500_00)


def test_a_restart_with_the_same_config_keeps_changes_made_at_the_table():
    engine = Engine()
    config = r.Configure(offer=r.Offer(rules=engine.table.rules), settings=engine.table.settings)
    engine.approved(LIMITS)
    assert engine.read(config) == []


def test_rules_that_favour_the_player_wait_for_a_manager():
    engine = Engine()
    engine.read(
        r.Configure(
            offer=r.Offer(rules=engine.table.rules, favours_player=("bonus",)), settings=engine.table.settings
        )
    )
    with refused(Refusal, "manager"):
        engine.do(c.Tap())
    with pytest.raises(NeedsApproval):
        engine.approved(c.ApproveRules(reason="Promotion"))
    engine.approved(c.ApproveRules(reason="Promotion"), MANAGER)
    assert engine.view().primary.id == "tap"


def days_at(engine, *moments):
    for moment in moments:
        engine.at_ms = int(datetime.fromisoformat(moment).timestamp() * 1000)
        engine.do(c.BuyIn(amount=1))
        yield engine.table.day.day


def test_the_day_starts_at_the_same_wall_hour_across_daylight_saving():
    engine = Engine(gaming_day={"starts": "06:00", "time_zone": "Europe/Paris"})
    moments = ("2026-10-24T03:59Z", "2026-10-24T04:00Z", "2026-10-25T04:59Z", "2026-10-25T05:00Z")
    assert list(days_at(engine, *moments)) == [23, 24, 24, 25]


def test_a_repeated_hour_or_a_clock_set_back_does_not_reopen_yesterday():
    engine = Engine(gaming_day={"starts": "02:30", "time_zone": "Europe/Paris"})
    assert list(days_at(engine, "2026-10-25T00:45Z", "2026-10-25T01:10Z", "2026-10-24T20:00Z")) == [
        25,
        25,
        25,
    ]


def test_a_wildly_wrong_date_can_be_put_right():
    assert list(days_at(Engine(), "2036-06-20T12:00Z", "2026-06-15T12:00Z")) == [20, 15]


def test_a_round_stays_in_the_day_it_began_in():
    engine = Engine()
    engine.bet(1, ante=10, blind=10)
    engine.tap()
    engine.at_ms += 86_400_000
    engine.approved(c.VoidRound(reason="Overnight"))
    assert engine.table.last_record.day == date(2026, 6, 15)


def test_the_pit_cannot_move_the_tray_without_the_dealer():
    with pytest.raises(Forbidden):
        Engine().do(c.Credit(count={100_00: 50}), SUPERVISOR, approver=MANAGER)


def test_a_closing_count_lapses_when_the_tray_moves_and_a_fill_is_not_asked_twice():
    engine, fill = Engine(), c.Fill(count={100_00: 10})
    engine.do(fill, ask_pit=True)
    with refused(Refusal, "already waits"):
        engine.do(fill, ask_pit=True)
    engine.do(c.CloseTable(count=OPENING_COUNT), ask_pit=True)
    engine.do(c.BuyIn(amount=500_00))
    assert [ask.command for ask in engine.table.asks.values()] == [fill.model_dump(mode="json")]


def test_rules_that_the_config_no_longer_offers_leave_play():
    engine = Engine()
    config = r.Configure(offer=r.Offer(rules=engine.table.rules), settings=engine.table.settings)
    engine.recorder.offers = {"holdem": r.Offer(rules=default_rules("casino-holdem"))}
    engine.approved(c.ChangeGame(offer="holdem"))
    engine.recorder.offers = {"ultimate": config.offer}
    engine.read(config)
    assert engine.table.game.name == "ultimate"
