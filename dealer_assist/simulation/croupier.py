"""The dealer's hands: cards out of the source, and chips to and from the tray. It taps nothing."""

from collections.abc import Mapping

from dealer_assist.api import SeatView, TableView
from dealer_assist.games import Rules
from dealer_assist.games.deal_plan import Slot, deal_plan
from dealer_assist.poker import Card
from dealer_assist.simulation.card_feed import CardFeed
from dealer_assist.simulation.hands import Hands
from dealer_assist.simulation.round_driver import next_draw
from drivers.emulation.felt import Spot


class Croupier:
    """Each method looks at the view afresh, and is safe to call again, whoever taps meanwhile."""

    def __init__(self, hands: Hands, feed: CardFeed, rules: Rules) -> None:
        self.hands, self.feed, self.rules = hands, feed, rules
        self.cards: dict[str, Card] = {}  # By place, as they truly lie.
        self._round: int | None = None
        self._handed_back: set[Spot] = set()
        self._stacked: Mapping[str, Card] = {}
        self.overlooked: set[Spot] = set()  # Stakes that are not collected before the next deal.

    def stack(self, cards: Mapping[str, Card]) -> None:
        """The next deal that begins brings these cards to these places, whichever seats play."""
        self._stacked = cards

    def gather(self, view: TableView) -> bool:
        """Take in the cards of a round that is over. Says whether there were any."""
        over = view.round != self._round and bool(self.cards)
        if view.round != self._round:
            self._round, self.cards, self._handed_back = view.round, {}, set()
        if over:
            self.feed.reload()
        return over

    def owes_cards(self, view: TableView) -> bool:
        return bool(self._next_draw(view, view.step))

    def deal(self, view: TableView, ahead: int = 0) -> bool:
        """Deal one packet or card, if one is due and on offer. `ahead` deals for steps not yet tapped."""
        self.gather(view)
        places = self._next_draw(view, view.step + ahead)
        if places and not self.cards:
            self._begin_deal(view)
        cards = self.feed.take() if places else ()
        self.cards.update(zip(places, cards, strict=False))
        return bool(cards)

    def clear_folds(self, view: TableView) -> None:
        """A folded seat's lost bets go at once."""
        lost = [bet for bet in self.rules.definition.bets if not self.rules.outlasts_a_fold(bet)]
        for seat in view.felt.seats:
            if seat.folds and view.step == len(view.steps) - 1:
                for bet in (each for each in lost if each.role != "play"):
                    self.hands.collect(Spot(seat.seat, bet.spot))

    def count_stub(self) -> int:
        """A shuffler has to give it up first."""
        self.feed.unload()
        return self.hands.felt.stub_size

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
        dues: dict[Spot, int] = {}
        deduction = seat.payout.cap_deduction if seat.payout else 0
        spots = {bet.name: Spot(seat.seat, bet.spot) for bet in seat.bets}
        for line in seat.payout.lines if seat.payout else ():
            won = line.amount if line.action == "pay" else 0
            capped = min(won, deduction)
            deduction -= capped
            stays = 0 if line.action == "take" or line.collected or line.is_extra else line.stake
            dues[spots[line.bet]] = dues.get(spots[line.bet], 0) + stays + won - capped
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

    def _begin_deal(self, view: TableView) -> None:
        if view.step and (bet := self.rules.definition.meter_bet):
            for spot in (Spot(seat.seat, bet.spot) for seat in view.felt.seats if seat.playing):
                if spot not in self.overlooked:
                    self.hands.collect(spot)
        if self._stacked:
            self.hands.felt.stack_deck(self._stacked.get(slot.place) for slot in self._plan(view))
        self._stacked, self.overlooked = {}, set()

    def _plan(self, view: TableView) -> tuple[Slot, ...]:
        seats = tuple(seat.seat for seat in view.felt.seats if seat.playing)
        return deal_plan(self.rules, self.feed.in_packets, seats)

    def _next_draw(self, view: TableView, stage: int) -> tuple[str, ...]:
        return next_draw(self._plan(view), self.feed.in_packets, stage, self.cards)
