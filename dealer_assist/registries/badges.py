"""Whose each badge is, and whether it is blocked. Its number is known only as a slow hash."""

import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from argon2.low_level import Type, hash_secret_raw
from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.registry_changes import keepers_of, registry_changes
from dealer_assist.registries.chips import require_reason
from dealer_assist.registries.reach import Reach, reach_of
from dealer_assist.registries.states import badge_state
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import RegistryChange
from dealer_assist.table.readings import Observe
from dealer_assist.table.refusals import Refusal, require
from dealer_assist.table.sittings.numbers import card_number
from dealer_assist.wording.language import say

_HASH_COST = 2, 19 * 1024  # Passes and KiB, as for a PIN. Stored hashes do not name it, so it cannot change.
_CACHED_HASHES = 1024  # A chip that is not enrolled is asked about at every scan.
_SELECT = """SELECT badges.id, holder, blocked, reason, badges.secret_hash, badges.changed_ms,
    coalesce(name, holder) FROM badges LEFT JOIN staff ON staff.id = holder"""


class Badge(NamedTuple):
    id: str  # Begins with the id of the table, or the floor, that enrolled it.
    holder: str
    blocked: bool
    reason: str
    secret_hash: str
    changed_ms: int
    name: str = ""  # The holder's.


def _no_reader(table_id: str, salt: str) -> str:
    raise Refusal("no_badge_reader", name=table_id)


class Badges:
    def __init__(self, runner: Runner, kept_at_floor: bool = False) -> None:
        self._runner, self._store, self._kept_at_floor = runner, runner.recorder.store, kept_at_floor
        self._hashed = lru_cache(_CACHED_HASHES)(_hashed)
        # Waits for a card at a table, and gives its `hash_for` a salt. Raises `Refusal`.
        self.read_at: Callable[[str, str], str] = _no_reader

    def all(self) -> list[Badge]:
        """A table's own are void once it has joined a floor, which could not block them."""
        with self._store.reading() as db:
            rows = db.execute(f"{_SELECT} ORDER BY holder, blocked, badges.changed_ms").fetchall()
        badges = (Badge(id, holder, bool(blocked), *rest) for id, holder, blocked, *rest in rows)
        return [each for each in badges if not self._kept_at_floor or each.id.rpartition("-")[0] == DESK]

    def reach(self, badge_id: str | None = None) -> Reach:
        with open_for_reading(self._store.path) as db:
            return reach_of(db, "badges", self._kept_at_floor, badge_id)

    def identify(self, number: str) -> Badge | None:
        """Slow for a number that it has not met, so not under the runner's lock."""
        badges = self.all()
        hashes = {self._hashed(_plain(number), salt) for salt in _salts(badges)}
        found = (badge for badge in badges if badge.secret_hash in hashes)
        return max(found, key=lambda badge: (badge.blocked, badge.changed_ms), default=None)

    def hash_for(self, number: str, salt: str) -> str:
        with self._store.reading() as db:
            ids = {_plain(staff_id) for (staff_id,) in db.execute("SELECT id FROM staff")}
            query = """SELECT 1 FROM players WHERE number IN (:card, :plain)
                UNION SELECT 1 FROM sittings WHERE player IN (:card, :plain)
                UNION SELECT 1 FROM chips WHERE uid = :plain"""
            taken = db.execute(query, {"card": card_number(number), "plain": _plain(number)}).fetchall()
        require(not taken and _plain(number) not in ids, "badge_is_an_id")
        known = self.identify(number)
        return known.secret_hash if known else self._hashed(_plain(number), salt)

    def enrol(self, staff_id: str, number: str, by: Person | None = None) -> Badge:
        """Only a blocked badge can get a new holder, and it stays blocked."""
        if not (re.fullmatch(r"[ -~]{4,128}", number.strip()) and _plain(number)):
            raise InputError("number: " + say("give the 4 to 128 letters and digits that the reader sends"))
        return self._enrol(staff_id, partial(self.hash_for, number), by)

    def enrol_touched(self, staff_id: str, table_id: str, by: Person) -> Badge:
        """Returns once a card has touched that table's reader."""
        return self._enrol(staff_id, partial(self.read_at, table_id), by)

    def block(self, whose: str, reason: str, by: Person) -> list[Badge]:
        """One by its id, or all of a person by theirs. Gives those that were not blocked before."""
        require_reason(reason)
        with self._runner.lock:
            named = [badge for badge in self.all() if whose.lower() in (badge.id.lower(), badge.holder)]
            if not named:  # What was given is not repeated: it may be the badge's number.
                raise InputError("id: " + say("no badge has that id, or that holder"))
            changed = [badge._replace(blocked=True, reason=reason) for badge in named if not badge.blocked]
            self._save("blocked", changed, by, reason)
        return changed

    def unblock(self, badge_id: str, reason: str, by: Person) -> Badge:
        self._require_own()
        require_reason(reason)
        with self._runner.lock:
            if not (
                badge := next((each for each in self.all() if each.id.lower() == badge_id.lower()), None)
            ):
                raise InputError("id: " + say("no badge has that id"))
            if badge.blocked:
                badge = badge._replace(blocked=False, reason=reason)
                self._save("unblocked", [badge], by, reason)
        return badge

    def _require_own(self) -> None:
        if self._kept_at_floor:
            raise InputError(say("This table is on a floor, which keeps the badges: change them there."))

    def _enrol(self, staff_id: str, hash_for: Callable[[str], str], by: Person | None) -> Badge:
        self._require_own()
        with self._store.reading() as db:
            if not (names := db.execute("SELECT name FROM staff WHERE id = ?", (staff_id,)).fetchone()):
                raise InputError("id: " + say("there is no such account"))
        secret_hash = hash_for(min(_salts(self.all()), default=secrets.token_hex(16)))
        with self._runner.lock:
            known = next((badge for badge in self.all() if badge.secret_hash == secret_hash), None)
            if known and known.holder == staff_id:
                return known
            if known and not known.blocked:
                raise InputError(
                    say(
                        "This is badge {id} of {name}: to hand it on, block it first",
                        id=known.id,
                        name=known.name,
                    )
                )
            new_id = f"{self._runner.recorder.table_id}-{secrets.token_hex(4)}"
            badge = known or Badge(new_id, staff_id, False, "", secret_hash, 0)
            badge = badge._replace(holder=staff_id, name=names[0])
            self._save("enrolled", [badge], by)
        return badge

    def _save(
        self, change: RegistryChange, badges: Sequence[Badge], by: Person | None, reason: str = ""
    ) -> None:
        now_ms = self._runner.now_ms()
        rows = [badge._replace(changed_ms=max(now_ms, badge.changed_ms + 1))._asdict() for badge in badges]
        event = RegistryChanged(
            registry="badges",
            change=change,
            subjects=tuple(badge.id for badge in badges),
            detail=reason,
            badges=() if reason else tuple(map(badge_state, rows)),
        )
        if rows:
            self._runner.submit(Observe(event=event), author=by, also=partial(write_badges, rows))


