"""The accounts, chips, badges and sign-ins that a file holds, against those that its entries give."""

import heapq
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, get_args

from sqlite_utils import Database

from dealer_assist.journal.registry_changes import intact_changes, keepers_of, registry_changes
from dealer_assist.table.format.differences import Altered, Column, Difference, Part
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.registries import ATTEMPTS, SIGN_IN_MS, Registry, RegistryChange, seal_of

Values = dict[str, Any]  # By column.

COLUMNS: dict[Registry, tuple[Column, ...]] = {
    "staff": ("name", "role", "active", "pin"),
    "chips": ("value", "blocked", "reason"),
    "players": ("card_of", "bar", "until", "erased"),
    "badges": ("holder", "blocked", "reason", "number"),
}
SEALED: dict[Registry, Column] = {"staff": "pin", "badges": "number"}  # Stored as `secret_hash`.
_ROWS: dict[Registry, str] = {
    "staff": "SELECT CAST(id AS TEXT) COLLATE BINARY, name, role, active, secret_hash FROM staff ORDER BY 1",
    "chips": "SELECT CAST(uid AS TEXT) COLLATE BINARY, value, blocked, reason FROM chips ORDER BY 1",
    "badges": "SELECT CAST(id AS TEXT) COLLATE BINARY, holder, blocked, reason, secret_hash FROM badges"
    " ORDER BY 1",
    "players": """SELECT CAST(number AS TEXT) COLLATE BINARY, card_of, bar, until, erased
        FROM players ORDER BY 1""",
}
_PARTS: dict[Registry, Part] = {"staff": "account", "chips": "chip", "badges": "badge", "players": "player"}
_CHANGES = tuple(kind for kind in get_args(RegistryChange) if kind not in ATTEMPTS)
_OLD_COUNT = re.compile(r"(\d{1,7}) × ([\d,]{1,18})(?:\.(\d\d))?(?:, |$)")
_SIGN_IN_SLACK_MS = 60_000  # Between a sign-in and its entry.


class Subject(NamedTuple):
    """An account, a chip or a badge. An entry of format 1 or 2 leaves some of `recorded` out."""

    registry: Registry
    key: str
    found: Values | None
    recorded: Values | None

    @property
    def is_recorded_in_part(self) -> bool:
        return self.recorded is not None and len(self.recorded) < len(COLUMNS[self.registry])

    @property
    def difference(self) -> Difference | None:
        part, found, recorded = _PARTS[self.registry], self.found, self.recorded
        if found is None or recorded is None:
            return Difference(part=part, name=self.key, how="dropped" if found is None else "planted")
        columns = tuple(
            Altered(column=column, found=_shown(found[column]), recorded=recorded[column])
            for column in COLUMNS[self.registry]
            if column in recorded and found[column] != recorded[column]
        )
        return Difference(part=part, name=self.key, how="altered", columns=columns) if columns else None


def registry_differences(db: Database) -> Iterator[Difference]:
    for registry in COLUMNS:
        yield from filter(None, (subject.difference for subject in subjects_of(db, registry)))
    yield from sign_in_differences(db)


def subjects_of(db: Database, registry: Registry) -> Iterator[Subject]:
    """In the order of their keys. The entries are replayed in a temporary file, so memory stays flat."""
    columns = COLUMNS[registry]
    # If it is not read to its end, whichever thread collects it closes the file.
    with closing(sqlite3.connect("", check_same_thread=False)) as scratch:
        scratch.execute(f"CREATE TABLE record (key PRIMARY KEY, {', '.join(columns)}) WITHOUT ROWID")
        for event in intact_changes(db, registry, _CHANGES):
            _replay(scratch, event)
        # An earlier release's file has fewer registries.
        held = db.execute(_ROWS[registry]) if db.table(registry).exists() else ()
        found = ((key or "", True, row) for key, *row in held)
        recorded = ((key, False, row) for key, *row in scratch.execute("SELECT * FROM record ORDER BY key"))
        for key, rows in groupby(heapq.merge(found, recorded, key=itemgetter(0)), itemgetter(0)):
            both: dict[bool, Values] = {
                is_found: dict(zip(columns, row, strict=True)) for _, is_found, row in rows
            }
            if True in both and (sealed := SEALED.get(registry)):
                both[True][sealed] = seal_of(str(both[True][sealed]))
            if False in both:
                both[False] = {column: value for column, value in both[False].items() if value is not None}
            yield Subject(registry, key, both.get(True), both.get(False))


