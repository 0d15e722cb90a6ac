"""From cards and bets to what is paid, pushed and taken."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from dealer_assist.core.errors import InputError
from dealer_assist.core.money import MoneyError, Odds, Rounding, display_amount, winnings
from dealer_assist.games.bets import Bet, Outcome, Situation, Verdict
from dealer_assist.games.game import Game
from dealer_assist.games.layout import SEATS
from dealer_assist.games.meters import draw
from dealer_assist.games.pay_tables import line_of, listed_line, listed_prize
from dealer_assist.games.prizes import ForOne, Share
from dealer_assist.games.results import BetResult, Cards, Deal, Result, SeatDeal, SeatResult
from dealer_assist.games.rules import Rules
from dealer_assist.poker import Card, Hand, compare
from dealer_assist.poker.rankings import RANKINGS


def settle(deal: Deal, rules: Rules, *, meter_may_follow: bool = False) -> Result:
    """Raises `InputError` for a deal that cannot have happened. Amounts are in hundredths.

    >>> from dealer_assist.games import default_rules
    >>> seat = SeatDeal(seat=1, cards=["Qd", "4d"], bets={"ante": 10_00, "blind": 10_00, "play": 40_00})
    >>> deal = Deal(board="Kd 9d 5d 3h 2c".split(), house=["Ks", "7c"], seats=[seat])
    >>> [(bet.bet, bet.net) for bet in settle(deal, default_rules("ultimate")).seats[0].bets]
    [('play', 4000), ('ante', 1000), ('blind', 1500)]
    """
    if faults := list(_deal_faults(deal, rules)):
        raise InputError(*faults)
    result = settle_known(deal, rules)
    if (bet := rules.definition.meter_bet) and bet.meter and (shares := shares_won(result, rules)):
        if deal.meter is None and not meter_may_follow:
            raise InputError(f"meter: is required, since seat {next(iter(shares))} wins a share of it")
        if deal.meter is not None and deal.meter < bet.meter.seed:
            raise InputError(f"meter: never stands below its seed, {display_amount(bet.meter.seed)}")
    return result


def settle_known(deal: Deal, rules: Rules) -> Result:
    """For a sound deal whose board and house are known. Seats that still lack cards are left out."""
    house = RANKINGS[rules.definition.ranking].best(_known(deal.board + deal.house))
    qualifies = rules.definition.qualifies(house)
    known = (seat for seat in deal.seats if all(seat.cards) or not cards_matter(seat.bets, rules))
    seats = tuple(_settle_seat(seat, deal, house, qualifies, rules) for seat in known)
    result = Result(house=house, qualifies=qualifies, seats=seats)
    return _with_shares(result, deal, rules) if rules.definition.meter_bet else result


def shares_won(result: Result, rules: Rules) -> dict[int, Share]:
    """By seat, in paying order."""
    prizes = ((seat.seat, bet.prize) for seat in result.seats for bet in seat.bets)
    shares = {seat: prize for seat, prize in prizes if isinstance(prize, Share)}
    return {seat: shares[seat] for seat in sorted(shares, reverse=rules.dealing.settle_from == "right")}


def _with_shares(result: Result, deal: Deal, rules: Rules) -> Result:
    """A share waits for every seat's cards, since any of them may come before it."""
    bet, shares = rules.definition.meter_bet, shares_won(result, rules)
    if not (bet and bet.meter and shares) or deal.meter is None or len(result.seats) < len(deal.seats):
        return result
    prizes = draw(deal.meter, bet.meter.seed, shares, bet.meter.unit).prizes

    def paid(seat: SeatResult) -> SeatResult:
        won = {"from_meter": prizes.get(seat.seat)}
        bets = tuple(each.model_copy(update=won) if each is seat.jackpot else each for each in seat.bets)
        return seat.model_copy(update={"bets": bets})

    return result.model_copy(update={"seats": tuple(map(paid, result.seats))})


