"""What was done to a table's hash chain: which entries were changed, removed, inserted or reordered."""

import sqlite3
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.audit.faults import ChainFault, Fault, fault_at
from dealer_assist.journal.entries import GENESIS, Entry, Head, entries_after, table_ids
from dealer_assist.journal.epochs import cut_short, later_epochs
from dealer_assist.journal.marks import has_collected
from dealer_assist.journal.reading import numbered_entries
from dealer_assist.wording.formats import number
from dealer_assist.wording.language import say, say_counted
from dealer_assist.wording.phrases import Phrase, phrase

_FARTHEST_MOVE = 40  # An entry that was moved farther than this is reported as changed.
_Numbered = tuple[int, Entry]


class Break(NamedTuple):
    kind: ChainFault
    sequence: int
    message: str


class Chain:
    """One epoch, entry by entry. It finds its way back after a break, so each one is told once."""

    def __init__(self, previous: str | None) -> None:
        self._hash = previous  # What the next entry must chain to. None where a break leaves that open.
        self._written = 0  # The sequence number that the last entry was written with.
        self._shift: int | None = 0  # By how much entries have been renumbered since a break.

    def check(self, entry: Entry, following: Entry | None) -> Break | None:
        at, expected = entry.sequence, self._written + 1
        written = at if entry.digest() == entry.hash else _renumbered_from(entry, expected)
        bypassed = following and following.previous == self._hash and entry.previous != following.hash
        if bypassed and written in (None, at, expected):
            self._shift = None
            return Break("inserted", at, phrase("was inserted: the chain passes it by"))

        previous, shift = self._hash, self._shift
        self._hash, self._written = None, expected
        if written is None:
            self._written = max(at - (shift or 0), expected)
            return Break("changed", at, phrase("was changed: it does not match its hash"))
        if written not in (at, expected) and not (following and following.previous == entry.hash):
            self._shift = None
            return Break(
                "reordered", at, phrase("was moved: it was written as entry {written}", written=written)
            )

        self._hash, self._written, self._shift = entry.hash, written, at - written
        if written > expected:
            return Break("removed", expected, Phrase.of(_removed_with, written - expected - 1))
        if written < expected or shift not in (None, self._shift):
            return Break(
                "reordered", at, phrase("was moved: it was written as entry {written}", written=written)
            )
        if previous not in (None, entry.previous):
            return Break(
                "changed", max(at - 1, 1), phrase("was changed and hashed anew: the chain does not close")
            )
        return None


def chained_entries(db: Database, found: Callable[[Fault], object]) -> Iterator[Entry]:
    """Every entry, once its link has been checked. So the journal is read once, for this and the replay."""
    links, place, last_id = Chain(None), None, 0
    for current, after in _with_the_next(numbered_entries(db)):
        entry_id, entry = current
        if entry[:2] != place:
            links, place, last_id = Chain(GENESIS if entry.epoch == 1 else None), entry[:2], 0
        try:
            broken = links.check(entry, after[1] if after and after[1][:2] == place else None)
            if not broken and entry_id < last_id:
                found(fault_at(entry, "reordered", phrase("was stored before the entry that it follows")))
        except TypeError:
            broken = Break("changed", entry.sequence, phrase("was changed: a column holds the wrong type"))
        last_id = 0 if broken else entry_id
        if broken:
            elsewhere = entry._replace(sequence=broken.sequence, round=None)
            at = entry if broken.sequence == entry.sequence else elsewhere
            found(fault_at(at, broken.kind, broken.message))
        yield entry


def _with_the_next(rows: Iterator[_Numbered]) -> Iterator[tuple[_Numbered, _Numbered | None]]:
    """The last that can be read comes too, ahead of the error."""
    current = next(rows, None)
    while current:
        try:
            after = next(rows, None)
        except sqlite3.Error:
            yield current, None
            raise
        yield current, after
        current = after


def old_epoch_faults(db: Database) -> Iterator[Fault]:
    """No later hash covers an old epoch's end. In a table's own file, only a salvage leaves entries there."""
    for table_id in () if has_collected(db) else table_ids(db):
        epochs = list(later_epochs(db, table_id))
        spared = cut_short(epochs)
        for first, began in epochs:
            for entry in entries_after(db, table_id, Head(began.after_epoch, began.after_sequence), 1):
                if entry.epoch < first.epoch and entry.epoch not in spared:
                    yield fault_at(
                        entry,
                        "inserted",
                        phrase("was added after the table went on in epoch {epoch}", epoch=first.epoch),
                    )


def _removed_with(more: int) -> str:
    if not more:
        return say("was removed")
    return say_counted(
        "was removed, with the {count} after it",
        "was removed, with the {count} after it",
        more,
        count=number(more),
    )


def _renumbered_from(entry: Entry, expected: int) -> int | None:
    """The sequence number with which the entry matches its hash."""
    nearby = (expected, *range(entry.sequence - _FARTHEST_MOVE, entry.sequence + _FARTHEST_MOVE + 1))
    return next((number for number in nearby if entry._replace(sequence=number).digest() == entry.hash), None)
