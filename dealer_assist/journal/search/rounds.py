"""Finding ended rounds. A round in play is in no search table, so nothing here can show its cards."""

import json
import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.core.model import Model
from dealer_assist.games import Rules
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import select_entries
from dealer_assist.journal.lookups import rules_named
from dealer_assist.journal.reading import record_in
from dealer_assist.journal.search.filters import RoundFilter, matching
from dealer_assist.journal.search.incidents import CLOSING
from dealer_assist.journal.search.tags import SearchFlag, tag
from dealer_assist.poker import HandKind
from dealer_assist.table.format.records import EndedRound

MAX_PAGE = 200
_SETTLED = "json_each(?) CROSS JOIN rounds r ON r.id = value AND r.status = 'settled'"


class RoundKey(Model):
    table: str
    epoch: int
    number: int


class RoundSummary(RoundKey):
    """Of the latest revision. Amounts are in hundredths."""

    revision: int
    status: str
    game: str
    rules: str
    currency: str
    day: date
    shift: int
    dealer: str | None
    dealer_name: str | None
    began_ms: int
    ended_ms: int
    players: int
    best_hand: HandKind | None
    wagered: int
    win: int  # The house's, at the tray.
    largest_payout: int  # With any prize from the meter.
    flags: tuple[SearchFlag, ...]


class RoundPage(Model):
    rounds: tuple[RoundSummary, ...]  # Newest first.
    older: str | None  # Give it as `before` for the next page.


class Choices(Model):
    """What a search form can offer."""

    tables: tuple[str, ...]
    games: tuple[str, ...]
    dealers: dict[str, str]  # Names by id.
    first_day: date | None
    last_day: date | None


_SUMMARY_FIELDS = tuple(RoundSummary.model_fields)
_SUMMARY_COLUMNS = ", ".join("r.table_id" if name == "table" else f"r.{name}" for name in _SUMMARY_FIELDS)


def find_rounds(db: Database, wanted: RoundFilter, before: str | None = None, limit: int = 25) -> RoundPage:
    cursor = re.fullmatch(r"(-?[0-9]{1,18})_([0-9]{1,18})", before or f"{10**17}_0")
    if cursor is None or not 1 <= limit <= MAX_PAGE:
        raise InputError(f"no such page: follow the link of the page before, and take 1 to {MAX_PAGE} rounds")
    source, condition, parameters = matching(db, wanted, until_ms=int(cursor[1]))
    rows = db.execute(
        f"""SELECT r.id, {_SUMMARY_COLUMNS} FROM {source}
        WHERE {condition} AND (t.ended_ms < :cursor_ms OR t.round_id < :cursor_id)
        ORDER BY t.ended_ms DESC, t.round_id DESC LIMIT :limit""",
        parameters | {"cursor_ms": int(cursor[1]), "cursor_id": int(cursor[2]), "limit": limit + 1},
    ).fetchall()
    rounds = tuple(_summary(row[1:]) for row in rows[:limit])
    older = f"{rounds[-1].ended_ms}_{rows[limit - 1][0]}" if len(rows) > limit else None
    return RoundPage(rounds=rounds, older=older)


def summary_of(db: Database, table_id: str, number: int, epoch: int | None = None) -> RoundSummary | None:
    """Without `epoch`, the newest of that number. A round that a restore cut in two is found by either."""
    query = f"""SELECT {_SUMMARY_COLUMNS} FROM rounds r WHERE table_id = ? AND number = ? AND epoch >= ?
        ORDER BY epoch {"ASC" if epoch else "DESC"} LIMIT 1"""
    in_range = 0 < number < 2**63 and 0 <= (epoch or 0) < 2**63
    row = db.execute(query, (table_id, number, epoch or 0)).fetchone() if in_range else None
    return _summary(row) if row else None


def latest_record(db: Database, key: RoundKey) -> EndedRound:
    clauses = "WHERE id = (SELECT record_id FROM rounds WHERE (table_id, number, epoch) = (?, ?, ?))"
    for entry in select_entries(db, clauses, (key.table, key.number, key.epoch)):
        return record_in(entry)
    raise StorageError(f"the record of round {key.number} of table {key.table} is gone")


def choices(db: Database) -> Choices:
    days = db.execute("SELECT (SELECT min(day) FROM days), (SELECT max(day) FROM days)").fetchone()
    dealers = {dealer: dealer_name(db, dealer) for dealer in _values(db, "dealer")}
    tables, games = tuple(_values(db, "table")), tuple(_values(db, "game"))
    return Choices(tables=tables, games=games, dealers=dealers, first_day=days[0], last_day=days[1])


def dealer_name(db: Database, dealer: str) -> str:
    """As their newest round has it."""
    query = """SELECT dealer_name FROM round_tags JOIN rounds ON id = round_id
        WHERE tag = ? ORDER BY round_tags.ended_ms DESC LIMIT 1"""
    return next((name for (name,) in db.execute(query, (tag("dealer", dealer),)) if name), dealer)


def latest_rules(db: Database, game: str) -> Rules | None:
    """Those of the game's newest round."""
    query = """SELECT rules FROM round_tags JOIN rounds ON id = round_id
        WHERE tag = ? ORDER BY round_tags.ended_ms DESC LIMIT 1"""
    return next(
        (rules_named(db, name) for (name,) in db.execute(query, (tag("game", game),)).fetchall()), None
    )


def all_rules(db: Database) -> Iterator[Rules]:
    """Each that a table has had, newest first."""
    query = """SELECT json_extract(body, '$.fingerprint') FROM journal INDEXED BY journal_rules
        WHERE kind = 'table_configured' GROUP BY 1 ORDER BY max(id) DESC"""
    return filter(None, (rules_named(db, name) for (name,) in db.execute(query).fetchall()))


def latest_closings(db: Database, count: int) -> list[tuple[int, str, int, str]]:
    """The time, table, shift and head of each, newest first."""
    query = """SELECT at_ms, table_id, shift, detail FROM incidents
        WHERE kind = ? ORDER BY at_ms DESC, id DESC LIMIT ?"""
    return db.execute(query, (CLOSING, count)).fetchall()


def settled_under(db: Database, round_ids: list[int]) -> list[str]:
    """The fingerprints of the settled ones' rules."""
    return [
        name for (name,) in db.execute(f"SELECT DISTINCT r.rules FROM {_SETTLED}", (json.dumps(round_ids),))
    ]


def settled_bets(db: Database, round_ids: list[int], fingerprint: str) -> Iterator[list[dict[str, int]]]:
    """Each seat's, for each round that was settled under these rules. Quicker than reading its record."""
    query = f"""SELECT json_extract(j.body, '$.record.deal.seats') FROM {_SETTLED} AND r.rules = ?
        CROSS JOIN journal j ON j.id = r.record_id"""
    for (seats,) in db.execute(query, (json.dumps(round_ids), fingerprint)):
        yield [seat["bets"] for seat in json.loads(seats)]


def _values(db: Database, name: str) -> Iterator[str]:
    """One look-up for each, where DISTINCT would read every round."""
    prefix = last = tag(name, "")
    query = "SELECT tag FROM round_tags WHERE tag > ? ORDER BY tag LIMIT 1"
    while (row := db.execute(query, (last,)).fetchone()) and (last := row[0]).startswith(prefix):
        yield last.removeprefix(prefix)


def _summary(row: tuple[Any, ...]) -> RoundSummary:
    values = dict(zip(_SUMMARY_FIELDS, row, strict=True))
    values["flags"] = values["flags"].split()
    return RoundSummary.model_validate(values)