def judge(bet: Bet, outcome: Outcome, house_qualifies: bool, line: str | None, rules: Rules) -> Verdict:
    """One bet's fate. `line` is that of the hand that this bet looks at."""
    if outcome == "fold" and not rules.outlasts_a_fold(bet):
        return Verdict("take", "fold")
    if line is None:
        raise MoneyError(f"the {bet.label} bet cannot be judged without the seat's cards")
    return bet.verdict(Situation(outcome, house_qualifies, listed_prize(rules.pays.get(bet.name, {}), line)))


def cards_matter(bets: Mapping[str, int], rules: Rules) -> bool:
    """Whether a seat with these final bets can win anything."""
    game = rules.definition
    return game.play in bets or any(bet.name in bets and rules.outlasts_a_fold(bet) for bet in game.side_bets)


def wrong_sizes(bets: Mapping[str, int], game: Game) -> dict[str, tuple[int, ...]]:
    """The bets that no street allows at their size, each with the amounts that would be right."""
    ante = bets.get(game.ante, 0)
    right: dict[str, tuple[int, ...]] = {bet.name: (ante,) for bet in game.bets if bet.role == "blind"}
    if game.play in bets:
        right[game.play] = tuple(
            sorted(ante * times for street in game.streets for times in street.multiples)
        )
    if (bet := game.meter_bet) and bet.limits and bet.name in bets:
        right[bet.name] = (bet.limits.max,)
    return {bet: amounts for bet, amounts in right.items() if bets.get(bet, 0) not in amounts}


class _AtShowdown(NamedTuple):
    seat: SeatDeal
    deal: Deal
    hand: Hand | None
    house: Hand
    outcome: Outcome
    qualifies: bool


def _known(cards: Cards) -> list[Card]:
    return list(filter(None, cards))


def _hand_for(bet: Bet, own: list[Card], deal: Deal) -> Hand:
    board, house = _known(deal.board[: bet.board_cards]), _known(deal.house[: bet.house_cards])
    return RANKINGS[bet.ranking].best(board + own + house)


def _settle_seat(seat: SeatDeal, deal: Deal, house: Hand, qualifies: bool, rules: Rules) -> SeatResult:
    game, own = rules.definition, _known(seat.cards)
    hand = _hand_for(game.bet_on["ante"], own, deal) if len(own) == game.layout.seat else None
    comparison = compare(hand, house) if hand and game.play in seat.bets else None
    outcome: Outcome = comparison.standing if comparison else "fold"
    at = _AtShowdown(seat, deal, hand, house, outcome, qualifies)
    bets = [_settle_bet(bet, at, rules) for bet in game.bets if seat.bets.get(bet.name)]
    won = sum(bet.paid for bet in bets) if rules.payouts.cap else 0
    return SeatResult(
        seat=seat.seat,
        outcome=outcome,
        hand=hand,
        comparison=comparison,
        bets=tuple(bets),
        cap_deduction=max(won - (rules.payouts.cap or won), 0),
    )


def _settle_bet(bet: Bet, at: _AtShowdown, rules: Rules) -> BetResult:
    other, tie = None, False
    if at.hand and bet.looks_at == "loser":
        standing = compare(at.hand, at.house).standing
        other, tie = at.house if standing == "higher" else at.hand, standing == "tie"
    elif at.hand and not rules.definition.shares_the_seats_hand(bet):
        other = _hand_for(bet, _known(at.seat.cards), at.deal)
    line = line_of(other or at.hand, _known(at.deal.house)) if at.hand else None
    verdict = judge(bet, at.outcome, at.qualifies, line, rules)
    in_play = verdict.because != "fold"
    if tie and in_play:
        verdict = Verdict("take", "tie")
    named = line and verdict.odds and bet.ranking == "two_card" and listed_line(rules.pays[bet.name], line)
    result = _remembered_money(
        bet.name,
        at.seat.bets[bet.name],
        verdict,
        named or "",
        tuple(_extra_odds(bet, at, rules)) if bet.extra and in_play else (),
        bool(bet.meter),
        rules.payouts.smallest_chip,
        rules.payouts.rounding,
    )
    return result.model_copy(update={"hand": other}) if other else result


