"""The registries: kept at the floor, and copied through a stream to every table."""

import hashlib
import json
from collections.abc import Container, Iterable, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from nats.js import JetStreamContext
from nats.js.errors import NotFoundError
from sqlite_utils import Database

from dealer_assist.files.floor_section import DESK
from dealer_assist.floor.broker import parsed
from dealer_assist.floor.messages import (
    REGISTRY_STREAM,
    REGISTRY_SUBJECT,
    BadgeRow,
    ChipRow,
    PlayerRow,
    Rows,
    StaffRow,
)
from dealer_assist.floor.standing_bars import Row, barred, restate, standing_bars, with_own_bar
from dealer_assist.journal.entries import Head, entries_after
from dealer_assist.journal.lookups import last_written_ms
from dealer_assist.journal.marks import position_in, read_mark, write_mark
from dealer_assist.journal.players import write_players
from dealer_assist.journal.registry_changes import changes_of
from dealer_assist.journal.registry_check import subjects_of
from dealer_assist.journal.store import Store
from dealer_assist.journal.wrecks import open_wreck
from dealer_assist.registries.badges import write_badges
from dealer_assist.registries.chips import ChipRegistry
from dealer_assist.registries.reach import SHARED_CHANGES, is_of_this_floor, unanswered_bars
from dealer_assist.registries.staff import write_accounts
from dealer_assist.registries.states import account_state, badge_state, chips_states, players_states
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import AccountState, Registry
from dealer_assist.table.format.sittings import PlayerState
from dealer_assist.table.readings import Observe

_RECEIVED, _SENT, _LAST, _HELD = "registry received", "registry sent", "registry last", "registry held"
_AS_OF = "rows as of"
_CAUGHT_UP = "registry has format 5"
_ROWS_PER_MESSAGE = 500  # A table stores one message at a time, and the dealer waits for that.

_ROW_OF: dict[Registry, type[Row]] = {
    "staff": StaffRow,
    "chips": ChipRow,
    "badges": BadgeRow,
    "players": PlayerRow,
}


def held_by(store: Store) -> Head:
    """The floor's entry up to which this file has all changes."""
    with store.reading() as db:
        return Head(*read_mark(db, _HELD) or ())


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
    elif (rows := parsed(Rows, data or b"")) and rows.through and rows.through != held_by(store):
        with store.transaction() as db:  # An older release took that message.
            write_mark(db, _HELD, rows.through)


async def receive_rows(js: JetStreamContext, runner: Runner, chips: ChipRegistry) -> None:
    """Take what the stream has gained. Message by message, since a table may not create consumers."""
    store, info = runner.recorder.store, await js.stream_info(REGISTRY_STREAM)
    stream = str(info.created)
    with store.reading() as db:
        done, caught_up = position_in(db, _RECEIVED, stream), read_mark(db, _CAUGHT_UP)
    if not caught_up:
        await _catch_up(js, runner, range(max(info.state.first_seq, 1), min(done, info.state.last_seq) + 1))
    for position in range(max(done + 1, info.state.first_seq), info.state.last_seq + 1):
        data = (await js.get_msg(REGISTRY_STREAM, position)).data
        rows = parsed(Rows, data) or Rows(staff=(), chips=())
        with store.lock:
            _take(runner, "staff", rows.staff, rows.as_of_ms, rows.added)
            if _take(runner, "chips", rows.chips, rows.as_of_ms):
                chips.forget()
            _take(runner, "badges", rows.badges, rows.as_of_ms)
            _take(runner, "players", rows.players, rows.as_of_ms)
            with store.transaction() as db:
                _mark_received(db, stream, position, data, rows)


async def _catch_up(js: JetStreamContext, runner: Runner, positions: range) -> None:
    """Once, for the messages that an older release has taken without their badges and players."""
    latest: dict[Registry, dict[str, Row]] = {"badges": {}, "players": {}}
    as_of_ms = 0
    for position in positions:
        if rows := parsed(Rows, (await js.get_msg(REGISTRY_STREAM, position)).data):
            latest["badges"] |= {row.id: row for row in rows.badges}
            latest["players"] |= {row.number: row for row in rows.players}
            as_of_ms = rows.as_of_ms
    for table, by_key in latest.items():
        found = list(by_key.values())
        for start in range(0, len(found), _ROWS_PER_MESSAGE):
            with runner.lock:
                _take(runner, table, found[start : start + _ROWS_PER_MESSAGE], as_of_ms)
    with runner.recorder.store.transaction() as db:
        write_mark(db, _CAUGHT_UP, True)


