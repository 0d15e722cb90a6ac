"""A pay table maps lines (hand kinds, and the pair of aces) to odds."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import pairwise

from dealer_assist.core.money import Odds, parse_odds
from dealer_assist.poker.cards import ACE
from dealer_assist.poker.hands import KINDS, Hand, HandKind, RankingName

PayTable = Mapping[str, Odds]
PAIR_OF_ACES = "pair_of_aces"


@cache
def lines_of(ranking: RankingName) -> tuple[str, ...]:
    """From the best down."""
    *better, pair, high_card = (kind.value for kind in reversed(KINDS[ranking]))
    return (*better, PAIR_OF_ACES, pair, high_card)


def line_of(hand: Hand) -> str:
    return PAIR_OF_ACES if hand.kind == HandKind.PAIR and hand.ranks[0] == ACE else hand.kind.value


def listed_odds(table: PayTable, line: str) -> Odds | None:
    return table.get(line) or (table.get(HandKind.PAIR) if line == PAIR_OF_ACES else None)


def line_faults(
    table: Mapping[str, object], lines: tuple[str, ...], at_least: Odds | None
) -> Iterator[tuple[str, str]]:
    """Each line that is unknown, leaves a gap or pays less than a worse hand, with its fault."""
    odds = {}
    for line, written in table.items():
        if line not in lines:
            yield line, f"is not a hand: choose from {', '.join(lines)}"
            continue
        with suppress(ValueError):  # Validation names it; it is no gap as well.
            odds[line] = parse_odds(written)
    listed = [line for line in lines if line in odds]
    if not listed:
        return
    for line in lines[: lines.index(listed[-1])]:
        if line not in table and line != PAIR_OF_ACES:
            yield line, f"is missing, although the worse hand {listed[-1]} is paid"
    for better, worse in pairwise(listed):
        if odds[worse].beats(odds[better]):
            yield better, f"pays {odds[better]}, less than the worse hand {worse} at {odds[worse]}"
    if at_least and listed[-1] != lines[-1] and at_least.beats(odds[listed[-1]]):
        yield listed[-1], f"pays {odds[listed[-1]]}, less than the {at_least} of unlisted worse hands"
