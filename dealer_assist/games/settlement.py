"""From cards and bets to what is paid, pushed and taken."""

from collections import Counter
from collections.abc import Iterator, Mapping

from dealer_assist.games.game import SEATS, Action, Because, Bet, Game, Outcome, Situation, Verdict
from dealer_assist.games.pay_tables import listed_odds
from dealer_assist.games.rules import Rules
from dealer_assist.model import InputError, Model
from dealer_assist.money import MoneyError, Odds, display_amount, winnings
from dealer_assist.poker import Card, Comparison, Hand, best_hand, compare

Cards = tuple[Card | None, ...]  # None for a card that was never known.


class SeatDeal(Model):
    seat: int
    cards: Cards
    bets: dict[str, int]
    accepted: tuple[str, ...] = ()  # Bets that stand although their size breaks a rule.


class Deal(Model):
    board: Cards
    house: Cards
    seats: tuple[SeatDeal, ...]


class BetResult(Model):
    bet: str
    stake: int
    action: Action
    because: Because
    odds: Odds | None = None
    net: int  # The player's gain.
    rounding: int = 0  # The part of `net` that is due to rounding.
    hand: Hand | None = None  # Only where the bet looks at other cards than the seat's best five.


class SeatResult(Model):
    seat: int
    outcome: Outcome
    hand: Hand | None
    comparison: Comparison | None = None
    bets: tuple[BetResult, ...]  # In paying order.
    cap_deduction: int = 0

    @property
    def paid(self) -> int:
        """What leaves the tray."""
        return sum(bet.net for bet in self.bets if bet.net > 0) - self.cap_deduction

    @property
    def taken(self) -> int:
        return -sum(bet.net for bet in self.bets if bet.net < 0)

    @property
    def net(self) -> int:
        return self.paid - self.taken


class Result(Model):
    house: Hand
    qualifies: bool
    seats: tuple[SeatResult, ...]  # In the deal's order.

    @property
    def nets(self) -> dict[int, int]:
        return {seat.seat: seat.net for seat in self.seats}


def settle(deal: Deal, rules: Rules) -> Result:
    """Raises `InputError` for a deal that cannot have happened."""
    if faults := list(_deal_faults(deal, rules)):
        raise InputError(*faults)
    board = _known(deal.board)
    house = best_hand(board + _known(deal.house))
    qualifies = rules.definition.qualifies(house)
    seats = tuple(_settle_seat(seat, board, house, qualifies, rules) for seat in deal.seats)
    return Result(house=house, qualifies=qualifies, seats=seats)


def judge(bet: Bet, outcome: Outcome, house_qualifies: bool, hand: Hand | None, rules: Rules) -> Verdict:
    """One bet's fate. `hand` is the one that this bet looks at."""
    if outcome == "fold" and (bet.spot != "side" or rules.side_bet_on_fold == "take"):
        return Verdict("take", "fold")
    if hand is None:
        raise MoneyError(f"the {bet.label} bet cannot be judged without the seat's cards")
    odds = listed_odds(rules.pays.get(bet.name, {}), hand)
    if bet.spot == "side":
        return Verdict("pay", "pay_table", odds) if odds else Verdict("take", "below_pay_table")
    return rules.definition.main_bets[bet.name](Situation(outcome, house_qualifies, odds))


def cards_matter(bets: Mapping[str, int], rules: Rules) -> bool:
    """Whether a seat with these final bets can win anything."""
    game = rules.definition
    return game.play in bets or (game.bet_on["side"].name in bets and rules.side_bet_on_fold == "pay")


def wrong_sizes(bets: Mapping[str, int], game: Game) -> dict[str, tuple[int, ...]]:
    """The bets that no street allows at their size, each with the amounts that would be right."""
    ante = bets.get(game.ante, 0)
    right: dict[str, tuple[int, ...]] = {bet.name: (ante,) for bet in game.bets if bet.spot == "blind"}
    if game.play in bets:
        right[game.play] = tuple(
            sorted(ante * times for street in game.streets for times in street.multiples)
        )
    return {bet: amounts for bet, amounts in right.items() if bets.get(bet, 0) not in amounts}


def _known(cards: Cards) -> list[Card]:
    return [card for card in cards if card]


def _settle_seat(seat: SeatDeal, board: list[Card], house: Hand, qualifies: bool, rules: Rules) -> SeatResult:
    game, own = rules.definition, _known(seat.cards)
    hand = best_hand(board + own) if len(own) == 2 else None
    comparison = compare(hand, house) if hand and game.play in seat.bets else None
    outcome: Outcome = comparison.standing if comparison else "fold"
    bets = []
    for bet in game.bets:
        if stake := seat.bets.get(bet.name):
            early = best_hand(board[: bet.board_cards] + own) if hand and bet.board_cards < 5 else None
            action, because, odds = judge(bet, outcome, qualifies, early or hand, rules)
            net, rounding = (-stake if action == "take" else 0), 0
            if odds:
                net, rounding = winnings(stake, odds, rules.payouts.smallest_chip, rules.payouts.rounding)
            bets.append(
                BetResult(
                    bet=bet.name,
                    stake=stake,
                    action=action,
                    because=because,
                    odds=odds,
                    net=net,
                    rounding=rounding,
                    hand=early,
                )
            )
    won = sum(bet.net for bet in bets if bet.net > 0)
    return SeatResult(
        seat=seat.seat,
        outcome=outcome,
        hand=hand,
        comparison=comparison,
        bets=tuple(bets),
        cap_deduction=max(won - (rules.payouts.cap or won), 0),
    )


def _deal_faults(deal: Deal, rules: Rules) -> Iterator[str]:
    for name, cards, count in (("board", deal.board, 5), ("dealer", deal.house, 2)):
        if not len(cards) == len(_known(cards)) == count:
            yield f"{name}: needs {count} cards, not {len(_known(cards))}"
    every_card = _known(deal.board + deal.house + tuple(card for seat in deal.seats for card in seat.cards))
    yield from (f"duplicate card {card}" for card, count in Counter(every_card).items() if count > 1)
    if not deal.seats:
        yield "seats: a round needs at least one seat"
    numbers = Counter(seat.seat for seat in deal.seats)
    yield from (f"seat {number}: is given twice" for number, count in numbers.items() if count > 1)
    for seat in deal.seats:
        yield from (f"seat {seat.seat}: {fault}" for fault in _seat_faults(seat, rules))


def _seat_faults(seat: SeatDeal, rules: Rules) -> Iterator[str]:
    game = rules.definition
    if seat.seat not in SEATS:
        yield f"seats are numbered {SEATS[0]} to {SEATS[-1]}"
    if len(seat.cards) != 2 or (None in seat.cards and cards_matter(seat.bets, rules)):
        yield f"needs 2 cards, not {len(_known(seat.cards))}"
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
            yield f"{name} is {placed}, but must be {right} for this {game.ante}"
