"""Hands and reasons in English. The games give them as data, so another language is another such file."""

from collections.abc import Iterable

from dealer_assist.games.settlement import BetResult, SeatResult
from dealer_assist.poker import Hand, HandKind

_RANKS = dict(enumerate("two three four five six seven eight nine ten jack queen king ace".split(), start=2))

_HANDS = {
    HandKind.HIGH_CARD: "{top} high",
    HandKind.PAIR: "pair of {tops}",
    HandKind.TWO_PAIR: "two pair, {tops} and {seconds}",
    HandKind.THREE_OF_A_KIND: "three {tops}",
    HandKind.STRAIGHT: "straight, {top} high",
    HandKind.FLUSH: "flush, {top} high",
    HandKind.FULL_HOUSE: "full house, {tops} over {seconds}",
    HandKind.FOUR_OF_A_KIND: "four {tops}",
    HandKind.STRAIGHT_FLUSH: "straight flush, {top} high",
    HandKind.ROYAL_FLUSH: "royal flush",
}
_BECAUSE = {
    "higher": "higher hand",
    "tie": "tie",
    "lower": "lower hand",
    "fold": "folded",
    "not_qualified": "house does not qualify",
    "below_pay_table": "below the pay table",
}


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """A user's text for one line of a terminal, where a control character could redraw the screen."""
    return "".join(character if character.isprintable() else " " for character in text)


def counted(count: int, noun: str) -> str:
    """As in "1 fault" and "1,200 faults"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listing(words: Iterable[object], last: str = "and") -> str:
    """As in "1, 2 and 5"."""
    *most, final = map(str, words)
    return f"{', '.join(most)} {last} {final}" if most else final


def line_name(line: str) -> str:
    """A hand kind or pay table line: "full house"."""
    return line.replace("_", " ")


def hand_name(hand: Hand) -> str:
    """As a dealer announces it: "two pair, kings and nines"."""
    top, second = hand.ranks[0], hand.ranks[3]
    return _HANDS[hand.kind].format(top=_RANKS[top], tops=_plural(top), seconds=_plural(second))


def seat_reason(seat: SeatResult, house: Hand) -> str:
    """Why the seat won or lost, from its own side: "ace kicker beats queen"."""
    if seat.hand is None or seat.comparison is None:
        return "folded"
    if any(bet.action == "pay" and bet.because == "not_qualified" for bet in seat.bets):
        return "the house does not qualify"
    if seat.comparison.standing == "tie":
        return "same five ranks as the house"
    verb = "beats" if seat.comparison.standing == "higher" else "loses to"
    position = seat.comparison.position
    if position is None:
        return f"{line_name(seat.hand.kind)} {verb} {line_name(house.kind)}"
    mine, theirs = seat.hand.ranks[position], house.ranks[position]
    if seat.comparison.decided_by == "kicker":
        return f"{_RANKS[mine]} kicker {verb} {_RANKS[theirs]}"
    if seat.hand.ranks.count(mine) > 1:
        return f"{_plural(mine)} {verb.replace('beats', 'beat').replace('loses', 'lose')} {_plural(theirs)}"
    if position == 0:
        return f"{_RANKS[mine]} high {verb} {_RANKS[theirs]} high"
    return (
        f"{('second', 'third', 'fourth', 'fifth')[position - 1]} card {_RANKS[mine]} {verb} {_RANKS[theirs]}"
    )


def bet_reason(bet: BetResult, seat: SeatResult) -> str:
    hand = bet.hand or seat.hand
    if bet.because == "pay_table" and hand:
        return hand_name(hand) if hand.kind == HandKind.PAIR else line_name(hand.kind)
    return _BECAUSE[bet.because]


def _plural(rank: int) -> str:
    return "sixes" if rank == 6 else f"{_RANKS[rank]}s"
