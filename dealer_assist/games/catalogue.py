"""The games on offer. A new game is its module and a line here."""

import re

from dealer_assist.games.casino_holdem import CASINO_HOLDEM
from dealer_assist.games.game import Game
from dealer_assist.games.ultimate import ULTIMATE

GAMES = {game.name: game for game in (ULTIMATE, CASINO_HOLDEM)}


def game_named(name: object) -> Game:
    """Find a game by its name or title, in any letter case and punctuation."""
    for game in GAMES.values():
        if _letters(name) in (_letters(game.name), _letters(game.title)):
            return game
    raise ValueError(f"{str(name)[:40]!r} is not a game: choose {' or '.join(GAMES)}")


def _letters(name: object) -> str:
    return re.sub(r"[^a-z]", "", str(name).lower())
