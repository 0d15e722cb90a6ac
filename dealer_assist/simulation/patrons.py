"""Who the simulated players are. It draws its own lots, so rating them changes no card and no bet."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from dealer_assist.simulation.players import Players, Wagers
from dealer_assist.table import commands as c
from dealer_assist.table.format.sittings import GUEST
from dealer_assist.table.sittings.numbers import GUEST_DIGITS

REGULARS = tuple(map(str, range(1001, 1025)))
_HAS_A_CARD, _IS_A_GUEST = 0.65, 0.15  # The others are not rated.
_TAKES_A_BREAK, _COMES_BACK, _SAYS_SO = 0.5, 0.6, 0.4  # On leaving, on a free seat, and on sitting out.


class Patrons:
    def __init__(self, seed: object, regulars: Sequence[str] = REGULARS) -> None:
        self._random = Random(f"patrons/{seed}")
        self._regulars = regulars
        self._away: set[str] = set()

    def commands(self, players: Players, wagers: Wagers, rated: Mapping[int, str]) -> Iterator[c.Command]:
        """For the dealer, before these wagers are placed. `rated` has the table's sittings by seat."""
        random, rated = self._random, dict(sorted(rated.items()))
        self._away &= set(rated.values())  # A long pause has ended by itself.
        for seat, player in tuple(rated.items()):
            if player in self._away:
                continue
            if seat in players.seated and seat not in players.newcomers:
                if seat not in wagers and random.random() < _SAYS_SO:
                    yield c.PauseSitting(seat=seat)
            elif random.random() < _TAKES_A_BREAK:
                self._away.add(player)
                yield c.PauseSitting(seat=seat)
            else:
                del rated[seat]
                yield c.CloseSitting(seat=seat)
        for seat in players.newcomers:
            arriving = self._arriving(rated)
            if arriving:  # One who was away resumes, or moves.
                rated = {each: player for each, player in rated.items() if player != arriving} | {
                    seat: arriving
                }
                self._away.discard(arriving)
                yield c.SeatPlayer(seat=seat, player=arriving)
            elif rated.pop(seat, None):
                yield c.CloseSitting(seat=seat)

    def _arriving(self, rated: Mapping[int, str]) -> str | None:
        random = self._random
        away = [player for player in rated.values() if player in self._away]
        if away and random.random() < _COMES_BACK:
            return random.choice(away)
        if (lot := random.random()) < _HAS_A_CARD:
            return random.choice([player for player in self._regulars if player not in rated.values()])
        # The table would make a guest's number from its journal's head, which differs from run to run.
        return GUEST + random.randbytes(GUEST_DIGITS // 2).hex() if lot < _HAS_A_CARD + _IS_A_GUEST else None
