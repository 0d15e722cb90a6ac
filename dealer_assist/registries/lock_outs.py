"""Who is locked out, and where. Each table counts wrong PINs for itself, and for each source apart."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.entries import table_ids
from dealer_assist.journal.registry_changes import keeper_of, registry_changes
from dealer_assist.table.format.registries import PinSource

MAX_FAILURES = 5
LOCK_OUT_MS, LONGEST_LOCK_OUT_MS = 5 * 60_000, 60 * 60_000
FORGIVEN_AFTER_MS = 6 * 3_600_000  # One at a time. A right PIN forgives none, or it would cover a guesser.
_MOST_COUNTED = MAX_FAILURES + 4  # Where the lock-out is at its longest.


class Failures(NamedTuple):
    """Of one account from one source."""

    wrong: int = 0
    since_ms: int = 0
    locked_until_ms: int = 0

    def wait_ms(self, now_ms: int) -> int:
        """The upper bound keeps a clock that was set back from lengthening the lock-out."""
        wait_ms = self.locked_until_ms - now_ms
        return wait_ms if 0 < wait_ms <= _lock_out_ms(self.wrong) else 0

    def standing(self, now_ms: int) -> int:
        return max(self.wrong - max(now_ms - self.since_ms, 0) // FORGIVEN_AFTER_MS, 0)

    def and_one(self, now_ms: int) -> "Failures":
        left = self.standing(now_ms)
        since_ms = min(self.since_ms + (self.wrong - left) * FORGIVEN_AFTER_MS, now_ms) if left else now_ms
        wrong = min(left + 1, _MOST_COUNTED)
        return Failures(wrong, since_ms, now_ms + _lock_out_ms(wrong) if wrong >= MAX_FAILURES else 0)


class LockOut(NamedTuple):
    until_ms: int
    source: PinSource | None  # A table of an older release locks an account out everywhere.
    table: str | None = None  # Where it is not here.


def failures_from(db: Database, source: PinSource, staff_id: str | None = None) -> dict[str, Failures]:
    query = f"""SELECT staff_id, count, since_ms, locked_until_ms FROM wrong_pins
        WHERE door = ? AND user = ? {"AND staff_id = ?" if staff_id else ""}"""
    rows = db.execute(query, (source.door, source.user, *filter(None, [staff_id])))
    return {each: Failures(*failures) for each, *failures in rows}


def lock_outs(db: Database, now_ms: int) -> dict[str, list[LockOut]]:
    """By staff id. A floor knows those of its tables from their entries."""
    found, keeper = defaultdict(list), keeper_of(db)
    query = """SELECT staff_id, door, user, count, since_ms, locked_until_ms FROM wrong_pins
        WHERE locked_until_ms > ? AND door IN ('api', 'console')"""
    for staff_id, door, user, *failures in db.execute(query, (now_ms,)):
        if wait_ms := Failures(*failures).wait_ms(now_ms):
            found[staff_id].append(LockOut(now_ms + wait_ms, PinSource(door=door, user=user)))
    for table in (table for table in table_ids(db) if table != keeper):
        for staff_id, lock in _told_by(db, table, now_ms):
            if lock.until_ms > now_ms and lock not in found[staff_id]:
                found[staff_id].append(lock)
    return dict(found)


def _told_by(db: Database, table: str, now_ms: int) -> Iterator[tuple[str, LockOut]]:
    changes = registry_changes(db, table, "staff", ("wrong pins", "locked out", "from the floor"))
    lifted = set[str]()
    for entry, event in takewhile(lambda each: each.entry.at_ms + LONGEST_LOCK_OUT_MS > now_ms, changes):
        if event.change == "from the floor":  # Any change lifts a lock-out.
            lifted.update(event.subjects)
        elif event.guesses:
            for each in event.guesses.wrong:
                if each.id not in lifted:
                    yield each.id, LockOut(each.locked_until_ms, event.guesses.source, table)
        elif lifted.isdisjoint(event.subjects):
            yield event.subjects[0], LockOut(entry.at_ms + LOCK_OUT_MS, None, table)


def _lock_out_ms(wrong: int) -> int:
    return min(
        LOCK_OUT_MS << min(max(wrong, MAX_FAILURES), _MOST_COUNTED) - MAX_FAILURES, LONGEST_LOCK_OUT_MS
    )
