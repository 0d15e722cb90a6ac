"""What a table did with an account, a chip or a badge while it lacked the floor's change."""

from collections.abc import Iterator, Set
from math import inf

from sqlite_utils import Database

from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.registry_changes import Change, acts_of, changes_of, rounds_with
from dealer_assist.registries.reach import SHARED_CHANGES, holder_of
from dealer_assist.table.format.causes import UsedMeanwhile, Withdrawal
from dealer_assist.table.format.events import RegistryChanged, SignedByBadge
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.registries import RegistryChange

_UNDONE_BY: dict[Withdrawal, tuple[RegistryChange, ...]] = {
    "blocked": ("unblocked",),
    "disabled": ("enabled", "new secret"),
    "demoted": ("promoted",),
    "new secret": ("new secret", "disabled"),
}


def unknown_changes(db: Database, at_table: Change, subjects: Set[str]) -> dict[str, list[Change]]:
    """By subject, the floor's changes that a table had not taken before this entry, oldest first.

    What the table never had from the floor is left out.
    """
    entry, registry = at_table.entry, at_table.event.registry
    as_of_ms = {}
    for subject, taken in changes_of(db, entry.table_id, registry, ("from the floor",), subjects).items():
        if last := next((each for each in taken if each.entry.head < entry.head), None):
            as_of_ms[subject] = _as_of_ms(last)
    changes = changes_of(db, DESK, registry, SHARED_CHANGES, as_of_ms.keys())
    return {
        subject: [each for each in reversed(changes.get(subject, [])) if each.entry.at_ms > known_ms]
        for subject, known_ms in as_of_ms.items()
    }


def used_meanwhile(db: Database, arrival: Change, clock_ahead_ms: int) -> Iterator[Alert]:
    """`arrival` is the table's entry of taking rows from the floor. All that it did before is at hand."""
    table, of_chips = arrival.entry.table_id, arrival.event.registry == "chips"
    subjects = {
        each for each in arrival.event.subjects if not of_chips or _may_have_played_blocked(db, table, each)
    }
    for subject, changes in unknown_changes(db, arrival, subjects).items():
        for place, change in enumerate(changes):
            kind = next((each for each in _UNDONE_BY if each == change.event.change), None)
            its_own = change.event.made_at and change.event.made_at.table == table
            if kind is None or its_own or change.entry.at_ms > _as_of_ms(arrival):
                continue
            ends = (each.made_ms for each in changes[place + 1 :] if each.event.change in _UNDONE_BY[kind])
            find = {"staff": _acts, "chips": _plays, "badges": _touches}[arrival.event.registry]
            since_ms, until_ms = change.made_ms + clock_ahead_ms, next(ends, inf) + clock_ahead_ms
            if used := find(db, arrival.entry, subject, kind, since_ms, until_ms):
                yield Alert(kind="floor", chips=(subject,) * of_chips, cause=used)


def _as_of_ms(arrival: Change) -> int:
    return arrival.event.as_of_ms or arrival.entry.at_ms


def _may_have_played_blocked(db: Database, table: str, uid: str) -> bool:
    """Cheap, since a new table takes every chip that the floor has."""
    ever_blocked = db.execute("SELECT 1 FROM chips WHERE uid = ? AND reason != ''", (uid,)).fetchall()
    return bool(ever_blocked and rounds_with(db, table, uid, 0))


def _plays(
    db: Database, arrival: Entry, uid: str, kind: Withdrawal, since_ms: int, until_ms: float
) -> UsedMeanwhile | None:
    """A chip in the round in hand raises an alert at the table itself."""
    played = rounds_with(db, arrival.table_id, uid, since_ms)
    if not (rounds := [(number, began, ended) for number, began, ended in played if began < until_ms]):
        return None
    numbers, began_ms, ended_ms = zip(*rounds, strict=True)
    return UsedMeanwhile(
        table=arrival.table_id,
        change=kind,
        subject=uid,
        first_ms=began_ms[0],
        last_ms=ended_ms[-1],
        rounds=numbers,
    )


def _acts(
    db: Database, arrival: Entry, staff_id: str, kind: Withdrawal, since_ms: int, until_ms: float
) -> UsedMeanwhile | None:
    found = acts_of(db, arrival.table_id, staff_id, since_ms, arrival.head)
    if not (entries := [entry for entry in found if entry.at_ms < until_ms]):
        return None
    # The entries of one command bear one time.
    signatures = {entry.at_ms for entry in entries if entry.approver == staff_id}
    sign_ins = {entry.at_ms for entry in entries if _is_sign_in(entry)}
    names = db.execute("SELECT name FROM staff WHERE id = ?", (staff_id,))
    return UsedMeanwhile(
        table=arrival.table_id,
        change=kind,
        subject=staff_id,
        name=next((name for (name,) in names), ""),
        first_ms=entries[-1].at_ms,
        last_ms=entries[0].at_ms,
        rounds=tuple(sorted({entry.round for entry in entries if entry.round})),
        sign_ins=len(sign_ins),
        steps=len({entry.at_ms for entry in entries if entry.author == staff_id and not _is_sign_in(entry)}),
        signatures=len(signatures),
    )


def _touches(
    db: Database, arrival: Entry, badge: str, kind: Withdrawal, since_ms: int, until_ms: float
) -> UsedMeanwhile | None:
    staff_id, name = holder_of(db, badge)
    found = acts_of(db, arrival.table_id, staff_id, since_ms, arrival.head)
    if not (entries := [entry for entry in found if entry.at_ms < until_ms and _badge_in(entry) == badge]):
        return None
    sign_ins = sum(map(_is_sign_in, entries))
    return UsedMeanwhile(
        table=arrival.table_id,
        change=kind,
        subject=staff_id,
        name=name,
        badge=badge,
        first_ms=entries[-1].at_ms,
        last_ms=entries[0].at_ms,
        rounds=tuple(sorted({entry.round for entry in entries if entry.round})),
        sign_ins=sign_ins,
        signatures=len(entries) - sign_ins,
    )


def _badge_in(entry: Entry) -> str | None:
    event = entry.event() if entry.kind in (RegistryChanged.KIND, SignedByBadge.KIND) else None
    return event.badge.id if isinstance(event, RegistryChanged | SignedByBadge) and event.badge else None


def _is_sign_in(entry: Entry) -> bool:
    event = entry.event() if entry.kind == RegistryChanged.KIND else None
    return isinstance(event, RegistryChanged) and event.change == "signed in"
