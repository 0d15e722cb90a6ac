"""Reading the ratings' sums. A file of an earlier format that is only ever read has none."""

import json
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.players import cards_of
from dealer_assist.journal.search.rating_tables import Sums


class Whose(NamedTuple):
    """Whose ratings, on which gaming days. What is left out may be anything."""

    players: tuple[str, ...] | None = None
    first_day: date | None = None
    last_day: date | None = None
    table: str | None = None
    sitting: str | None = None

    def condition(self) -> tuple[str, list[str]]:
        given = {
            "player IN (SELECT value FROM json_each(?))": None
            if self.players is None
            else json.dumps(self.players),
            "a.day >= ?": self.first_day,
            "a.day <= ?": self.last_day,
            "table_id = ?": self.table,
            "sitting = ?": self.sitting,
        }
        asked = {condition: str(value) for condition, value in given.items() if value is not None}
        return " AND ".join(asked) or "TRUE", list(asked.values())


class SittingRow(NamedTuple):
    table_id: str
    sitting: str
    player: str
    seat: int
    day: str
    opened_ms: int
    opened_by: str | None
    signed_by: str | None
    paused: bool
    counted_ms: int
    why: str | None
    changed_id: int


class Staked(NamedTuple):
    rules: str
    bet: str
    staked: int
    beside: int


class RatedSeat(NamedTuple):
    record_id: int
    seat: int
    stamp: int


Key = tuple[Any, ...]
_SITTING = ", ".join(f"s.{name}" for name in SittingRow._fields)


def has_ratings(db: Database) -> bool:
    return bool(db.execute("SELECT 1 FROM main.sqlite_schema WHERE name = 'rating_sums'").fetchall())


def numbers_of(db: Database, player: str) -> tuple[str, ...]:
    """A card that was played before it was registered has sittings under its own number."""
    return (player, *cards_of(db, player)) if has_ratings(db) else (player,)


def sums_by(db: Database, wanted: Whose, keys: Sequence[str]) -> dict[Key, tuple[Sums, int]]:
    """Each with its count of sittings."""
    figures = (
        f"{', '.join(f'sum({name})' for name in Sums._fields)}, count(DISTINCT table_id || ' ' || sitting)"
    )
    return {
        key: (Sums(*row[:-1]), row[-1]) for key, row in _grouped(db, "rating_sums", wanted, keys, figures)
    }


def stakes_by(db: Database, wanted: Whose, keys: Sequence[str]) -> Iterator[tuple[Key, Staked]]:
    for key, row in _grouped(
        db, "rating_stakes", wanted, (*keys, "rules", "bet"), "sum(staked), sum(beside)"
    ):
        if row[0]:
            yield key[:-2], Staked(*key[-2:], *row)


def stamps_by(db: Database, wanted: Whose, keys: Sequence[str]) -> dict[Key, list[int]]:
    """Those of the sums that have rounds."""
    found = _grouped(db, "rating_sums", wanted, keys, "json_group_array(stamp)", "rounds > 0")
    return {key: json.loads(stamps) for key, (stamps,) in found}


def seats_behind(
    db: Database, wanted: Whose, stamps: Sequence[int]
) -> Iterator[tuple[int, str, list[RatedSeat]]]:
    """For each of these sums, newest first: its stamp, its rules, and the seats that it counts."""
    condition, parameters = wanted.condition()
    parts = f"""SELECT stamp, player, day, table_id, sitting, rules FROM rating_sums a
        WHERE {condition} AND stamp IN (SELECT value FROM json_each(?)) ORDER BY day DESC"""
    seats = """SELECT record_id, seat, stamp FROM rated_seats a CROSS JOIN rounds r ON r.id = round_id
        WHERE (player, a.day) = (?, ?) AND (table_id, sitting, rules) = (?, ?, ?)"""
    for stamp, *part in db.execute(parts, (*parameters, json.dumps(stamps))).fetchall():
        yield stamp, part[-1], [RatedSeat(*row) for row in db.execute(seats, part)]


def sittings_in(
    db: Database, wanted: Whose, newest_first: bool = False, skip: int = 0, limit: int = -1
) -> Iterator[SittingRow]:
    """Those with any time, round or buy-in on these days, by when they opened."""
    if not has_ratings(db):
        return
    order = ", ".join(f"s.{name}{' DESC' * newest_first}" for name in ("opened_ms", "table_id", "sitting"))
    condition, parameters = wanted.condition()
    query = f"""SELECT {_SITTING}
        FROM (SELECT DISTINCT table_id, sitting FROM rating_sums a WHERE {condition})
        CROSS JOIN sittings s USING (table_id, sitting) ORDER BY {order} LIMIT ? OFFSET ?"""
    if wanted.players is not None:  # Then a page of them is found without the others.
        query = f"""SELECT {_SITTING} FROM sittings s WHERE player IN (SELECT value FROM json_each(?))
            AND EXISTS (SELECT 1 FROM rating_sums a INDEXED BY rating_sums_by_sitting WHERE {condition}
                AND (a.table_id, a.sitting) = (s.table_id, s.sitting))
            ORDER BY {order} LIMIT ? OFFSET ?"""
        parameters.insert(0, json.dumps(wanted.players))
    yield from map(SittingRow._make, db.execute(query, (*parameters, limit, skip)))


def open_sittings(db: Database) -> dict[str, list[SittingRow]]:
    """By player, as far as the entries have arrived."""
    found: dict[str, list[SittingRow]] = {}
    query = f"SELECT {_SITTING} FROM sittings s INDEXED BY sittings_open WHERE why IS NULL"
    for sitting in map(SittingRow._make, db.execute(query) if has_ratings(db) else ()):
        found.setdefault(sitting.player, []).append(sitting)
    return found


def days_of(db: Database, sitting: SittingRow) -> tuple[date | None, date | None]:
    """The first and the last gaming day in which it counts."""
    query = "SELECT min(day), max(day) FROM rating_sums WHERE (table_id, sitting) = (?, ?)"
    first, last = db.execute(query, sitting[:2]).fetchone()
    return first and date.fromisoformat(first), last and date.fromisoformat(last)


def sittings_changed(db: Database, after_id: int) -> Iterator[SittingRow]:
    """In the order of their last changes."""
    if has_ratings(db):
        query = f"SELECT {_SITTING} FROM sittings s WHERE changed_id > ? ORDER BY changed_id"
        yield from map(SittingRow._make, db.execute(query, (after_id,)))


def cash_of(db: Database, player: str, day: date, currency: str) -> dict[str, int]:
    """By table: what the player has bought in for on that gaming day."""
    sums = sums_by(db, Whose(numbers_of(db, player), day, day), ("currency", "table_id"))
    return {
        table: each.buy_ins for (unit, table), (each, _) in sums.items() if unit == currency and each.buy_ins
    }


def _grouped(
    db: Database, table: str, wanted: Whose, keys: Sequence[str], figures: str, only: str = "TRUE"
) -> Iterator[tuple[Key, Key]]:
    if has_ratings(db):
        (condition, parameters), by = wanted.condition(), ", ".join(keys)
        query = f"SELECT {by}, {figures} FROM {table} a WHERE {condition} AND {only} GROUP BY {by}"
        yield from ((row[: len(keys)], row[len(keys) :]) for row in db.execute(query, parameters))
