"""Messages of the stream into the floor journal. Nothing is added twice, and nothing is overwritten."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import product

from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.files.floor_section import DESK
from dealer_assist.floor.broker import parsed
from dealer_assist.floor.double_chips import chips_played_elsewhere
from dealer_assist.floor.large_cash import cash_that_adds_up
from dealer_assist.floor.messages import ORIGIN_DIGITS, Batch
from dealer_assist.floor.pins import key_alerts
from dealer_assist.floor.table_changes import follow_change, take_over_earlier_bars
from dealer_assist.floor.whereabouts import unheard_bar
from dealer_assist.journal.database import JournalDamaged, StorageError
from dealer_assist.journal.entries import GENESIS, Entry, Head, hash_at, head_of, table_ids
from dealer_assist.journal.lookups import latest_gaming_day
from dealer_assist.journal.marks import COLLECTED, has_collected, position_in, read_mark, write_mark
from dealer_assist.journal.meter_reports import forgotten_prizes, is_report
from dealer_assist.journal.registry_changes import Change
from dealer_assist.journal.set_aside import set_aside, why_set_aside
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.causes import Misfit, NewEpoch, SetAside, UnreadableMessage
from dealer_assist.table.format.events import (
    BoughtIn,
    EpochBegan,
    Event,
    RegistryChanged,
    RoundEnded,
    SittingOpened,
    TableConfigured,
)
from dealer_assist.table.format.records import Alert
from dealer_assist.table.readings import RaiseAlert

_BARS_FOLLOWED = "bars followed"


def twin_alert(table: str) -> Alert:
    return Alert(kind="floor", cause=SetAside(why="twin", table=table))


class Intake:
    def __init__(self, desk: Runner) -> None:
        self._desk, self._store = desk, desk.recorder.store
        self._stream, self.position = "", 0
        self.added = self.overruns = 0
        self.is_behind = True  # The stream had more when it was last fetched from.
        self.round_listeners: list[Callable[[str, int], None]] = []  # Told each ended round, once committed.
        self._ended: list[tuple[str, int]] = []
        self.clocks_ahead_ms: dict[str, int] = {}  # By table, as its heartbeats tell it.
        # By table: its origin and its head, as committed.
        with self._store.reading() as db:
            self.chains = {table: _chain_of(db, table) for table in table_ids(db) if table != DESK}
            if self.chains and not has_collected(db):
                raise InputError(
                    f"{self._store.path}: is a table's journal. The floor needs a file of its own"
                )
            desk.recorder.gaming_day = latest_gaming_day(db)  # So that a meter's days are the tables'.
        self.reporting = set(self.chains)  # Tables that may have something for the meters' keeper.

    def catch_up_on_bars(self) -> None:
        """Once in a journal's life."""
        with self._store.transaction() as db:
            if not read_mark(db, _BARS_FOLLOWED):
                for table in self.chains:
                    for alert in take_over_earlier_bars(self._desk, db, table):
                        self._desk.submit(RaiseAlert(alert=alert))
                write_mark(db, _BARS_FOLLOWED, True)

    def follow(self, stream: str) -> None:
        with self._store.reading() as db:
            self._stream, self.position = stream, position_in(db, COLLECTED, stream)

    def take(self, messages: Iterable[tuple[str, bytes]], position: int) -> None:
        """Subjects and bodies up to `position`, in one transaction with that position."""
        tables, added, alerts = set(), 0, list[Alert]()
        with self._store.lock:
            self._ended = []
            with self.writing() as db:
                for subject, data in messages:
                    _, table, origin = subject.split(".")
                    tables.add(table)
                    added += self._take_batch(db, table, origin, data, alerts)
                write_mark(db, COLLECTED, (self._stream, position))
                for alert in alerts:
                    self._desk.submit(RaiseAlert(alert=alert))
                chains = {table: _chain_of(db, table) for table in tables - {DESK}}
            self.chains = self.chains | {table: chain for table, chain in chains.items() if chain[0]}
            self.position, self.added = position, self.added + added
            for listener, ended in product(self.round_listeners, self._ended):
                listener(*ended)

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction, with the desk's own steps in it."""
        with self._store.lock:
            self._store.require_sound()  # The stream keeps the messages until the journal is salvaged.
            try:
                with self._store.transaction() as db:
                    yield db
            except BaseException as error:
                self._desk.recorder.reload()  # They were rolled back.
                if isinstance(error, JournalDamaged):
                    self._store.note_damage(error)
                raise

    def _take_batch(self, db: Database, table: str, origin: str, data: bytes, alerts: list[Alert]) -> int:
        batch = parsed(Batch, data)
        if batch is None or table == DESK:
            alerts.append(Alert(kind="floor", cause=UnreadableMessage(table=table[:32])))
            return 0
        added: list[Entry] = []
        for entry in batch.entries:
            try:
                if entry.table_id != table or not entry.is_intact:
                    raise ValueError("not this table's entry")
                if hash_at(db, table, entry.epoch, entry.sequence) == entry.hash:
                    continue
                why = _misfit(db, origin, entry)
                if why is None:
                    event = entry.event()
                    if is_report(event) or isinstance(event, EpochBegan):
                        self.reporting.add(table)
                    with db.atomic():
                        self._store.append(entry, event)
                        db.execute("DELETE FROM set_aside WHERE hash = ?", (entry.hash,))
                    alerts += _alerts_for(db, entry, event)
                    added.append(entry)
                    if isinstance(event, RoundEnded):
                        self._ended.append((table, event.record.number))
                    if isinstance(event, TableConfigured):
                        self._desk.recorder.gaming_day = latest_gaming_day(db)
                    if isinstance(event, RegistryChanged):
                        ahead_ms = self.clocks_ahead_ms.get(table, 0)
                        alerts += follow_change(self._desk, db, Change(entry, event), ahead_ms)
                    continue
            except (ValueError, OverflowError, StorageError) as error:
                # A failing disk is no fault of the entry, and must stop the intake.
                cause = error.__cause__
                if isinstance(cause, sqlite3.Error | OSError) and not isinstance(
                    cause, sqlite3.IntegrityError
                ):
                    raise
                why = "damaged"
            if set_aside(db, table, entry, why):
                misfit = SetAside(why=why, table=table, epoch=entry.epoch, sequence=entry.sequence)
                alerts.append(twin_alert(table) if why == "twin" else Alert(kind="floor", cause=misfit))
        alerts += key_alerts(db, added)
        return len(added)


