"""Which bets of a set of rules give the player an edge."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from dealer_assist.analysis.cache import EXTRA, NOT_COVERED, has_extra, kept_main_game, main_game, side_bet
from dealer_assist.core.errors import ExplainedError, InputError
from dealer_assist.files.rules import load_rules, presets
from dealer_assist.games import Rules, parse_rules
from dealer_assist.games.bets import Bet
from dealer_assist.games.game import Game
from dealer_assist.odds.coverage import counts_main_game, shipped_with_the_same_cards
from dealer_assist.odds.jackpots import MOST_OTHERS, house_edge
from dealer_assist.odds.payoffs import main_bets, richer_parts
from dealer_assist.odds.results import MainGame
from dealer_assist.runtime.workers import Worker

_log = logging.getLogger(__name__)


def favours_player(rules: Rules) -> tuple[str, ...]:
    """The bets and extras whose pay tables need a manager's approval. Never loads NumPy into this process.

    The house has the edge under every pay table that is shipped, as the tests prove, and so under any that
    never pays more. Any other is named unless its edge is known to be the house's.
    """
    main_of = cache(_main_game)
    named = list(_unproven_main_parts(rules))
    if named and (main := main_of(rules)) and main.edge >= 0:
        named = []
    for bet in rules.definition.side_bets:
        if not _is_proven(rules, bet.name):
            side = side_bet(rules, bet, main_of)
            if side is None or house_edge(bet, side, MOST_OTHERS) < 0:
                named.append(bet.name)
    return tuple(named)


@lru_cache(maxsize=64)
def _unproven_main_parts(rules: Rules) -> tuple[str, ...]:
    """Those that pay more than the game's default, unless a preset pays as much."""
    bets, named = main_bets(rules.definition), None
    for proven in _shipped_like(rules.definition):
        same = proven.definition.bet_on
        richer = [name for bet in bets for name in richer_parts(rules, bet, proven, same[bet.spot])]
        if not richer:
            return ()
        named = named or richer
    return tuple(named or (bet.name for bet in bets))


def _shipped_like(game: Game) -> Iterator[Rules]:
    for default in shipped_with_the_same_cards(game):
        if _main_part(default.definition) == _main_part(game):
            yield default
            yield from (each for each in map(load_rules, presets()) if each.game == default.game)


def _main_part(game: Game) -> tuple[object, ...]:
    """All that bears on its edge, but for what the bets pay."""
    streets = [(street.board_cards, set(street.multiples)) for street in game.streets]
    return game.layout.house_open, game.house_needs, streets, {bet.role for bet in main_bets(game)}


@lru_cache(maxsize=64)
def _is_proven(rules: Rules, name: str) -> bool:
    """A bet with a meter has more terms than its pay table, and is quickly counted."""
    bet = rules.definition.bet_named[name]
    for default in () if bet.meter else shipped_with_the_same_cards(rules.definition):
        with suppress(InputError):  # No such bet is shipped for that game.
            own = bet.name in default.definition.bet_named
            proven = default if own else parse_rules({"game": default.game, "side_bets": [bet.name]})
            if _hand_of(same := proven.definition.bet_named[bet.name]) == _hand_of(bet):
                return not any(richer_parts(rules, bet, proven, same))
    return False


def _hand_of(bet: Bet) -> tuple[object, ...]:
    return bet.role, bet.board_cards, bet.house_cards, bet.ranking, bet.looks_at


def _main_game(rules: Rules) -> MainGame | None:
    if found := kept_main_game(rules):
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
