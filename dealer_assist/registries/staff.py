"""Staff accounts and sign-ins."""

import hashlib
import re
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import RegistryChange
from dealer_assist.table.readings import Observe
from dealer_assist.table.refusals import SignedOut

MAX_FAILURES = 5
LOCK_OUT_MS = 5 * 60_000
SIGN_IN_MS = 10 * 3_600_000
_LONGEST_MS = SIGN_IN_MS + 3_600_000  # A sign-in with more time left was made under a wrong date.

# 19 MiB and two passes: an approval takes tens of milliseconds, and the service stays small.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Staff:
    def __init__(self, runner: Runner, kept_at_floor: bool = False) -> None:
        self.kept_at_floor = kept_at_floor  # Then an account can only be disabled here.
        self._runner = runner
        self._store = runner.recorder.store
        # One attempt at a time, so that guesses sent side by side cannot outrun the lock-out.
        self._attempt = threading.Lock()

    def people(self) -> list[tuple[Person, bool]]:
        """Every account, and whether it is active."""
        with self._store.reading() as db:
            rows = db.execute("SELECT id, name, role, active FROM staff ORDER BY id").fetchall()
        return [(Person(id=id, name=name, role=role), bool(active)) for id, name, role, active in rows]

    def add(self, person: Person, secret: str, by: Person | None = None) -> None:
        self._require_own()
        if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,31}", person.id):
            raise InputError("id: use up to 32 digits, lower-case letters, dots or dashes")
        if not person.name.strip() or len(person.name) > 60 or not person.name.isprintable():
            raise InputError("name: use 1 to 60 printable characters")
        row = (person.id, person.name, person.role, _hash_secret(secret), self._runner.now_ms())
        insert = "INSERT INTO staff (id, name, role, secret_hash, changed_ms) VALUES (?, ?, ?, ?, ?)"
        with self._runner.lock:
            if any(known.id == person.id for known, _ in self.people()):
                raise InputError(f"id: {person.id} is taken")
            detail = f"{person.name}, {person.role}"
            self._record("added", person.id, by, lambda db: db.execute(insert, row), detail)

    def set_secret(self, staff_id: str, secret: str, by: Person | None = None) -> None:
        """Also lifts a lock-out, and makes a disabled account active again."""
        self._require_own()
        self._change("new secret", staff_id, by, "secret_hash = ?, active = 1", _hash_secret(secret))

    def disable(self, staff_id: str, by: Person | None = None) -> None:
        """Accounts are never deleted, since the journal names them."""
        with self._runner.lock:
            if [person.id for person, active in self.people() if active and person.role == "manager"] == [
                staff_id
            ]:
                raise InputError(f"id: {staff_id} is the only manager")
            self._change("disabled", staff_id, by, "active = ?", 0)

    def authenticate(self, staff_id: str, secret: str) -> Person:
        staff_id = staff_id.strip().lower()
        query = "SELECT name, role, secret_hash, failures, locked_until_ms FROM staff WHERE id = ? AND active"
        with self._attempt:
            with self._store.reading() as db:
                row = db.execute(query, (staff_id,)).fetchone()
            if row is None:
                _HASHER.hash(secret)  # Takes as long as a real check.
                raise SignedOut("wrong_pin")
            name, role, secret_hash, failures, locked_until_ms = row
            wait_ms = locked_until_ms - self._runner.now_ms()
            # The upper bound keeps a clock that was set back from lengthening the lock-out.
            if 0 < wait_ms <= LOCK_OUT_MS:
                raise SignedOut("locked_out", count=-(-wait_ms // 60_000))
            # Counted before the check, so that a full disk gives no free guesses.
            self._count_failures(staff_id, failures + 1)
            with suppress(VerificationError, InvalidHashError):
                _HASHER.verify(secret_hash, secret)
                self._count_failures(staff_id, 0)
                return Person(id=staff_id, name=name, role=role)
            if failures + 1 >= MAX_FAILURES:
                lock = "UPDATE staff SET failures = 0, locked_until_ms = ? WHERE id = ?"
                until_ms = self._runner.now_ms() + LOCK_OUT_MS
                self._record("locked out", staff_id, None, lambda db: db.execute(lock, (until_ms, staff_id)))
            raise SignedOut("wrong_pin")

    def sign_in(self, person: Person) -> str:
        """A bearer token for someone who is authenticated. Only its hash is stored."""
        token, now_ms = secrets.token_urlsafe(32), self._runner.now_ms()

        def store(db: Database) -> None:
            _end_sign_ins(db, now_ms)
            db.execute(
                "INSERT INTO sign_ins VALUES (?, ?, ?)", (_digest(token), person.id, now_ms + SIGN_IN_MS)
            )

        self._record("signed in", person.id, person, store)
        return token

    def sign_out(self, token: str) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM sign_ins WHERE token_hash = ?", (_digest(token),))

    def person_for(self, token: str) -> Person:
        query = """SELECT id, name, role FROM sign_ins JOIN staff ON id = staff_id
            WHERE token_hash = ? AND expires_ms - ? BETWEEN 1 AND ? AND active"""
        with self._store.reading() as db:
            row = db.execute(query, (_digest(token), self._runner.now_ms(), _LONGEST_MS)).fetchone()
        if row is None:
            raise SignedOut("not_signed_in")
        return Person(id=row[0], name=row[1], role=row[2])

    def _require_own(self) -> None:
        if self.kept_at_floor:
            raise InputError("This table is on a floor, which keeps the accounts: change them there.")

    def _count_failures(self, staff_id: str, failures: int) -> None:
        with self._store.transaction() as db:
            db.execute("UPDATE staff SET failures = ? WHERE id = ?", (failures, staff_id))

    def _change(
        self, change: RegistryChange, staff_id: str, by: Person | None, columns: str, value: object
    ) -> None:
        if all(person.id != staff_id for person, _ in self.people()):
            raise InputError(f"id: there is no account {staff_id[:40]!r}")

        def update(db: Database) -> None:
            sql = (
                f"UPDATE staff SET {columns}, failures = 0, locked_until_ms = 0, changed_ms = ? WHERE id = ?"
            )
            db.execute(sql, (value, self._runner.now_ms(), staff_id))
            db.execute("DELETE FROM sign_ins WHERE staff_id = ?", (staff_id,))

        self._record(change, staff_id, by, update)

    def _record(
        self,
        change: RegistryChange,
        staff_id: str,
        by: Person | None,
        write: Callable[[Database], object],
        detail: str = "",
    ) -> None:
        event = RegistryChanged(registry="staff", change=change, subjects=(staff_id,), detail=detail)
        self._runner.submit(Observe(event=event), author=by, also=write)


def end_misdated_sign_ins(runner: Runner) -> None:
    """For good, or they would work again once the date has caught up."""
    with runner.recorder.store.transaction() as db:
        _end_sign_ins(db, runner.now_ms())


def _end_sign_ins(db: Database, now_ms: int) -> None:
    db.execute("DELETE FROM sign_ins WHERE expires_ms - ? NOT BETWEEN 1 AND ?", (now_ms, _LONGEST_MS))


def _hash_secret(secret: str) -> str:
    if not 4 <= len(secret) <= 256:
        raise InputError("secret: a PIN or password has 4 to 256 characters")
    return _HASHER.hash(secret)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
