"""Hands, and why a seat or a bet won or lost."""

from collections.abc import Iterable

from dealer_assist.games.bets import Because, Extra
from dealer_assist.games.game import Game
from dealer_assist.games.pay_tables import ACES_AGAINST_ACES, PAIR_OF_ACES
from dealer_assist.games.results import BetResult, Result, SeatResult
from dealer_assist.poker import Hand, HandKind
from dealer_assist.wording.formats import listing
from dealer_assist.wording.games import cards_named
from dealer_assist.wording.language import N_, N_in, say, say_in

_RANKS = {
    2: (N_in("rank", "two"), N_in("rank", "twos")),
    3: (N_in("rank", "three"), N_in("rank", "threes")),
    4: (N_in("rank", "four"), N_in("rank", "fours")),
    5: (N_in("rank", "five"), N_in("rank", "fives")),
    6: (N_in("rank", "six"), N_in("rank", "sixes")),
    7: (N_in("rank", "seven"), N_in("rank", "sevens")),
    8: (N_in("rank", "eight"), N_in("rank", "eights")),
    9: (N_in("rank", "nine"), N_in("rank", "nines")),
    10: (N_in("rank", "ten"), N_in("rank", "tens")),
    11: (N_in("rank", "jack"), N_in("rank", "jacks")),
    12: (N_in("rank", "queen"), N_in("rank", "queens")),
    13: (N_in("rank", "king"), N_in("rank", "kings")),
    14: (N_in("rank", "ace"), N_in("rank", "aces")),
}
# As a pay table lists it, and as the dealer announces it.
_LINES: dict[str, tuple[str, str]] = {
    HandKind.HIGH_CARD: (N_("high card"), N_("{top} high")),
    HandKind.PAIR: (N_("pair"), N_("pair of {tops}")),
    PAIR_OF_ACES: (N_("pair of aces"), N_("pair of aces")),
    HandKind.TWO_PAIR: (N_("two pair"), N_("two pair, {tops} and {seconds}")),
    HandKind.THREE_OF_A_KIND: (N_("three of a kind"), N_("three {tops}")),
    HandKind.STRAIGHT: (N_("straight"), N_("straight, {top} high")),
    HandKind.FLUSH: (N_("flush"), N_("flush, {top} high")),
    HandKind.FULL_HOUSE: (N_("full house"), N_("full house, {tops} over {seconds}")),
    HandKind.FOUR_OF_A_KIND: (N_("four of a kind"), N_("four {tops}")),
    HandKind.STRAIGHT_FLUSH: (N_("straight flush"), N_("straight flush, {top} high")),
    HandKind.ROYAL_FLUSH: (N_("royal flush"), N_("royal flush")),
}
# Whole, since "de" and "di" lose their vowel before an ace.
_OF_ACES = {
    HandKind.PAIR: N_("pair of aces"),
    HandKind.THREE_OF_A_KIND: N_("three aces"),
    HandKind.FOUR_OF_A_KIND: N_("four aces"),
}
_TWO_CARD_LINES = {
    ACES_AGAINST_ACES: N_("aces against aces"),
    "ace_king_suited": N_("ace-king suited"),
    "ace_queen_suited": N_("ace-queen suited"),
    "ace_jack_suited": N_("ace-jack suited"),
    "ace_king": N_("ace-king"),
    "ace_queen": N_("ace-queen"),
    "ace_jack": N_("ace-jack"),
    "pair_of_kings": N_("pair of kings"),
    "pair_of_queens": N_("pair of queens"),
    "pair_of_jacks": N_("pair of jacks"),
    "suited": N_("suited"),
}
# By what decides: for the higher hand, and for the lower.
_DECIDED = {
    "kind": (N_("{mine} beats {theirs}"), N_("{mine} loses to {theirs}")),
    "kicker": (N_("{mine} kicker beats {theirs}"), N_("{mine} kicker loses to {theirs}")),
    "set": (N_("{mine} beat {theirs}"), N_("{mine} lose to {theirs}")),
    0: (N_("{mine} high beats {theirs} high"), N_("{mine} high loses to {theirs} high")),
    1: (N_("second card {mine} beats {theirs}"), N_("second card {mine} loses to {theirs}")),
    2: (N_("third card {mine} beats {theirs}"), N_("third card {mine} loses to {theirs}")),
    3: (N_("fourth card {mine} beats {theirs}"), N_("fourth card {mine} loses to {theirs}")),
    4: (N_("fifth card {mine} beats {theirs}"), N_("fifth card {mine} loses to {theirs}")),
}
_TIES = {"five_card": N_("same five ranks as the house"), "three_card": N_("same three ranks as the house")}
# By whether the lower hand is the seat's: where the bet loses, and where it wins.
_BEATEN = (
    (N_("house loses with only {hand}"), N_("house loses with {hand}")),
    (N_("seat loses with only {hand}"), N_("seat loses with {hand}")),
)
_BECAUSE: dict[Because, str] = {
    "higher": N_("higher hand"),
    "tie": N_("tie"),
    "lower": N_("lower hand"),
    "fold": N_("folded"),
    "not_qualified": N_("house does not qualify"),
    "below_pay_table": N_("below the pay table"),
}


