"""One round's chips on the felt, with every normal movement, and the mischief that befalls them."""

from collections.abc import Callable
from random import Random

from dealer_assist.api import SeatView, TableView
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.faults import Moment
from dealer_assist.simulation.mischief import Mischief
from dealer_assist.simulation.players import Wagers
from dealer_assist.simulation.truth import Truth
from drivers.emulation.felt import Spot

_CHANGES_CHIPS, _PAYS_IN_STAGES, _PICKS_UP_AT_ONCE = 0.1, 0.3, 0.04  # Chances.
_REACH_S = 1.5


class FeltRound:
    def __init__(
        self,
        table: EmulatedTable,
        view: TableView,
        mischief: Mischief,
        random: Random,
        beat: Callable[[int], None],
    ) -> None:
        self._table, self._hands, self._game = table, table.hands, table.rules.definition
        self._mischief, self._random, self._beat = mischief, random, beat
        self.croupier = Croupier(table.hands, table.feed, table.rules)
        self.croupier.gather(view)
        mischief.new_round()
        self.truth = Truth(view.round, self._game, cards=self.croupier.cards, faults=mischief.struck)
        self._tray_gain = table.hands.tray.gain

    def place_bets(self, view: TableView, wagers: Wagers) -> None:
        self._put_down(wagers)
        self._strike("betting", view)
        self.note_bets(view)
        self._beat(12)

    def note_bets(self, view: TableView) -> None:
        """What lies on the spots that this step closes is what plays."""
        bets, play = self.truth.bets, self._game.play
        if view.step == 0:
            bets.clear()
        for spot in (
            self._hands.felt.spots
            if view.step == 0
            else (Spot(s, "play") for s in bets if play not in bets[s])
        ):
            if amount := self._hands.amount_on(spot):
                bets.setdefault(spot.seat, {})[self._game.bet_on[spot.name].name] = amount

    def deal(self, view: TableView) -> bool:
        self._strike("dealing", view)
        return self.croupier.deal(view)

    def decide(self, view: TableView, wagers: Wagers) -> None:
        self._put_down(wagers)
        self.note_bets(view)
        if not self._strike("deciding", view) and self._random.random() < _CHANGES_CHIPS:
            self._hands.change(Spot(self._random.choice(list(self.truth.bets)), "ante"))
        self._beat(6)

    def pay(self, view: TableView) -> None:
        self._strike("showdown", view)
        self.croupier.push_back_antes(view)
        for seat in (view.felt.seats[number - 1] for number in view.felt.paying_order):
            if not self._strike("paying", view, seat):
                self._pay_seat(seat)

    def pay_again(self, view: TableView) -> None:
        for seat in view.felt.seats:
            if seat.payout and seat.payout.status == "wrong":
                self.croupier.settle(seat)

    def clear(self, view: TableView) -> None:
        """`view` is of the next round."""
        self._mischief.mend()
        self._hands.clear()
        if self.truth.void:
            self._hands.refund(self._hands.tray.gain - self._tray_gain)
        self.croupier.gather(view)

    def _put_down(self, wagers: Wagers) -> None:
        for seat, stakes in wagers.items():
            for spot, amount in stakes.items():
                self._hands.bet(Spot(seat, spot), amount)

    def _pay_seat(self, seat: SeatView) -> None:
        chance, dues = self._random.random, self.croupier.dues(seat)
        lines = seat.payout.lines if seat.payout else ()
        for spot, due in dues.items():
            lying = self._hands.amount_on(spot)
            if due > lying and chance() < _PAYS_IN_STAGES:
                # The stake's match first, or else too much and then change from it.
                self._hands.pay(spot, lying if chance() < 0.7 else due)
                self._beat(1)
            self.croupier.bring_to(spot, due)
        self._beat(1)
        if chance() < _PICKS_UP_AT_ONCE:
            # A prize on a bare seat lies for a moment. Otherwise nothing would tell it from one never paid.
            if any(dues.values()) and all(
                line.action == "take" or line.collected or line.is_extra for line in lines
            ):
                self._table.wait(_REACH_S)
            for spot in dues:
                self.croupier.hand_back(spot)

    def _strike(self, moment: Moment, view: TableView, seat: SeatView | None = None) -> bool:
        return self._mischief.strike(moment, self._table, self.croupier, view, seat)
