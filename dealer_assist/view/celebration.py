"""What the players' display cheers. It follows from the state alone, so a withdrawn win takes it along."""

from collections.abc import Iterable
from fractions import Fraction

from dealer_assist.api.display import Celebration, Win
from dealer_assist.games import Rules
from dealer_assist.games.prizes import size_of
from dealer_assist.games.results import BetResult, SeatResult
from dealer_assist.poker import HandKind
from dealer_assist.table.round.paying import large_payouts
from dealer_assist.table.state import Table
from dealer_assist.wording.formats import sentence
from dealer_assist.wording.games import label_of, prize_text
from dealer_assist.wording.hands import bet_reason
from dealer_assist.wording.language import say

_RARE_HANDS = (HandKind.FOUR_OF_A_KIND, HandKind.STRAIGHT_FLUSH, HandKind.ROYAL_FLUSH)
_LONG_ODDS = 25


def celebration(table: Table) -> Celebration | None:
    now, last = table.round, table.last_record
    if now.result and table.phase == "paying":
        winners = [seat for seat in now.result.seats if seat.jackpot]
        if not winners:
            return _rare_hands(now.number, now.result.seats, table.rules)
        waiting = [seat for seat in winners if seat.seat in table.jackpot_seats]
        verified = not waiting or (now.stub_counted and not large_payouts(table, waiting))
        return _jackpot(now.number, winners, table.rules, verified)
    # A jackpot stays up until the next deal. `last_record` can also be an old round, just corrected.
    if last and last.result and (last.number, last.rules) == (now.number - 1, table.rules.fingerprint):
        winners = [seat for seat in last.result.seats if seat.jackpot]
        return _jackpot(last.number, winners, table.rules, verified=True) if winners else None
    return None


def _jackpot(number: int, seats: Iterable[SeatResult], rules: Rules, verified: bool) -> Celebration:
    won = [(seat, bet) for seat in seats if (bet := seat.jackpot)]
    if not verified:
        wins = tuple(_win(seat, bet, say("To be verified")) for seat, bet in won)
        return Celebration(round=number, kind="jackpot_hand", title=wins[0].hand, wins=wins)
    wins = tuple(
        _win(seat, bet, say("Amount to follow") if bet.from_meter is None else "", bet.from_meter)
        for seat, bet in won
    )
    return Celebration(round=number, kind="jackpot", title=label_of(rules, won[0][1].bet), wins=wins)


def _rare_hands(number: int, seats: Iterable[SeatResult], rules: Rules) -> Celebration | None:
    rare = ((seat, bet) for seat in seats for bet in seat.bets if _is_rare(bet, seat))
    wins: dict[int, Win] = {}
    for seat, bet in sorted(rare, key=lambda each: -_odds(each[1])):
        prize = say("{bet} pays {odds}", bet=label_of(rules, bet.bet), odds=prize_text(bet.odds or bet.prize))
        wins.setdefault(seat.seat, _win(seat, bet, prize))
    if not (best := tuple(wins.values())):
        return None
    return Celebration(round=number, kind="rare_hand", title=best[0].hand, wins=best)


def _is_rare(bet: BetResult, seat: SeatResult) -> bool:
    hand = bet.hand or seat.hand
    listed = bet.action == "pay" and bet.because == "pay_table"
    return listed and hand is not None and (hand.kind in _RARE_HANDS or _odds(bet) >= _LONG_ODDS)


def _odds(bet: BetResult) -> Fraction:
    prize = bet.odds or bet.prize
    return size_of(prize)[1] if prize else Fraction(0)


def _win(seat: SeatResult, bet: BetResult, prize: str, amount: int | None = None) -> Win:
    hand = bet.hand or seat.hand
    name, cards = sentence(bet_reason(bet, seat)), hand.cards if hand else ()
    return Win(seat=seat.seat, hand=name, cards=cards, prize=prize, amount=amount)
