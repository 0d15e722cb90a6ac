"""The games that ship with the product, and the two that old rules mean."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from dealer_assist.games.definitions import composed, parse_game
from dealer_assist.games.game import Game

PRESETS = Path(__file__).parents[1] / "config"
# In the order in which they are offered.
SHIPPED = ("ultimate", "casino-holdem", "three-card-poker", "caribbean-stud")


@cache
def shipped_game(name: str) -> Game:
    return parse_game(tomllib.loads((PRESETS / "games" / f"{name}.toml").read_text(encoding="utf-8"))["game"])


@cache
def shipped_games() -> dict[str, Game]:
    return {name: shipped_game(name) for name in SHIPPED}


@cache
def released_games() -> Mapping[str, Game]:
    """What rules without a definition mean. Format 1 stored none, so this file must never change."""
    stored = json.loads(Path(__file__).with_name("released.json").read_bytes())
    return {game["name"]: Game.model_validate(game) for game in stored}


def game_named(name: object, others: Iterable[Game] = ()) -> Game:
    """Find a game by its name or title, in any letter case and punctuation. `others` come first."""
    games = tuple(others)
    if name in SHIPPED and all(game.name != name for game in games):
        return shipped_game(str(name))  # The other games need not be read.
    games += tuple(shipped_games().values())
    for game in (*(each for each in games if each.name == name), *games):
        if _letters(name) in (_letters(game.name), _letters(game.title)):
            return game
    # The first release looked at the letters a to z alone, and files written for it must still load.
    for game in released_games().values():
        if _a_to_z(name) in (_a_to_z(game.name), _a_to_z(game.title)):
            return shipped_game(game.name)
    known = dict.fromkeys(game.name for game in games)
    raise ValueError(f"{str(name)[:40]!r} is not a game: choose {' or '.join(known)}")


def _letters(name: object) -> str:
    return re.sub(r"[\W_]", "", str(composed(name)).lower())


def _a_to_z(name: object) -> str:
    return re.sub(r"[^a-z]", "", str(name).lower())
