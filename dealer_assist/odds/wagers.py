"""What a seat has riding on its cards, in such a way that every result is in proportion to a stake."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dealer_assist.games.bets import Bet
from dealer_assist.games.game import Game

Staked = tuple[int, ...]  # By wager.


class Wager(NamedTuple):
    bet: Bet
    base: str  # The bet on whose stake it is reckoned: a main bet's is the Ante.
    is_envy: bool = False  # What this seat's hand brings the others, so it is reckoned on their stakes.


def wagers_of(game: Game) -> list[Wager]:
    """The bets in the game's order, and then envy."""
    wagers = [Wager(bet, bet.name if bet.role == "side" else game.ante) for bet in game.bets]
    return wagers + [Wager(bet, bet.name, is_envy=True) for bet in game.side_bets if bet.extra]


def staked_on(wagers: Sequence[Wager], seats: Sequence[Mapping[str, int]]) -> list[Staked]:
    """By seat, from one round's bets."""
    columns = []
    for _, base, is_envy in wagers:
        stakes = [bets.get(base, 0) for bets in seats]
        columns.append([stake and sum(stakes) - stake for stake in stakes] if is_envy else stakes)
    return list(zip(*columns, strict=True))
