"""The floor's answer to a change of a table's registries. It takes over a block or a disable, and says so."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from sqlite_utils import Database

from dealer_assist.floor.meanwhile import unknown_changes, used_meanwhile
from dealer_assist.journal.entries import entry_at
from dealer_assist.journal.registry_changes import Change
from dealer_assist.registries.reach import holder_of, unanswered_bars
from dealer_assist.registries.staff import Staff
from dealer_assist.registries.states import change_stamp
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.causes import BarredAtTable, Uptake
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.registries import MadeAt, Registry
from dealer_assist.table.readings import Observe

_ROWS = {
    "staff": "SELECT NOT active, changed_ms FROM staff WHERE id = ?",
    "chips": "SELECT blocked, changed_ms FROM chips WHERE uid = ?",
    "badges": "SELECT blocked, changed_ms FROM badges WHERE id = ?",
}
_KEYS = {"chips": "uid", "badges": "id"}


def follow_change(desk: Runner, db: Database, change: Change, clock_ahead_ms: int) -> Iterator[Alert]:
    """Inside the transaction that stores the table's entry."""
    if change.event.registry == "players":
        return
    if change.event.change == "from the floor":
        yield from used_meanwhile(db, change, clock_ahead_ms)
    elif change.event.change in ("blocked", "disabled"):
        yield from _take_over(desk, db, change)


def take_over_earlier_bars(desk: Runner, db: Database, table: str) -> Iterator[Alert]:
    """Those that an earlier release collected, and left at their table."""
    registries: tuple[Registry, ...] = ("chips", "staff")
    for registry in registries:
        for change, subjects in reversed(list(unanswered_bars(db, table, registry, None))):
            event = change.event.model_copy(update={"subjects": subjects})
            yield from _take_over(desk, db, change._replace(event=event))


def _take_over(desk: Runner, db: Database, change: Change) -> Iterator[Alert]:
    (entry, event), staff = change, Staff(desk)
    made_at = MadeAt(table=entry.table_id, epoch=entry.epoch, sequence=entry.sequence, at_ms=entry.at_ms)
    people = {person.id: person for person, _ in staff.people()}
    first = event.made_at and entry_at(db, entry.table_id, event.made_at.epoch, event.made_at.sequence)
    author = (first or entry).author  # A table restates a bar that is older than the floor's row.
    by = people.get(author or "") or _stranger(author)
    by_uptake: dict[Uptake, list[str]] = defaultdict(list)
    unknown = unknown_changes(db, change, set(event.subjects))
    for subject in filter(unknown.__contains__, event.subjects):
        if uptake := _uptake(db, change, subject, unknown[subject]):
            by_uptake[uptake].append(subject)
    for uptake, subjects in by_uptake.items():
        cause = BarredAtTable(made_at=made_at, by=by.name if by else "?", uptake=uptake, reason=event.detail)
        if event.registry != "staff" and uptake != "overtaken":
            _block(desk, db, change, subjects, by, made_at)
        if event.registry == "chips":
            yield Alert(kind="floor", chips=tuple(subjects), cause=cause)
            continue
        for subject in subjects:
            if event.registry == "badges":
                staff_id, name = holder_of(db, subject)
                facts = {"badge": subject, "staff_id": staff_id, "name": name}
            else:
                outcome = _disable(staff, subject, by, made_at) if uptake == "taken" else uptake
                facts = {"uptake": outcome, "staff_id": subject, "name": people[subject].name}
            yield Alert(kind="floor", cause=cause.model_copy(update=facts))


def _stranger(staff_id: str | None) -> Person | None:
    """An account that the table had before it joined. It has no standing at the floor."""
    return Person(id=staff_id, name=staff_id, role="auditor") if staff_id else None


def _uptake(db: Database, change: Change, subject: str, unknown: list[Change]) -> Uptake | None:
    """None where there is nothing to do or say. A new floor journal meets every old block again."""
    row = db.execute(_ROWS[change.event.registry], (subject,)).fetchone()
    if row is None:
        return None
    (barred, changed_ms), at_ms = row, change.entry.at_ms
    if changed_ms <= at_ms:
        return "already" if barred and change.event.registry != "staff" else "taken"
    later = {each.event.change for each in unknown if each.entry.at_ms > at_ms}
    if barred or "from the floor" in later:
        return None
    return "overtaken" if later & {"unblocked", "enabled", "new secret"} else "taken"


def _block(
    desk: Runner, db: Database, change: Change, uids: list[str], by: Person | None, made_at: MadeAt
) -> None:
    """One that is blocked already keeps its reason, and is sent anew so that the table knows."""
    by_reason, table, key = defaultdict(list), change.event.registry, _KEYS[change.event.registry]
    block = f"UPDATE {table} SET blocked = 1, reason = ?, changed_ms = max(?, changed_ms + 1) WHERE {key} = ?"
    for uid in uids:
        earlier = db.execute(f"SELECT reason FROM {table} WHERE {key} = ? AND blocked", (uid,)).fetchone()
        by_reason[earlier[0] if earlier else change.event.detail].append(uid)
    for reason, own in by_reason.items():
        event = change.event.model_copy(update={"subjects": tuple(own), "made_at": made_at, "detail": reason})
        rows = [(reason, change_stamp(desk.now_ms(), made_at), uid) for uid in own]
        desk.submit(Observe(event=event), author=by, also=partial(_write, block, rows))


def _write(statement: str, rows: list[tuple[str, int, str]], db: Database) -> None:
    db.conn.executemany(statement, rows)


def _disable(staff: Staff, staff_id: str, by: Person | None, made_at: MadeAt) -> Uptake:
    """A manager who was dismissed must not shut the others out from a table that has yet to hear of it."""
    if by is None or by.role != "manager" or (by, True) not in staff.people():
        return "no_manager"
    if staff.is_only_manager(staff_id):
        return "only_manager"
    staff.disable(staff_id, by, made_at)
    return "taken"
