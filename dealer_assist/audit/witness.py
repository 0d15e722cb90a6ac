"""Another copy of a journal, such as the floor's or a backup, as the witness against a cut or a rewrite."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import (
    Entry,
    hash_at,
    head_of,
    last_entry_until,
    latest_entries,
    select_entries,
    table_ids,
)
from dealer_assist.journal.epochs import lineage
from dealer_assist.journal.reading import refuse_altered
from dealer_assist.journal.signatures import key_at, last_signatures
from dealer_assist.table.format.signing import fingerprint_of


def witnessed_heads(path: Path, witness: Path) -> list[str]:
    """For each table in both, the newest entry of the witness that the journal must hold, and its key."""
    with open_for_reading(path) as db:
        ends = [(last, lineage(db, last)) for table in table_ids(db) for last in latest_entries(db, table, 1)]
    with open_for_reading(witness) as db:
        entries = [entry for last, epochs in ends for entry in _newest_shared(db, last, epochs)]
        for entry in entries:  # Or its damage would be laid to the journal.
            refuse_altered(witness, (entry, *islice(last_signatures(db, entry), 1)))
        keys = [fingerprint_of(key) for entry in entries if (key := key_at(db, entry))]
    if not entries:
        raise InputError(f"{witness}: holds no table of {path}, so it can witness nothing")
    return [f"{entry.table_id}:{entry.head}" for entry in entries] + keys


def rounds_given_up(path: Path, witness: Path) -> Counter[str]:
    """By table: the witness's rounds of older epochs that the journal lacks, as after a restore."""
    clauses = "WHERE table_id = ? AND epoch = ? AND sequence > ? AND kind = 'round_ended'"
    with open_for_reading(path) as db, open_for_reading(witness) as other:
        return Counter(
            table
            for table in table_ids(db)
            for last in latest_entries(db, table, 1)
            for shared in [lineage(db, last)]
            for epoch in range(1, min(last.epoch, head_of(other, table).epoch + 1))
            for entry in select_entries(other, clauses, (table, epoch, shared.get(epoch, 0)))
            if hash_at(db, *entry[:3]) != entry.hash
        )


def _newest_shared(db: Database, last: Entry, epochs: dict[int, int]) -> Iterator[Entry]:
    """Its hash stands for all before it. What a restore left behind in an older epoch is not asked for."""
    newest = (entry for entry in latest_entries(db, last.table_id, 1) if entry.epoch >= last.epoch)
    older = (
        last_entry_until(db, last.table_id, *branch) for branch in epochs.items() if branch[0] != last.epoch
    )
    return islice(filter(None, chain(newest, older)), 1)
