"""Another copy of a journal, such as the floor's or a backup, as the witness against a cut or a rewrite."""

from collections.abc import Iterator
from pathlib import Path

from sqlite_utils import Database

from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import Entry, select_entries
from dealer_assist.journal.epochs import lineage
from dealer_assist.model import InputError

_NEWEST = "ORDER BY epoch DESC, sequence DESC LIMIT 1"


def witnessed_heads(path: Path, witness: Path) -> list[str]:
    """For each table in both, the newest entry of the witness that the journal must hold, as a head."""
    with open_for_reading(path) as db:
        tables = [table for (table,) in db.execute("SELECT DISTINCT table_id FROM journal")]
        clauses = f"WHERE table_id = ? {_NEWEST}"
        ends = [
            (last, lineage(db, last)) for table in tables for last in select_entries(db, clauses, (table,))
        ]
    with open_for_reading(witness) as db:
        entries = [entry for last, epochs in ends for entry in _newest_shared(db, last, epochs)]
    if not entries:
        raise InputError(f"{witness}: holds no table of {path}, so it can witness nothing")
    return [f"{entry.table_id}:{entry.head}" for entry in entries]


def _newest_shared(db: Database, last: Entry, epochs: dict[int, int]) -> Iterator[Entry]:
    """Its hash stands for all before it. What a restore left behind in an older epoch is not asked for."""
    queries: list[tuple[str, tuple[int, ...]]] = [("epoch >= ?", (last.epoch,))]
    queries += [
        ("epoch = ? AND sequence <= ?", branch) for branch in epochs.items() if branch[0] != last.epoch
    ]
    for condition, values in queries:
        clauses = f"WHERE table_id = ? AND {condition} {_NEWEST}"
        for entry in select_entries(db, clauses, (last.table_id, *values)):
            yield entry
            return
