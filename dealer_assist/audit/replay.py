"""Every entry against the state that the entries before it lead to."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import groupby
from operator import itemgetter
from typing import Any

from sqlite_utils import Database

from dealer_assist.audit.faults import Fault, FaultKind, fault_at
from dealer_assist.audit.meter_books import MeterBooks, count_unbooked
from dealer_assist.audit.meter_claims import Reported, ending_faults, report_faults, revision_faults
from dealer_assist.audit.resettling import correction_faults, reveal_faults, round_faults
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.checkpoints import load_checkpoint
from dealer_assist.journal.entries import GENESIS, Entry, Head, hash_at
from dealer_assist.journal.epochs import branch_hashes, records_so_far
from dealer_assist.journal.lookups import rules_named
from dealer_assist.journal.marks import has_collected
from dealer_assist.journal.reading import event_in, event_or_none, read_ahead, record_in
from dealer_assist.journal.set_aside import branch_to
from dealer_assist.table.apply import apply
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.state import Table
from dealer_assist.wording.phrases import phrase

_ENTRIES_PER_PROGRESS = 1000
_RECORDS = (e.RoundEnded.KIND, e.RoundCorrected.KIND)
_Found = Iterator[tuple[FaultKind, str]]


class Replay:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.entries = self.rounds = 0
        self.heads: dict[str, str] = {}
        self.set_aside = Counter[str]()  # By table: the forked entries that it went on from.
        self._table, self._checkpoint = Table(), (Table(), Head())
        self._branches: dict[str, Table | None] = {}  # The state at each hash that an epoch goes on from.
        self._forked_records: dict[tuple[int | None, int], EndedRound] = {}  # By round and revision.
        self.books, self._desk = MeterBooks(db), Table()
        self.unbooked = Counter[str]()  # On a floor, by table: what has yet to reach a shared meter.
        self._sharing: set[str] = set()
        self._reports: list[tuple[Entry, Reported]] = []  # About an ended round, until its revision.
        # Each is given the state before its event.
        self._judges: dict[str, Callable[[Table, Entry, Any], _Found]] = {
            e.CardsTurned.KIND: self._reveal_faults,
            e.SeatsSettled.KIND: self._round_faults,
            e.RoundSettled.KIND: self._round_faults,
            e.RoundEnded.KIND: self._round_faults,
            e.RoundCorrected.KIND: self._correction_faults,
            e.TableConfigured.KIND: self._rules_faults,
            e.TableClosed.KIND: self._closing_faults,
            **{kind.KIND: self._meter_faults for kind in e.MeterEvent.__subclasses__()},
        }

    def faults(self, every: Iterator[Entry], progress: Callable[[int], object]) -> Iterator[Fault]:
        for (table_id, _), entries in groupby(read_ahead(every), itemgetter(0, 1)):
            for index, (entry, read) in enumerate(
                read_ahead((each, event_or_none(each)) for each in entries)
            ):
                try:
                    if not index:
                        yield from self._begin_epoch(entry)
                    event, before = read or entry.event(), self._table  # Read again, for the error.
                    self._table = apply(before, event)
                    if judge := self._judges.get(entry.kind):
                        for kind, message in judge(before, entry, event):
                            yield fault_at(entry, kind, message)
                except Exception as error:  # A forged row can hold anything.
                    cause = (
                        phrase("it is no valid event") if isinstance(error, ValueError) else str(error)[:200]
                    )
                    yield fault_at(entry, "unreadable", phrase("cannot be replayed: {cause}", cause=cause))
                if entry.hash in self._branches:
                    self._branches[entry.hash] = self._table
                state, head = self._checkpoint
                if entry.hash == head.hash and entry.head == head and self._table != state:
                    yield fault_at(
                        entry,
                        "checkpoint",
                        phrase("its checkpoint is not the state that the entries lead to"),
                    )
                self.entries += 1
                if self.entries % _ENTRIES_PER_PROGRESS == 0:
                    progress(self.entries)
            yield from (fault_at(entry, "meter", fault) for fault in self._loose_ends())
            self.heads[str(table_id)] = str(entry.head)
            self._desk = self._table if table_id == DESK else self._desk
        if self._sharing and has_collected(self._db):
            yield from self._floor_faults()
        progress(self.entries)

    def _begin_epoch(self, entry: Entry) -> Iterator[Fault]:
        if str(entry.table_id) not in self.heads:
            self._table, self._forked_records = Table(), {}
            previous = branch_hashes(self._db, entry.table_id)
            self._branches = dict.fromkeys(self._way_to(hash_)[0] for hash_ in previous)
            self._branches[GENESIS] = Table()  # A journal that was begun anew forks at its first entry.
            self._checkpoint = load_checkpoint(self._db, entry.table_id)
        if entry.epoch != 1 and entry.sequence == 1:
            start, forked = self._way_to(entry.previous)
            if state := self._branches.get(start):
                self._table = reduce(apply, map(event_in, forked), state)
            else:
                yield fault_at(
                    entry, "removed", phrase("its epoch goes on from an entry that is not in this journal")
                )
            if forked and not has_collected(self._db):
                yield fault_at(
                    entry, "removed", phrase("entries before it were set aside, which only a floor does")
                )
            self.set_aside[entry.table_id] += len(forked)
            for record in (record_in(each) for each in forked if each.kind in _RECORDS):
                self._forked_records[record.number, record.revision] = record
            hashes = [*(each.previous for each in forked), entry.previous]
            if [each.digest() for each in forked] != hashes[1:]:
                yield fault_at(
                    entry, "changed", phrase("an entry that was set aside before this one was changed")
                )

    def _way_to(self, hash_: str) -> tuple[str, list[Entry]]:
        """A hash of the journal, and the entries from there to this one that a floor set aside as a fork."""
        forked = branch_to(self._db, hash_)
        return (forked[0].previous if forked else hash_), forked

    def _reveal_faults(self, before: Table, entry: Entry, event: e.CardsTurned) -> _Found:
        for fault in reveal_faults(before, event):
            yield "commitment", fault

    def _round_faults(self, before: Table, entry: Entry, event: e.Event) -> _Found:
        self.rounds += entry.kind == e.RoundEnded.KIND
        for fault in round_faults(before, event):
            yield "round", fault
        # Not among a round's own faults, since a sitting may have begun long before it.
        if isinstance(event, e.RoundEnded) and event.record.players != before.round.players:
            yield "round", phrase("the record names other players than those who were seated")
        if isinstance(event, e.RoundEnded) and (before.game.meter_bet or event.record.claim):
            yield from (
                ("meter", fault) for fault in (*self._loose_ends(), *ending_faults(before, event.record))
            )

    def _correction_faults(self, before: Table, entry: Entry, event: e.RoundCorrected) -> _Found:
        kept = [record_in(each) for each in records_so_far(self._db, entry)[-2:-1]]
        forked = self._forked_records.get((entry.round, event.record.revision - 1))
        earlier = [forked] if forked and not (kept and kept[0].revision == forked.revision) else kept
        if earlier and (rules := rules_named(self._db, earlier[0].rules)):
            yield from (("round", fault) for fault in correction_faults(earlier[0], rules, event))
            reports = [each for _, each in self._reports if each.round == event.record.number]
            if reports or rules.definition.meter_bet or event.by_meter:
                self._reports = [each for each in self._reports if each[1] not in reports]
                yield from (("meter", fault) for fault in revision_faults(earlier[0], rules, event, reports))
        else:
            yield "round", phrase("it corrects a round that is not in this journal")

    def _meter_faults(self, before: Table, entry: Entry, event: e.MeterEvent) -> _Found:
        if isinstance(event, Reported):
            yield from (("meter", fault) for fault in report_faults(before, event))
            if event.round != before.round.number:
                self._reports.append((entry, event))
            if not isinstance(event, e.MeterAnswered) and event.terms.shared:
                self._sharing.add(entry.table_id)
        yield from (("meter", fault) for fault in self.books.faults(before, entry, event))

    def _loose_ends(self) -> Iterator[str]:
        yield from self.books.unfinished()
        reports, self._reports = self._reports, []
        for entry, event in reports:
            place = f"{entry.epoch}:{entry.sequence}"
            yield phrase(
                "entry {place} changes the meter's part in round {round}, which has no such revision",
                place=place,
                round=event.round,
            )

    def _floor_faults(self) -> Iterator[Fault]:
        try:
            yield from self.books.answer_faults(self._desk)
            self.unbooked.update({each: count_unbooked(self._db, each, self._desk) for each in self._sharing})
        except Exception as error:  # As above.
            yield Fault(
                kind="meter",
                message=phrase("the shared meters cannot be checked: {error}", error=str(error)[:200]),
            )

    def _rules_faults(self, before: Table, entry: Entry, event: e.TableConfigured) -> _Found:
        if event.fingerprint != event.rules.live().fingerprint:
            yield "changed", phrase("its rules are not those of its fingerprint")

    def _closing_faults(self, before: Table, entry: Entry, event: e.TableClosed) -> _Found:
        if event.report.tray != before.tray:
            yield "closing", phrase("the closing report's tray is not what the shift's entries add up to")
        epoch, sequence, digits = event.report.head.split(":")
        if hash_at(self._db, entry.table_id, int(epoch), int(sequence)) != digits:
            yield "closing", phrase("the head in the closing report is not in this journal")
