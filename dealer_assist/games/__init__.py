"""The games, their rules and their settlement. Pure."""

from typing import TYPE_CHECKING

from dealer_assist.games.catalogue import shipped_games as _shipped_games
from dealer_assist.games.results import Deal, Result, SeatDeal
from dealer_assist.games.rules import Rules, default_rules, parse_rules
from dealer_assist.games.settlement import settle

__all__ = ["GAMES", "Deal", "Result", "Rules", "SeatDeal", "default_rules", "parse_rules", "settle"]

if TYPE_CHECKING:
    GAMES = _shipped_games()
else:

    def __getattr__(name):
        """`GAMES` is read when it is first asked for, since settling a round needs only one of them."""
        if name != "GAMES":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return _shipped_games()