async def send_rows(js: JetStreamContext, desk: Runner, stream: str) -> None:
    """The desk's own entries say what has changed. A new stream, or a new epoch, gets everything."""
    store = desk.recorder.store
    with store.reading() as db:
        head = desk.recorder.head
        course = f"{stream}/{head.epoch}"
        done = position_in(db, _SENT, course)
        since = head._replace(sequence=done)
        staff, uids, badges = (_changed_keys(db, table, since) for table in ("staff", "chips", "badges"))
        players = _changed_keys(db, "players", since)
        # Even with nothing to send, the tables must learn once which entry their copies stand at.
        unannounced = head.sequence > 0 and not is_of_this_floor(db, held_by(store))
    starts = range(0, max(len(staff), len(uids), len(badges), len(players), unannounced), _ROWS_PER_MESSAGE)
    for start in starts:
        part = slice(start, start + _ROWS_PER_MESSAGE)
        with store.reading() as db:
            rows = Rows(
                staff=_stored(db, "staff", staff[part]),
                chips=_stored(db, "chips", uids[part]),
                badges=_stored(db, "badges", badges[part]),
                players=_stored(db, "players", players[part]),
                added=_added(db, staff[part], since),
                as_of_ms=desk.now_ms(),
                through=head if start == starts[-1] else None,
            )
        data = rows.model_dump_json().encode()
        ack = await js.publish(REGISTRY_SUBJECT, data)
        with store.transaction() as db:
            _mark_received(db, stream, ack.seq, data, rows)
    with store.transaction() as db:
        write_mark(db, _SENT, (course, head.sequence))


async def copy_rows(js: JetStreamContext, db: Database) -> None:
    """The registries as the stream leaves them, with no entry, into a file that only stands for the floor."""
    info = await js.stream_info(REGISTRY_STREAM)
    for position in range(max(info.state.first_seq, 1), info.state.last_seq + 1):
        data = (await js.get_msg(REGISTRY_STREAM, position)).data
        rows = parsed(Rows, data) or Rows(staff=(), chips=())
        _write("staff", rows.staff, db)
        _write("chips", rows.chips, db)
        _write("badges", rows.badges, db)
        _write("players", rows.players, db)
        _mark_received(db, str(info.created), position, data, rows)
        write_mark(db, _AS_OF, rows.as_of_ms)


def adopt_rows(runner: Runner, floor: Database) -> None:
    """A rebuilt journal can hold rows of the floor's that its entries never took. They take them now."""
    store, as_of_ms = runner.recorder.store, read_mark(floor, _AS_OF) or last_written_ms(floor, DESK)
    for table in (each for each in _ROW_OF if floor.table(each).exists()):
        with store.transaction() as db:
            recorded = {each.key: each.recorded or {} for each in subjects_of(db, table) if each.difference}
            keys = list(recorded)
            bars = unanswered_bars(db, runner.recorder.table_id, table, None)
            barred_here = {key for _, named in bars for key in named}
            key = attrgetter(column := _columns(table)[0])
            for start in range(0, len(keys), _ROWS_PER_MESSAGE):
                found = _stored(floor, table, keys[start : start + _ROWS_PER_MESSAGE])
                rows = [row for row in found if row.blocked or key(row) not in barred_here]
                db.conn.executemany(f"DELETE FROM {table} WHERE {column} = ?", ((key(row),) for row in rows))
                for row in rows:  # A bar on the record is weighed as it would be in the table's own row.
                    own = recorded[key(row)]
                    if not row.blocked and (own.get("blocked") or not own.get("active", True)):
                        _write(table, [barred(row, str(own.get("reason", "")), 1)], db)
                _take(runner, table, rows, as_of_ms)


def copy_place(source: Path, store: Store) -> None:
    """Of the file that gave the rows. From its start, the stream would bring back old PINs for a while."""
    with open_wreck(source) as wreck, store.transaction() as db:
        for row in wreck.rows("floor_marks", ["name"]):
            if row["name"] in (_RECEIVED, _LAST, _HELD):
                write_mark(db, row["name"], json.loads(row["value"]))


