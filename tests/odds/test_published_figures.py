"""The enumeration pays by the games' own settlement, so these also check what the dealer is told to pay."""

import json
from fractions import Fraction
from itertools import combinations
from statistics import fmean

import pytest

from dealer_assist.analysis.cache import main_game, side_bet
from dealer_assist.files.rules import load_rules
from dealer_assist.games import default_rules
from dealer_assist.odds.coverage import LINES
from dealer_assist.odds.payoffs import main_payoffs
from dealer_assist.odds.results import starting_hand
from dealer_assist.odds.side_bets import count_side_bet, hands_by_line
from dealer_assist.poker import DECK
from tests.support.commands import run
from tests.support.jackpots import jackpot_rules
from tests.support.odds import STUD

DEALS = 27_813_810_024_000


def test_ultimate():
    main = main_game(default_rules("ultimate"))
    assert (main.deals, -main.edge * DEALS) == (DEALS, -607_723_787_676)
    assert (main.share(4), main.share(3)) == (Fraction(500, 1326), 0)
    assert f"{float(main.share(0)):.2%}" == "19.19%"


def test_casino_holdem():
    main = main_game(default_rules("casino-holdem"))
    assert main.deals == DEALS
    assert f"{float(main.edge):.7%} {float(main.share(0)):.2%}" == "2.1576458% 18.01%"
    assert main.preflop == {}


def test_three_card_poker():
    result = json.loads(run("edge", "--game", "three-card-poker", "--json").stdout)
    assert result["exact"] == {
        "main": {"net": "-13733780", "deals": 407_170_400},
        "pair_plus": {"net": "-1608", "deals": 22_100},
        "six_card": {"net": "-2081616", "deals": 20_358_520},
    }


def test_caribbean_stud():
    main = main_game(STUD)
    assert (main.deals, -main.edge * main.deals) == (19_933_230_517_200, -1_041_372_912_372)
    assert main.share(0) * main.deals == 9_523_005_974_460


def test_the_french_stud_and_its_bad_beat_are_the_houses_as_the_guard_assumes():
    main, french, net = main_game(STUD), load_rules("caribbean-stud-france"), 0
    for row in main.returns:
        # Best play is the same, since no hand that France pays more for was ever folded.
        assert row.times or french.pays["raise"].get(row.line) == STUD.pays["raise"].get(row.line)
        net += row.deals * sum(main_payoffs(french, row.times, row.line, row.outcome, row.qualifies).values())
    assert -main.edge * main.deals < net < 0
    assert side_bet(STUD, STUD.definition.bet_named["bad_beat"]).edge > 0


@pytest.mark.parametrize("game", ["ultimate", "casino-holdem"])
def test_bad_beat_and_hole_cards(game):
    rules, main = jackpot_rules(game, ["bad_beat", "hole_cards"]), main_game(default_rules(game))
    bad_beat, hole_cards = (side_bet(rules, bet, lambda _: main) for bet in rules.definition.side_bets)
    assert {row.line: row.hands for row in bad_beat.returns if row.wins and row.hands} == {
        "straight_flush": 10_300_592,
        "four_of_a_kind": 471_040_512,
        "full_house": 8_435_225_376,
        "flush": 19_434_208_592,
        "straight": 18_271_076_976,
        "three_of_a_kind": 64_049_759_448,
    }
    assert (bad_beat.hands, f"{float(bad_beat.edge):.4%}") == (2_781_381_002_400, "14.7868%")
    assert (hole_cards.hands, -hole_cards.edge * hole_cards.hands) == (1_624_350, -138_730)


