"""A pay table maps lines (hand kinds, and the pair of aces) to odds."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from dealer_assist.money import Odds, parse_odds
from dealer_assist.poker import Hand, HandKind
from dealer_assist.poker.cards import ACE

PayTable = Mapping[str, Odds]

PAIR_OF_ACES = "pair_of_aces"
LINES = (*(kind.value for kind in reversed(HandKind) if kind.level > 1), PAIR_OF_ACES, "pair", "high_card")


def from_the_top(*odds: int | str) -> PayTable:
    """A table that starts at the royal flush."""
    return dict(zip(LINES, map(parse_odds, odds), strict=False))


def listed_odds(table: PayTable, hand: Hand) -> Odds | None:
    if hand.kind == HandKind.PAIR and hand.ranks[0] == ACE and PAIR_OF_ACES in table:
        return table[PAIR_OF_ACES]
    return table.get(hand.kind)


def order_faults(table: PayTable, at_least: Odds | None) -> Iterator[tuple[str, str]]:
    """Each line that leaves a gap or pays less than a worse hand, with its fault."""
    listed = [line for line in LINES if line in table]
    for line in LINES[: LINES.index(listed[-1])]:
        if line not in table and line != PAIR_OF_ACES:
            yield line, f"is missing, although the worse hand {listed[-1]} is paid"
    for better, worse in pairwise(listed):
        if table[worse].beats(table[better]):
            yield better, f"pays {table[better]}, less than the worse hand {worse} at {table[worse]}"
    if at_least and listed[-1] != LINES[-1] and at_least.beats(table[listed[-1]]):
        yield listed[-1], f"pays {table[listed[-1]]}, less than the {at_least} of unlisted worse hands"
