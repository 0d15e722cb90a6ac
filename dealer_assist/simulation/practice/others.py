"""The seats that play by themselves."""

from contextlib import suppress
from random import Random

from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.players import Players, Wagers
from dealer_assist.simulation.strategies import Sight
from dealer_assist.table.deal_plan import BOARD, seat_places
from dealer_assist.table.state import Table
from drivers.emulation.felt import SPOTS, Spot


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
        for spot in SPOTS:
            if spot.seat != own_seat:
                self._hands.pick_up(spot)
        for seat, stakes in self._wagers.items():
            if self.playing and seat != own_seat:
                for name, amount in stakes.items():
                    self._bet(Spot(seat, name), amount)
                if not self._hands.amount_on(Spot(seat, "ante")):
                    self._hands.pick_up(Spot(seat, "side"))

    def decide(self, table: Table, own_seat: int) -> None:
        """Once on each street."""
        game, street, card = table.game, table.street, self._croupier.cards.__getitem__
        if street is None or table.round.stage in self._decided:
            return
        self._decided.add(table.round.stage)
        board = tuple(map(card, BOARD[: street.board_cards]))
        for seat, _ in table.open_spots:
            if seat != own_seat:
                sight = Sight(game, street, tuple(map(card, seat_places(seat))), board)
                times = self._players.decide(seat, sight)
                self._bet(Spot(seat, "play"), times * table.round.bets(seat)[game.ante])

    def _bet(self, spot: Spot, amount: int) -> None:
        with suppress(ValueError):  # Limits typed at the kiosk can ask for an amount that no chips make.
            self._hands.set_bet(spot, amount)
