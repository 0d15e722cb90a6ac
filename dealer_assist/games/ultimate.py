"""Ultimate Poker, also called Ultimate Texas Hold'em."""

from dealer_assist.games.game import Bet, Game, Situation, Street, Verdict, by_outcome
from dealer_assist.games.pay_tables import from_the_top
from dealer_assist.money import EVENS
from dealer_assist.poker import HandKind


def _play(seat: Situation) -> Verdict:
    return by_outcome(seat.outcome, EVENS)


def _ante(seat: Situation) -> Verdict:
    if not seat.house_qualifies:
        return Verdict("push", "not_qualified")
    return by_outcome(seat.outcome, EVENS)


def _blind(seat: Situation) -> Verdict:
    if seat.outcome == "higher" and seat.listed_odds is None:
        return Verdict("push", "below_pay_table")
    return by_outcome(seat.outcome, seat.listed_odds or EVENS, "pay_table")


ULTIMATE = Game(
    name="ultimate",
    title="Ultimate Poker",
    bets=(
        Bet("play", "Play", "play"),
        Bet("ante", "Ante", "ante"),
        Bet("blind", "Blind", "blind", pays=from_the_top(500, 50, 10, 3, "3:2", 1)),
        Bet("bonus", "Bonus", "side", pays=from_the_top(50, 40, 30, 8, 7, 4, 3)),
    ),
    streets=(Street("preflop", 0, (3, 4)), Street("flop", 3, (2,)), Street("river", 5, (1,))),
    qualifier="a pair or better",
    qualifies=lambda hand: hand.kind != HandKind.HIGH_CARD,
    main_bets={"play": _play, "ante": _ante, "blind": _blind},
    side_bet_on_fold="pay",
    seat_cards="face_down",
)
