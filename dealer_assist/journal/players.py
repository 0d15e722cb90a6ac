"""The tables of players: who may read a name, and how one is wiped from the file."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.files.spreadsheets import plain
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.sittings import BARS, Bar, PlayerState

_STATE = "SELECT number, card_of, bar, until, erased FROM players"


class Player(NamedTuple):
    number: str
    name: str  # This and the reason are empty for whoever may not see them.
    bar: Bar | None  # While it is in force.
    until: date | None
    reason: str
    cards: tuple[str, ...]
    erased: bool


def sees_names(viewer: Person | None) -> bool:
    return viewer is not None and viewer.at_least("supervisor")


def state_of(db: Database, number: str) -> PlayerState | None:
    return next((PlayerState(**row) for row in db.query(f"{_STATE} WHERE number = ?", (number,))), None)


def holder_of(db: Database, number: str) -> PlayerState:
    """The player behind a card's number or their own. One that nobody has registered is a player too."""
    state = state_of(db, number)
    if state and state.card_of not in ("", number):
        number, state = state.card_of, state_of(db, state.card_of)
    return state or PlayerState(number=number)


def cards_of(db: Database, number: str) -> tuple[str, ...]:
    query = "SELECT number FROM players WHERE card_of = ? AND card_of != '' AND card_of != number"
    return tuple(card for (card,) in db.execute(query, (number,)))


def name_and_reason(db: Database, number: str) -> tuple[str, str]:
    query = "SELECT name, reason FROM player_names WHERE number = ?"
    return next(iter(db.execute(query, (number,)).fetchall()), ("", ""))


def names_for(db: Database, numbers: Iterable[str], viewer: Person | None) -> dict[str, str]:
    """Of those that have one, if the viewer may see names."""
    if not (sees_names(viewer) and _has_players(db)):
        return {}
    query = """SELECT number, name FROM player_names
        WHERE name != '' AND number IN (SELECT value FROM json_each(?))"""
    return dict(db.execute(query, (json.dumps(list(numbers)),)).fetchall())


def player_for(db: Database, number: str, viewer: Person | None, today: date) -> Player:
    """By any of their numbers."""
    if not _has_players(db):
        return Player(number, "", None, None, "", (), False)
    state = holder_of(db, number)
    name, reason = name_and_reason(db, state.number) if sees_names(viewer) else ("", "")
    bar = state.bar_on(today)
    until = date.fromisoformat(state.until) if bar and state.until else None
    return Player(state.number, name, bar, until, reason, cards_of(db, state.number), state.erased)


def find_players(
    db: Database,
    viewer: Person | None,
    today: date,
    words: str = "",
    only_barred: bool = False,
    after: str = "",
    limit: int = 1000,
) -> list[Player]:
    """In the order of their numbers. `words` find a name only for a viewer who may see it."""
    if not _has_players(db):
        return []
    query = """SELECT number, coalesce(name, '') FROM players LEFT JOIN player_names USING (number)
        WHERE card_of = '' AND number > ? AND (NOT ? OR bar IN (?, ?) AND (until = '' OR until >= ?))
        ORDER BY number"""
    wanted, named, found = plain(words).split(), sees_names(viewer), list[Player]()
    for number, name in db.execute(query, (after, only_barred, *BARS, today.isoformat())):
        text = plain(f"{number} {name * named}") if wanted else ""
        if all(word in text for word in wanted):
            found.append(player_for(db, number, viewer, today))
            if len(found) == limit:
                break
    return found


def write_players(rows: Sequence[Mapping[str, object]], db: Database) -> None:
    insert = "INSERT OR REPLACE INTO players VALUES (:number, :card_of, :bar, :until, :erased, :changed_ms)"
    db.conn.executemany(insert, rows)
    if any(row["erased"] for row in rows):
        wipe_erased(db)


def write_names(rows: Sequence[tuple[str, str, str]], db: Database) -> None:
    """Each is a number, a name and a reason."""
    wipe_as_it_goes(db)
    db.conn.executemany("INSERT OR REPLACE INTO player_names VALUES (?, ?, ?)", rows)


def wipe_as_it_goes(db: Database) -> None:
    """Before any write of names: a page that is freed without this keeps its bytes."""
    db.execute("PRAGMA secure_delete = ON")


def wipe_erased(db: Database) -> None:
    """They stay in the write-ahead log until that is truncated."""
    erased = "EXISTS (SELECT 1 FROM players WHERE players.number = player_names.number AND erased)"
    if db.execute(f"SELECT 1 FROM player_names WHERE {erased} LIMIT 1").fetchall():
        others = db.execute(f"SELECT * FROM player_names WHERE NOT {erased}").fetchall()
        wipe_as_it_goes(db)
        # All rows at once, which wipes whole pages, and with them the stale copies that a page split leaves.
        db.execute("DELETE FROM player_names")
        write_names(others, db)


def _has_players(db: Database) -> bool:
    """An earlier release's file has not."""
    return bool(db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'players'").fetchall())
