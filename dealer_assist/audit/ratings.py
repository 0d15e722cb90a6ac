"""Ratings: a sitting's or a player's sums, with the theoretical win and what their decisions cost."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.analysis.background import Status, why_missing
from dealer_assist.analysis.costs import Cost, added_up, costs_of
from dealer_assist.analysis.theory import THEORY_MISSING, TheoryMissing, await_edges, player_edges, rules_in
from dealer_assist.games import Rules
from dealer_assist.journal.search.rating_tables import Sums
from dealer_assist.journal.search.ratings import (
    Key,
    SittingRow,
    Staked,
    Whose,
    days_of,
    stakes_by,
    stamps_by,
    sums_by,
)
from dealer_assist.wording.language import N_

_COST_MISSING: dict[Status, str] = {
    "computing": N_("The cost of decisions is still being worked out, round by round."),
    "needs_extra": N_("The cost of decisions needs {extra}, which is not installed."),
    "not_covered": N_("The cost of decisions is not computed for a game that is dealt or bet like this one."),
    "failed": N_(
        "The cost of decisions could not be computed. The log says why, and it is tried again after a minute."
    ),
}


class Rating(NamedTuple):
    """In one currency, in hundredths. `net` is the player's gain, and `theoretical` the house's."""

    currency: str
    sittings: int
    sums: Sums
    antes: int
    games: tuple[str, ...]
    theoretical: int | None  # This and the cost are None unless they are known for every round.
    cost: Cost | None

    @property
    def average_ante(self) -> int | None:
        return round(Fraction(self.antes, self.sums.rounds)) if self.sums.rounds else None


class Ratings:
    """For one page or list. It notes why any figure is missing."""

    def __init__(self, db: Database, weighs: bool = True, wait_s: float | None = 0) -> None:
        """Decisions are weighed in the background, or with `wait_s` None at once.

        Given time to wait, it raises `TheoryMissing` rather than leave out a theoretical win that will come.
        """
        self._db, self._weighs, self._wait_s = db, weighs, wait_s
        self._rules: dict[str, Rules] = {}
        self._edges: dict[str, tuple[Status, dict[tuple[str, bool], Fraction]]] = {}
        self._cost_statuses: set[Status] = set()

    @property
    def pending(self) -> bool:
        return "computing" in self._theory_statuses | self._cost_statuses

    @property
    def notes(self) -> list[str]:
        theory = (why_missing(THEORY_MISSING[each]) for each in self._theory_statuses - {"ready"})
        costs = (why_missing(_COST_MISSING[each]) for each in self._cost_statuses - {"ready"})
        return [*sorted(theory), *sorted(costs)]

    @property
    def _theory_statuses(self) -> set[Status]:
        return {status for status, _ in self._edges.values()}

    def by(self, whose: Whose, *keys: str) -> dict[Key, Rating]:
        """By these columns, and then the currency."""
        keys = (*keys, "currency")
        stakes: dict[Key, list[Staked]] = defaultdict(list)
        for key, staked in stakes_by(self._db, whose, keys):
            stakes[key].append(staked)
        costs = self._costs(whose, keys)
        return {
            key: Rating(
                currency=key[-1],
                sittings=sittings,
                sums=sums,
                antes=sum(each.staked for each in stakes[key] if each.bet == self._of(each).definition.ante),
                games=tuple(sorted({self._of(each).game for each in stakes[key]})),
                theoretical=self._theoretical(stakes[key]),
                cost=costs.get(key, Cost() if self._weighs else None),
            )
            for key, (sums, sittings) in sums_by(self._db, whose, keys).items()
        }

    def of(self, sitting: SittingRow, within: Whose | None = None) -> Iterator[Rating]:
        """The part of it that lies on those gaming days. One for each currency, though a shift has one."""
        first, last = days_of(self._db, sitting)
        if within and first and last:
            first, last = max(first, within.first_day or first), min(last, within.last_day or last)
        yield from self.by(Whose((sitting.player,), first, last, sitting.table_id, sitting.sitting)).values()

    def _of(self, staked: Staked) -> Rules:
        if staked.rules not in self._rules:
            self._rules[staked.rules] = rules_in(self._db, staked.rules)
        return self._rules[staked.rules]

    def _theoretical(self, stakes: Sequence[Staked]) -> int | None:
        win = Fraction()
        for each in stakes:
            if each.rules not in self._edges:
                if self._wait_s:
                    await_edges(self._db, [each.rules], self._wait_s)
                self._edges[each.rules] = player_edges(self._of(each))
            status, edges = self._edges[each.rules]
            if status != "ready":
                return None
            win += each.staked * edges[each.bet, False] + each.beside * edges[each.bet, True]
        return round(win)

    def _costs(self, whose: Whose, keys: Sequence[str]) -> dict[Key, Cost | None]:
        if not self._weighs:
            return {}
        stamps = stamps_by(self._db, whose, keys)
        every = [stamp for part in stamps.values() for stamp in part]
        # While one piece of work is under way, the further rows of a page start no other.
        status, known = costs_of(self._db, whose, every, self._wait_s, "computing" not in self._cost_statuses)
        self._cost_statuses.add(status)
        return {
            key: added_up(map(known.__getitem__, part)) if all(map(known.__contains__, part)) else None
            for key, part in stamps.items()
        }


def rules_rated(db: Database, whose: Whose) -> list[str]:
    """The fingerprints of the rules that they played under."""
    return [name for (name,) in sums_by(db, whose, ("rules",)) if name]


def await_ratings(db: Database, whose: Whose, wait_s: float, weighs: bool) -> None:
    """Raises `TheoryMissing` if that was not long enough."""
    deadline_s = time.monotonic() + wait_s
    await_edges(db, rules_rated(db, whose), wait_s)
    stamps = (
        [stamp for part in stamps_by(db, whose, ("currency",)).values() for stamp in part] if weighs else []
    )
    status, _ = costs_of(db, whose, stamps, max(deadline_s - time.monotonic(), 0))
    if status in ("computing", "failed"):
        raise TheoryMissing(why_missing(_COST_MISSING[status]))
