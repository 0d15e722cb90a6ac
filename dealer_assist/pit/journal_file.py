"""The console on a journal file that it never writes to."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from sqlite_utils import Database

from dealer_assist import api
from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import StorageError, is_damage, open_for_reading
from dealer_assist.journal.entries import Head, head_of
from dealer_assist.journal.lookups import last_written_ms
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.search.rounds import choices
from dealer_assist.journal.store import Store
from dealer_assist.pit.pages.replay import recorded_view
from dealer_assist.pit.source import Tile
from dealer_assist.registries.staff import Staff
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.commands import Command
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import Forbidden

_GUEST = Person(id="guest-auditor", name="Guest Auditor", role="auditor")
_ACCOUNT_COLUMNS = "id, name, role, secret_hash, active, changed_ms"


class _NoChanges:
    kept_at_floor = False

    def block(self, *_: object, **named: object) -> NoReturn:
        raise Forbidden("read_only")

    enrol = unblock = add = bar = lift = erase = block


class FilePit:
    """The file's accounts are copied to `scratch`, which also takes the sign-ins and lock-outs."""

    writable = False
    chips = players = _NoChanges()

    def __init__(self, journal: Path, scratch: Store) -> None:
        self.journal = journal
        accounts = _accounts_in(journal)
        with scratch.transaction() as db:
            for account in accounts:
                with suppress(sqlite3.IntegrityError):  # A damaged account admits nobody.
                    db.execute(f"INSERT INTO staff ({_ACCOUNT_COLUMNS}) VALUES (?{', ?' * 5})", account)
        self.staff = Staff(Runner(Recorder(scratch, "pit"), lambda: time.time_ns() // 1_000_000))
        self._tiles: dict[str, tuple[Head, Tile]] = {}

    def admit_guest(self) -> api.Credentials | None:
        """An auditor for this run alone, where the file has no account that the console admits."""
        if any(active and person.role != "dealer" for person, active in self.staff.people()):
            return None
        secret = "-".join(secrets.token_hex(2) for _ in range(3))
        self.staff.add(_GUEST, secret)
        return api.Credentials.model_validate({"id": _GUEST.id, "secret": secret})

    def tiles(self) -> list[Tile]:
        with open_for_reading(self.journal) as db:
            for table_id in choices(db).tables:
                head = head_of(db, table_id)
                if table_id not in self._tiles or self._tiles[table_id][0] != head:
                    self._tiles[table_id] = head, _as_recorded(db, table_id)
        return [tile for _, tile in self._tiles.values()]

    def command(self, table_id: str, command: Command, author: Person, id: str) -> NoReturn:
        raise Forbidden("read_only")

    def dismiss(self, table_id: str, order_id: str) -> NoReturn:
        raise Forbidden("read_only")


@contextmanager
def journal_file(path: Path) -> Iterator[FilePit]:
    with (
        TemporaryDirectory(prefix="dealer-assist-pit-") as folder,
        Store(Path(folder, "sign-ins.db")) as store,
    ):
        yield FilePit(path, store)


def _accounts_in(journal: Path) -> list[tuple[Any, ...]]:
    """None where they cannot be read, so that a guest can still run the proof."""
    try:
        with open_for_reading(journal) as db, suppress(sqlite3.DatabaseError):
            return db.execute(f"SELECT {_ACCOUNT_COLUMNS} FROM staff").fetchall()
    except StorageError as error:
        if not is_damage(error):
            raise
    return []


def _as_recorded(db: Database, table_id: str) -> Tile:
    seen_ms = last_written_ms(db, table_id) or None
    try:
        view = recorded_view(recover(db, table_id)[0], table_id)
    except StorageError:  # Proof says what is damaged.
        return Tile(table=table_id, link="offline", seen_ms=seen_ms)
    return Tile.of(view, link="offline", seen_ms=seen_ms)
