"""Results, kept by the rules' fingerprint in the user's cache folder. Any of them may be deleted."""

import os
from contextlib import ExitStack, suppress
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from filelock import FileLock
from platformdirs import user_cache_path

from dealer_assist.games import Rules
from dealer_assist.model import ExplainedError, Model
from dealer_assist.odds.results import MainGame, Progress, SideBet
from dealer_assist.odds.side_bets import count_side_bet

EXTRA = "the odds extra (pip install 'dealer-assist[odds]')"
_RELEASE = version("dealer-assist")
_Result = TypeVar("_Result", bound=Model)


def has_extra() -> bool:
    return find_spec("numba") is not None  # It cannot be installed without NumPy.


def side_bet(rules: Rules) -> SideBet:
    return kept(SideBet, rules) or keep(count_side_bet(rules), rules)


def main_game(rules: Rules, progress: Progress = lambda done, total: None, threads: int = 0) -> MainGame:
    """May load NumPy and Numba, so a table's own process must not call it. By default on every core."""
    if found := kept(MainGame, rules):
        return found
    if not has_extra():
        raise ExplainedError(f"The main game's edge needs {EXTRA}.")
    from dealer_assist.odds.enumeration import enumerate_main_game

    with ExitStack() as turn:
        with suppress(OSError):  # Another process may be at the same work, and its result will do.
            turn.enter_context(FileLock(_path(MainGame, rules).with_suffix(".lock")))
        return kept(MainGame, rules) or keep(enumerate_main_game(rules, progress, threads), rules)


def kept(kind: type[_Result], rules: Rules) -> _Result | None:
    try:
        return kind.model_validate_json(_path(kind, rules).read_bytes())
    except (OSError, ValueError):
        return None


def keep(result: _Result, rules: Rules) -> _Result:
    path = _path(type(result), rules)
    with suppress(OSError):  # Then it is computed again the next time.
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{uuid4().hex}")
        partial.write_text(result.model_dump_json())
        partial.replace(path)
    return result


def _path(kind: type[Model], rules: Rules) -> Path:
    folder = Path(os.environ.get("DEALER_ASSIST_CACHE") or user_cache_path("dealer-assist"))
    return folder / f"odds-{_RELEASE}" / f"{rules.fingerprint}-{kind.__name__}.json"
