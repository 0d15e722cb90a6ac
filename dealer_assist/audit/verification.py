"""The whole journal checked: its chains, its rounds, and all that is derived from them."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import chain, pairwise
from pathlib import Path
from typing import Literal

from sqlite_utils import Database

from dealer_assist.audit.chain import Chain, ChainFault
from dealer_assist.audit.heads import KeptHead, entry_for, heads_in, why_missing
from dealer_assist.audit.outside_changes import registry_faults, schema_faults
from dealer_assist.audit.resettling import correction_faults, reveal_faults, round_faults
from dealer_assist.audit.search_check import disagreements, shadow_search_tables
from dealer_assist.core.model import Model
from dealer_assist.journal.checkpoints import load_checkpoint, orphaned_checkpoints
from dealer_assist.journal.database import StorageError, is_damage, open_for_reading
from dealer_assist.journal.entries import GENESIS, Entry, Head, count_entries, hash_at
from dealer_assist.journal.epochs import branch_hashes, records_so_far
from dealer_assist.journal.lookups import rules_named
from dealer_assist.journal.reading import event_in, numbered_entries, record_in
from dealer_assist.journal.search.tables import index_entry
from dealer_assist.journal.set_aside import branch_to
from dealer_assist.table.apply import apply
from dealer_assist.table.format import events as e
from dealer_assist.table.state import Table

FaultKind = Literal[
    ChainFault,
    "unreadable",
    "commitment",
    "round",
    "closing",
    "checkpoint",
    "search_table",
    "head",
    "file",
    "schema",
    "registry",
]
Progress = Callable[[int, int], object]  # Entries done, and in all.

_ENTRIES_PER_PROGRESS = 1000


class Fault(Model):
    kind: FaultKind
    message: str
    table: str | None = None
    epoch: int | None = None
    sequence: int | None = None
    round: int | None = None

    def __str__(self) -> str:
        table = f"table {self.table}" if self.table is not None else ""
        entry = f"entry {self.epoch}:{self.sequence}" if self.sequence is not None else ""
        place = ", ".join(filter(None, (table, entry, f"round {self.round}" if self.round else "")))
        return f"{place}: {self.message}" if place else self.message


class Summary(Model):
    entries: int
    rounds: int
    faults: int
    heads: dict[str, str]  # Each table's last entry, as "epoch:sequence:hash".
    held: tuple[str, ...] = ()  # The given heads that the journal holds, as "table:epoch:sequence:hash".


def verify(
    path: Path, found: Callable[[Fault], object], heads: Iterable[str] = (), progress: Progress | None = None
) -> Summary:
    """Gives each fault to `found` as it is met. `heads` are texts with heads that were kept elsewhere.

    It reads one snapshot on a connection of its own, so a table can go on dealing.
    """
    kept = list(dict.fromkeys(head for text in heads for head in heads_in(text)))
    faults = 0
    try:
        with open_for_reading(path) as db:
            db.conn.text_factory = lambda data: data.decode(errors="replace")
            walk = _Walk(db, progress)
            for fault in walk.faults(kept):
                faults += 1
                found(fault)
    except StorageError as error:
        if not is_damage(error):
            raise
        found(Fault(kind="file", message=f"the file is too damaged to be checked: {error.__cause__}"))
        return Summary(entries=0, rounds=0, faults=faults + 1, heads={})
    return Summary(
        entries=walk.entries, rounds=walk.rounds, faults=faults, heads=walk.heads, held=tuple(walk.held)
    )


class _Walk:
    def __init__(self, db: Database, progress: Progress | None) -> None:
        self._db, self._progress = db, progress
        self.entries = self.rounds = 0
        self.heads: dict[str, str] = {}
        self.held: list[str] = []
        self._epoch: tuple[str, int] | None = None
        self._chain, self._table, self._last_id = Chain(GENESIS), Table(), 0
        self._checkpoint = Table(), Head()
        self._branches: dict[str, Table | None] = {}  # The state at each hash that an epoch goes on from.

    def faults(self, kept: list[KeptHead]) -> Iterator[Fault]:
        db = self._db
        try:
            shadow_search_tables(db)
            db.execute("BEGIN")
            missing = list(self._head_faults(kept))  # First, so that a slip in one is told at once.
            yield from (Fault(kind="schema", message=message) for message in schema_faults(db))
            yield from self._entry_faults()
            yield from missing
            for table, epoch, sequence in orphaned_checkpoints(db):
                message = f"its checkpoint was made at entry {epoch}:{sequence}, which is gone"
                yield Fault(kind="checkpoint", table=str(table), message=message)
            yield from (Fault(kind="search_table", message=message) for message in disagreements(db))
            yield from (Fault(kind="registry", message=message) for message in registry_faults(db))
            for (message,) in db.execute("PRAGMA main.integrity_check").fetchall():
                if message != "ok":
                    yield Fault(kind="file", message=f"the file is damaged: {message}")
        except sqlite3.Error as error:
            yield Fault(kind="file", message=f"the check could not go on: {error}")

    def _head_faults(self, kept: list[KeptHead]) -> Iterator[Fault]:
        for each in kept:
            try:
                if (entry := entry_for(self._db, each.head)) is None:
                    table, message = why_missing(self._db, each)
                    yield Fault(kind="head", table=table, message=message)
                elif (name := f"{entry.table_id}:{entry.head}") not in self.held:
                    self.held.append(name)
            except sqlite3.Error as error:  # The entries before the damage must still be checked.
                yield Fault(kind="file", message=f"the head {each.head} could not be looked for: {error}")

    def _entry_faults(self) -> Iterator[Fault]:
        total = count_entries(self._db)
        for current, following in pairwise(chain(numbered_entries(self._db), [None])):
            if current is None:
                break
            entry_id, entry = current
            same_epoch = following is not None and following[1][:2] == entry[:2]
            try:
                yield from self._check(entry_id, entry, following[1] if following and same_epoch else None)
            except Exception as error:  # A forged row can hold anything, and the rest must still be checked.
                cause = "it is no valid event" if isinstance(error, ValueError) else str(error)[:200]
                yield _at(entry, "unreadable", f"cannot be replayed: {cause}")
            self.entries += 1
            if self._progress and (self.entries % _ENTRIES_PER_PROGRESS == 0 or following is None):
                self._progress(self.entries, total)

    def _check(self, entry_id: int, entry: Entry, following: Entry | None) -> Iterator[Fault]:
        if (entry.table_id, entry.epoch) != self._epoch:
            yield from self._begin_epoch(entry)
        if following is None:
            self.heads[str(entry.table_id)] = str(entry.head)
        last_id, self._last_id = self._last_id, entry_id
        if broken := self._chain.check(entry, following):
            self._last_id = 0
            elsewhere = entry._replace(sequence=broken.sequence, round=None)
            yield _at(entry if broken.sequence == entry.sequence else elsewhere, broken.kind, broken.message)
            if broken.kind == "inserted":
                return
        elif entry_id < last_id:
            yield _at(entry, "reordered", "was stored before the entry that it follows")

        event, before = entry.event(), self._table
        self._table = apply(before, event)
        self.rounds += isinstance(event, e.RoundEnded)
        if entry.hash in self._branches:
            self._branches[entry.hash] = self._table
        index_entry(self._db, entry_id, entry, event)
        yield from (_at(entry, kind, message) for kind, message in self._event_faults(before, entry, event))
        if entry.head == self._checkpoint[1] and self._table != self._checkpoint[0]:
            yield _at(entry, "checkpoint", "its checkpoint is not the state that the entries lead to")

    def _begin_epoch(self, entry: Entry) -> Iterator[Fault]:
        new_table = self._epoch is None or self._epoch[0] != entry.table_id
        self._epoch, self._last_id = (entry.table_id, entry.epoch), 0
        self._chain = Chain(GENESIS if entry.epoch == 1 else None)
        if new_table:
            self._table = Table()
            previous = branch_hashes(self._db, entry.table_id)
            self._branches = dict.fromkeys(self._way_to(hash_)[0] for hash_ in previous)
            self._branches[GENESIS] = Table()  # A journal that was begun anew forks at its first entry.
            self._checkpoint = load_checkpoint(self._db, entry.table_id)
        if entry.epoch != 1 and entry.sequence == 1:
            start, forked = self._way_to(entry.previous)
            if state := self._branches.get(start):
                self._table = reduce(apply, map(event_in, forked), state)
            else:
                yield _at(entry, "removed", "its epoch goes on from an entry that is not in this journal")
            hashes = [*(each.previous for each in forked), entry.previous]
            if [each.digest() for each in forked] != hashes[1:]:
                yield _at(entry, "changed", "an entry that was set aside before this one was changed")

    def _way_to(self, hash_: str) -> tuple[str, list[Entry]]:
        """A hash of the journal, and the entries from there to this one that a floor set aside as a fork."""
        forked = branch_to(self._db, hash_)
        return (forked[0].previous if forked else hash_), forked

    def _event_faults(self, before: Table, entry: Entry, event: e.Event) -> Iterator[tuple[FaultKind, str]]:
        match event:
            case e.CardsTurned():
                yield from (("commitment", fault) for fault in reveal_faults(before, event))
            case e.RoundCorrected():
                earlier = [record_in(each) for each in records_so_far(self._db, entry)[-2:-1]]
                if earlier and (rules := rules_named(self._db, earlier[0].rules)):
                    yield from (("round", fault) for fault in correction_faults(earlier[0], rules, event))
                else:
                    yield "round", "it corrects a round that is not in this journal"
            case e.TableConfigured() if event.fingerprint != event.rules.live().fingerprint:
                yield "changed", "its rules are not those of its fingerprint"
            case e.TableClosed(report=report):
                if report.tray != before.tray:
                    yield "closing", "the closing report's tray is not what the shift's entries add up to"
                epoch, sequence, digits = report.head.split(":")
                if hash_at(self._db, entry.table_id, int(epoch), int(sequence)) != digits:
                    yield "closing", "the head in the closing report is not in this journal"
            case _:
                yield from (("round", fault) for fault in round_faults(before, event))


def _at(entry: Entry, kind: FaultKind, message: str) -> Fault:
    numbers = {"epoch": entry.epoch, "sequence": entry.sequence, "round": entry.round}
    place = {name: number for name, number in numbers.items() if isinstance(number, int)}
    return Fault(kind=kind, message=message, table=str(entry.table_id), **place)
