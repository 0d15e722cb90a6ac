"""What the house should have won on some rounds, and how far luck alone can take it from there."""

import json
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from sqlite_utils import Database

from dealer_assist.games import Rules
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.lookups import rules_named
from dealer_assist.luck.background import WHY_MISSING, Status, ask
from dealer_assist.luck.jobs import Enumerate
from dealer_assist.luck.kept import kept, side_bet
from dealer_assist.model import Model
from dealer_assist.odds.band import Scatter
from dealer_assist.odds.results import MainGame

FEWEST_ROUNDS = 20  # For a band.
_NOTE = (
    "Theoretical win assumes best play, with no rounding or cap. Luck alone keeps the win within the band "
    f"19 times in 20; there is none below {FEWEST_ROUNDS} rounds. Mistakes by players raise the win."
)
_SEATS = """SELECT r.rules, json_extract(j.body, '$.record.deal.seats')
    FROM json_each(?) CROSS JOIN rounds r ON r.id = value CROSS JOIN journal j ON j.id = r.record_id
    WHERE r.status = 'settled'"""


class Theory(Model):
    """Amounts are the house's win, in hundredths."""

    status: Status
    note: str
    win: int | None = None
    low: int | None = None
    high: int | None = None


def theoretical_win(db: Database, round_ids: Iterable[int], bet: str | None = None) -> Theory:
    """Over all bets, or one. Never waits for an enumeration: that starts in the background."""
    rounds: dict[str, list[list[dict[str, int]]]] = defaultdict(list)
    for fingerprint, seats in db.execute(_SEATS, (json.dumps(list(round_ids)),)):
        rounds[fingerprint].append([seat["bets"] for seat in json.loads(seats)])

    win, counted, scatter = Fraction(), 0, Scatter()
    for fingerprint, played in rounds.items():
        if (rules := rules_named(db, fingerprint)) is None:
            raise StorageError(f"the journal lacks the rules {fingerprint}")
        status, main = _main_game(rules)
        if main is None:
            return Theory(status=status, note=f"Theoretical win {WHY_MISSING[status]}")
        game = rules.definition
        side = game.bet_on["side"].name
        edges = main.edges | {side: side_bet(rules).edge}
        # The stake that each bet's edge is reckoned on.
        bases = [
            "" if bet not in (None, each.name) else side if each.name == side else game.ante
            for each in game.bets
        ]
        stakes = [[tuple(bets.get(base, 0) for base in bases) for bets in seats] for seats in played]
        stakes = [seats for seats in stakes if any(map(any, seats))]
        for place, each in enumerate(game.bets):
            win += edges[each.name] * sum(staked[place] for seats in stakes for staked in seats)
        scatter.add(main.swings, stakes)
        counted += len(stakes)

    if counted < FEWEST_ROUNDS:
        return Theory(status="ready", note=_NOTE, win=round(win))
    worst, best = scatter.band()
    return Theory(status="ready", note=_NOTE, win=round(win), low=round(win - best), high=round(win - worst))


def _main_game(rules: Rules) -> tuple[Status, MainGame | None]:
    if main := kept(MainGame, rules):
        return "ready", main
    status, answer = ask(Enumerate(rules=rules))
    return status, MainGame.model_validate_json(answer) if status == "ready" else None
