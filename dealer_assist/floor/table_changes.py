"""The floor's answer to a change of a table's registries. It takes over a block or a disable, and says so."""

from collections import defaultdict
from collections.abc import Iterator

from sqlite_utils import Database

from dealer_assist.floor.meanwhile import unknown_changes, used_meanwhile
from dealer_assist.journal.registry_changes import Change
from dealer_assist.registries.staff import Staff
from dealer_assist.registries.states import change_stamp
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.causes import BarredAtTable, Uptake
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.registries import MadeAt
from dealer_assist.table.readings import Observe

_ROWS = {
    "staff": "SELECT NOT active, changed_ms FROM staff WHERE id = ?",
    "chips": "SELECT blocked, changed_ms FROM chips WHERE uid = ?",
}
_BLOCK = "UPDATE chips SET blocked = 1, reason = ?, changed_ms = max(?, changed_ms + 1) WHERE uid = ?"


def follow_change(desk: Runner, db: Database, change: Change) -> Iterator[Alert]:
    """Inside the transaction that stores the table's entry."""
    if change.event.change == "from the floor":
        yield from used_meanwhile(db, change)
    elif (change.event.registry, change.event.change) in (("chips", "blocked"), ("staff", "disabled")):
        yield from _take_over(desk, db, change)


def _take_over(desk: Runner, db: Database, change: Change) -> Iterator[Alert]:
    (entry, event), staff = change, Staff(desk)
    made_at = MadeAt(table=entry.table_id, epoch=entry.epoch, sequence=entry.sequence, at_ms=entry.at_ms)
    people = {person.id: person for person, _ in staff.people()}
    by = people.get(entry.author or "") or _stranger(entry.author)
    by_uptake: dict[Uptake, list[str]] = defaultdict(list)
    unknown = unknown_changes(db, change, set(event.subjects))
    for subject in filter(unknown.__contains__, event.subjects):
        if uptake := _uptake(db, change, subject, unknown[subject]):
            by_uptake[uptake].append(subject)
    for uptake, subjects in by_uptake.items():
        cause = BarredAtTable(made_at=made_at, by=by.name if by else "?", uptake=uptake, reason=event.detail)
        if event.registry == "chips":
            if uptake == "taken":
                _block(desk, change, subjects, by, made_at)
            yield Alert(kind="floor", chips=tuple(subjects), cause=cause)
            continue
        for staff_id in subjects:
            outcome = _disable(staff, staff_id, by, made_at) if uptake == "taken" else uptake
            facts = {"uptake": outcome, "staff_id": staff_id, "name": people[staff_id].name}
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
        return "taken"
    later = {each.event.change for each in unknown if each.entry.at_ms > at_ms}
    if barred or "from the floor" in later:
        return None
    return "overtaken" if later & {"unblocked", "enabled", "new secret"} else "taken"


def _block(desk: Runner, change: Change, uids: list[str], by: Person | None, made_at: MadeAt) -> None:
    event = change.event.model_copy(update={"subjects": tuple(uids), "made_at": made_at})
    rows = [(event.detail, change_stamp(desk.now_ms(), made_at), uid) for uid in uids]
    desk.submit(Observe(event=event), author=by, also=lambda db: db.conn.executemany(_BLOCK, rows))


def _disable(staff: Staff, staff_id: str, by: Person | None, made_at: MadeAt) -> Uptake:
    """A manager who was dismissed must not shut the others out from a table that has yet to hear of it."""
    if by is None or by.role != "manager" or (by, True) not in staff.people():
        return "no_manager"
    if staff.is_only_manager(staff_id):
        return "only_manager"
    staff.disable(staff_id, by, made_at)
    return "taken"
