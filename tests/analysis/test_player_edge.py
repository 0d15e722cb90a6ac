import json
from dataclasses import replace
from fractions import Fraction

import pytest

from dealer_assist.analysis.cache import cache_result, cached, main_game, side_bet
from dealer_assist.analysis.player_edge import favours_player
from dealer_assist.files.rules import load_rules, presets
from dealer_assist.games import default_rules, parse_rules
from dealer_assist.odds.results import MainGame, SideBet
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.refusals import Refusal
from tests.support.odds import without_the_extra
from tests.support.refusals import refused
from tests.support.tables import DEALER, MANAGER, hand_table_config, play_by_hand, staff_and_open

MAIN = "from dealer_assist.cli import main; main()"
RICH_BLIND = """game = "ultimate"
pays.blind = {royal_flush = 5000, straight_flush = 50, four_of_a_kind = 10}
"""


def changed(game, bet, **lines):
    table = default_rules(game).model_dump(mode="json")["pays"][bet]
    return parse_rules({"game": game, "pays": {bet: table | lines}})


@pytest.mark.parametrize("preset", presets())
def test_no_preset_favours_the_player_or_needs_an_enumeration(preset, tmp_path, monkeypatch):
    monkeypatch.setenv("DEALER_ASSIST_CACHE", str(tmp_path))
    assert favours_player(load_rules(preset)) == ()
    assert cached(MainGame, load_rules(preset)) is None


@pytest.mark.parametrize(
    ("rules", "bets"),
    [
        (changed("ultimate", "bonus", full_house=9), ()),
        (changed("ultimate", "bonus", full_house=10), ("bonus",)),
        (changed("casino-holdem", "aa", pair="1:1"), ("aa",)),
    ],
)
def test_side_pay_tables(rules, bets):
    assert favours_player(rules) == bets


def test_a_richer_main_table_is_enumerated_in_a_child_and_kept():
    rules, usual = (
        changed("casino-holdem", "ante", flush=3, full_house="22:7"),
        main_game(default_rules("casino-holdem")),
    )
    assert favours_player(rules) == ("ante",)
    # The usual play would gain this much, and best play calls a little more often.
    more = {"flush": 1, "full_house": Fraction(1, 7)}
    gain = sum(row.deals * more.get(row.line, 0) for row in usual.returns if row.nets["ante"] > 0)
    same_play = usual.edge - gain / usual.deals
    main = cached(MainGame, rules)
    assert same_play - 0.001 < main.edge < same_play < 0
    assert main.share(0) < usual.share(0)


def test_a_richer_main_table_passes_where_its_kept_edge_is_the_houses(tmp_path, monkeypatch):
    rules, usual = changed("ultimate", "blind", royal_flush=501), main_game(default_rules("ultimate"))
    monkeypatch.setenv("DEALER_ASSIST_CACHE", str(tmp_path))
    cache_result(usual, rules)
    assert favours_player(rules) == ()


def test_a_table_with_a_mistyped_pay_table_deals_only_once_a_manager_approves(tmp_path):
    config = replace(
        hand_table_config(tmp_path), offers={"slip": changed("ultimate", "bonus", royal_flush=5000)}
    )
    with TableService(config) as service:
        staff_and_open(service)
        with refused(Refusal, "edge"):
            play_by_hand(service)
        service.command(c.ApproveRules(reason="A promotion"), author=DEALER, approver=MANAGER)
        play_by_hand(service)
        assert service.runner.table.round.number == 2


def test_a_damaged_or_unwritable_cache_only_costs_time(tmp_path, monkeypatch):
    rules = default_rules("casino-holdem")
    monkeypatch.setenv("DEALER_ASSIST_CACHE", str(tmp_path))
    counted = side_bet(rules, rules.definition.bet_named["aa"])
    (path,) = tmp_path.glob(f"*/{rules.fingerprint}*")
    path.write_text(path.read_text()[:50])
    assert side_bet(rules, rules.definition.bet_named["aa"]) == cached(SideBet, rules, "aa") == counted
    monkeypatch.setenv("DEALER_ASSIST_CACHE", str(path))
    assert side_bet(rules, rules.definition.bet_named["aa"]) == counted


def test_without_the_extra_the_check_says_what_it_could_not_compute(tmp_path):
    (file := tmp_path / "rules.toml").write_text(RICH_BLIND)
    checked = json.loads(without_the_extra(tmp_path, MAIN, "rules", "check", file, "--json").stdout)
    assert checked["edges"] == {"main": None, "bonus": 4_679_700 / 133_784_560}
    assert (checked["not_computed"], checked["favours_player"]) == (["main"], ["blind"])
    shown = " ".join(without_the_extra(tmp_path, MAIN, "rules", "check", file).stdout.split())
    assert "could not be computed: it needs the odds extra" in shown
    assert "Blind pay table may give the player an edge" in shown
    refused = without_the_extra(tmp_path, MAIN, "edge", "--rules", file)
    assert (refused.returncode, "needs the odds extra" in refused.stderr) == (2, True)
