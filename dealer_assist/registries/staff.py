"""Staff accounts and sign-ins."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError
from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.registry_changes import registry_changes
from dealer_assist.registries.badges import Badges
from dealer_assist.registries.guessing import Guessing
from dealer_assist.registries.languages import Languages
from dealer_assist.registries.lock_outs import LockOut, lock_outs
from dealer_assist.registries.reach import Reach, reach_of
from dealer_assist.registries.states import account_state, change_stamp
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.causes import PinRecovered
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.people import Person, Role
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.registries import SIGN_IN_MS, BadgeUse, MadeAt, PinSource, RegistryChange
from dealer_assist.table.readings import Observe, RaiseAlert
from dealer_assist.table.refusals import SignedOut
from dealer_assist.wording.catalogues import PSEUDO, languages
from dealer_assist.wording.formats import quoted
from dealer_assist.wording.language import PLAIN, Voice, say

STAFF_ID = re.compile(r"[a-z0-9][a-z0-9._-]{0,31}")
_LONGEST_MS = SIGN_IN_MS + 3_600_000  # A sign-in with more time left was made under a wrong date.

# 19 MiB and two passes: an approval takes tens of milliseconds, and the service stays small.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_STRANGER = PinSource(door="api")


class _Account(NamedTuple):
    person: Person
    active: bool
    secret_hash: str


class Staff:
    def __init__(self, runner: Runner, kept_at_floor: bool = False, voice: Voice = PLAIN) -> None:
        self.voice = voice  # The table's or the floor's, for whoever has chosen none.
        self.kept_at_floor = kept_at_floor  # Then an account can only be disabled here.
        self._runner = runner
        self._store = runner.recorder.store
        self.guessing = Guessing(runner)
        self.languages = Languages(runner)
        self.badges = Badges(runner, kept_at_floor)

    def people(self) -> list[tuple[Person, bool]]:
        """Every account, and whether it is active."""
        with self._store.reading() as db:
            rows = db.execute("SELECT id, name, role, active FROM staff ORDER BY id").fetchall()
        return [(Person(id=id, name=name, role=role), bool(active)) for id, name, role, active in rows]

    def language_of(self, staff_id: str) -> str | None:
        """The one that they have chosen, if any."""
        language = self.languages.of(staff_id)
        return language if language in (*languages(), PSEUDO) else None  # Another release may have more.

    def choose_language(self, person: Person, language: str | None) -> None:
        """Also at a table of a floor. With None, they follow the house's again."""
        if language not in (None, *languages(), PSEUDO):
            raise InputError("language: " + say("choose from {languages}", languages=", ".join(languages())))
        self.languages.choose(person.id, language or "")

    def voice_of(self, person: Person) -> Voice:
        return self.voice._replace(language=self.language_of(person.id) or self.voice.language)

    def lock_outs(self) -> dict[str, list[LockOut]]:
        with open_for_reading(self._store.path) as db:
            return lock_outs(db, self._runner.now_ms())

    def reach(self, staff_id: str | None = None) -> Reach:
        with open_for_reading(self._store.path) as db:
            return reach_of(db, "staff", self.kept_at_floor, staff_id)

    def add(self, person: Person, secret: str, by: Person | None = None, once: str | None = None) -> None:
        """The same account under the same `once` again is a form that was sent twice, and does nothing."""
        self._require_own()
        require_id_and_name(person.id, person.name)
        account, request = _Account(person, True, _hash_secret(secret)), once and f"{once}:{person.id}"
        with self._store.reading() as db:
            if (known := _stored(db, person.id)) is None:
                self._save("added", account, by, f"{person.name}, {person.role}", request)
                return
            added = registry_changes(db, self._runner.recorder.table_id, "staff", ("added",), person.id)
            if not (
                request and known.person == person and any(each.entry.request == request for each in added)
            ):
                raise InputError(
                    "id: " + say("{id} is taken by {name}", id=person.id, name=known.person.name)
                )

    def change(
        self, staff_id: str, name: str | None = None, role: Role | None = None, by: Person | None = None
    ) -> None:
        """Sign-ins stay open, under the new name and role. With a new role, waiting requests lapse."""
        self._require_own()
        with self._runner.lock:
            account = self._account(staff_id)
            old = account.person
            new = Person(id=old.id, name=old.name if name is None else name, role=role or old.role)
            _require_name(new.name)
            if new.role != "manager" and self.is_only_manager(staff_id):
                raise InputError(
                    "role: " + say("{id} is the only manager. Make somebody else one first", id=staff_id)
                )
            if new != old:
                change: RegistryChange = "promoted" if new.at_least(old.role) else "demoted"
                detail = f"{new.name}, {new.role} (was {old.name}, {old.role})"
                self._save(
                    "renamed" if new.role == old.role else change, account._replace(person=new), by, detail
                )

    def set_secret(self, staff_id: str, secret: str, by: Person | None = None) -> None:
        """Also lifts a lock-out, and makes a disabled account active again."""
        self._require_own()
        secret_hash = _hash_secret(secret)
        with self._runner.lock:
            self._save("new secret", _Account(self._account(staff_id).person, True, secret_hash), by)

    def manager_to_recover(self, staff_id: str) -> Person:
        self._require_own()
        managers = [each for each, active in self.people() if active and each.role == "manager"]
        if not managers:
            raise InputError("There is no manager: make one with dealer-assist staff first-manager")
        if (found := next((each for each in managers if each.id == staff_id), None)) is None:
            ids = ", ".join(each.id for each in managers)
            raise InputError(f"id: {staff_id[:40]!r} is no active manager. These are: {ids}")
        return found

    def recover_secret(self, staff_id: str, secret: str, login: str) -> None:
        """For whoever administers the computer. Nobody has signed in, so it never goes without its alert."""
        person = self.manager_to_recover(staff_id)
        account = _Account(person, True, _hash_secret(secret))
        cause = PinRecovered(staff_id=person.id, name=person.name, login=login)
        with self._store.transaction():
            self._save("new secret", account, None, f"at the computer, by its user {login}")
            self._runner.submit(RaiseAlert(alert=Alert(kind="pin_recovered", cause=cause)))

    def disable(self, staff_id: str, by: Person | None = None, made_at: MadeAt | None = None) -> None:
        """Accounts are never deleted, since the journal names them. `made_at`: a table did it first."""
        with self._runner.lock:
            account = self._account(staff_id)
            if self.is_only_manager(staff_id):
                raise InputError("id: " + say("{id} is the only manager", id=staff_id))
            if account.active or made_at:
                self._save("disabled", account._replace(active=False), by, made_at=made_at)

    def enable(self, staff_id: str, by: Person | None = None) -> None:
        """With the PIN that it had."""
        self._require_own()
        with self._runner.lock:
            if not (account := self._account(staff_id)).active:
                self._save("enabled", account._replace(active=True), by)

    def is_only_manager(self, staff_id: str) -> bool:
        return [each.id for each, active in self.people() if active and each.role == "manager"] == [staff_id]

    def authenticate(self, staff_id: str, secret: str, source: PinSource = _STRANGER) -> Person:
        account = self._active(staff_id.strip().lower())
        if account is None:
            self.guessing.refuse(source)
        self.guessing.attempt(source, account.person.id, partial(_is_right, secret, account.secret_hash))
        return account.person

    def active_person(self, staff_id: str) -> Person | None:
        account = self._active(staff_id)
        return account.person if account else None

    def authenticate_badge(self, badge_id: str, secret: str | None, source: PinSource) -> Person:
        """For a badge that was read just now. Alone, it is held by a lock-out all the same."""
        holders = (each.holder for each in self.badges.all() if each.id == badge_id and not each.blocked)
        holder = next(holders, "")
        if secret is not None:
            return self.authenticate(holder, secret, source)
        if (person := self.active_person(holder)) is None:
            self.guessing.refuse(source)
        self.guessing.require_no_lock_out(source, holder)
        return person

    def voucher(self, person: Person) -> str:
        """Shows later that this person has signed in at a client. It opens nothing, and ends with the PIN."""
        return _voucher(self._account(person.id))

    def vouched_by(self, voucher: str) -> str:
        """A staff id, or nothing."""
        account = self._active(voucher.partition(":")[0]) if voucher.isascii() else None
        return account.person.id if account and hmac.compare_digest(voucher, _voucher(account)) else ""

    def sign_in(self, person: Person, badge: BadgeUse | None = None) -> str:
        """A bearer token for someone who is authenticated. Only its hash is stored."""
        token, now_ms = secrets.token_urlsafe(32), self._runner.now_ms()

        def store(db: Database) -> None:
            _end_sign_ins(db, now_ms)
            db.execute(
                "INSERT INTO sign_ins VALUES (?, ?, ?)", (_digest(token), person.id, now_ms + SIGN_IN_MS)
            )

        event = RegistryChanged(
            registry="staff", change="signed in", subjects=(person.id,), token=_digest(token), badge=badge
        )
        self._runner.submit(Observe(event=event), author=person, also=store)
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
            raise InputError(say("This table is on a floor, which keeps the accounts: change them there."))

    def _active(self, staff_id: str) -> _Account | None:
        with self._store.reading() as db:
            account = _stored(db, staff_id)
        return account if account and account.active else None

    def _account(self, staff_id: str) -> _Account:
        with self._store.reading() as db:
            if account := _stored(db, staff_id):
                return account
        raise InputError("id: " + say("there is no account {id}", id=quoted(staff_id)))

    def _save(
        self,
        change: RegistryChange,
        account: _Account,
        by: Person | None,
        detail: str = "",
        request: str | None = None,
        made_at: MadeAt | None = None,
    ) -> None:
        person, active, secret_hash = account
        row = person.model_dump() | {"active": active, "secret_hash": secret_hash}
        with self._store.reading() as db:
            [last_ms] = db.execute("SELECT max(changed_ms) FROM staff WHERE id = ?", (person.id,)).fetchone()
        row["changed_ms"] = max(change_stamp(self._runner.now_ms(), made_at), (last_ms or 0) + 1)
        event = RegistryChanged(
            registry="staff",
            change=change,
            subjects=(person.id,),
            detail=detail,
            accounts=(account_state(*account),),
            made_at=made_at,
        )
        self._runner.submit(Observe(event=event), author=by, id=request, also=partial(write_accounts, [row]))


