"""Decision values against every remaining deal, each settled as at a table."""

from collections import Counter
from itertools import combinations
from random import Random
from statistics import fmean

import numpy as np
import pytest
from phevaluator import evaluate_cards

from dealer_assist.games import Deal, SeatDeal, default_rules, parse_rules, settle
from dealer_assist.odds.payoffs import SHOWDOWNS
from dealer_assist.odds.positions import Positions
from dealer_assist.odds.ranking import grade_tables
from dealer_assist.odds.showdowns import count_showdowns
from dealer_assist.odds.stakes import stakes_of
from dealer_assist.poker import DECK, best_hand, parse_cards

ANTE = 21_00  # No payout below needs rounding.
ODD_BLIND = {
    "royal_flush": 900,
    "straight_flush": 70,
    "four_of_a_kind": 9,
    "full_house": "22:7",
    "flush": "7:3",
}
ULTIMATE = parse_rules({"game": "ultimate", "pays": {"blind": ODD_BLIND}})
HOLDEM = default_rules("casino-holdem")
RICH = ["Ah Kh Qh Jh 2h 2d 2s", "5c 6c 7c 8c Td Th 4d", "3s 3d 4c 4h 9s 9d 9h", "2c 7d As Ks Qs Js Ts"]


def decks(count):
    """Own cards, then the board, then the rest."""
    random, starts = Random(1), [parse_cards(start) for start in (*RICH, *[""] * count)]
    return [list(dict.fromkeys([*start, *random.sample(DECK, len(DECK))])) for start in starts]


def settled(rules, own, board, house, times):
    game = rules.definition
    bets = {bet.name: ANTE for bet in game.bets if bet.spot in ("ante", "blind")}
    seat = SeatDeal(seat=1, cards=own, bets=bets | ({game.play: times * ANTE} if times else {}))
    return settle(Deal(board=board, house=house, seats=(seat,)), rules).nets[1] / ANTE


@pytest.mark.parametrize("deck", decks(3))
def test_the_river(deck):
    own, board, unseen = deck[:2], deck[2:7], deck[7:]
    nets = {house: settled(ULTIMATE, own, board, house, 1) for house in combinations(unseen, 2)}
    position = Positions(ULTIMATE).value(own, board)
    assert (position.bet, position.wait) == pytest.approx((fmean(nets.values()), -2))
    assert position.peeks == pytest.approx(
        {card: fmean(net for house, net in nets.items() if card in house) + 2 for card in unseen}
    )


@pytest.mark.parametrize("rules", [ULTIMATE, HOLDEM], ids=lambda rules: rules.game)
@pytest.mark.parametrize("deck", decks(2))
def test_the_flop_with_most_other_cards_in_sight(rules, deck):
    own, flop, unseen, others = deck[:2], deck[2:5], deck[5:13], deck[13:]

    def values(held=()):
        bets, waits = [], []
        for turned in combinations([card for card in unseen if card not in held], 2):
            houses = [h for h in combinations(set(unseen) - set(turned), 2) if set(held) <= set(h)]
            by_times = {
                times: fmean(settled(rules, own, flop + list(turned), house, times) for house in houses)
                for times in ((0, 1, 2) if rules is ULTIMATE else (0, 2))
            }
            bets.append(by_times.pop(2))
            waits.append(max(by_times.values()))
        return fmean(bets), fmean(waits)

    position = Positions(rules).value(own, flop, others)
    assert (position.bet, position.wait) == pytest.approx(values())
    bet, wait = values(held=unseen[3:4])
    assert position.peeks[unseen[3]] == pytest.approx(bet - wait)


def test_a_flop_against_the_whole_deck_by_another_evaluator():
    own, flop = parse_cards("Qd 7c"), parse_cards("Ks 7d 2h")
    unseen = [DECK.index(card) for card in DECK if card not in own + flop]
    own_cards, flop_cards = ([DECK.index(card) for card in cards] for cards in (own, flop))
    pair_of_fours, nets = evaluate_cards("4c", "4d", "5h", "3s", "2c"), Counter()
    for turned in combinations(unseen, 2):
        board = [*flop_cards, *turned]
        mine = evaluate_cards(*board, *own_cards)  # Lower is better. No flush can come.
        ante = 10 if mine <= 166 else 3 if mine <= 322 else 1
        for house in combinations([card for card in unseen if card not in turned], 2):
            theirs = evaluate_cards(*board, *house)
            nets[ante if theirs > pair_of_fours else ante + 2 if mine < theirs else -3 * (mine > theirs)] += 1
    assert Positions(HOLDEM).value(own, flop).bet == pytest.approx(fmean(nets.elements()))


@pytest.mark.parametrize("deck", decks(4))
def test_counting_on_a_board_equals_comparing_every_two_hands(deck):
    board = sorted(map(DECK.index, deck[2:7]))
    ends = count_showdowns(grade_tables()[0], stakes_of(HOLDEM), np.array(board))
    cards = [card for card in range(52) if card not in board]
    pairs = [(high, low) for place, high in enumerate(cards) for low in cards[:place]]
    ranks = [evaluate_cards(*board, *pair) for pair in pairs]
    qualify = [HOLDEM.definition.qualifies(best_hand([DECK[c] for c in (*board, *pair)])) for pair in pairs]
    for mine in range(0, len(pairs), 23):
        counts = Counter(
            ("higher" if ranks[mine] < rank else "tie" if ranks[mine] == rank else "lower", qualifies)
            for pair, rank, qualifies in zip(pairs, ranks, qualify, strict=True)
            if not set(pair) & set(pairs[mine])
        )
        assert ends.counts[:, mine].tolist() == [counts[showdown] for showdown in SHOWDOWNS]
