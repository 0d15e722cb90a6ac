"""Staff names, tables' time zones, and what games and bets are called."""

import sqlite3
from contextlib import suppress
from datetime import tzinfo
from functools import cached_property
from operator import itemgetter

from sqlite_utils import Database

from dealer_assist.files.floor_section import DESK
from dealer_assist.games import GAMES, Rules
from dealer_assist.games.game import Game
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import head_of
from dealer_assist.journal.search.contexts import configuration_at
from dealer_assist.journal.search.names import Names
from dealer_assist.journal.search.rounds import all_rules, latest_rules
from dealer_assist.table.settings import GamingDay
from dealer_assist.wording.games import game_text, label_of

# Before the first round, one that has been opened: the floor's desk never is.
_LAST_TABLE = """SELECT coalesce((SELECT table_id FROM rounds ORDER BY id DESC LIMIT 1),
    (SELECT table_id FROM contexts WHERE shift > 0))"""


class Directory:
    """For one page."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._days: dict[str | None, GamingDay] = {}
        self._games: dict[str, Game | None] = {}
        self._names = Names(db)

    def name(self, staff_id: str) -> str:
        return self._names.of(staff_id)

    def zone(self, table_id: str | None = None) -> tzinfo:
        return self.gaming_day(table_id).zone

    def gaming_day(self, table_id: str | None = None) -> GamingDay:
        """As the table is set now. With no table, that of the one that dealt last."""
        table_id = None if table_id == DESK else table_id  # The desk follows the tables' clocks.
        if table_id not in self._days:
            self._days[table_id] = GamingDay()
            # A damaged entry must not close the page that reports it.
            with suppress(sqlite3.Error, StorageError):
                last = self._db.execute(_LAST_TABLE).fetchone()
                table = table_id or last[0] or ""
                if configured := configuration_at(self._db, table, *head_of(self._db, table)[:2]):
                    self._days[table_id] = configured.settings.live().gaming_day
        return self._days[table_id]

    def game_title(self, name: str) -> str:
        game = self._game(name)
        return game_text(game.title) if game else name

    def bet_label(self, game_name: str, bet: str) -> str | None:
        game = self._game(game_name)
        if game and bet in game.bet_named:
            return game_text(game.bet_named[bet].label)
        # Tables of one game can differ in their side bets.
        others = (rules for rules in self._rules if rules.game == game_name)
        return next((label_of(rules, bet) for rules in others if bet in rules.definition.bet_named), None)

    def bets(self) -> dict[str, str]:
        """Each that a table has offered, with all that it is called."""
        labels: dict[str, dict[str, None]] = {}
        for rules in self._rules:
            for bet in rules.definition.bets:
                labels.setdefault(bet.name, {})[label_of(rules, bet.name)] = None
        return dict(
            sorted(((bet, " / ".join(sorted(each))) for bet, each in labels.items()), key=itemgetter(1))
        )

    @cached_property
    def _rules(self) -> list[Rules]:
        with suppress(sqlite3.Error, ValueError):
            return list(all_rules(self._db))
        return []

    def _game(self, name: str) -> Game | None:
        """As it was last played."""
        if name not in self._games:
            self._games[name] = GAMES.get(name)
            with suppress(sqlite3.Error, ValueError):
                if rules := latest_rules(self._db, name):
                    self._games[name] = rules.definition
        return self._games[name]
