"""What the table itself asks of its past."""

from sqlite_utils import Database

from dealer_assist.games import Rules
from dealer_assist.journal.entries import latest_entries, select_entries
from dealer_assist.table.format.events import RoundCorrected, RoundEnded, TableConfigured
from dealer_assist.table.format.records import EndedRound


def rules_named(db: Database, fingerprint: str) -> Rules | None:
    clauses = "WHERE kind = 'table_configured' AND json_extract(body, '$.fingerprint') = ? LIMIT 1"
    for entry in select_entries(db, clauses, (fingerprint,)):
        if isinstance(event := entry.event(), TableConfigured):
            return event.rules.live()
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


def latest_requests(db: Database, table_id: str, entries: int) -> list[str]:
    """The request ids of the last entries, oldest first."""
    query = "SELECT request FROM journal WHERE table_id = ? ORDER BY epoch DESC, sequence DESC LIMIT ?"
    return [request for (request,) in db.execute(query, (table_id, entries)) if request][::-1]


def last_written_ms(db: Database, table_id: str) -> int:
    return next((entry.at_ms for entry in latest_entries(db, table_id, 1)), 0)
