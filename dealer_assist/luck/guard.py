"""Which bets of a set of rules give the player an edge."""

import logging

from dealer_assist.games import Rules, default_rules
from dealer_assist.luck.jobs import Child, Enumerate
from dealer_assist.luck.kept import EXTRA, has_extra, kept, side_bet
from dealer_assist.odds.payoffs import ever_pays_more, main_bets
from dealer_assist.odds.results import MainGame

_log = logging.getLogger(__name__)


def favours_player(rules: Rules) -> tuple[str, ...]:
    """The bets whose pay tables need a manager's approval. Never loads NumPy into this process.

    The house has the edge under a game's default pay tables, as the tests prove, and so under any that
    never pay more. A richer table for the main game is named unless its edge is known to be the house's.
    """
    game, default = rules.definition, default_rules(rules.game)
    side = game.bet_on["side"]
    named = [bet.name for bet in main_bets(game) if ever_pays_more(rules, default, bet)]
    if named and (main := _main_game(rules)) and main.edge >= 0:
        named = []
    if ever_pays_more(rules, default, side) and side_bet(rules).edge < 0:
        named.append(side.name)
    return tuple(named)


def _main_game(rules: Rules) -> MainGame | None:
    if found := kept(MainGame, rules):
        return found
    why = f"it needs {EXTRA}"
    if has_extra():
        _log.warning("Computing the edge of rules %s, which pay more than the defaults.", rules.fingerprint)
        try:
            return MainGame.model_validate_json(Child(Enumerate(rules=rules, urgent=True)).answer())
        except OSError as error:
            why = str(error)
    _log.warning(
        "The edge of rules %s is unknown (%s), so a manager must approve them.", rules.fingerprint, why
    )
    return None
