"""The dealer's hands: cards out of the source, and chips to and from the tray. It taps nothing."""

from collections.abc import Iterator
from typing import NamedTuple

from dealer_assist.api import SeatView, TableView
from dealer_assist.games import Rules
from dealer_assist.poker import Card
from dealer_assist.simulation.card_feed import CardFeed
from dealer_assist.simulation.hands import Hands
from dealer_assist.table.deal_plan import BOARD, HOUSE, seat_places
from drivers.emulation.felt import Spot


class _Move(NamedTuple):
    step: int
    places: tuple[str, ...]


class Croupier:
    """Each method looks at the view afresh, and is safe to call again, whoever taps meanwhile."""

    def __init__(self, hands: Hands, feed: CardFeed, rules: Rules) -> None:
        self.hands, self.feed, self.rules = hands, feed, rules
        self.cards: dict[str, Card] = {}  # By place, as they truly lie.
        self._round: int | None = None
        self._handed_back: set[Spot] = set()

    def gather(self, view: TableView) -> bool:
        """Take in the cards of a round that is over. Says whether there were any."""
        over = view.round != self._round and bool(self.cards)
        if view.round != self._round:
            self._round, self.cards, self._handed_back = view.round, {}, set()
        if over:
            self.feed.reload()
        return over

    def owes_cards(self, view: TableView) -> bool:
        return self._next_move(view, view.step) is not None

    def deal(self, view: TableView, ahead: int = 0) -> bool:
        """Deal one packet or card, if one is due and on offer. `ahead` deals for steps not yet tapped."""
        self.gather(view)
        move = self._next_move(view, view.step + ahead)
        cards = self.feed.take() if move else ()
        if move and cards:
            self.cards.update(zip(move.places, cards, strict=False))
        return bool(cards)

    def clear_folds(self, view: TableView) -> None:
        """A folded seat's lost bets go at once. Its side bet stays."""
        for seat in view.felt.seats:
            if seat.folds and view.step == len(view.steps) - 1:
                for name in ("ante", "blind"):
                    self.hands.collect(Spot(seat.seat, name))

    def push_back_antes(self, view: TableView) -> None:
        """The Antes that push go to their players first, when the house does not qualify."""
        for seat in view.felt.seats:
            lines = seat.payout.lines if seat.payout and view.felt.house.qualifies is False else ()
            if any(line.bet == self.rules.definition.ante and line.action == "push" for line in lines):
                self.hand_back(Spot(seat.seat, "ante"))

    def hand_back(self, spot: Spot) -> None:
        """The player takes a settled bet."""
        self.hands.pick_up(spot)
        self._handed_back.add(spot)

    def dues(self, seat: SeatView) -> dict[Spot, int]:
        """What each of the seat's spots holds once it is settled as the screen says, in paying order."""
        dues, deduction = {}, seat.payout.cap_deduction if seat.payout else 0
        spots = {bet.name: Spot(seat.seat, bet.spot) for bet in seat.bets}
        for line in seat.payout.lines if seat.payout else ():
            won = line.amount if line.action == "pay" else 0
            capped = min(won, deduction)
            deduction -= capped
            dues[spots[line.bet]] = 0 if line.action == "take" else line.stake + won - capped
        return {spot: due for spot, due in dues.items() if spot not in self._handed_back}

    def settle(self, seat: SeatView) -> None:
        """Also mends a wrong payout."""
        for spot, due in self.dues(seat).items():
            self.bring_to(spot, due)

    def bring_to(self, spot: Spot, due: int) -> None:
        lying = self.hands.amount_on(spot)
        if due > lying:
            self.hands.pay(spot, due - lying)
        elif due < lying:
            self.hands.change(spot, due)

    def _next_move(self, view: TableView, step: int) -> _Move | None:
        seats = [seat.seat for seat in view.felt.seats if seat.playing]
        moves = (move for move in self._moves(seats) if move.step <= step)
        return next((move for move in moves if move.places[0] not in self.cards), None)

    def _moves(self, seats: list[int]) -> Iterator[_Move]:
        # Not the engine's deal plan, on purpose: a mistake in that must show against the felt.
        dealing, streets = self.rules.dealing, self.rules.definition.streets
        board = BOARD if dealing.flop_end == "first" else BOARD[::-1]
        hands = [*map(seat_places, seats), HOUSE]
        if self.feed.in_packets:
            yield from (_Move(1, places) for places in (board, *hands))
            return
        own = [hand[0] for hand in hands] + [hand[1] for hand in hands]
        if dealing.cards == "in_twos":
            own = [place for hand in hands for place in hand]
        yield from (_Move(1, (place,)) for place in ([*board, *own] if dealing.board == "first" else own))
        if dealing.board != "first":
            for burn, cards in (("burn.1", BOARD[:3]), ("burn.2", BOARD[3:])):
                step = 1 + sum(street.board_cards <= BOARD.index(cards[0]) for street in streets)
                yield from (_Move(step, (place,)) for place in ((burn, *cards) if dealing.burn else cards))