def write_accounts(rows: Sequence[Mapping[str, object]], db: Database) -> None:
    """Any change lifts a lock-out. A sign-in outlives only a new name or role."""
    end_sign_ins = """DELETE FROM sign_ins WHERE staff_id = :id
        AND NOT (SELECT active AND :active AND secret_hash = :secret_hash FROM staff WHERE id = :id)"""
    upsert = """INSERT INTO staff (id, name, role, secret_hash, active, changed_ms)
        VALUES (:id, :name, :role, :secret_hash, :active, :changed_ms) ON CONFLICT DO
        UPDATE SET name = :name, role = :role, secret_hash = :secret_hash, active = :active,
            changed_ms = :changed_ms"""
    for statement in (end_sign_ins, upsert, "DELETE FROM wrong_pins WHERE staff_id = :id"):
        db.conn.executemany(statement, rows)


def end_misdated_sign_ins(runner: Runner) -> None:
    """For good, or they would work again once the date has caught up."""
    with runner.recorder.store.transaction() as db:
        _end_sign_ins(db, runner.now_ms())


def _end_sign_ins(db: Database, now_ms: int) -> None:
    db.execute("DELETE FROM sign_ins WHERE expires_ms - ? NOT BETWEEN 1 AND ?", (now_ms, _LONGEST_MS))


