"""The games, their rules and their settlement. Pure."""

from dealer_assist.games.catalogue import GAMES
from dealer_assist.games.results import Deal, Result, SeatDeal
from dealer_assist.games.rules import Rules, default_rules, parse_rules
from dealer_assist.games.settlement import settle

__all__ = ["GAMES", "Deal", "Result", "Rules", "SeatDeal", "default_rules", "parse_rules", "settle"]
