"""A game with the side bets that a rules file chooses, changes or defines."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from dealer_assist.core.errors import InputError
from dealer_assist.core.keywords import keyword
from dealer_assist.games.catalogue import PRESETS
from dealer_assist.games.definitions import MAX_BETS, parse_game
from dealer_assist.games.game import Game

_Written = dict[str, Any]


def with_side_bets(game: Game, chosen: object, changes: object, pays: object) -> Game:
    """From the file's `side_bets`, `[bets.NAME]` and `[pays.NAME]`. Raises `InputError`."""
    written = game.model_dump(mode="json")
    own = {bet["name"]: bet for bet in written["bets"] if bet["role"] == "side"}
    names, changes = _names(list(own) if chosen is None else chosen), changes or {}
    if not isinstance(changes, dict) or not all(isinstance(each, dict) for each in changes.values()):
        raise InputError("bets: write each under a line like [bets.jackpot]")
    known = shared_side_bets() | own
    faults = [f"bets.{name[:40]}: is not among the side_bets" for name in changes if name not in names]
    faults += (
        f"side_bets: {name[:40]!r} is not a side bet: choose from {', '.join(own | known)}, "
        f"or define it under [bets.{name[:40]}]"
        for name in names
        if name not in known | changes
    )
    faults += (
        f"bets.{name[:40]}.{fault}" for name in changes for fault in _change_faults(name, changes[name])
    )
    if faults:
        raise InputError(*faults)
    bets = [bet for bet in written["bets"] if bet["role"] != "side"]
    if isinstance(pays, dict):  # A house's own bet may have its table where all others have theirs.
        known = {name: {"pays": table} for name, table in pays.items()} | known
    bets += (_changed(known.get(name, {}), changes.get(name, {}), name) for name in names)
    try:
        return parse_game(written | {"bets": bets})
    except InputError as error:
        raise InputError(*dict.fromkeys(_as_written(fault, bets) for fault in error.faults)) from None


def _names(chosen: object) -> list[str]:
    if isinstance(chosen, str):
        chosen = [name for name in re.split("[,;]", chosen) if name.strip()]
    if not isinstance(chosen, list) or not all(isinstance(name, str) for name in chosen):
        raise InputError('side_bets: write a list, like ["bad_beat", "jackpot"]')
    if len(chosen) > MAX_BETS:
        raise InputError(f"side_bets: a seat has room for {MAX_BETS} bets in all")
    names = [str(keyword(name)) for name in chosen]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"side_bets: {twice[0][:40]} is given twice")
    return names


def _change_faults(name: str, changes: _Written) -> Iterator[str]:
    if keyword(changes.get("name", name)) != name:
        yield "name: its heading gives that. On screen it is called by its label"
    if keyword(changes.get("role", "side")) != "side":
        yield "role: only a side bet can stand here"
    if "stake" in changes and "limits" in changes:
        yield "stake: give that or limits, not both"


def _changed(bet: _Written, changes: _Written, name: str) -> _Written:
    if "stake" in changes or "limits" in changes:
        bet = {key: value for key, value in bet.items() if key not in ("stake", "limits")}
    inner = {
        key: bet[key] | changes[key]
        for key in ("meter", "extra")
        if isinstance(bet.get(key), dict) and isinstance(changes.get(key), dict)
    }
    changed = bet | changes | inner | {"name": name, "role": "side"}
    return changed | {key: None for key in ("meter", "extra") if changed.get(key) is False}


def _as_written(fault: str, bets: list[_Written]) -> str:
    if found := re.match(r"game\.bets\.(\d+)", fault):
        bet, rest = bets[int(found[1])], fault[found.end() :]
        rest = re.sub(r"^\.limits\.m(in|ax):", ".stake:", rest) if "stake" in bet else rest
        fault = f"bets.{bet['name'][:40]}{rest}"
    return re.sub(r"^game\.bets:", "side_bets:", fault).removeprefix("game.")


@cache
def shared_side_bets() -> dict[str, _Written]:
    return tomllib.loads((PRESETS / "games" / "side-bets.toml").read_text(encoding="utf-8"))["bets"]  # type: ignore[no-any-return]
