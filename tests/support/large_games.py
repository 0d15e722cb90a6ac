"""House games that crowd a screen, and a round of one with every bet at every seat."""

import random
from pathlib import Path

from dealer_assist.files.rules import load_rules
from tests.support.house_games import HOUSE_GAMES

LARGE_FILES = HOUSE_GAMES | {path.stem: path for path in Path(__file__).with_name("games").glob("*.toml")}
LARGE_GAMES = ("eight-bets", "plain-stud", "six-cards", "triple")


def large_rules(game):
    return load_rules(LARGE_FILES[game])


def stakes(game, ante):
    """Every bet that is made before the deal."""
    return {bet.name: ante // 5 if bet.role == "side" else ante for bet in game.bets if bet.role != "play"}


def shuffled():
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
    random.Random(5).shuffle(deck)
    return iter(deck)
