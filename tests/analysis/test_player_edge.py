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
from tests.support.commands import run
from tests.support.jackpots import jackpot_rules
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
        (changed("three-card-poker", "pair_plus", flush=4), ()),
        (changed("three-card-poker", "pair_plus", flush=5), ("pair_plus",)),
        (changed("three-card-poker", "six_card", three_of_a_kind=9), ("six_card",)),
        (jackpot_rules(pays={"hole_cards": {"pair": 15}}), ()),
        (jackpot_rules(pays={"hole_cards": {"pair": 17}}), ("hole_cards",)),
        (jackpot_rules(bets={"jackpot": {"meter": {"to_meter": "38%"}}}), ()),
        # Only with the envy of a full table, and only by the seeds that the house adds.
        (jackpot_rules(bets={"jackpot": {"meter": {"to_meter": "39%"}}}), ("jackpot",)),
        (jackpot_rules(bets={"jackpot": {"meter": {"seed": 800_000}}}), ("jackpot",)),
        (jackpot_rules(pays={"envy": {"royal_flush": 30_000}}), ("jackpot",)),
    ],
)
def test_side_pay_tables(rules, bets):
    assert favours_player(rules) == bets


def test_every_shipped_side_bet_starts_without_the_extra_or_a_worker(tmp_path):
    program = """from dealer_assist.analysis.player_edge import favours_player as named
from dealer_assist.games import parse_rules
own = {"ultimate": "bonus,hole_cards", "casino-holdem": "aa,hole_cards", "caribbean-stud": ""}
for game, more in own.items():
    print(named(parse_rules({"game": game, "side_bets": "bad_beat,jackpot," + more})))
richer = {"bad_beat": {"straight_flush": 7501}}
print(named(parse_rules({"game": "ultimate", "side_bets": "bad_beat", "pays": richer})))"""
    done = without_the_extra(tmp_path, program)
    assert (done.stdout.split(), done.stderr.count("is unknown")) == (["()"] * 3 + ["('bad_beat',)"], 1)


def test_a_richer_ante_bonus_is_named():
    assert favours_player(changed("three-card-poker", "ante_bonus", straight=3)) == ("ante_bonus",)


BAD_BEAT_GAME = """side_bets = ["bad_beat"]
bets.bad_beat.pays = {{ straight_flush = 500, four_of_a_kind = 500, full_house = 500 }}
[game]
name = "own"
title = "Own"
qualifier = "any hand"
layout = {{ seat = 2, house = {house}, board = ["a", "b", "c", "d", "e"] }}
streets = [{{ name = "decision", label = "Decision", multiples = [1] }}]
bets = [{{ name = "play", label = "P", role = "play" }}, {{ name = "ante", label = "A", role = "ante" }}]
"""


def test_a_bet_on_the_losing_hand_needs_only_the_cards_of_a_game_that_is_counted(tmp_path):
    main_game(default_rules("ultimate"))
    (file := tmp_path / "own.toml").write_text(BAD_BEAT_GAME.format(house=2))
    checked = json.loads(run("rules", "check", file, "--json").stdout)
    wins = 10_300_592 + 471_040_512 + 8_435_225_376
    assert checked["edges"] == {"main": None, "bad_beat": pytest.approx(1 - 501 * wins / 2_781_381_002_400)}
    assert checked["favours_player"] == ["play", "ante", "bad_beat"]
    file.write_text(BAD_BEAT_GAME.format(house=1))
    shown = " ".join(run("rules", "check", file).stdout.split())
    assert "The edge of Bad Beat is not computed" in shown and "Bad Beat pay table may give" in shown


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
