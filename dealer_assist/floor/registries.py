"""Staff accounts and chips: kept at the floor, and copied through a stream to every table."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, Literal

from nats.js import JetStreamContext
from nats.js.errors import NotFoundError
from sqlite_utils import Database

from dealer_assist.files.floor_section import DESK
from dealer_assist.floor.broker import parsed
from dealer_assist.floor.messages import REGISTRY_STREAM, REGISTRY_SUBJECT, ChipRow, Rows, StaffRow
from dealer_assist.journal.entries import Head, entries_after
from dealer_assist.journal.marks import position_in, read_mark, write_mark
from dealer_assist.journal.store import Store
from dealer_assist.registries.chips import ChipRegistry
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.readings import Observe

_RECEIVED, _SENT, _LAST = "registry received", "registry sent", "registry last"
_ROWS_PER_MESSAGE = 500  # A table stores one message at a time, and the dealer waits for that.
_LOCAL_CHANGES = ("signed in", "locked out")

_Registry = Literal["staff", "chips"]
_ROW_OF: dict[_Registry, type[StaffRow | ChipRow]] = {"staff": StaffRow, "chips": ChipRow}


async def find_place(js: JetStreamContext, store: Store) -> None:
    """A broker can lose its last messages in a power cut, and use their numbers again. Then start over."""
    with store.reading() as db:
        last = read_mark(db, _LAST)
    if last is None:
        return
    position, digest = last
    try:
        data = (await js.get_msg(REGISTRY_STREAM, position)).data
    except NotFoundError:
        data = None
    if digest != _digest(data):
        with store.transaction() as db:
            for mark in (_RECEIVED, _SENT, _LAST):
                write_mark(db, mark, None)


async def receive_rows(js: JetStreamContext, runner: Runner, chips: ChipRegistry) -> None:
    """Take what the stream has gained. Message by message, since a table may not create consumers."""
    store, info = runner.recorder.store, await js.stream_info(REGISTRY_STREAM)
    stream = str(info.created)
    with store.reading() as db:
        done = position_in(db, _RECEIVED, stream)
    for position in range(max(done + 1, info.state.first_seq), info.state.last_seq + 1):
        data = (await js.get_msg(REGISTRY_STREAM, position)).data
        rows = parsed(Rows, data) or Rows(staff=(), chips=())
        with store.lock:
            _take(runner, "staff", rows.staff)
            if _take(runner, "chips", rows.chips):
                chips.forget()
            with store.transaction() as db:
                _mark_received(db, stream, position, data)


async def send_rows(js: JetStreamContext, desk: Runner, stream: str) -> None:
    """The desk's own entries say what has changed. A new stream, or a new epoch, gets everything."""
    store = desk.recorder.store
    with store.reading() as db:
        head = desk.recorder.head
        course = f"{stream}/{head.epoch}"
        done = position_in(db, _SENT, course)
        staff, uids = (_changed_keys(db, table, head._replace(sequence=done)) for table in ("staff", "chips"))
    for start in range(0, max(len(staff), len(uids)), _ROWS_PER_MESSAGE):
        part = slice(start, start + _ROWS_PER_MESSAGE)
        with store.reading() as db:
            rows = Rows(staff=_stored(db, "staff", staff[part]), chips=_stored(db, "chips", uids[part]))
        data = rows.model_dump_json().encode()
        ack = await js.publish(REGISTRY_SUBJECT, data)
        with store.transaction() as db:
            _mark_received(db, stream, ack.seq, data)
    with store.transaction() as db:
        write_mark(db, _SENT, (course, head.sequence))


def _mark_received(db: Database, stream: str, position: int, data: bytes | None) -> None:
    write_mark(db, _RECEIVED, (stream, position))
    write_mark(db, _LAST, (position, _digest(data)))


def _digest(data: bytes | None) -> str:
    return hashlib.sha256(data or b"").hexdigest()


def _changed_keys(db: Database, table: _Registry, since: Head) -> list[str]:
    if not since.sequence:
        return [key for (key,) in db.execute(f"SELECT {_columns(table)[0]} FROM {table}")]
    events = (entry.event() for entry in entries_after(db, DESK, since) if entry.kind == RegistryChanged.KIND)
    changes = (event for event in events if isinstance(event, RegistryChanged) and event.registry == table)
    return list({key: None for each in changes if each.change not in _LOCAL_CHANGES for key in each.subjects})


def _columns(table: _Registry) -> list[str]:
    """The key comes first."""
    return list(_ROW_OF[table].model_fields)


def _stored(db: Database, table: _Registry, keys: Iterable[str]) -> Any:
    columns = _columns(table)
    query = f"SELECT {', '.join(columns)} FROM {table} WHERE {columns[0]} = ?"
    return tuple(_ROW_OF[table](**row) for key in keys for row in db.query(query, (key,)))


def _take(runner: Runner, table: _Registry, rows: Sequence[StaffRow | ChipRow]) -> bool:
    """An older row undoes no change at the desk. At a table it wins, but never lifts a block."""
    key, at_desk = attrgetter(_columns(table)[0]), runner.recorder.table_id == DESK
    with runner.recorder.store.reading() as db:
        known = {key(row): row for row in _stored(db, table, map(key, rows))}
    changed = [
        row
        for row in rows
        if (old := known.get(key(row))) != row
        and not (old and old.changed_ms > row.changed_ms and (at_desk or old.blocked))
    ]
    if changed:
        event = RegistryChanged(registry=table, change="from the floor", subjects=tuple(map(key, changed)))
        runner.submit(Observe(event=event), also=partial(_write, table, changed))
    return bool(changed)


def _write(table: _Registry, rows: Sequence[StaffRow | ChipRow], db: Database) -> None:
    columns = _columns(table)
    updates = [f"{column} = excluded.{column}" for column in columns[1:]]
    if table == "staff":
        # As at the floor, a changed account starts afresh: no lock-out, and no sign-in under the old PIN.
        updates += ["failures = 0", "locked_until_ms = 0"]
        db.conn.executemany("DELETE FROM sign_ins WHERE staff_id = :id", (row.model_dump() for row in rows))
    values = ", ".join(f":{column}" for column in columns)
    insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({values})"
    upsert = f"{insert} ON CONFLICT DO UPDATE SET {', '.join(updates)}"
    db.conn.executemany(upsert, (row.model_dump() for row in rows))