def _mark_received(db: Database, stream: str, position: int, data: bytes | None, rows: Rows) -> None:
    write_mark(db, _RECEIVED, (stream, position))
    write_mark(db, _LAST, (position, _digest(data)))
    if rows.through:
        write_mark(db, _HELD, rows.through)


def _digest(data: bytes | None) -> str:
    return hashlib.sha256(data or b"").hexdigest()


def _changed_keys(db: Database, table: Registry, since: Head) -> list[str]:
    if not since.sequence:
        return [key for (key,) in db.execute(f"SELECT {_columns(table)[0]} FROM {table}")]
    events = (entry.event() for entry in entries_after(db, DESK, since) if entry.kind == RegistryChanged.KIND)
    changes = (event for event in events if isinstance(event, RegistryChanged) and event.registry == table)
    return list({key: None for each in changes if each.change in SHARED_CHANGES for key in each.subjects})


def _added(db: Database, ids: Iterable[str], since: Head) -> tuple[str, ...]:
    changes = changes_of(db, DESK, "staff", ("added", "enabled", "new secret"), set(ids))
    return tuple(
        staff_id
        for staff_id, [last, *_] in changes.items()
        if last.event.change == "added" and (not since.sequence or last.entry.head[:2] > since[:2])
    )


def _columns(table: Registry) -> list[str]:
    """The key comes first."""
    return list(_ROW_OF[table].model_fields)


def _stored(db: Database, table: Registry, keys: Iterable[str]) -> Any:
    columns = _columns(table)
    query = f"SELECT {', '.join(columns)} FROM {table} WHERE {columns[0]} = ?"
    return tuple(_ROW_OF[table](**row) for key in keys for row in db.query(query, (key,)))


def _take(
    runner: Runner, table: Registry, rows: Sequence[Row], as_of_ms: int, added: Container[str] = ()
) -> bool:
    """An older row undoes no change at the desk. At a table it wins, but never lifts a bar.

    Nor does a row that was written without knowing of the bar: the floor is told of that again.
    """
    table_id, key = runner.recorder.table_id, attrgetter(_columns(table)[0])
    at_desk, changed = table_id == DESK, list[Row]()
    with runner.recorder.store.reading() as db:
        known = {key(row): row for row in _stored(db, table, map(key, rows))}
        bars = {name for name, old in known.items() if old.blocked and not at_desk}
        contested = {key(row): (known[key(row)], row) for row in rows if key(row) in bars and not row.blocked}
        standing = standing_bars(db, table_id, table, contested, added)
    for row in rows:
        old = known.get(key(row))
        row = row if at_desk else with_own_bar(row, old)
        if old and key(row) in standing:
            changed.append(barred(row, old.reason, max(runner.now_ms(), row.changed_ms + 1)))
        elif old != row and not (old and old.changed_ms > row.changed_ms and (at_desk or old.blocked)):
            changed.append(row)
    if changed:
        event = RegistryChanged(
            registry=table,
            change="from the floor",
            subjects=tuple(map(key, changed)),
            accounts=tuple(_account(row) for row in changed if isinstance(row, StaffRow)),
            chips=chips_states(
                (row.value, row.blocked, row.reason) for row in changed if isinstance(row, ChipRow)
            ),
            players=players_states(_player(row) for row in changed if isinstance(row, PlayerRow)),
            badges=tuple(badge_state(row.model_dump()) for row in changed if isinstance(row, BadgeRow)),
            as_of_ms=as_of_ms,
        )
        runner.submit(Observe(event=event), also=partial(_write, table, changed))
        restate(runner, table, {name: known[name].reason for name in sorted(standing)})
    return bool(changed)


def _account(row: StaffRow) -> AccountState:
    return account_state(Person(id=row.id, name=row.name, role=row.role), row.active, row.secret_hash)


def _player(row: PlayerRow) -> PlayerState:
    return PlayerState(**row.model_dump(exclude={"changed_ms"}))


def _write(table: Registry, rows: Sequence[Row], db: Database) -> None:
    values = [row.model_dump() for row in rows]
    if table == "staff":
        write_accounts(values, db)
    elif table == "badges":
        write_badges(values, db)
    elif table == "players":
        write_players(values, db)
    else:
        columns = _columns(table)
        names, places = ", ".join(columns), ", ".join(f":{column}" for column in columns)
        db.conn.executemany(f"INSERT OR REPLACE INTO chips ({names}) VALUES ({places})", values)
