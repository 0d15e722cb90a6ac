"""Every entry against the state that the entries before it lead to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice

from sqlite_utils import Database

from dealer_assist.audit.faults import Fault, FaultKind, fault_at
from dealer_assist.audit.resettling import correction_faults, reveal_faults, round_faults
from dealer_assist.journal.checkpoints import load_checkpoint
from dealer_assist.journal.entries import GENESIS, Entry, Head, hash_at
from dealer_assist.journal.epochs import branch_hashes, records_so_far
from dealer_assist.journal.lookups import rules_named
from dealer_assist.journal.reading import event_in, numbered_entries, record_in
from dealer_assist.journal.set_aside import branch_to
from dealer_assist.table.apply import apply
from dealer_assist.table.format import events as e
from dealer_assist.table.state import Table

# One stage at a time over a batch keeps its code in the processor's cache.
_BATCH = 150


@dataclass(slots=True)
class _Item:
    entry: Entry
    event: e.Event = field(init=False)
    before: Table = field(init=False)
    dropped: bool = False  # Later stages pass it over.
    faults: tuple[Fault, ...] = ()

    def add(self, kind: FaultKind, message: str) -> None:
        self.faults += (fault_at(self.entry, kind, message),)


class Replay:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.entries = self.rounds = 0
        self.heads: dict[str, str] = {}
        self._replayed: tuple[object, ...] = ()  # The table and epoch of the last entry.
        self._table, self._checkpoint = Table(), (Table(), Head())
        self._branches: dict[str, Table | None] = {}  # The state at each hash that an epoch goes on from.

    def faults(self, progress: Callable[[int], object]) -> Iterator[Fault]:
        items = (_Item(entry) for _, entry in numbered_entries(self._db))
        while batch := list(islice(items, _BATCH)):
            for stage in (_read, self._replay, self._judge):
                for item in batch:
                    try:
                        if not item.dropped:
                            stage(item)
                    except (
                        Exception
                    ) as error:  # A forged row can hold anything, and the rest is still checked.
                        cause = "it is no valid event" if isinstance(error, ValueError) else str(error)[:200]
                        item.add("unreadable", f"cannot be replayed: {cause}")
                        item.dropped = True
            yield from (fault for item in batch for fault in item.faults)
            last = {str(item.entry.table_id): item.entry for item in batch}
            self.heads |= {table: str(entry.head) for table, entry in last.items()}
            self.entries += len(batch)
            progress(self.entries)

    def _replay(self, item: _Item) -> None:
        entry = item.entry
        if entry[:2] != self._replayed:
            self._begin_epoch(item)
        item.before = self._table
        self._table = apply(self._table, item.event)
        if entry.hash in self._branches:
            self._branches[entry.hash] = self._table
        state, head = self._checkpoint
        if entry.hash == head.hash and entry.head == head and self._table != state:
            item.add("checkpoint", "its checkpoint is not the state that the entries lead to")

    def _begin_epoch(self, item: _Item) -> None:
        entry = item.entry
        new_table, self._replayed = entry[:1] != self._replayed[:1], entry[:2]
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
                item.add("removed", "its epoch goes on from an entry that is not in this journal")
            hashes = [*(each.previous for each in forked), entry.previous]
            if [each.digest() for each in forked] != hashes[1:]:
                item.add("changed", "an entry that was set aside before this one was changed")

    def _way_to(self, hash_: str) -> tuple[str, list[Entry]]:
        """A hash of the journal, and the entries from there to this one that a floor set aside as a fork."""
        forked = branch_to(self._db, hash_)
        return (forked[0].previous if forked else hash_), forked

    def _judge(self, item: _Item) -> None:
        entry, event, before = item.entry, item.event, item.before
        match event:
            case e.CardsTurned():
                for fault in reveal_faults(before, event):
                    item.add("commitment", fault)
            case e.SeatsSettled() | e.RoundSettled() | e.RoundEnded():
                self.rounds += isinstance(event, e.RoundEnded)
                for fault in round_faults(before, event):
                    item.add("round", fault)
            case e.RoundCorrected():
                earlier = [record_in(each) for each in records_so_far(self._db, entry)[-2:-1]]
                if earlier and (rules := rules_named(self._db, earlier[0].rules)):
                    for fault in correction_faults(earlier[0], rules, event):
                        item.add("round", fault)
                else:
                    item.add("round", "it corrects a round that is not in this journal")
            case e.TableConfigured() if event.fingerprint != event.rules.live().fingerprint:
                item.add("changed", "its rules are not those of its fingerprint")
            case e.TableClosed(report=report):
                if report.tray != before.tray:
                    item.add("closing", "the closing report's tray is not what the shift's entries add up to")
                epoch, sequence, digits = report.head.split(":")
                if hash_at(self._db, entry.table_id, int(epoch), int(sequence)) != digits:
                    item.add("closing", "the head in the closing report is not in this journal")


def _read(item: _Item) -> None:
    item.event = item.entry.event()
