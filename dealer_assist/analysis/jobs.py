"""Work that needs NumPy or takes long. It runs in a worker, so that a table stays small and quick."""

from functools import cache
from pathlib import Path

from dealer_assist.analysis.cache import main_game
from dealer_assist.analysis.choices import WeighedChoice
from dealer_assist.games import Deal, Rules
from dealer_assist.odds.results import MainGame
from dealer_assist.table.format.records import Alert

NICENESS = 10


def enumerate_quietly(rules: Rules) -> MainGame:
    """On one core, since a game may be on."""
    return main_game(rules, threads=1)


def weigh_deal(deal: Deal, rules: Rules) -> tuple[WeighedChoice, ...]:
    from dealer_assist.analysis.decisions import weigh_decisions

    return tuple(weigh_decisions(deal, rules, cache(enumerate_quietly)))


def look_for_patterns(journal: Path, table_id: str) -> list[Alert]:
    from dealer_assist.analysis.patterns import find_patterns

    return find_patterns(journal, table_id)


def look_across_tables(journal: Path, table_id: str) -> list[Alert]:
    from dealer_assist.analysis.patterns import find_floor_patterns

    return find_floor_patterns(journal, table_id)