def _stored(db: Database, staff_id: str) -> _Account | None:
    row = db.execute("SELECT name, role, active, secret_hash FROM staff WHERE id = ?", (staff_id,)).fetchone()
    return _Account(Person(id=staff_id, name=row[0], role=row[1]), bool(row[2]), row[3]) if row else None


def require_id_and_name(staff_id: str, name: str) -> None:
    if not STAFF_ID.fullmatch(staff_id):
        raise InputError("id: " + say("use up to 32 digits, lower-case letters, dots or dashes"))
    _require_name(name)


def _require_name(name: str) -> None:
    if not name.strip() or len(name) > 60 or not name.isprintable():
        raise InputError("name: " + say("use 1 to 60 printable characters"))


def _hash_secret(secret: str) -> str:
    if not 4 <= len(secret) <= 256:
        raise InputError("secret: " + say("a PIN or password has 4 to 256 characters"))
    return _HASHER.hash(secret)


def _is_right(secret: str, secret_hash: str) -> bool:
    with suppress(VerificationError, InvalidHashError):
        return _HASHER.verify(secret_hash, secret)
    return False


def _voucher(account: _Account) -> str:
    proof = hmac.new(account.secret_hash.encode(), b"has signed in here", "sha256")
    return f"{account.person.id}:{proof.hexdigest()}"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
