"""Choosing, changing and defining side bets in a rules file, and a typed round with the jackpot."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from dealer_assist.core.errors import InputError
from dealer_assist.files.rules import load_rules
from dealer_assist.games import Deal, SeatDeal, default_rules, parse_rules, settle
from dealer_assist.table.meter.terms import meter_terms
from tests.support.commands import run
from tests.support.jackpots import jackpot_rules

ROUND = {
    "game": "ultimate",
    "board": "Qs Js Ts 3h 2d",
    "dealer": "7c 4d",
    "meter": "52340.15",
    "seats": [
        {"seat": 1, "cards": "As Ks", "bets": {"ante": 5, "blind": 5, "play": 20, "jackpot": 5}},
        {"seat": 2, "cards": "9s 8s", "bets": {"ante": 5, "blind": 5, "jackpot": 5}},
        {"seat": 3, "cards": "6c 5d", "bets": {"ante": 5, "blind": 5, "jackpot": 5}},
    ],
}


def settled(tmp_path, *options, rules="ultimate-jackpot", **changes):
    (path := tmp_path / "round.json").write_text(json.dumps(ROUND | changes))
    return run("settle", path, "--rules", rules, *options)


def test_a_typed_rounds_net_is_prize_and_envy_less_the_stake(tmp_path):
    seats = json.loads(settled(tmp_path, "--json").stdout)["seats"]
    # Seat 2 comes first, and leaves less than the seed.
    assert [seat["net"]["jackpot"] for seat in seats] == ["51495.00", "10229.01", "6495.00"]
    assert [seat["total"] for seat in seats] == ["54015.00", "10219.01", "6485.00"]
    assert re.search(r"Envy +PAY +\+6,500", settled(tmp_path).stdout)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"meter": None}, "meter: is required, since seat 2 wins a share of it"),
        ({"meter": "49999.99"}, "meter: never stands below its seed, 50,000"),
        (
            {"seats": [{"seat": 1, "cards": "As Ks", "bets": {"ante": 5, "blind": 5, "jackpot": 1}}]},
            "jackpot is 1, but must be 5",
        ),
    ],
)
def test_a_round_that_cannot_be_is_refused(tmp_path, changes, fault):
    assert fault in " ".join(settled(tmp_path, "--json", **changes).stderr.split())


def test_a_cap_holds_what_the_tray_pays_and_leaves_the_meter_alone(tmp_path):
    (rules := tmp_path / "r.toml").write_text('game="ultimate"\nside_bets=["jackpot"]\npayouts.cap=1000')
    winner = json.loads(settled(tmp_path, "--json", rules=rules).stdout)["seats"][0]
    assert (winner["cap_deduction"], winner["total"]) == ("3020.00", "50995.00")


def test_a_fold_that_forfeits_the_jackpot_wins_and_causes_no_envy(tmp_path):
    (rules := tmp_path / "r.toml").write_text(
        'game="ultimate"\nside_bets=["jackpot"]\nbets.jackpot.on_fold="take"'
    )
    seats = json.loads(settled(tmp_path, "--json", rules=rules).stdout)["seats"]
    assert [seat["net"]["jackpot"] for seat in seats] == ["52335.15", "-5.00", "-5.00"]


def test_naming_a_games_own_side_bets_changes_no_fingerprint():
    assert parse_rules({"game": "ultimate", "side_bets": ["Bonus"]}) == default_rules("ultimate")
    assert load_rules("ultimate-jackpot") == jackpot_rules(side_bets="Bonus, Bad Beat, hole-cards, JACKPOT")
    assert parse_rules({"game": "casino-holdem", "side_bets": []}).definition.side_bets == ()


def test_a_houses_own_bet_may_have_its_table_under_pays():
    bet, table = {"label": "Own", "ranking": "two_card"}, {"pair": 9}
    inside = jackpot_rules(side_bets=["own"], bets={"own": bet | {"pays": table}})
    assert jackpot_rules(side_bets=["own"], bets={"own": bet}, pays={"own": table}) == inside


def test_rules_read_back_as_they_are_printed():
    rules = jackpot_rules(pays={"jackpot": {"royal_flush": "100 %", "straight_flush": 5000}})
    assert str(rules.pays["jackpot"]["straight_flush"]) == "5000 for 1"
    assert parse_rules(rules.model_dump(mode="json")) == rules


def test_games_with_the_same_terms_play_for_one_meter():
    def meter(game, **jackpot):
        return meter_terms(jackpot_rules(game, ["jackpot"], bets={"jackpot": jackpot}), "EUR", True)

    assert meter("ultimate").id == meter("casino-holdem", label="Big one").id == meter("caribbean-stud").id
    assert meter("ultimate", stake=1).rules.seed == 10_000_00
    assert meter("ultimate", stake=1, meter={"seed": 50_000}).id != meter("ultimate").id


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('side_bets = ["trips"]', "side_bets: 'trips' is not a side bet: choose from bonus, bad_beat"),
        ('side_bets = ["bonus", "Bonus"]', "side_bets: bonus is given twice"),
        ("side_bets = 3", "side_bets: write a list"),
        ("bets.jackpot.stake = 1", "bets.jackpot: is not among the side_bets"),
        ('side_bets = ["own"]\nbets.own.label = "Own"', "bets.own.pays: is required"),
        ('side_bets = ["jackpot"]\nbets.jackpot.stak = 1', "bets.jackpot.stak: unknown key"),
        ('side_bets = ["jackpot"]\nbets.jackpot.limits = { min = 1, max = 5 }', "one fixed stake"),
        ('side_bets = ["jackpot"]\nbets.jackpot.board_cards = 5', "its hand must be 5 cards"),
        ('side_bets = ["jackpot"]\nbets.jackpot.meter.to_meter = 20', "to_meter: '20' is not a share"),
        ('side_bets = ["jackpot"]\nbets.jackpot.meter.to_meter = "96%"', "more than the stake"),
        ('side_bets = ["jackpot"]\npays.jackpot.royal_flush = "900:1"', 'write it like "300 for 1"'),
        ('side_bets = ["jackpot"]\npays.jackpot.royal_flush = 900', "no hand wins a share"),
        ('pays.bonus.royal_flush = "100%"', "only a bet with a meter"),
        ('side_bets = ["jackpot"]\npays.jackpot.royal_flush = "1,000 for 1"', 'write it like "1000 for 1"'),
        ('side_bets = ["jackpot"]\nbets.jackpot.stake = "five"', "bets.jackpot.stake: 'five' is not an"),
        ('side_bets = ["jackpot"]\nbets.jackpot.name = "Progressive"', "bets.jackpot.name: "),
        ('bets.bonus.role = "ante"', "bets.bonus.role: "),
        ("bets.bonus = { stake = 1, limits = { min = 5, max = 5 } }", "bets.bonus.stake: "),
        (
            'side_bets = ["hole_cards"]\npays.hole_cards = { suited = 10, ace_king = 5 }',
            "ace_king: pays 5:1, less than the worse hand suited",
        ),
        (
            'side_bets = ["hole_cards"]\npays.hole_cards = { pair = 5, pair_of_kings = 4 }',
            "less than the worse",
        ),
        (
            'side_bets = ["bad_beat"]\npays.bad_beat = { straight_flush = 9, flush = 4 }',
            "full_house: is missing",
        ),
    ],
)
def test_a_fault_names_its_key(text, fault):
    with pytest.raises(InputError) as caught:
        parse_rules(tomllib.loads(f'game = "ultimate"\n{text}'))
    assert fault in str(caught.value)


@pytest.mark.parametrize(("game", "bet"), [("three-card-poker", "jackpot"), ("caribbean-stud", "hole_cards")])
def test_a_game_without_the_cards_for_a_bet_refuses_it(game, bet):
    with pytest.raises(InputError, match=f"bets.{bet}.ranking: the bet has [35] cards"):
        jackpot_rules(game, [bet])


def test_the_manuals_own_side_bet_settles(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "side-bets.md").read_text()
    (rules := tmp_path / "r.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", manual)[1])
    seats = [{"seat": 1, "cards": "9h 4h", "bets": {"ante": 5, "blind": 5, "match": 2, "bad_beat": 2}}]
    [seat] = json.loads(settled(tmp_path, "--json", rules=rules, seats=seats).stdout)["seats"]
    assert (seat["net"]["match"], seat["bets"]["match"]["reason"]) == ("4.00", "suited")


@pytest.mark.parametrize(
    ("seat", "house", "net", "loser"),
    [
        ("9h 9d", "Kh Kd", 50 * 5_00, "9"),  # The seat's full house loses.
        ("Kh Kd", "9h 9d", 50 * 5_00, "9"),  # The house's does.
        ("Kh Kd", "Ah 3d", -5_00, "4"),
        ("Kh 4d", "Kd 4h", -5_00, "4"),  # A tie has no loser.
    ],
)
def test_bad_beat_is_paid_on_whichever_hand_loses(seat, house, net, loser):
    bets = {"ante": 5_00, "blind": 5_00, "play": 20_00, "bad_beat": 5_00}
    seats = [SeatDeal(seat=1, cards=seat.split(), bets=bets)]
    deal = Deal(board="Ks 9c 4s 4c 2d".split(), house=house.split(), seats=seats)
    bet = settle(deal, parse_rules({"game": "ultimate", "side_bets": ["bad_beat"]})).seats[0].bets[-1]
    assert (bet.net, bet.hand.cards[0][0]) == (net, loser)
