"""The enumeration pays by the games' own settlement, so these also check what the dealer is told to pay."""

import json
from fractions import Fraction
from itertools import combinations
from statistics import fmean

import pytest

from dealer_assist.analysis.cache import main_game
from dealer_assist.files.rules import load_rules
from dealer_assist.games import default_rules
from dealer_assist.odds.coverage import LINES
from dealer_assist.odds.results import starting_hand
from dealer_assist.odds.side_bets import count_side_bet, hands_by_line
from dealer_assist.poker import DECK
from tests.support.commands import run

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
    ],
)
def test_edge_refuses(arguments, message):
    done = run("edge", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
