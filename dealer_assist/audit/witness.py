"""Another copy of a journal, such as the floor's or a backup, as the witness against a cut or a rewrite."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import Entry, last_entry_until, latest_entries, table_ids
from dealer_assist.journal.epochs import lineage
from dealer_assist.journal.signatures import key_at
from dealer_assist.table.format.signing import fingerprint_of


def witnessed_heads(path: Path, witness: Path) -> list[str]:
    """For each table in both, the newest entry of the witness that the journal must hold, and its key."""
    with open_for_reading(path) as db:
        ends = [(last, lineage(db, last)) for table in table_ids(db) for last in latest_entries(db, table, 1)]
    with open_for_reading(witness) as db:
        entries = [entry for last, epochs in ends for entry in _newest_shared(db, last, epochs)]
        keys = [fingerprint_of(key) for entry in entries if (key := key_at(db, entry))]
    if not entries:
        raise InputError(f"{witness}: holds no table of {path}, so it can witness nothing")
    return [f"{entry.table_id}:{entry.head}" for entry in entries] + keys


def _newest_shared(db: Database, last: Entry, epochs: dict[int, int]) -> Iterator[Entry]:
    """Its hash stands for all before it. What a restore left behind in an older epoch is not asked for."""
    newest = (entry for entry in latest_entries(db, last.table_id, 1) if entry.epoch >= last.epoch)
    older = (
        last_entry_until(db, last.table_id, *branch) for branch in epochs.items() if branch[0] != last.epoch
    )
    return islice(filter(None, chain(newest, older)), 1)
