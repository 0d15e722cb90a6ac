"""Moving chips by value between the felt, the tray and the players."""

from collections.abc import Iterable

from dealer_assist.simulation.bank import Bank, Rack
from drivers.emulation.felt import Felt, Spot


class Hands:
    """Used from one thread. Amounts are in hundredths; one that no chips make raises `ValueError`."""

    def __init__(self, felt: Felt, bank: Bank) -> None:
        self.felt = felt
        self.bank = bank
        self.tray = Rack(bank)
        self.pockets = Rack(bank)

    def amount_on(self, spot: Spot) -> int:
        return self.bank.value_of(self.felt.chips_on(spot))

    def bet(self, spot: Spot, amount: int) -> None:
        """A player adds chips."""
        self.felt.put(spot, self.pockets.take(self.bank.cut(amount)))

    def pick_up(self, spot: Spot, uids: Iterable[str] | None = None) -> None:
        """A player takes these chips, or all."""
        self.pockets.put(self.felt.take(spot, uids))

    def set_bet(self, spot: Spot, amount: int) -> None:
        self.pick_up(spot)
        self.bet(spot, amount)

    def clear(self) -> None:
        for spot in self.felt.spots:
            self.pick_up(spot)

    def pay(self, spot: Spot, amount: int) -> None:
        """The dealer cuts chips from the tray."""
        self.felt.put(spot, self.tray.take(self.bank.cut(amount)))

    def collect(self, spot: Spot, uids: Iterable[str] | None = None) -> None:
        """The dealer takes these chips, or all, into the tray."""
        self.tray.put(self.felt.take(spot, uids))

    def change(self, spot: Spot, amount: int | None = None) -> None:
        """The dealer replaces a stack with other chips from the tray: of the same total, or of `amount`."""
        fresh = self.tray.take(self.bank.cut(self.amount_on(spot) if amount is None else amount))
        self.collect(spot)
        self.felt.put(spot, fresh)

    def sell(self, amount: int) -> None:
        """A buy-in: chips go from the tray to a player, for cash."""
        self.pockets.put(self.tray.take(self.bank.cut(amount)))

    def refund(self, amount: int) -> None:
        """What the tray has taken goes back to the players; below zero, what it has paid comes back."""
        giver, taker = (self.tray, self.pockets) if amount > 0 else (self.pockets, self.tray)
        taker.put(giver.take(self.bank.cut(abs(amount))))