def line_name(line: str, ranking: str = "") -> str:
    """A hand kind or pay table line: "full house"."""
    if (line, ranking) == (HandKind.STRAIGHT, "three_card"):
        return say_in("of three cards", "straight")
    return say(_TWO_CARD_LINES.get(line) or _LINES[line][0])


def kind_name(hand: Hand) -> str:
    return line_name(hand.kind, hand.ranking)


def hand_name(hand: Hand) -> str:
    """As a dealer announces it: "two pair, kings and nines"."""
    ranks = hand.ranks
    top, second = ranks[0], next((rank for rank in ranks if rank != ranks[0]), ranks[0])
    if (hand.kind, hand.ranking) == (HandKind.STRAIGHT, "three_card"):
        return say_in("of three cards", "straight, {top} high", top=_rank(top))
    if top == 14 and hand.kind in _OF_ACES:
        return say(_OF_ACES[hand.kind])
    return say(
        _LINES[hand.kind][1], top=_rank(top), tops=_rank(top, many=True), seconds=_rank(second, many=True)
    )


def top_two(hand: Hand) -> str:
    return say("{high}-{low}", high=_rank(hand.ranks[0]), low=_rank(hand.ranks[1]))


def house_text(result: Result) -> str:
    hand = hand_name(result.house)
    if result.qualifies:
        return say("House: {hand}, qualifies.", hand=hand)
    return say("House: {hand}, does not qualify.", hand=hand)


def seat_reason(seat: SeatResult, house: Hand) -> str:
    """Why the seat won or lost, from its own side: "ace kicker beats queen"."""
    if seat.hand is None or seat.comparison is None:
        return say(_BECAUSE["fold"])
    if any(bet.action == "pay" and bet.because == "not_qualified" for bet in seat.bets):
        return say("the house does not qualify")
    if seat.comparison.standing == "tie":
        return say(_TIES[house.ranking])
    lost, position = seat.comparison.standing == "lower", seat.comparison.position
    if position is None:
        return say(_DECIDED["kind"][lost], mine=kind_name(seat.hand), theirs=kind_name(house))
    mine, theirs = seat.hand.ranks[position], house.ranks[position]
    many = seat.hand.ranks.count(mine) > 1
    by = "kicker" if seat.comparison.decided_by == "kicker" else "set" if many else position
    return say(_DECIDED[by][lost], mine=_rank(mine, many), theirs=_rank(theirs, many))


def bet_reason(bet: BetResult, seat: SeatResult) -> str:
    hand = bet.hand or seat.hand
    if bet.line in _TWO_CARD_LINES:
        return line_name(bet.line)
    if bet.because == "pay_table" and hand:
        return hand_name(hand) if hand.kind == HandKind.PAIR else kind_name(hand)
    return say(_BECAUSE[bet.because])


def full_reason(bet: BetResult, seat: SeatResult, game: Game) -> str:
    """Where a bet looks at other cards than the seat's hand: which, and what they make."""
    defined, hand = game.bet_named[bet.bet], bet.hand
    if hand is None or bet.because == "fold":
        return bet_reason(bet, seat)
    if bet.because == "tie":
        return say("tie: no hand is beaten")
    won = bet.action == "pay"
    if defined.looks_at == "loser":
        return say(_BEATEN[hand == seat.hand][won], hand=kind_name(hand))
    if hand.ranking == "two_card" and hand.kind != HandKind.PAIR:
        name = top_two(hand)
    else:
        name = hand_name(hand) if hand.kind in (HandKind.HIGH_CARD, HandKind.PAIR) else kind_name(hand)
    if won and bet.line not in ("", HandKind.HIGH_CARD):
        name = bet_reason(bet, seat)
    shared = [
        *dict.fromkeys(game.layout.board[: defined.board_cards]),
        *["house"] * bool(defined.house_cards),
    ]
    if shared:
        name = say("{hand} with the {cards}", hand=name, cards=cards_named(shared))
    return name if won else say("only {hand}", hand=name)


def extra_reason(extra: Extra, seat: SeatResult, envied: Iterable[tuple[int, str]] = ()) -> str:
    """`envied` are the other seats that it is paid for, each with its line."""
    if extra.paid_for == "playing" and seat.hand:
        return kind_name(seat.hand)
    hands = [say("seat {seat}'s {hand}", seat=other, hand=line_name(line)) for other, line in envied]
    return listing(hands) if hands else say("another seat's hand")


def _rank(rank: int, many: bool = False) -> str:
    return say_in("rank", _RANKS[rank][many])