def sign_in_differences(db: Database) -> Iterator[Difference]:
    """Each open one has its entry. That of an older release names no token, and covers any one."""
    rows = db.execute("SELECT token_hash, staff_id, CAST(expires_ms AS INTEGER) FROM sign_ins").fetchall()
    for keeper in keepers_of(db):
        for entry, event in registry_changes(db, keeper, "staff", ("signed in",)):
            if not rows:
                return
            for row in rows:
                token, staff_id, expires_ms = row
                in_time = abs((expires_ms or 0) - SIGN_IN_MS - entry.at_ms) <= _SIGN_IN_SLACK_MS
                if in_time and event.subjects == (staff_id,) and event.token in ("", token):
                    rows.remove(row)
                    break
    yield from (Difference(part="sign-in", name=str(staff_id), how="planted") for _, staff_id, _ in rows)


def _replay(scratch: sqlite3.Connection, event: RegistryChanged) -> None:
    def put(rows: Sequence[Sequence[object]]) -> None:
        places = ", ?" * len(COLUMNS[event.registry])
        scratch.executemany(f"INSERT OR REPLACE INTO record VALUES (?{places})", rows)

    def for_each(statement: str, *values: object) -> None:
        scratch.executemany(statement, ((*values, key) for key in event.subjects))

    match event.registry, event.change:
        case _, "struck":
            for_each("DELETE FROM record WHERE key = ?")
        case _, "blocked" | "unblocked":
            for_each(
                "UPDATE record SET blocked = ?, reason = ? WHERE key = ?",
                event.change == "blocked",
                event.detail,
            )
        case "players", _:
            put([(key, "", "", "", False) for key in event.subjects])
            put([(each.number, each.card_of, each.bar, each.until, each.erased) for each in event.players])
        case "staff", _ if event.accounts:
            put([(each.id, each.name, each.role, each.active, each.seal) for each in event.accounts])
        case "badges", _:
            put([(each.id, each.holder, each.blocked, each.reason, each.seal) for each in event.badges])
        case "chips", _ if event.chips:
            keys = iter(event.subjects)
            states = ((each, zip(range(each.count), keys, strict=False)) for each in event.chips)
            put([(key, each.value, each.blocked, each.reason) for each, run in states for _, key in run])
        # The rest is as formats 1 and 2 wrote it.
        case "staff", "added":
            name, _, role = event.detail.rpartition(", ")
            put([(key, name, role, True, None) for key in event.subjects])
        case "staff", "new secret" | "disabled":
            for_each("UPDATE record SET active = ? WHERE key = ?", event.change != "disabled")
        case "chips", "enrolled":
            enrol = "INSERT INTO record VALUES (?, ?, 0, '') ON CONFLICT DO UPDATE SET value = excluded.value"
            scratch.executemany(enrol, zip(event.subjects, _old_values(event.detail), strict=False))
        case _, "from the floor":
            put([(key, *[None] * len(COLUMNS[event.registry])) for key in event.subjects])


def _old_values(detail: str) -> Iterator[int]:
    """From "2 × 7.50, 3 × 1,000", which is all that such an entry kept."""
    for count, units, hundredths in _OLD_COUNT.findall(detail):
        yield from [int(units.replace(",", "") + (hundredths or "00"))] * int(count)


def _shown(value: object) -> int | str:
    return value if isinstance(value, int) else str(value)[:200]