def _chain_of(db: Database, table: str) -> tuple[str, Head]:
    return (hash_at(db, table, 1, 1) or "")[:ORIGIN_DIGITS], head_of(db, table)


def _misfit(db: Database, origin: str, entry: Entry) -> Misfit | None:
    table, first = entry.table_id, hash_at(db, entry.table_id, 1, 1)
    if first and not first.startswith(origin):
        return "twin"
    if hash_at(db, table, entry.epoch, entry.sequence):
        return "fork"
    forked = why_set_aside(db, entry.previous) == "fork"
    if entry.sequence > 1:
        before = hash_at(db, table, entry.epoch, entry.sequence - 1)
        return None if before == entry.previous else "fork" if before or forked else "gap"
    event = entry.event()
    if isinstance(event, EpochBegan) and entry.sequence == 1 and event.after_epoch < entry.epoch:
        # A table that forked unawares begins its new epoch from the end of that branch.
        known = forked or hash_at(db, table, event.after_epoch, event.after_sequence) == entry.previous
        return None if known else "gap"
    return None if (entry.epoch, entry.sequence, entry.previous) == (1, 1, GENESIS) else "damaged"


def _alerts_for(db: Database, entry: Entry, event: Event) -> list[Alert]:
    if isinstance(event, EpochBegan):
        prizes = forgotten_prizes(db, entry)
        cause = NewEpoch(table=entry.table_id, epoch=entry.epoch, cause=event.cause, prizes=prizes)
        return [Alert(kind="floor", cause=cause)]
    if isinstance(event, BoughtIn):
        return list(cash_that_adds_up(db, entry, event))
    if isinstance(event, SittingOpened):
        return list(unheard_bar(db, entry, event))
    return list(chips_played_elsewhere(db, entry)) if isinstance(event, RoundEnded) else []
