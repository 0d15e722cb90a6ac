"""Players who come and go, each with a usual stake and a way of playing."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from dealer_assist.games.bets import Limit
from dealer_assist.games.game import Game, Street
from dealer_assist.games.layout import SEATS
from dealer_assist.poker import Card
from dealer_assist.simulation.strategies import Sight, Strategy, careless, sensible, timid
from dealer_assist.table.settings import Limits

_ANTES = (1, 1, 2, 2, 2, 3, 4, 5, 5, 10)  # Times the table's minimum.
_SIDE_BETS = (0, 0, 0, 1, 2, 5, 5, 10)
_LEAVES, _ARRIVES, _SITS_OUT, _PRESSES = 0.02, 0.04, 0.04, 0.1  # Chances in each round.
_SKIPS = 0.2  # One of several side bets.

Wagers = dict[int, dict[str, int]]  # By seat and spot.


@dataclass(frozen=True)
class _Player:
    antes: int
    side_bets: int
    strategy: Strategy


class Players:
    def __init__(
        self,
        random: Random,
        seats: Iterable[int] = SEATS,
        strategies: Sequence[Strategy] = (sensible, sensible, timid, careless),
    ) -> None:
        self._random = random
        self._seats = tuple(seats)
        self._strategies = strategies
        self._seated: dict[int, _Player] = {}
        self.newcomers: list[int] = []  # The seats that the last `wagers` filled.

    @property
    def seated(self) -> Collection[int]:
        return self._seated.keys()

    def wagers(self, game: Game, limits: Limits) -> Wagers:
        """The next round's opening bets, within the limits. At least one seat plays."""
        self._come_and_go()
        playing = [seat for seat in sorted(self._seated) if self._random.random() >= _SITS_OUT]
        return {seat: self._wager(seat, game, limits) for seat in playing or sorted(self._seated)}

    def decisions(
        self, game: Game, street: Street, cards: Mapping[str, Card], bets: Mapping[int, Mapping[str, int]]
    ) -> Wagers:
        """What the seats that have not decided yet bet on this street. `cards` are by place."""
        layout, wagers = game.layout, {}
        board = tuple(cards[place] for place in layout.board_places[: street.board_cards])
        house = tuple(cards[place] for place in layout.house_places)
        for seat, standing in bets.items():
            if game.play not in standing:
                own = tuple(cards[place] for place in layout.seat_places(seat))
                if times := self.decide(seat, Sight(game, street, own, board, house)):
                    wagers[seat] = {"play": times * standing[game.ante]}
        return wagers

    def decide(self, seat: int, sight: Sight) -> int:
        """How many times the Ante this seat bets now; 0 checks or folds."""
        player = self._seated.get(seat)
        return (player.strategy if player else self._strategies[0])(sight, self._random)

    def _come_and_go(self) -> None:
        random = self._random
        self._seated = {seat: player for seat, player in self._seated.items() if random.random() >= _LEAVES}
        chance = _ARRIVES if self._seated else 0.65
        self.newcomers = [s for s in self._seats if s not in self._seated and random.random() < chance]
        if not self._seated and not self.newcomers:
            self.newcomers = [random.choice(self._seats)]
        for seat in self.newcomers:
            habits = random.choice(_ANTES), random.choice(_SIDE_BETS), random.choice(self._strategies)
            self._seated[seat] = _Player(*habits)

    def _wager(self, seat: int, game: Game, limits: Limits) -> dict[str, int]:
        player = self._seated[seat]
        ante = _stake(limits.ante, player.antes * (2 if self._random.random() < _PRESSES else 1))
        stakes = {"ante": ante, "blind": ante}
        for bet in game.side_bets:
            if len(game.side_bets) == 1 or self._random.random() >= _SKIPS:
                stakes[bet.spot] = _stake(bet.limits or limits.side, player.side_bets)
        return {spot: stake for spot, stake in stakes.items() if stake and spot in game.bet_on}


def _stake(limit: Limit, minimums: int) -> int:
    return limit.min * min(minimums, limit.max // limit.min)
