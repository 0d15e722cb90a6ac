"""Results, stored by the rules' fingerprint in the user's cache folder. Any of them may be deleted."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from filelock import FileLock
from platformdirs import user_cache_path

from dealer_assist.core.errors import ExplainedError
from dealer_assist.core.model import Model
from dealer_assist.games import Rules
from dealer_assist.games.bets import Bet
from dealer_assist.odds.coverage import counts_main_game, is_like_stud, rules_that_count_losers
from dealer_assist.odds.results import MainGame, Progress, SideBet
from dealer_assist.odds.side_bets import count_side_bet, priced

INSTALL_EXTRA = "pip install 'dealer-assist[odds]'"
EXTRA = f"the odds extra ({INSTALL_EXTRA})"
NOT_COVERED = "is not computed for a game that is dealt or bet like this one"
_RELEASE = version("dealer-assist")
_Result = TypeVar("_Result", bound=Model)
_MainOf = Callable[[Rules], MainGame | None]


def has_extra() -> bool:
    return find_spec("numba") is not None  # It cannot be installed without NumPy.


def kept_main_game(rules: Rules) -> MainGame | None:
    return cached(MainGame, rules)


def side_bet(rules: Rules, bet: Bet, main_of: _MainOf = kept_main_game) -> SideBet | None:
    """One on the losing hand needs an enumeration, and is None unless `main_of` gives that."""
    if bet.looks_at == "loser":
        main = (counted := rules_that_count_losers(rules)) and main_of(counted)
        return priced(rules, bet, main.losers) if main else None
    return cached(SideBet, rules, bet.name) or cache_result(count_side_bet(rules, bet), rules, bet.name)


def side_bets(rules: Rules, main_of: _MainOf) -> dict[str, SideBet]:
    """Those that can be counted."""
    return {bet.name: side for bet in rules.definition.side_bets if (side := side_bet(rules, bet, main_of))}


def main_game(rules: Rules, progress: Progress = lambda done, total: None, threads: int = 0) -> MainGame:
    """May load NumPy and Numba, so a table's own process must not call it. By default on every core."""
    if found := cached(MainGame, rules):
        return found
    if not counts_main_game(rules.definition):
        raise ExplainedError(f"The main game's edge {NOT_COVERED}.")
    if not has_extra():
        raise ExplainedError(f"The main game's edge needs {EXTRA}.")
    with ExitStack() as turn:
        with suppress(OSError):  # Another process may be at the same work, and its result will do.
            turn.enter_context(FileLock(_path(rules, "main").with_suffix(".lock")))
        return cached(MainGame, rules) or cache_result(_enumerate(rules, progress, threads), rules)


def _enumerate(rules: Rules, progress: Progress, threads: int) -> MainGame:
    if is_like_stud(rules.definition):
        from dealer_assist.odds.no_board import enumerate_without_a_board

        return enumerate_without_a_board(rules, progress)
    from dealer_assist.odds.enumeration import enumerate_main_game

    return enumerate_main_game(rules, progress, threads)


def cached(kind: type[_Result], rules: Rules, of: str = "main") -> _Result | None:
    try:
        return kind.model_validate_json(_path(rules, of).read_bytes())
    except (OSError, ValueError):
        return None


def cache_result(result: _Result, rules: Rules, of: str = "main") -> _Result:
    path = _path(rules, of)
    with suppress(OSError):  # Then it is computed again the next time.
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{uuid4().hex}")
        partial.write_text(result.model_dump_json())
        partial.replace(path)
    return result


def cache_folder() -> Path:
    return (
        Path(os.environ.get("DEALER_ASSIST_CACHE") or user_cache_path("dealer-assist")) / f"odds-{_RELEASE}"
    )


def _path(rules: Rules, of: str) -> Path:
    return cache_folder() / f"{rules.fingerprint}-{of}.json"