def _in_money(
    name: str,
    stake: int,
    verdict: Verdict,
    line: str,
    extras: tuple[Odds, ...],
    collected: bool,
    smallest_chip: int,
    way: Rounding,
) -> BetResult:
    action, because, prize = verdict
    net, rounding = (-stake if action == "take" or collected else 0), 0
    if isinstance(prize, Odds):
        net, rounding = winnings(stake, prize, smallest_chip, way)
    elif isinstance(prize, ForOne):
        net += stake * prize.times
    extra = 0
    for odds in extras:
        more, rounded = winnings(stake, odds, smallest_chip, way)
        extra, rounding = extra + more, rounding + rounded
    return BetResult(
        bet=name,
        stake=stake,
        action=action,
        because=because,
        odds=prize if isinstance(prize, Odds) else None,
        net=net + extra,
        rounding=rounding,
        line=line,
        extra=extra,
        collected=collected,
        prize=prize if collected else None,
        from_meter=None if isinstance(prize, Share) else 0,
    )


# The same few stakes end in the same few ways. It is no decorator, since mutmut would pass over the function.
_remembered_money = lru_cache(4096)(_in_money)


def _extra_odds(bet: Bet, at: _AtShowdown, rules: Rules) -> Iterator[Odds]:
    if not bet.extra:
        return
    if bet.extra.paid_for == "playing":
        seats = [at.seat]
    else:
        others = (seat for seat in at.deal.seats if seat is not at.seat and bet.name in seat.bets)
        seats = [seat for seat in others if rules.definition.play in seat.bets or rules.outlasts_a_fold(bet)]
    for seat in (each for each in seats if all(each.cards)):
        odds = listed_prize(rules.pays[bet.extra.name], line_of(_hand_for(bet, _known(seat.cards), at.deal)))
        if isinstance(odds, Odds):
            yield odds


def _deal_faults(deal: Deal, rules: Rules) -> Iterator[str]:
    layout = rules.definition.layout
    for name, cards, count in (
        ("board", deal.board, len(layout.board)),
        ("dealer", deal.house, layout.house),
    ):
        if not len(cards) == len(_known(cards)) == count:
            yield f"{name}: " + (
                f"needs {count} cards, not {len(_known(cards))}" if count else "this game has none"
            )
    held = [card for seat in deal.seats for card in seat.cards]
    for card in _repeated(_known((*deal.board, *deal.house, *held))):
        yield f"duplicate card {card}"
    if not deal.seats:
        yield "seats: a round needs at least one seat"
    for number in _repeated([seat.seat for seat in deal.seats]):
        yield f"seat {number}: is given twice"
    for seat in deal.seats:
        for fault in _seat_faults(seat, rules):
            yield f"seat {seat.seat}: {fault}"


def _repeated(values: Sequence[Hashable]) -> list[Hashable]:
    if len(set(values)) == len(values):
        return []
    return [value for value, count in Counter(values).items() if count > 1]


def _seat_faults(seat: SeatDeal, rules: Rules) -> Iterator[str]:
    game = rules.definition
    if seat.seat not in SEATS:
        yield f"seats are numbered {SEATS[0]} to {SEATS[-1]}"
    if len(seat.cards) != game.layout.seat or (None in seat.cards and cards_matter(seat.bets, rules)):
        yield f"needs {game.layout.seat} cards, not {len(_known(seat.cards))}"
    for name in dict.fromkeys((*seat.bets, *seat.accepted)):
        if name not in game.bet_named:
            yield f"unknown bet {name[:20]!r}: {game.title} has {', '.join(game.bet_named)}"
    yield from (f"{name} must be above zero" for name, stake in seat.bets.items() if stake <= 0)
    if game.ante not in seat.bets:
        yield f"{game.ante} is required: no other bet stands alone"
        return
    for name, amounts in wrong_sizes(seat.bets, game).items():
        if name not in seat.accepted:
            placed, right = display_amount(seat.bets.get(name, 0)), " or ".join(map(display_amount, amounts))
            fixed = game.bet_named[name].meter
            yield f"{name} is {placed}, but must be {right}" + ("" if fixed else f" for this {game.ante}")
