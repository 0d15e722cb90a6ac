"""The entries of several files, pieced together along their hash chains."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from dealer_assist.journal.entries import COLUMNS, GENESIS, Entry
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.wrecks import Place
from dealer_assist.table.format.events import EpochBegan

OWN = 0  # The source that is the journal itself. All of its entries are kept.
_END = 2**62
_PLACE = "table_id, epoch, sequence"
_LEADS_ON = "walked AND NOT left_behind"
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    CREATE TABLE pool (
        source,
        doubtful,  -- Then it is taken only where a later entry's hash vouches for it.
        walked DEFAULT 0,
        left_behind DEFAULT 0,  -- It is kept, but the table does not go on from it.
        {COLUMNS},
        UNIQUE (hash)
    );
    CREATE INDEX pool_by_place ON pool ({_PLACE});
"""


class Gap(NamedTuple):
    """Entries that no file has. The rounds and times are those of the entries on either side."""

    table: str
    epoch: int
    first: int
    last: int
    after_round: int | None
    before_round: int | None
    after_ms: int | None
    before_ms: int | None

    @property
    def entries(self) -> int:
        return self.last - self.first + 1


class Pool:
    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._db = scratch
        scratch.executescript(_SCHEMA)

    def add(self, source: int, entries: Iterable[Entry]) -> list[str]:
        """The more trusted sources first. Says of which tables this one has another history than those."""
        self._insert(source, False, entries)
        query = f"""SELECT DISTINCT table_id FROM pool new JOIN pool old USING ({_PLACE})
            WHERE new.source = ?1 AND old.source < ?1 AND NOT old.doubtful"""
        disputed = [table for (table,) in self._db.execute(query, (source,))]
        for table in disputed:
            self._db.execute(
                "UPDATE pool SET doubtful = 1 WHERE source = ? AND table_id = ?", (source, table)
            )
        return disputed

    def add_doubtful(self, source: int, entries: Iterable[Entry]) -> None:
        self._insert(source, True, entries)

    def tables(self) -> list[str]:
        return [table for (table,) in self._db.execute("SELECT DISTINCT table_id FROM pool")]

    def newest(self, table_id: str, until: Place = (_END, 0), source: int = _END) -> Entry | None:
        """Of the sources up to this one."""
        clauses = """table_id = ? AND (epoch, sequence) <= (?, ?) AND source <= ? AND NOT doubtful
            ORDER BY epoch DESC, sequence DESC"""
        return self._first(clauses, table_id, *until, source)

    def walk_back(self, entry: Entry | None, left_behind: bool = False) -> Iterator[Gap]:
        """Keeps this entry and all that leads to it."""
        keep = f"UPDATE pool SET walked = 1, left_behind = {left_behind} WHERE hash = ? AND NOT walked"
        while entry and self._db.execute(keep, (entry.hash,)).rowcount and entry.previous != GENESIS:
            before = self._first("hash = ?", entry.previous)
            if before is None:
                place = _place_before(entry)
                before = self.newest(entry.table_id, place)
                yield from self.gap(entry.table_id, before, place, entry)
            entry = before

    def epochs_walked(self, table_id: str) -> Iterator[tuple[Entry, EpochBegan]]:
        query = f"SELECT {COLUMNS} FROM pool WHERE table_id = ? AND kind = '{EpochBegan.KIND}' AND walked"
        for entry in map(Entry._make, self._db.execute(query, (table_id,))):
            if isinstance(began := event_in(entry), EpochBegan):
                yield entry, began

    @staticmethod
    def gap(table_id: str, before: Entry | None, last: Place, after: Entry | None) -> Iterator[Gap]:
        """Between two entries, where the last of the missing ones had this place."""
        first = before.sequence + 1 if before and before.epoch == last[0] else 1
        if first <= last[1]:
            rounds = before and before.round, after and after.round
            yield Gap(
                table_id, last[0], first, last[1], *rounds, before and before.at_ms, after and after.at_ms
            )

    def kept(self) -> Iterator[tuple[int, Entry]]:
        """Each with its source. By time, but each table's in the order of its chain."""
        rows = self._db.execute(
            f"""SELECT source, {COLUMNS} FROM pool JOIN (
                SELECT rowid AS id, max(at_ms) OVER (PARTITION BY table_id ORDER BY epoch, sequence) AS moment
                FROM pool WHERE walked OR (source = {OWN} AND NOT doubtful)
            ) ON pool.rowid = id ORDER BY moment, {_PLACE}, walked DESC"""
        )
        return ((source, Entry._make(row)) for source, *row in rows)

    def walked_after(self, table_id: str, place: Place) -> Iterator[Entry]:
        query = f"""SELECT {COLUMNS} FROM pool
            WHERE table_id = ? AND (epoch, sequence) > (?, ?) AND {_LEADS_ON} ORDER BY epoch, sequence"""
        return map(Entry._make, self._db.execute(query, (table_id, *place)))

    def was_walked(self, hash_: str) -> bool:
        return self._first(f"hash = ? AND {_LEADS_ON}", hash_) is not None

    def _insert(self, source: int, doubtful: bool, entries: Iterable[Entry]) -> None:
        places = ", ?" * len(Entry._fields)
        insert = f"INSERT OR IGNORE INTO pool (source, doubtful, {COLUMNS}) VALUES (?, ?{places})"
        self._db.executemany(insert, ((source, doubtful, *entry) for entry in entries))

    def _first(self, clauses: str, *parameters: object) -> Entry | None:
        rows = self._db.execute(f"SELECT {COLUMNS} FROM pool WHERE {clauses} LIMIT 1", parameters)
        return next(map(Entry._make, rows), None)


@contextmanager
def pooling(folder: Path) -> Iterator[Pool]:
    """On disk, since a journal may be larger than the memory."""
    with closing(sqlite3.connect(folder / "pool")) as scratch:
        yield Pool(scratch)


def _place_before(entry: Entry) -> Place:
    if entry.sequence == 1 and isinstance(began := event_in(entry), EpochBegan):
        return began.after_epoch, began.after_sequence
    return entry.epoch, entry.sequence - 1
