"""Puts a journal's schema and registries back to what its migrations and entries give, on the record."""

import secrets
from collections.abc import Container
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.backups import back_up
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.journal.marks import MENDED, write_mark
from dealer_assist.journal.players import write_players
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.registry_changes import last_keeper
from dealer_assist.journal.registry_check import (
    COLUMNS,
    SEALED,
    Subject,
    Values,
    registry_differences,
    subjects_of,
)
from dealer_assist.journal.schema_check import mend_schema, schema_differences
from dealer_assist.journal.search.tables import SEARCH_TABLES, rebuild_search_tables
from dealer_assist.journal.store import Store
from dealer_assist.journal.upgrades import upgrade
from dealer_assist.registries.badges import write_badges
from dealer_assist.registries.safeguard import mended, state
from dealer_assist.registries.staff import write_accounts
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.causes import Repaired
from dealer_assist.table.format.differences import Difference
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.registries import Registry, seal_of
from dealer_assist.table.format.sittings import BARS
from dealer_assist.table.readings import RaiseAlert

_IN_THE_ALERT = 20
_OF_A_BAR = ("active", "blocked", "reason", "bar", "until")
_WRITE_CHIP = """INSERT OR REPLACE INTO chips (uid, value, blocked, reason, changed_ms)
    VALUES (:id, :value, :blocked, :reason, :changed_ms)"""


@dataclass
class Repair:
    evidence: Path | None  # The file as it was found. A salvage has kept that already.
    differences: list[Difference] = field(default_factory=list)
    as_found: list[str] = field(default_factory=list)  # Their entries may be lost.
    without_pin: list[str] = field(default_factory=list)
    without_number: list[str] = field(default_factory=list)  # Badges.
    left_barred: list[str] = field(default_factory=list)  # Disabled or blocked, though no entry had said so.
    beyond_repair: list[str] = field(default_factory=list)  # Dropped, and no entry says what they were.


def repair(path: Path, at_ms: int) -> Repair | None:
    """None if nothing differs. The service must be stopped."""
    with open_for_reading(path) as db:
        if not (any(schema_differences(db)) or any(registry_differences(db)) or mended(db)):
            return None
    moment = f"{datetime.fromtimestamp(at_ms / 1000, UTC):%Y%m%d-%H%M%S}-{at_ms % 1000:03}"
    evidence = path.with_name(f"{path.stem}-as-found-{moment}{path.suffix}")
    result = Repair(evidence)
    with Store(path, partial(_mend_and_upgrade, evidence)) as store:
        _follow_the_record(store, result, at_ms)
    return result


def repair_salvaged(path: Path, at_ms: int, as_found: Container[str] = ()) -> Repair | None:
    """Its accounts and chips come from damaged pages or other files, so they can differ from its entries.

    The registries in `as_found` know better than the entries, and are put on the record instead.
    """
    result = Repair(None)
    with Store(path) as store:
        with store.reading() as db:
            if not (any(registry_differences(db)) or mended(db)):
                return None
        _follow_the_record(store, result, at_ms, as_found)
    return result


def _follow_the_record(store: Store, result: Repair, at_ms: int, as_found: Container[str] = ()) -> None:
    with store.transaction() as db:
        result.differences = [*mended(db), *registry_differences(db)]
        write_mark(db, MENDED, None)
        if any(each.part == "table" and each.name in SEARCH_TABLES for each in result.differences):
            rebuild_search_tables(db, lambda done: None)
        runner = Runner(Recorder(store, last_keeper(db)), lambda: at_ms)
        db.execute("DELETE FROM sign_ins")
        for registry in COLUMNS:
            (_carry_over if registry in as_found else _put_right)(runner, db, registry, result)
        first = tuple(
            each.model_copy(update={"name": each.name[:80]}) for each in result.differences[:_IN_THE_ALERT]
        )
        evidence = result.evidence.name if result.evidence else ""
        cause = Repaired(count=len(result.differences), first=first, evidence=evidence)
        runner.submit(RaiseAlert(alert=Alert(kind="repaired", cause=cause)))


