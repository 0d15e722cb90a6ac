"""What the house should have won on some rounds, and how far luck alone can take it from there."""

from collections.abc import Iterable
from fractions import Fraction

from sqlite_utils import Database

from dealer_assist.analysis.background import WHY_MISSING, Status, ask
from dealer_assist.analysis.cache import cached, side_bets
from dealer_assist.analysis.jobs import enumerate_quietly
from dealer_assist.core.model import Model
from dealer_assist.games import Rules
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.lookups import rules_named
from dealer_assist.journal.search.rounds import settled_bets, settled_under
from dealer_assist.odds.band import Scatter, Staking
from dealer_assist.odds.coverage import knows_swings
from dealer_assist.odds.results import MainGame

FEWEST_ROUNDS = 20  # For a band.
_NOTE = (
    "Theoretical win assumes best play, with no rounding or cap. Luck alone keeps the win within the band "
    f"19 times in 20; there is none below {FEWEST_ROUNDS} rounds. Mistakes by players raise the win."
)


class Theory(Model):
    """Amounts are the house's win, in hundredths."""

    status: Status
    note: str
    win: int | None = None
    low: int | None = None
    high: int | None = None


def theoretical_win(db: Database, round_ids: Iterable[int], bet: str | None = None) -> Theory:
    """Over all bets, or one. Never waits for an enumeration: that starts in the background.

    The rounds must not be chosen by what happened in them, such as that a Play bet was made.
    """
    ids = list(round_ids)
    win, counted, scatter = Fraction(), 0, Scatter()
    for fingerprint in settled_under(db, ids):
        if (rules := rules_named(db, fingerprint)) is None:
            raise StorageError(f"the journal lacks the rules {fingerprint}")
        status, main = _main_game(rules)
        if main is None:
            return Theory(status=status, note=f"Theoretical win {WHY_MISSING[status]}")
        game, staking = rules.definition, _staking(db, ids, rules, bet)
        by_name = main.edges | {name: side.edge for name, side in side_bets(rules).items()}
        for place, each in enumerate(game.bets):
            win += by_name[each.name] * sum(staked[place] * count for staked, count in staking.tables.items())
        scatter.add(main.swings, staking)
        counted += staking.tables.total()

    if counted < FEWEST_ROUNDS:
        return Theory(status="ready", note=_NOTE, win=round(win))
    worst, best = scatter.band()
    return Theory(status="ready", note=_NOTE, win=round(win), low=round(win - best), high=round(win - worst))


def _staking(db: Database, ids: list[int], rules: Rules, bet: str | None) -> Staking:
    game = rules.definition
    # The stake on which each bet's edge is reckoned, or none for a bet that is left out.
    bases = [
        (each.name if each.role == "side" else game.ante) if bet in (None, each.name) else None
        for each in game.bets
    ]
    rounds = settled_bets(db, ids, rules.fingerprint)
    return Staking([tuple([bets.get(base or "", 0) for base in bases]) for bets in seats] for seats in rounds)


def _main_game(rules: Rules) -> tuple[Status, MainGame | None]:
    if not knows_swings(rules.definition):
        return "not_covered", None
    if main := cached(MainGame, rules):
        return "ready", main
    return ask(enumerate_quietly, rules)