def test_a_jackpot_for_programs_and_people(tmp_path):
    main_game(STUD)
    (file := tmp_path / "stud.toml").write_text(
        'game = "caribbean-stud"\nside_bets = ["bad_beat", "jackpot"]'
    )
    result = json.loads(run("edge", "--rules", file, "--meter", "250000", "--json").stdout)
    meter, hands = result["meters"]["jackpot"], 2_598_960
    assert list(result["edges"]) == list(result["exact"]) == ["main", "bad_beat", "jackpot"]
    assert result["exact"]["jackpot"] == {"net": str(1_378_928 + hands // 4 - hands), "deals": hands}
    assert meter["returns"]["at_meter"] == (1_378_928 + 4 * 50_000 + 36 * 5_000) / hands
    assert (meter["break_even"], meter["envy"][2]["return"]) == ("802652.64", 2 * 14_800 / hands)
    assert json.loads(run("rules", "check", file, "--meter", "250000", "--json").stdout)["meters"] == {
        "jackpot": meter
    }
    shown = " ".join(run("edge", "--rules", file).stdout.split())
    for text in (
        "Fixed prizes alone 53.0569%",
        "at its seed, 50,000 55.9812%",
        "802,652.64 (160,530.53 stakes)",
        "In the long run 74.60",
        "6 3.4168% 18.5263%",
        "Main game 5.2243",
    ):
        assert text in shown


def test_the_values_before_the_flop_add_up_to_the_edge():
    main = main_game(default_rules("ultimate"))
    best = [max(main.preflop[starting_hand(*cards)].values()) for cards in combinations(DECK, 2)]
    assert fmean(best) == pytest.approx(-607_723_787_676 / DEALS, abs=1e-12)
    # One more Ante gains the chance of winning less that of losing, and these equities are well known.
    for hand, equity in (("AA", 0.852), ("AKs", 0.670), ("32o", 0.323)):
        assert main.preflop[hand][4] - main.preflop[hand][3] == pytest.approx(2 * equity - 1, abs=0.001)


@pytest.mark.parametrize(
    ("preset", "net", "hands"),
    [
        ("ultimate-bonus-a", -1_206_516, 133_784_560),
        ("ultimate-bonus-b", -2_547_324, 133_784_560),
        ("ultimate", -4_679_700, 133_784_560),
        ("ultimate-bonus-d", -8_268_988, 133_784_560),
        ("casino-holdem", -162_652, 2_598_960),
    ],
)
def test_side_bets(preset, net, hands):
    rules = load_rules(preset)
    side = count_side_bet(rules, *rules.definition.side_bets)
    assert (-side.edge * side.hands, side.hands) == (net, hands)


def test_five_card_hands():
    aces = 1_098_240 // 13
    counts = [4, 36, 624, 3_744, 5_108, 10_200, 54_912, 123_552, aces, 12 * aces, 1_302_540]
    assert hands_by_line(5) == dict(zip(LINES, counts, strict=True))


def test_edge_for_programs():
    result = json.loads(run("edge", "--game", "Casino Hold'em", "--json").stdout)
    assert result["edges"] == {"main": pytest.approx(0.021576458, abs=1e-9), "aa": 162_652 / 2_598_960}
    assert result["hit_rates"] == {"aa": 282_660 / 2_598_960}
    assert "AA is counted as if every paying hand is called." in result["assumptions"]


def test_edge_for_people():
    shown = " ".join(run("edge", "--rules", "ultimate").stdout.split())
    for text in (
        "Main game 2.1849714% -607,723,787,676 27,813,810,024,000 folds 19.19%",
        "Bonus 3.4979373% -4,679,700 133,784,560 hits 15.27%",
        "4× qualifies higher, royal flush 505 596,356,920",
        "J 4× 4× 4× 4× 4× 4× 4× · · · · · · T",
        "Bets 500 of 1,326 hands",
        "neither rounded nor capped",
    ):
        assert text in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "give --game or --rules"),
        (("--game", "baccarat"), "'baccarat' is not a game"),
        (("--game", "ultimate", "--rules", "casino-holdem"), "holds rules for casino-holdem"),
        (("--game", "ultimate", "--meter", "60000"), "no bet with a meter"),
        (("--rules", "ultimate-jackpot", "--meter", "49999.99"), "below its seed, 50,000"),
        (("--rules", "ultimate-jackpot", "--meter", "lots"), "--meter: "),
    ],
)
def test_edge_refuses(arguments, message):
    done = run("edge", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
