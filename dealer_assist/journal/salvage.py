"""A fresh journal from all that can be read of a damaged or lost one, completed from backups or a floor's."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from sqlite_utils import Database
from sqlite_utils.db import quote_identifier

from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.checkpoints import load_checkpoint, save_checkpoint
from dealer_assist.journal.copies import replace_journal, rescue_of, staging
from dealer_assist.journal.database import MIGRATIONS, StorageError, has_only_its_log
from dealer_assist.journal.entries import INSERT_ENTRY, Entry, Head, hash_at, head_of, latest_entries
from dealer_assist.journal.epochs import cut_short
from dealer_assist.journal.marks import COLLECTED, DAMAGED, MENDED, has_collected, write_mark
from dealer_assist.journal.mending import OWN, Gap, Pool, pooling
from dealer_assist.journal.players import wipe_as_it_goes, wipe_erased
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.registry_changes import intact_changes
from dealer_assist.journal.search.tables import SEARCH_TABLES, rebuild_search_tables
from dealer_assist.journal.set_aside import why_set_aside
from dealer_assist.journal.store import Store, lock_journal
from dealer_assist.journal.wrecks import Place, Wreck, open_wreck
from dealer_assist.table.apply import apply
from dealer_assist.table.format.causes import Salvaged
from dealer_assist.table.format.events import StorageRecovered
from dealer_assist.table.state import Table

_NOT_COPIED = {"journal", *SEARCH_TABLES, "checkpoints", MIGRATIONS.migrations_table}
# True of one file at one moment, so another file's rows would be false here. Losing them costs no record.
_PASSING = {"sign_ins", "floor_marks", "requests"}
_FACE_DOWN = {"sealed", "vault"}
_REGISTRIES = {"staff", "chips", "badges", "players"}  # What a floor and its tables share beside the entries.


@dataclass
class Salvage:
    entries: Counter[str] = field(default_factory=Counter)  # By the file that gave them.
    missing: list[Gap] = field(default_factory=list)
    end_unknown: bool = False  # Entries after the last one may be missing too.
    incomplete: list[str] = field(default_factory=list)  # Tables beside the entries, such as "chips".
    disputed: list[tuple[str, str]] = field(default_factory=list)  # A file, and the table that it differs on.
    new_epoch: int | None = None
    round: int | None = None  # At which the table stands.
    in_play: bool = False
    kept: list[Path] = field(default_factory=list)  # The files that were replaced.

    @property
    def whole(self) -> bool:
        return not (self.missing or self.end_unknown or self.incomplete)

    @property
    def ahead_of_the_entries(self) -> set[str]:
        """The registries that were read whole, while entries that account for them may be lost."""
        return _REGISTRIES - set(self.incomplete) if self.missing or self.end_unknown else set()


def salvage(
    path: Path,
    others: Sequence[Path],
    table_id: str | None,
    at_ms: int,
    progress: Callable[[int, int], object] = lambda done, total: None,
    afresh: bool = False,
) -> Salvage:
    """Replaces the journal, which need not exist. `table_id` is `DESK` for a floor's.

    With no `table_id`, the journal's own entries say whose it is. `afresh` takes nothing from it.
    """
    with lock_journal(path), staging(path) as copy:
        with ExitStack() as opened:
            if has_only_its_log(path):
                path.touch(mode=0o600)
            own = next((file for file in (rescue_of(path), path) if file.exists()), None)
            nothing = Wreck(copy.with_name("nothing") if afresh else path, None)
            wrecks = [opened.enter_context(open_wreck(own)) if own and not afresh else nothing]
            wrecks += [opened.enter_context(open_wreck(other)) for other in others]
            store, pool = opened.enter_context(Store(copy)), opened.enter_context(pooling(copy.parent))
            db = opened.enter_context(store.transaction())
            result = _Salvager(store, db, pool, wrecks).run(table_id, at_ms, progress)
        result.kept = replace_journal(copy, path, at_ms)
    return result


class _Salvager:
    # Set once the journal's own entries are read.
    _floor: bool
    _keepers: list[str]  # The tables that go on in this file.

    def __init__(self, store: Store, db: Database, pool: Pool, wrecks: list[Wreck]) -> None:
        self._store, self._db, self._pool, self._wrecks = store, db, pool, wrecks
        self._own, self._others, self._result = wrecks[OWN], wrecks[OWN + 1 :], Salvage()

    def run(self, table_id: str | None, at_ms: int, progress: Callable[[int, int], object]) -> Salvage:
        self._pool.add(OWN, self._own.entries())
        self._find_keepers(table_id)
        self._add_others()
        ends = {table: self._follow(table) for table in self._pool.tables()}
        self._copy_other_tables()
        wipe_erased(self._db)  # An older copy has given their names back.
        self._copy_entries()
        rebuild_search_tables(self._db, lambda done: progress(done, self._result.entries.total()))
        for table in self._keepers:
            if table in ends:
                self._go_on(table, ends[table], at_ms)
        self._forget_what_is_untrue()
        if planted := [each.model_dump() for each in self._own.planted()]:
            write_mark(self._db, MENDED, planted)  # The repair that follows tells the pit.
        return self._result

    def _find_keepers(self, table_id: str | None) -> None:
        tables, path = self._pool.tables(), self._own.path
        is_floor = self._own.is_floor() or DESK in tables
        if table_id is None and not (tables or is_floor):
            raise StorageError(f"{path}: no entry could be read: give --config, and another file with --from")
        self._floor = is_floor if table_id is None else table_id == DESK
        self._keepers = [DESK] if self._floor else [table_id] if table_id else tables
        # A floor's file may have lost all that marks it as one.
        fits = is_floor or self._own.torn if self._floor else not is_floor and self._keepers[0] in tables
        if tables and not fits:
            whose = "the floor" if self._floor else f"table {table_id}"
            raise StorageError(f"{path}: is not the journal of {whose}. Move it away, and use --from")

    def _add_others(self) -> None:
        for source, wreck in enumerate(self._others, OWN + 1):
            wanted = filter(self._is_wanted, wreck.entries())
            if (first := next(wanted, None)) is None:
                raise StorageError(f"{wreck.path}: holds no readable entry of this journal's tables")
            disputed = self._pool.add(source, chain([first], wanted))
            self._result.disputed += [(str(wreck.path), table) for table in disputed]
        for source, wreck in enumerate(self._wrecks):
            self._pool.add_doubtful(source, filter(self._is_wanted, wreck.forks()))
        if not self._pool.tables():
            raise StorageError(f"{self._own.path}: no entry could be read: give another file with --from")

    def _is_wanted(self, entry: Entry) -> bool:
        return self._floor or entry.table_id in self._keepers

    def _follow(self, table: str) -> Place:
        """Keeps the table's chain, notes what it lacks, and says how far the table is known to have come."""
        pool, result = self._pool, self._result
        start = last = pool.newest(table)
        gaps = list(pool.walk_back(last))
        while start and (start := pool.newest(table, (start.epoch, 0))):
            # A floor also keeps the rounds that a restore left behind.
            if self._floor or start.epoch in cut_short(pool.epochs_walked(table)):
                gaps += pool.walk_back(start, left_behind=True)
        found = (last.epoch, last.sequence) if last else (0, 0)
        own_end = self._own.end_of(table, pool.newest(table, source=OWN))
        end = max(own_end or found, found)
        if end > found:
            gaps += pool.gap(table, last, end, None)
        result.missing += sorted(set(gaps), key=lambda gap: (gap.epoch, gap.first))
        result.end_unknown |= table in self._keepers and own_end != end
        if table in self._keepers and own_end and own_end < found:
            self._own.torn |= _REGISTRIES  # They are older than the entries.
        return end

    def _copy_other_tables(self) -> None:
        tables = [name for name in self._db.table_names() if name not in _NOT_COPIED]
        wipe_as_it_goes(self._db)
        for table in tables:
            self._copy(self._own, table)
            if table in self._own.torn and table not in _PASSING:
                self._result.incomplete.append(table)
                for wreck in self._others:
                    if table in _REGISTRIES or wreck.is_floor() == self._floor:
                        self._copy(wreck, table)

    def _copy(self, wreck: Wreck, table: str) -> None:
        for row in wreck.rows(table, self._db.table(table).pks):
            try:
                _insert(self._db, table, row)
            except sqlite3.Error as error:
                if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_ERROR):
                    raise
                wreck.torn.add(table)

    def _copy_entries(self) -> None:
        for source, entry in self._pool.kept():
            # Of two entries for one place, the one that the chain vouches for comes first.
            if why_set_aside(self._db, entry.hash) != "fork" and not hash_at(self._db, *entry[:3]):
                self._db.execute(INSERT_ENTRY, entry)
                self._result.entries[str(self._wrecks[source].path)] += 1
                if entry.request and not self._floor:
                    _insert(self._db, "requests", {"id": entry.request})

    def _go_on(self, table_id: str, end: Place, at_ms: int) -> None:
        """From the last entry to which the table's state can be followed."""
        db, result = self._db, self._result
        table, head = max(self._checkpoints(table_id), key=lambda each: each[1])
        for entry in self._pool.walked_after(table_id, (head.epoch, head.sequence)):
            if entry.previous != head.hash:
                break
            table, head = apply(table, event_in(entry)), entry.head
        missing = sum(gap.entries for gap in result.missing if gap.table == table_id)
        if missing or result.end_unknown or head != head_of(db, table_id):
            # The numbers after the last entry may have been used, so they are not used again.
            self._store.begin_epoch(table_id, at_ms, Salvaged(missing=missing), end[0], head)
            result.new_epoch = head_of(db, table_id).epoch
        else:
            self._store.note(table_id, at_ms, StorageRecovered(fault="The journal was salvaged"))
        last = next(latest_entries(db, table_id, 1))
        save_checkpoint(db, table_id, last.head, apply(table, event_in(last)))
        if not self._floor:
            result.round, result.in_play = table.round.number, table.round.begun

    def _checkpoints(self, table_id: str) -> Iterator[tuple[Table, Head]]:
        yield Table(), Head()
        for wreck in self._wrecks:
            for row in wreck.checkpoints(table_id):
                self._db.execute("DELETE FROM checkpoints WHERE table_id = ?", (table_id,))
                with suppress(sqlite3.IntegrityError):
                    _insert(self._db, "checkpoints", row)
                table, head = load_checkpoint(self._db, table_id)
                if self._pool.was_walked(head.hash):
                    yield table, head

    def _forget_what_is_untrue(self) -> None:
        db, result = self._db, self._result
        write_mark(db, DAMAGED, None)
        unused = (set() if self._floor else {"set_aside"}) | (set() if result.in_play else _FACE_DOWN)
        if not any(intact_changes(db, "players", ("added", "barred"))):
            unused.add("player_names")
            if not any(intact_changes(db, "players", ("from the floor",))):
                unused.add("players")
        result.incomplete = [table for table in result.incomplete if table not in unused]
        if result.incomplete:
            # A table on a floor then takes the registries again.
            db.execute("DELETE FROM floor_marks WHERE name LIKE 'registry %'")
        if result.new_epoch:
            db.execute("DELETE FROM sign_ins")  # Somebody may have signed out in what is lost.
        if self._floor and (self._own.torn & {"journal", "floor_marks"} or not has_collected(db)):
            write_mark(db, COLLECTED, ("", 0))  # The collector then takes the whole stream again.


def _insert(db: Database, table: str, row: dict[str, Any]) -> None:
    columns, places = ", ".join(map(quote_identifier, row)), ", ".join("?" * len(row))
    db.execute(
        f"INSERT INTO {table} ({columns}) VALUES ({places}) ON CONFLICT DO NOTHING", tuple(row.values())
    )
