"""A pay table maps lines to prizes. A line is a kind of hand, or a narrower case of one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise

from dealer_assist.core.money import Odds
from dealer_assist.games.prizes import ForOne, Prize, Share, parse_prize, size_of
from dealer_assist.poker.cards import ACE, Card
from dealer_assist.poker.hands import KINDS, Hand, HandKind, RankingName

PayTable = Mapping[str, Prize]
PAIR_OF_ACES, ACES_AGAINST_ACES = "pair_of_aces", "aces_against_aces"
# Every two-card line but the last, and the wider one that pays it where it is not listed.
_WIDER = {
    ACES_AGAINST_ACES: PAIR_OF_ACES,
    PAIR_OF_ACES: "pair",
    "ace_king_suited": "ace_king",
    "ace_queen_suited": "ace_queen",
    "ace_jack_suited": "ace_jack",
    "ace_king": "high_card",
    "pair_of_kings": "pair",
    "pair_of_queens": "pair",
    "pair_of_jacks": "pair",
    "ace_queen": "high_card",
    "ace_jack": "high_card",
    "pair": "",
    "suited": "high_card",
}
_PICTURES = {"K": "king", "Q": "queen", "J": "jack"}


@cache
def lines_of(ranking: RankingName) -> tuple[str, ...]:
    """From the best down."""
    if ranking == "two_card":
        return (*_WIDER, HandKind.HIGH_CARD.value)
    *better, pair, high_card = (kind.value for kind in reversed(KINDS[ranking]))
    return (*better, PAIR_OF_ACES, pair, high_card)


def line_of(hand: Hand, house: Sequence[Card] = ()) -> str:
    """The narrowest. Only two aces on their own look at the `house`'s cards."""
    if hand.kind == HandKind.PAIR and hand.ranks[0] == ACE:
        against = hand.ranking == "two_card" and [card[0] for card in house] == ["A", "A"]
        return ACES_AGAINST_ACES if against else PAIR_OF_ACES
    return _two_card_line(*hand.cards) if hand.ranking == "two_card" else hand.kind.value


def _two_card_line(high: Card, low: Card) -> str:
    picture, suited = _PICTURES.get(low[0]), high[1] == low[1]
    if high[0] == low[0]:
        return f"pair_of_{picture}s" if picture else "pair"
    if high[0] == "A" and picture:
        return f"ace_{picture}" + "_suited" * suited
    return "suited" if suited else "high_card"


def listed_line(table: PayTable, line: str) -> str | None:
    """The line of this table that pays a hand of `line`."""
    if line.endswith("_suited") and not table.keys() & {line, _WIDER[line]}:
        line = "suited"
    while line and line not in table:
        line = _WIDER.get(line, "")
    return line or None


def listed_prize(table: PayTable, line: str) -> Prize | None:
    return table.get(listed_line(table, line) or "")


def in_stakes(table: object) -> object:
    """A meter's bet pays for 1, so that is what a bare number means there."""
    if not isinstance(table, dict):
        return table
    return {line: f"{n} for 1" if str(n).strip().isdigit() else n for line, n in table.items()}


def line_faults(
    table: Mapping[str, object], lines: tuple[str, ...], at_least: Odds | None, has_meter: bool = False
) -> Iterator[tuple[str, str]]:
    """Each line that is unknown, leaves a gap or pays less than a worse hand, with its fault."""
    prizes = {}
    for line, written in table.items():
        if line not in lines:
            yield line, f"is not a hand: choose from {', '.join(lines)}"
            continue
        with suppress(ValueError):  # Validation names it; it is no gap as well.
            prizes[line] = prize = parse_prize(written)
            if has_meter and (isinstance(prize, Odds) or prize == Share(0)):
                yield (
                    line,
                    'write it like "300 for 1", since the stake is collected, or like "10%"',
                )
            elif isinstance(prize, ForOne | Share) and not has_meter:
                yield line, 'write odds, like "50:1": only a bet with a meter pays for 1, or a share'
    listed = [line for line in lines if line in prizes]
    if ACES_AGAINST_ACES in lines:  # Two cards have no one order, so each line is held to its wider one.
        wider = ((line, listed_line(prizes, _WIDER.get(line, ""))) for line in listed)
        suited = ((listed_line(prizes, line), "suited") for line in lines if line.endswith("_suited"))
        pairs = [
            (line, other)
            for line, other in dict.fromkeys((*wider, *suited))
            if line and other and other in prizes
        ]
    else:
        pairs = list(pairwise(listed))
        for line in lines[: lines.index(listed[-1])] if listed else ():
            if line not in table and line != PAIR_OF_ACES:
                yield line, f"is missing, although the worse hand {listed[-1]} is paid"
    for better, worse in pairs:
        if size_of(prizes[worse]) > size_of(prizes[better]):
            yield better, f"pays {prizes[better]}, less than the worse hand {worse} at {prizes[worse]}"
    if at_least and listed and listed[-1] != lines[-1] and size_of(at_least) > size_of(prizes[listed[-1]]):
        yield listed[-1], f"pays {prizes[listed[-1]]}, less than the {at_least} of unlisted worse hands"
