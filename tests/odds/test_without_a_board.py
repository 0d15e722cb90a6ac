"""The enumeration and the review of games without a board, against the settlement of every deal."""

from collections import Counter
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest

from dealer_assist.analysis.cache import main_game
from dealer_assist.games import Deal, SeatDeal, default_rules, parse_rules, settle
from dealer_assist.games.pay_tables import line_of
from dealer_assist.odds.grading import every_hand, grader
from dealer_assist.odds.lone_decision import choice_values
from dealer_assist.odds.side_bets import hands_by_line
from dealer_assist.odds.symmetry import standard_hands
from dealer_assist.poker import DECK, parse_cards
from dealer_assist.poker.three_card import three_card_hand
from tests.support.odds import STUD

ANTE = 6_00
VARIANT = parse_rules(
    {
        "game": {
            "name": "open-three",
            "title": "Open Three",
            "ranking": "three_card",
            "layout": {"seat": 3, "house": 3, "house_open": 1},
            "house_needs": {"hand": "high_card", "ranks": "K"},
            "qualifier": "king high",
            "streets": [{"name": "decision", "label": "Decision", "multiples": [1, 3]}],
            "bets": [
                {"name": "up", "label": "Up", "role": "play", "unqualified": "push"},
                {"name": "ante", "label": "Ante", "role": "ante", "pays_at_least": "2:3"},
            ],
        }
    }
)


def test_all_three_card_hands_one_by_one():
    assert hands_by_line(3, "three_card") == Counter(
        map(line_of, map(three_card_hand, combinations(DECK, 3)))
    )


@pytest.mark.parametrize(
    ("rules", "own", "shown", "unseen"),
    [
        (default_rules("three-card-poker"), "5s 6d 7c", "", "5h 6h 7d 8d Qs Qd 2c 3c Ac Jh"),
        (STUD, "As Kd 9c 5s 3h", "Ah", "Kh 9h 5h 3d 2h Qc 7s Ad 4h"),
        (VARIANT, "Kd 9c 5s", "9d", "Kh Ks 5h 9h 2c 3c Ad Td Jd"),
    ],
)
def test_a_decision_against_every_hand_that_the_house_can_have(rules, own, shown, unseen):
    own, shown, unseen = map(parse_cards, (own, shown, unseen))
    game = rules.definition

    def settled(times, hidden):
        seat = SeatDeal(seat=1, cards=own, bets={"ante": ANTE} | ({game.play: times * ANTE} if times else {}))
        return settle(Deal(board=(), house=shown + hidden, seats=[seat]), rules).nets[1] / ANTE

    houses = list(combinations(unseen, game.layout.house - len(shown)))
    assert choice_values(rules, own, shown, set(DECK) - {*own, *shown, *unseen}) == pytest.approx(
        {times: fmean(settled(times, each) for each in houses) for times in (0, *game.streets[0].multiples)}
    )


def test_three_card_poker_plays_queen_six_four_or_better():
    rules = default_rules("three-card-poker")
    played, folded = (choice_values(rules, parse_cards(own), ()) for own in ("Qs 6d 4c", "Qs 6d 3c"))
    assert played[1] > played[0] == folded[0] > folded[1]


def test_a_houses_variant_with_an_open_card_and_two_sizes_of_bet():
    """Against a plain comparison of every two hands, with its rules written out again."""
    houses, grade = every_hand(3), grader("three_card", 3)
    of_house, held = grade(houses).astype(int), (1 << houses.astype(int)).sum(axis=1)
    qualifies = np.array([hand.level > 0 or hand.ranks[0] >= 13 for hand in grade.examples])[of_house]
    thirds = 0
    for own, weight in zip(*standard_hands(houses), strict=True):
        possible = held & (1 << own.astype(int)).sum() == 0
        standing = np.sign(int(grade(own[None])[0]) - of_house)
        nets = (possible, 3 * standing * qualifies * possible, (3 * standing - (standing > 0)) * possible)
        deals, up, ante = (sum(np.bincount(shown, net, 52) for shown in houses.T) for net in nets)
        thirds += weight * int(np.max([-3 * deals, up + ante, 3 * up + ante], axis=0).sum())
    main = main_game(VARIANT)
    assert (main.deals, -3 * main.edge * main.deals) == (3 * 407_170_400, thirds)
    assert min(map(main.share, (0, 1, 3))) > 0
