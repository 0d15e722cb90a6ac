from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from benchmarks.felt_check import differs
from dealer_assist.games import default_rules, parse_rules
from dealer_assist.simulation.dealer import GAVE_UP, Dealer, Stuck
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.mischief import Mischief, catalogue
from dealer_assist.simulation.run import simulate
from dealer_assist.simulation.screen import LocalScreen
from dealer_assist.view.records import record_document
from tests.support.replays import misquotes, served_prompts

ULTIMATE = default_rules("ultimate")


@contextmanager
def dealing(tmp_path, cards="shuffler", rules=ULTIMATE, readers=True, hurried=True):
    table = EmulatedTable(tmp_path / "t.db", rules, cards, readers=readers)
    with table.service() as service:
        screen, served = LocalScreen(service), served_prompts(service)

        def play(fault=None):
            """A round that the fault has struck, checked against the felt."""
            mischief = Mischief([catalogue(table)[fault]] if fault else [], chance=1)
            dealer = Dealer(table, screen, mischief=mischief, hurried=hurried)
            dealer.open_table()
            for _ in range(10):
                truth = dealer.play_round()
                record, _ = service.runner.recorder.past_round(truth.number)
                assert not differs(record_document(record, "sim"), truth.document("sim"))
                assert record.reason != GAVE_UP
                if truth.faults or not fault:
                    return SimpleNamespace(record=record, truth=truth, sent=dealer.sent, dealer=dealer)
            raise AssertionError(f"{fault} never struck")

        yield SimpleNamespace(table=table, service=service, screen=screen, play=play)
        wrong, _ = misquotes(
            service.config.journal, "sim", range(1, service.runner.table.round.number), served
        )
        assert wrong == []


def test_a_stacked_deck_is_dealt_board_first_and_costs_a_tap_a_step(tmp_path):
    with dealing(tmp_path, hurried=False) as at:
        at.table.felt.stack_deck("As Ks Qs Js Ts 2c 2d".split())
        played = at.play()
    assert played.record.deal.board == ("As", "Ks", "Qs", "Js", "Ts")
    assert played.record.deal.seats[0].cards == ("2c", "2d")
    assert (played.sent["tap"], played.sent["confirm"], played.record.flags) == (4, 1, ())


@pytest.mark.parametrize(
    ("cards", "game", "order"),
    [
        ("shuffler", "casino-holdem", {"flop_end": "last"}),
        ("shoe", "ultimate", {"cards": "one_at_a_time", "burn": True}),
        ("scanner", "casino-holdem", {"burn": True, "settle_from": "left"}),
        ("scanner", "ultimate", {"board": "first", "flop_end": "last"}),
    ],
)
def test_every_order_of_dealing_puts_the_cards_where_they_lie(tmp_path, cards, game, order):
    rules = parse_rules({"game": game, "dealing": order})
    with dealing(tmp_path, cards, rules, readers=False) as at:
        played = at.play()
    assert played.record.status == "settled"
    assert not played.sent["cards_differ"]


def test_a_table_without_hardware_is_played_by_hand(tmp_path):
    with dealing(tmp_path, "hand", readers=False) as at:
        rounds = [at.play() for _ in range(5)]
    assert all(each.record.status == "settled" and each.sent["enter_card"] >= 7 for each in rounds)
    assert [each.sent["count_stub"] for each in rounds] == [0, 0, 0, 0, 1]


@pytest.mark.parametrize("cards", ["shuffler", "shoe", "scanner"])
def test_no_card_fault_changes_a_round(tmp_path, cards):
    with dealing(tmp_path, cards, readers=False, hurried=False) as at:
        played = {name: at.play(name) for name in catalogue(at.table)}
    assert [name for name, each in played.items() if each.sent["cards_differ"]] == ["cards.wrong_seats"]
    assert played["cards.wrong_seats"].record.status == "settled"


@pytest.mark.parametrize(
    ("fault", "alert"),
    [
        ("readers.unplug", None),
        ("bets.unequal_blind", None),
        ("bets.blocked_chip", "blocked_chip"),
        ("cheats.chip_added", "chips_added"),
        ("payouts.overpaid", "wrong_payout"),
    ],
)
def test_trouble_with_chips_is_flagged_and_mended(tmp_path, fault, alert):
    with dealing(tmp_path, hurried=False) as at:
        played = at.play(fault)
        played.dealer.close_table()
        table = at.service.runner.table
    assert played.record.status == "settled"
    assert {each.kind for each in table.alerts.values()} - {"bets_by_hand"} == {alert} - {None}
    assert table.last_closing.variance == 0


@pytest.mark.parametrize(("game", "shortage"), [("ultimate", 0), ("casino-holdem", 130_50)])
def test_the_tray_balances_or_shows_its_shortage_exactly(tmp_path, game, shortage):
    with dealing(tmp_path, rules=default_rules(game)) as at:
        dealer, hands = Dealer(at.table, at.screen, shortage, hurried=True), at.table.hands
        dealer.open_table()
        for number in range(10):
            dealer.play_round()
            if number == 4:
                hands.sell(shortage)  # Without a buy-in.
        dealer.close_table()
        table = at.service.runner.table
    report = table.last_closing
    assert report.tray.drop
    assert report.tray.players_net
    assert report.counted == sum(value * chips for value, chips in hands.tray.count.items())
    assert report.variance == -shortage
    assert [(alert.kind, alert.amount) for alert in table.alerts.values()] == [
        ("tray_variance", -shortage)
    ] * bool(shortage)


def test_a_round_left_unfinished_is_voided_first(tmp_path):
    with dealing(tmp_path) as at:
        dealer = Dealer(at.table, at.screen, hurried=True)
        dealer.open_table()
        at.table.felt.draw = Mock(side_effect=KeyboardInterrupt)
        with pytest.raises(KeyboardInterrupt):
            dealer.play_round()
    played = list(simulate(tmp_path / "t.db", default_rules("casino-holdem"), rounds=2, seed=1))
    outcomes = [
        (each.record.number, each.record.game, each.record.status, each.truth.void) for each in played
    ]
    assert outcomes == [(1, "ultimate", "void", True), (2, "casino-holdem", "settled", False)]


def test_a_screen_with_no_way_on_is_reported(tmp_path):
    with dealing(tmp_path, "hand", readers=False) as at:
        dealer = Dealer(at.table, at.screen, beat_s=100)
        dealer.open_table()
        at.screen.send = lambda command, version: False
        view = at.screen.view()
        at.screen.view = lambda: view
        with pytest.raises(Stuck, match="round 1 stands at: Place your bets"):
            dealer.play_round()