def _mend_and_upgrade(evidence: Path, path: Path, db: Database) -> None:
    found = list(schema_differences(db))
    if Difference(part="table", name="journal", how="dropped") in found:
        raise StorageError(
            f"{path}: its entries are gone, so there is nothing to repair it by: restore a backup"
        )
    back_up(path, evidence, as_found=True)
    db.execute("PRAGMA foreign_keys = OFF")
    db.execute("PRAGMA secure_delete = ON")  # A planted table may hold copies of cards.
    with db.atomic():
        mend_schema(db)
        upgrade(path, db)
        write_mark(db, MENDED, [each.model_dump() for each in (*mended(db), *found)])


def _carry_over(runner: Runner, db: Database, registry: Registry, result: Repair) -> None:
    rows = {subject.key: subject.found for subject in subjects_of(db, registry) if subject.difference}
    state(runner, registry, "struck", (each for each in rows.items() if not each[1]))
    state(runner, registry, "carried over", (each for each in rows.items() if each[1]))
    result.as_found += rows


def _put_right(runner: Runner, db: Database, registry: Registry, result: Repair) -> None:
    wrong = [subject for subject in subjects_of(db, registry) if subject.difference]
    at_desk, rows = runner.recorder.table_id == DESK, dict[str, Values | None]()
    for subject in wrong:
        rows[subject.key] = row = _as_recorded(subject, result)
        if row is None:
            db.execute(f"DELETE FROM {registry} WHERE {db.table(registry).pks[0]} = ?", (subject.key,))
            continue
        # At a table, the floor's row wins over anything but a bar that is on the record.
        stamp = {"id": subject.key, "changed_ms": runner.now_ms() * (at_desk or _is_barred(subject.recorded))}
        if registry == "chips":
            db.execute(_WRITE_CHIP, {**stamp, **row})
        elif registry == "players":
            write_players([{**stamp, **row, "number": subject.key}], db)
        else:
            secret_hash = _secret_hash(db, subject, row, result)
            write = write_accounts if registry == "staff" else write_badges
            write([{**stamp, **row, "secret_hash": secret_hash}], db)
    state(runner, registry, "struck", (each for each in rows.items() if not each[1]))
    state(runner, registry, "restored", (each for each in rows.items() if each[1]))
    if wrong and not at_desk:
        db.execute("DELETE FROM floor_marks WHERE name LIKE 'registry %'")  # It takes the floor's again.


def _as_recorded(subject: Subject, result: Repair) -> Values | None:
    """A bar is never lifted: its entry may be what was lost."""
    found, recorded = subject.found or {}, subject.recorded
    if recorded is None:
        return None
    row: Values = ({"pin": ""} if subject.registry == "staff" else {}) | found | recorded
    if len(row) < len(COLUMNS[subject.registry]):
        result.beyond_repair.append(subject.key)
        return None
    if _is_barred(found) and not _is_barred(row):
        result.left_barred.append(subject.key)
        row |= {column: found[column] for column in found if column in _OF_A_BAR}
    return row


def _is_barred(row: Values | None) -> bool:
    return bool(row and (row.get("blocked") or row.get("bar") in BARS or not row.get("active", True)))


def _secret_hash(db: Database, subject: Subject, row: Values, result: Repair) -> str:
    """No entry holds a hash. Where it was replaced or dropped, `row` is left disabled or blocked."""
    query, sealed = f"SELECT secret_hash FROM {subject.registry} WHERE id = ?", SEALED[subject.registry]
    for (stored,) in db.execute(query, (subject.key,)).fetchall():
        if seal_of(stored) == row[sealed]:
            return str(stored)
    unusable = f"lost:{secrets.token_hex(16)}"
    row[sealed] = seal_of(unusable)
    if subject.registry == "staff":
        result.without_pin.append(subject.key)
        row["active"] = False
    else:
        result.without_number.append(subject.key)
        row |= {"blocked": True, "reason": row["reason"] if row["blocked"] else "Its number was lost"}
    return unusable
