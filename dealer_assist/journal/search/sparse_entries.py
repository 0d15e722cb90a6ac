"""Entries that reports list, and that are too few to need a search table."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, select_entries

# Spelt as in the partial indexes of 09_report_indexes.sql.
NOTES = "kind IN ('note_added', 'round_reviewed')"
MISREADS = """CASE kind
    WHEN 'cards_dealt' THEN instr(body, '"doubtful":true')
    WHEN 'cards_turned' THEN instr(body, '"card":null')
    WHEN 'round_stopped' THEN instr(body, '"missed_card"') END"""
# And as in 15_format_5.sql.
METERS = """(kind = 'meter_opened' OR (kind = 'meter_moved' AND NOT instr(body, '"reason":"stakes"')))"""


class Stretch(NamedTuple):
    """Gaming days and moments, all ends included, at one table or all."""

    first_day: str = str(date.min)
    last_day: str = str(date.max)
    since_ms: int = -(2**62)
    until_ms: int = 2**62
    table: str | None = None


# For `journal` and `incidents` alike. It takes a `Stretch`.
WITHIN = "day BETWEEN ? AND ? AND at_ms BETWEEN ? AND ? AND table_id = coalesce(?, table_id)"
NEWEST_FIRST = "ORDER BY day DESC, at_ms DESC, id DESC"


def sparse_entries(db: Database, which: str, stretch: Stretch) -> Iterator[Entry]:
    """`NOTES`, `MISREADS` or `METERS`, newest first."""
    return select_entries(db, f"WHERE {which} AND {WITHIN} {NEWEST_FIRST}", stretch)


def acknowledgement(
    db: Database, table_id: str, round_: int | None, raised_id: int, alert: int, at_ms: int
) -> Entry | None:
    """The entry of that moment which closed the alert. One command can close several."""
    clauses = """INDEXED BY journal_by_round
        WHERE table_id = ? AND round IS ? AND id > ? AND kind = 'alert_acknowledged' AND at_ms = ?
        AND CASE WHEN json_valid(body) THEN json_extract(body, '$.id') END = ? ORDER BY id LIMIT 1"""
    return next(select_entries(db, clauses, (table_id, round_, raised_id, at_ms, alert)), None)
