"""The seats that play by themselves."""

from contextlib import suppress
from random import Random

from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.players import Players, Wagers
from dealer_assist.table.state import Table
from drivers.emulation.felt import Spot


class Others:
    def __init__(self, croupier: Croupier, random: Random, playing: bool) -> None:
        self.playing = playing
        self._croupier, self._hands = croupier, croupier.hands
        self._players = Players(random)
        self._wagers: Wagers = {}
        self._decided: set[int] = set()  # Stages.

    def new_round(self, table: Table) -> None:
        self._wagers, self._decided = self._players.wagers(table.game, table.settings.limits), set()

    def place_bets(self, own_seat: int) -> None:
        """Or take them back, if the others are not to play."""
        for spot in self._hands.felt.spots:
            if spot.seat != own_seat:
                self._hands.pick_up(spot)
        for seat, stakes in self._wagers.items():
            if self.playing and seat != own_seat:
                for name, amount in stakes.items():
                    self._bet(Spot(seat, name), amount)
                if not self._hands.amount_on(Spot(seat, "ante")):
                    for name in stakes:
                        self._hands.pick_up(Spot(seat, name))

    def decide(self, table: Table, own_seat: int) -> None:
        """Once on each street."""
        if table.street is None or table.round.stage in self._decided:
            return
        self._decided.add(table.round.stage)
        bets = {seat: table.round.bets(seat) for seat, _ in table.open_spots if seat != own_seat}
        wagers = self._players.decisions(table.game, table.street, self._croupier.cards, bets)
        for seat in bets:
            self._bet(Spot(seat, "play"), wagers.get(seat, {}).get("play", 0))

    def _bet(self, spot: Spot, amount: int) -> None:
        with suppress(ValueError):  # Limits typed at the kiosk can ask for an amount that no chips make.
            self._hands.set_bet(spot, amount)
