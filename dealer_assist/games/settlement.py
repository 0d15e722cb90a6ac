"""From cards and bets to what is paid, pushed and taken."""

from collections import Counter
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence

from dealer_assist.core.errors import InputError
from dealer_assist.core.model import Model
from dealer_assist.core.money import MoneyError, Odds, display_amount, winnings
from dealer_assist.games.bets import Action, Because, Bet, Outcome, Situation, Verdict
from dealer_assist.games.game import Game
from dealer_assist.games.layout import SEATS, places_of
from dealer_assist.games.pay_tables import line_of, listed_odds
from dealer_assist.games.rules import Rules
from dealer_assist.poker import Card, Comparison, Hand, compare
from dealer_assist.poker.rankings import RANKINGS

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

    @property
    def by_place(self) -> dict[str, Card | None]:
        hands = {"board": self.board, "house": self.house} | {
            f"seat{seat.seat}": seat.cards for seat in self.seats
        }
        return {
            place: card
            for holder, cards in hands.items()
            for place, card in zip(places_of(holder, len(cards)), cards, strict=True)
        }


class BetResult(Model):
    bet: str
    stake: int
    action: Action
    because: Because
    odds: Odds | None = None
    net: int  # The player's gain.
    rounding: int = 0  # The part of `net` that is due to rounding.
    hand: Hand | None = None  # Only where the bet looks at other cards than the seat's hand.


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
        return sum([bet.net for bet in self.bets]) - self.cap_deduction


class Result(Model):
    house: Hand
    qualifies: bool
    seats: tuple[SeatResult, ...]  # In the deal's order.

    @property
    def nets(self) -> dict[int, int]:
        return {seat.seat: seat.net for seat in self.seats}

    def only(self, seats: Container[int]) -> "Result":
        return self.model_copy(update={"seats": tuple(seat for seat in self.seats if seat.seat in seats)})


def settle(deal: Deal, rules: Rules) -> Result:
    """Raises `InputError` for a deal that cannot have happened. Amounts are in hundredths.

    >>> from dealer_assist.games import default_rules
    >>> seat = SeatDeal(seat=1, cards=["Qd", "4d"], bets={"ante": 10_00, "blind": 10_00, "play": 40_00})
    >>> deal = Deal(board="Kd 9d 5d 3h 2c".split(), house=["Ks", "7c"], seats=[seat])
    >>> [(bet.bet, bet.net) for bet in settle(deal, default_rules("ultimate")).seats[0].bets]
    [('play', 4000), ('ante', 1000), ('blind', 1500)]
    """
    if faults := list(_deal_faults(deal, rules)):
        raise InputError(*faults)
    return settle_known(deal, rules)


def settle_known(deal: Deal, rules: Rules) -> Result:
    """For a sound deal whose board and house are known. Seats that still lack cards are left out."""
    house = RANKINGS[rules.definition.ranking].best(_known(deal.board + deal.house))
    qualifies = rules.definition.qualifies(house)
    known = (seat for seat in deal.seats if all(seat.cards) or not cards_matter(seat.bets, rules))
    seats = tuple(_settle_seat(seat, deal, house, qualifies, rules) for seat in known)
    return Result(house=house, qualifies=qualifies, seats=seats)


def judge(bet: Bet, outcome: Outcome, house_qualifies: bool, line: str | None, rules: Rules) -> Verdict:
    """One bet's fate. `line` is that of the hand that this bet looks at."""
    if outcome == "fold" and not rules.outlasts_a_fold(bet):
        return Verdict("take", "fold")
    if line is None:
        raise MoneyError(f"the {bet.label} bet cannot be judged without the seat's cards")
    return bet.verdict(Situation(outcome, house_qualifies, listed_odds(rules.pays.get(bet.name, {}), line)))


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
    return {bet: amounts for bet, amounts in right.items() if bets.get(bet, 0) not in amounts}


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
    bets = []
    for bet in game.bets:
        if stake := seat.bets.get(bet.name):
            other = _hand_for(bet, own, deal) if hand and not game.shares_the_seats_hand(bet) else None
            line = line_of(other or hand) if hand else None
            action, because, odds = judge(bet, outcome, qualifies, line, rules)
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
                    hand=other,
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
    layout = rules.definition.layout
    for name, cards, count in (
        ("board", deal.board, len(layout.board)),
        ("dealer", deal.house, layout.house),
    ):
        if not len(cards) == len(_known(cards)) == count:
            yield f"{name}: needs {count} cards, not {len(_known(cards))}"
    every_card = _known(deal.board + deal.house + tuple(card for seat in deal.seats for card in seat.cards))
    yield from (f"duplicate card {card}" for card in _repeated(every_card))
    if not deal.seats:
        yield "seats: a round needs at least one seat"
    yield from (f"seat {number}: is given twice" for number in _repeated([seat.seat for seat in deal.seats]))
    for seat in deal.seats:
        yield from (f"seat {seat.seat}: {fault}" for fault in _seat_faults(seat, rules))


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
            yield f"{name} is {placed}, but must be {right} for this {game.ante}"
