"""What the table itself asks of its past."""

from contextlib import suppress

from sqlite_utils import Database

from dealer_assist.games import Rules
from dealer_assist.journal.entries import Entry, entry_numbered, latest_entries, select_entries
from dealer_assist.table.format.events import RoundCorrected, RoundEnded, TableClosed, TableConfigured
from dealer_assist.table.format.records import ClosingReport, EndedRound
from dealer_assist.table.settings import GamingDay


def rules_named(db: Database, fingerprint: str) -> Rules | None:
    clauses = "WHERE kind = 'table_configured' AND json_extract(body, '$.fingerprint') = ? LIMIT 1"
    for entry in select_entries(db, clauses, (fingerprint,)):
        if isinstance(event := entry.event(), TableConfigured):
            return event.rules.live()
    return None


def latest_gaming_day(db: Database) -> GamingDay | None:
    """That of the table that was set up last."""
    query = "SELECT max(id) FROM journal INDEXED BY journal_rules WHERE kind = 'table_configured'"
    entry = entry_numbered(db, db.execute(query).fetchone()[0] or 0)
    with suppress(ValueError):  # Naming a damaged entry is the proof's job.
        if entry and isinstance(event := entry.event(), TableConfigured):
            return event.settings.live().gaming_day
    return None


def past_round(db: Database, table_id: str, number: int) -> tuple[EndedRound, Rules] | None:
    """The latest revision of an ended round, with the rules that it was played under."""
    clauses = """INDEXED BY journal_by_round
        WHERE table_id = ? AND round = ? AND kind IN ('round_ended', 'round_corrected')
        ORDER BY id DESC LIMIT 1"""
    for entry in select_entries(db, clauses, (table_id, number)):
        event = entry.event()
        if isinstance(event, RoundEnded | RoundCorrected) and (rules := rules_named(db, event.record.rules)):
            return event.record, rules
    return None


def closing_entry(db: Database, table_id: str, shift: int) -> Entry | None:
    """The latest, where a restore has used the number again."""
    query = "SELECT max(id) FROM incidents WHERE kind = 'closing' AND table_id = ? AND shift = ?"
    return entry_numbered(db, db.execute(query, (table_id, shift)).fetchone()[0] or 0)


def past_closing(db: Database, table_id: str, shift: int) -> ClosingReport | None:
    entry = closing_entry(db, table_id, shift)
    event = entry and entry.event()
    return event.report if isinstance(event, TableClosed) else None


def is_disabled(db: Database, staff_id: str) -> bool:
    return bool(db.execute("SELECT 1 FROM staff WHERE id = ? AND NOT active", (staff_id,)).fetchall())


def block_reason(db: Database, uid: str) -> str:
    return next((reason for (reason,) in db.execute("SELECT reason FROM chips WHERE uid = ?", (uid,))), "")


def last_written_ms(db: Database, table_id: str) -> int:
    return next((entry.at_ms for entry in latest_entries(db, table_id, 1)), 0)
