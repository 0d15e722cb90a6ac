from random import Random

import pytest

from dealer_assist.games import GAMES
from dealer_assist.simulation.bank import Bank
from dealer_assist.simulation.hands import Hands
from dealer_assist.simulation.players import Players
from dealer_assist.simulation.strategies import Sight, sensible, timid
from dealer_assist.table.settings import Limits, Settings
from drivers.emulation.felt import Felt, Spot

DENOMINATIONS = Settings().denominations
ANTE = Spot(1, "ante")


def test_chips_never_run_out_and_none_lies_in_two_places():
    hands, random = Hands(Felt(), Bank(DENOMINATIONS)), Random(1)
    for _ in range(3000):
        spot = random.choice(hands.felt.spots)
        hands.collect(spot)
        hands.bet(spot, amount := random.randrange(1, 400) * 50)
        assert hands.amount_on(spot) == amount
    lying = [uid for spot in hands.felt.spots for uid in hands.felt.chips_on(spot)]
    assert len(lying) == len(set(lying))
    assert hands.tray.gain + hands.pockets.gain + hands.bank.value_of(lying) == 0


def test_a_change_keeps_the_total_with_other_chips():
    hands = Hands(Felt(), Bank(DENOMINATIONS))
    hands.bet(ANTE, 30_00)
    before = hands.felt.chips_on(ANTE)
    hands.change(ANTE)
    assert hands.amount_on(ANTE) == 30_00
    assert not set(before) & set(hands.felt.chips_on(ANTE))


def test_an_amount_that_no_chips_make_is_refused():
    with pytest.raises(ValueError, match=r"no chips make 0\.25"):
        Hands(Felt(), Bank(DENOMINATIONS)).bet(ANTE, 25)


def test_two_tables_share_no_chip():
    assert not Bank(DENOMINATIONS, "t1").values.keys() & Bank(DENOMINATIONS, "t2").values.keys()


def test_players_bet_within_the_limits():
    limits = Limits(ante={"min": 25, "max": 60}, side={"min": 5, "max": 12})
    players = Players(Random(1))
    rounds = [players.wagers(GAMES["ultimate"], limits) for _ in range(300)]
    stakes = [stake for wagers in rounds for stake in wagers.values()]
    assert all(rounds)
    assert {(stake["ante"], stake["blind"]) for stake in stakes} == {(25_00, 25_00), (50_00, 50_00)}
    assert {stake.get("side") for stake in stakes} == {None, 5_00, 10_00}


@pytest.mark.parametrize(
    ("game", "street", "cards", "board", "strategy", "times"),
    [
        ("ultimate", 0, "As 2d", "", sensible, 4),
        ("ultimate", 0, "As 2d", "", timid, 3),
        ("ultimate", 0, "9s 8s", "", sensible, 0),
        ("ultimate", 1, "9s 8s", "9d Kc 2h", sensible, 2),
        ("ultimate", 2, "9s 3s", "Jd Kc 2h 7c 5d", sensible, 0),
        ("casino-holdem", 0, "Qs 3d", "9d Kc 2h", sensible, 2),
        ("casino-holdem", 0, "5s 3d", "9d Kc Jh", sensible, 0),
    ],
)
def test_players_decide_from_their_cards(game, street, cards, board, strategy, times):
    sight = Sight(GAMES[game], GAMES[game].streets[street], tuple(cards.split()), tuple(board.split()))
    assert strategy(sight, Random(1)) == times
