"""Casino Hold'em."""

from dealer_assist.games.game import Bet, Game, Situation, Street, Verdict, by_outcome
from dealer_assist.games.pay_tables import from_the_top
from dealer_assist.money import EVENS
from dealer_assist.poker import Hand, HandKind


def _qualifies(hand: Hand) -> bool:
    return hand.ranks[0] >= 4 if hand.kind == HandKind.PAIR else hand.kind != HandKind.HIGH_CARD


def _call(seat: Situation) -> Verdict:
    if not seat.house_qualifies:
        return Verdict("push", "not_qualified")
    return by_outcome(seat.outcome, EVENS)


def _ante(seat: Situation) -> Verdict:
    odds = seat.listed_odds or EVENS
    if not seat.house_qualifies:
        return Verdict("pay", "not_qualified", odds)
    return by_outcome(seat.outcome, odds, "pay_table" if seat.listed_odds else "higher")


CASINO_HOLDEM = Game(
    name="casino-holdem",
    title="Casino Hold'em",
    bets=(
        Bet("call", "Call", "play"),
        Bet("ante", "Ante", "ante", pays=from_the_top(100, 20, 10, 3, 2), pays_at_least=EVENS),
        Bet(
            "aa",
            "AA",
            "side",
            pays=from_the_top(100, 50, 40, 30, 20, 7, 7, 7, 7),
            board_cards=3,
            knows_pair_of_aces=True,
        ),
    ),
    streets=(Street("flop", 3, (2,)),),
    qualifier="a pair of fours or better",
    qualifies=_qualifies,
    main_bets={"call": _call, "ante": _ante},
    side_bet_on_fold="take",
    seat_cards="face_up",
)