def write_badges(rows: Sequence[Mapping[str, Any]], db: Database) -> None:
    """A block ends the sign-ins that the badge alone has opened."""
    replace = (
        "INSERT OR REPLACE INTO badges VALUES (:id, :holder, :secret_hash, :blocked, :reason, :changed_ms)"
    )
    db.conn.executemany(replace, rows)
    for row in rows:
        query = "SELECT 1 FROM sign_ins WHERE staff_id = ?"
        if row["blocked"] and db.execute(query, (row["holder"],)).fetchall():
            for keeper in keepers_of(db):
                for _, event in registry_changes(db, keeper, "staff", ("signed in",), row["holder"]):
                    if event.badge and event.badge.alone and event.badge.id == row["id"]:
                        db.execute("DELETE FROM sign_ins WHERE token_hash = ?", (event.token,))


def _plain(number: str) -> str:
    """As one reader sends it, or another, or as it is printed.

    >>> _plain("00:0c-21 a5")
    'C21A5'
    """
    return re.sub(r"[^0-9A-Z]", "", number.upper()).lstrip("0")


def _salts(badges: Sequence[Badge]) -> set[str]:
    """A registry's badges share one, or each touch would cost a hash for every badge. No entry has it."""
    return {badge.secret_hash.partition("$")[0] for badge in badges if "$" in badge.secret_hash}


def _hashed(plain: str, salt: str) -> str:
    digest = hash_secret_raw(plain.encode(), salt.encode(), *_HASH_COST, 1, 32, Type.ID)
    return f"{salt}${digest.hex()}"
