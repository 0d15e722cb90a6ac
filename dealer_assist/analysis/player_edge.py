"""Which bets of a set of rules give the player an edge."""

import logging

from dealer_assist.analysis.cache import EXTRA, NOT_COVERED, cached, has_extra, main_game, side_bet
from dealer_assist.core.errors import ExplainedError
from dealer_assist.games import GAMES, Rules, default_rules
from dealer_assist.games.game import Game
from dealer_assist.odds.coverage import counts_main_game
from dealer_assist.odds.payoffs import ever_pays_more, main_bets
from dealer_assist.odds.results import MainGame
from dealer_assist.runtime.workers import Worker

_log = logging.getLogger(__name__)


def favours_player(rules: Rules) -> tuple[str, ...]:
    """The bets whose pay tables need a manager's approval. Never loads NumPy into this process.

    The house has the edge under a shipped game's default pay tables, as the tests prove, and so under any
    that never pay more. Any other main game is named unless its edge is known to be the house's.
    """
    game = rules.definition
    proven = next(
        (default_rules(name) for name, each in GAMES.items() if _main_part(each) == _main_part(game)), None
    )
    named = [bet.name for bet in main_bets(game) if not proven or ever_pays_more(rules, proven, bet)]
    if named and (main := _main_game(rules)) and main.edge >= 0:
        named = []
    for bet in game.side_bets:
        safe = proven and bet in proven.definition.bets and not ever_pays_more(rules, proven, bet)
        if not safe and side_bet(rules, bet).edge < 0:
            named.append(bet.name)
    return tuple(named)


def _main_part(game: Game) -> tuple[object, ...]:
    bets = sorted(main_bets(game), key=lambda bet: bet.role)
    return game.ranking, game.layout, game.house_needs, game.streets, bets


def _main_game(rules: Rules) -> MainGame | None:
    if found := cached(MainGame, rules):
        return found
    covered = counts_main_game(rules.definition)
    why = f"it needs {EXTRA}" if covered else f"it {NOT_COVERED}"
    if covered and has_extra():
        _log.warning("Computing the edge of rules %s, which pay more than the defaults.", rules.fingerprint)
        try:
            with Worker(niceness=0) as worker:  # Someone waits, and no game is on.
                return worker.run(main_game, rules)
        except (ExplainedError, OSError) as error:
            why = str(error)
    _log.warning(
        "The edge of rules %s is unknown (%s), so a manager must approve them.", rules.fingerprint, why
    )
    return None
