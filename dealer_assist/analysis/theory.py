"""What the house should have won on some rounds, and how far luck alone can take it from there."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Literal

from sqlite_utils import Database

from dealer_assist.analysis.background import Status, ask, why_missing
from dealer_assist.analysis.cache import cached, side_bets
from dealer_assist.analysis.jobs import enumerate_quietly
from dealer_assist.core.errors import ExplainedError
from dealer_assist.core.model import Model
from dealer_assist.games import Rules
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.lookups import rules_named
from dealer_assist.journal.search.rounds import settled_bets, settled_under
from dealer_assist.odds.band import Scatter, Staking
from dealer_assist.odds.coverage import counts_main_game
from dealer_assist.odds.results import MainGame
from dealer_assist.odds.wagers import Wager, staked_on, wagers_of
from dealer_assist.wording.language import N_, say

FEWEST_ROUNDS = 20  # For a band.
_NOTE = N_(
    "Theoretical win assumes best play, with no rounding or cap. Luck alone keeps the win "
    "within the band 19 times in 20; there is none below {fewest} rounds. Mistakes by "
    "players raise the win."
)
THEORY_MISSING: dict[Status, str] = {
    "computing": N_(
        "Theoretical win is still being computed. The first time for a set of rules, that takes "
        "up to a minute."
    ),
    "needs_extra": N_("Theoretical win needs {extra}, which is not installed."),
    "not_covered": N_("Theoretical win is not computed for a game that is dealt or bet like this one."),
    "failed": N_(
        "Theoretical win could not be computed. The log says why, and it is tried again after a minute."
    ),
}
_METER_NOTE = N_("Like the win, it is the tray's: what goes to a jackpot's meter is not taken off.")


# Outside the 95% band a win is low or high. It is far only outside the band for all the rows compared.
Verdict = Literal["far_below", "far_above", "low", "high", "within"]
# What a bet adds to a round's theoretical win: by its name, the seats that made it, and their stakes in all.
BetTheory = Callable[[str, int, int], Fraction]


class Theory(Model):
    """Amounts are the house's win, in hundredths."""

    status: Status
    note: str
    win: int | None = None
    low: int | None = None
    high: int | None = None
    _scatter: Scatter | None = None

    def verdict(self, win: int, among: int) -> Verdict | None:
        """On an actual win, as one of `among` that are looked at together."""
        if self._scatter is None or self.win is None or self.low is None or self.high is None:
            return None
        if self.low <= win <= self.high:
            return "within"
        worst, best = self._scatter.band(among)
        far = among == 1 or not worst <= self.win - win <= best
        if win < self.low:
            return "far_below" if far else "low"
        return "far_above" if far else "high"


class TheoryMissing(ExplainedError):
    """It is not there yet, and will be."""


def theoretical_win(db: Database, round_ids: Iterable[int], bet: str | None = None) -> Theory:
    """Over all bets, or one. Never waits for an enumeration: that starts in the background.

    The rounds must not be chosen by what happened in them, such as that a Play bet was made.
    """
    ids = list(round_ids)
    usual = say(_NOTE, fewest=FEWEST_ROUNDS)
    win, counted, scatter, note = Fraction(), 0, Scatter(), usual
    for fingerprint in settled_under(db, ids):
        rules = rules_in(db, fingerprint)
        status, main = _main_game(rules)
        if main is None:
            return Theory(status=status, note=why_missing(THEORY_MISSING[status]))
        wagers = _wagers(rules, bet)
        staking = Staking(staked_on(wagers, seats) for seats in settled_bets(db, ids, fingerprint))
        for place, edge in enumerate(_edges(rules, main)):
            win += edge * sum(staked[place] * count for staked, count in staking.tables.items())
        scatter.add(main.swings, staking)
        counted += staking.tables.total()
        if any(each.bet.meter and each.base for each in wagers):
            note = f"{usual} {say(_METER_NOTE)}"

    if counted < FEWEST_ROUNDS:
        return Theory(status="ready", note=note, win=round(win))
    worst, best = scatter.band()
    theory = Theory(status="ready", note=note, win=round(win), low=round(win - best), high=round(win - worst))
    theory._scatter = scatter
    return theory


def theory_by_bet(db: Database, fingerprint: str, bet: str | None = None) -> BetTheory | None:
    """For single rounds, in step with `theoretical_win`. None while that is not known."""
    rules = rules_in(db, fingerprint)
    if (main := _main_game(rules)[1]) is None:
        return None
    edges: dict[tuple[str, bool], Fraction] = defaultdict(Fraction)
    for (_, base, is_envy), edge in zip(_wagers(rules, bet), _edges(rules, main), strict=True):
        edges[base, is_envy] += edge

    def win_on(name: str, seats: int, wagered: int) -> Fraction:
        own, envy = edges[name, False], edges[name, True]
        return wagered * (own + (seats - 1) * envy if envy else own)

    return win_on


def player_edges(rules: Rules) -> tuple[Status, dict[tuple[str, bool], Fraction]]:
    """What the house keeps of a player's stake, by the bet that it is reckoned on and whether it is envy.

    A player's result has the meter's prizes, so what a stake adds to the meter and its reserve is taken off.
    """
    status, main = _main_game(rules)
    edges: dict[tuple[str, bool], Fraction] = defaultdict(Fraction)
    if main:
        for (bet, base, is_envy), edge in zip(wagers_of(rules.definition), _edges(rules, main), strict=True):
            edges[base, is_envy] += edge
            if bet.meter and not is_envy:
                edges[base, is_envy] -= bet.meter.to_meter.fraction + bet.meter.to_reserve.fraction
    return status, edges


def await_theory(db: Database, round_ids: Iterable[int], wait_s: float) -> None:
    """Until `theoretical_win` has all that it will ever have for these rounds."""
    await_edges(db, settled_under(db, list(round_ids)), wait_s)


def await_edges(db: Database, fingerprints: Iterable[str], wait_s: float) -> None:
    deadline_s = time.monotonic() + wait_s
    for fingerprint in fingerprints:
        status, _ = _main_game(rules_in(db, fingerprint), max(deadline_s - time.monotonic(), 0))
        if status in ("computing", "failed"):
            raise TheoryMissing(why_missing(THEORY_MISSING[status]))


def rules_in(db: Database, fingerprint: str) -> Rules:
    if (rules := rules_named(db, fingerprint)) is None:
        raise StorageError(f"the journal lacks the rules {fingerprint}")
    return rules


def _wagers(rules: Rules, bet: str | None) -> list[Wager]:
    """Those that are left out get a base on which nothing is staked."""
    wagers = wagers_of(rules.definition)
    return [each if bet in (None, each.bet.name) else each._replace(base="") for each in wagers]


def _edges(rules: Rules, main: MainGame) -> list[Fraction]:
    """The tray's, by wager. The cage pays a meter's prizes, so they are not in a table's win."""
    sides = side_bets(rules, lambda _: main)
    by_name = main.edges | {name: side.edge for name, side in sides.items()}
    return [
        -sides[bet.name].envy if is_envy else by_name[bet.name]
        for bet, _, is_envy in wagers_of(rules.definition)
    ]


def _main_game(rules: Rules, wait_s: float = 0) -> tuple[Status, MainGame | None]:
    if not counts_main_game(rules.definition):
        return "not_covered", None
    if main := cached(MainGame, rules):
        return "ready", main
    return ask(enumerate_quietly, rules, wait_s=wait_s)
