"""Hands by their shape: the ranks of a flush, or else all the ranks. No ranking looks at more than that."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, combinations_with_replacement
from math import comb, prod
from typing import NamedTuple

from dealer_assist.odds.payoffs import suited, unsuited
from dealer_assist.poker import Hand, strength
from dealer_assist.poker.hands import RankingName
from dealer_assist.poker.rankings import RANKINGS


class Shape(NamedTuple):
    ranks: tuple[int, ...]  # From 0 to 12.
    flush: bool
    ways: int  # How many hands have it.


class Grade(NamedTuple):
    """All the hands of one strength."""

    example: Hand
    shapes: list[Shape]


@cache
def grades_of(ranking: RankingName, size: int) -> list[Grade]:
    """From the weakest up, by the product's own evaluator."""
    best, grades = RANKINGS[ranking].best, dict[object, Grade]()
    for shape in _shapes(size, flush_length(ranking)):
        cards = suited(shape.ranks) if shape.flush else unsuited(shape.ranks)
        # Many shapes have the same best five, and a strength is far quicker to get than a hand.
        alike = strength(cards) if ranking == "five_card" else shape
        if alike not in grades:
            grades[alike] = Grade(best(cards), [])
        grades[alike].shapes.append(shape)
    return sorted(grades.values(), key=lambda grade: (grade.example.level, grade.example.ranks))


def flush_length(ranking: RankingName) -> int:
    return RANKINGS[ranking].sizes[0]


def _shapes(size: int, flush: int) -> Iterator[Shape]:
    """A flush among seven cards or fewer is always the best hand."""
    for in_suit in range(flush, size + 1):
        for ranks in combinations(range(13), in_suit):
            yield Shape(ranks, True, 4 * comb(39, size - in_suit))
    for ranks in combinations_with_replacement(range(13), size):
        if ways := _ways_without_flush(tuple(sorted(map(ranks.count, set(ranks)))), flush):
            yield Shape(ranks, False, ways)


@cache
def _ways_without_flush(copies: tuple[int, ...], flush: int) -> int:
    """The ways to give suits to ranks that are held so many times each."""
    flushes = sum(
        prod(comb(3, count - (place in in_suit)) for place, count in enumerate(copies))
        for size in range(flush, len(copies) + 1)
        for in_suit in combinations(range(len(copies)), size)
    )
    return prod(comb(4, count) for count in copies) - 4 * flushes
