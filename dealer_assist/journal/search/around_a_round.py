"""Entries that bear on a round, and do not carry its number."""

from collections.abc import Iterator

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, entry_numbered, select_entries
from dealer_assist.journal.epochs import entries_between, leads_to, records_so_far, round_so_far
from dealer_assist.journal.search.contexts import configurations, context_at

_AFTER = "table_id = ? AND (epoch, sequence) > (?, ?)"
_IN_ORDER = "ORDER BY epoch, sequence"


def since_last_round(db: Database, first: Entry) -> list[Entry]:
    """From the end of the round before, up to this round's first entry."""
    before = records_so_far(db, first._replace(round=(first.round or 0) - 1))
    return list(entries_between(db, before[0], first))[:-1] if before else []


def rounds_without_stub_count(db: Database, first: Entry, most: int) -> int:
    """In a row, just before this entry's round."""
    number = first.round or 0
    clauses = """INDEXED BY journal_by_round
        WHERE table_id = ? AND round BETWEEN ? AND ? AND kind = 'stub_counted'"""
    counts = select_entries(db, clauses, (first.table_id, number - most, number - 1))
    rounds = (each.round or 0 for each in counts if leads_to(db, each, first))
    return min(number - 1 - max(rounds, default=0), most)


def standing_faults(db: Database, first: Entry) -> list[Entry]:
    """Of the devices that were out of order just before this entry."""
    configured = context_at(db, first.table_id, first.epoch, first.sequence).configured_id or 0
    # A new config file may have other devices, so the table forgets the faults.
    files = (id for id, each in configurations(db, first.table_id) if id <= configured and each.config_digest)
    faults = "SELECT id FROM incidents WHERE kind = 'device_fault' AND table_id = :table AND at_ms <= :at"
    query = f"{faults} AND closed_ms IS NULL UNION ALL {faults} AND closed_ms > :at"
    found = sorted(db.execute(query, {"table": first.table_id, "at": first.at_ms}))
    since = next(files, 0) if found else 0
    rows = (row for row in found if row[0] > since)
    entries = (entry_numbered(db, id) for (id,) in rows)
    return [each for each in entries if each and each != first and leads_to(db, each, first)]


def later_requests(db: Database, ending: Entry) -> Iterator[Entry]:
    """Requests to the pit that name this ended round."""
    clauses = f"""WHERE kind = 'approval_asked' AND table_id = ? AND {_field("command.round")} = ?
        AND (+epoch, sequence) > (?, ?)"""
    return select_entries(db, clauses, (ending.table_id, ending.round, ending.epoch, ending.sequence))


def answer_to(db: Database, asked: Entry, ask_id: int) -> Entry | None:
    return next(_following(db, asked, f"kind = 'approval_answered' AND {_field('id')} = ?", ask_id), None)


def end_of_differences(db: Database, owing: Entry) -> Entry | None:
    """Format 1 showed what was owed until it was marked paid, the next bets locked, or the table closed."""
    kinds = "kind IN ('differences_paid', 'debts_booked', 'table_closed', 'bets_locked')"
    for entry in _following(db, owing, kinds):
        if entry.kind != "bets_locked" or [e.kind for e in round_so_far(db, entry)].count(entry.kind) == 1:
            return entry
    return None


def _following(db: Database, entry: Entry, condition: str, *values: object) -> Iterator[Entry]:
    found = select_entries(db, f"WHERE {_AFTER} AND {condition} {_IN_ORDER}", (*entry[:3], *values))
    return (each for each in found if leads_to(db, entry, each))


def _field(path: str) -> str:
    """Spelt as in the index `journal_asks`."""
    return f"CASE WHEN json_valid(body) THEN json_extract(body, '$.{path}') END"
