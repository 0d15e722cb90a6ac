"""Ranking seven cards, against treys on the same hands."""

import random
from collections.abc import Iterator

import treys

from benchmarks.harness import Bench, Measure, median_seconds
from dealer_assist.poker import DECK, strength


def measure(bench: Bench) -> Iterator[Measure]:
    chance = random.Random(1)
    hands = [chance.sample(DECK, 7) for _ in range(bench.scaled(100_000, at_least=50_000))]
    encoded = [[treys.Card.new(card) for card in hand] for hand in hands]
    split = [(hand[:2], hand[2:]) for hand in encoded]
    evaluate = treys.Evaluator().evaluate

    def ours() -> list[int]:
        return [strength(hand) for hand in hands]

    def theirs() -> list[int]:
        return [evaluate(own, board) for own, board in split]

    # Our tables fill as hands are met, so the first pass pays for that. treys has built its own by now.
    for name, repeats in (("first pass", 1), ("later passes", 3)):
        our_time, their_time = median_seconds(ours, theirs, repeats=repeats)
        yield Measure(f"seven cards, {name}", our_time / len(hands) * 1e6, "µs")
        yield Measure(f"speed over treys, {name}", their_time / our_time, "x", at_least=2)
