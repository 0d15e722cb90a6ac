"""What each chip is worth, and whether it may play."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.core.money import MAX_AMOUNT, smallest_unit
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.contexts import currencies_in_use
from dealer_assist.journal.search.tags import chip_tag
from dealer_assist.registries.reach import Reach, reach_of
from dealer_assist.registries.states import chips_states
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.events import Event, RegistryChanged
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import RegistryChange
from dealer_assist.table.format.stacks import Chip
from dealer_assist.table.readings import Observe
from dealer_assist.wording.formats import money, number, quoted, unpayable
from dealer_assist.wording.language import N_, PLAIN, say, speaking

BATCH_CHIPS = 1000  # In one journal entry, so that the dealer never waits long for one.
_CACHED_CHIPS = 8192
_LISTED_FAULTS = 20


def parse_uid(text: str) -> str:
    """As readers' tools print it, and as Find takes it: in either case, with or without separators."""
    uid = chip_tag(text).partition(":")[2]
    if re.fullmatch(r"E0[0-9A-F]{14}", uid):
        return uid
    message = N_("{text} is not a chip's UID: write 16 hex digits, E0 first")
    stray = re.search(r"[^0-9A-F]", uid)
    if re.fullmatch(r"[0-9A-F]{14}E0", uid):
        message = N_("{text} is not a chip's UID: its bytes are in reverse order")
    elif stray:
        message = N_("{text} is not a chip's UID: write 16 hex digits, E0 first. {stray} is no hex digit")
    elif len(uid) != 16:
        message = N_("{text} is not a chip's UID: write 16 hex digits, E0 first. This has {count}")
    raise InputError(say(message, text=quoted(text), stray=stray and quoted(stray[0]), count=len(uid)))


class _Row(NamedTuple):
    value: int
    blocked: bool
    reason: str


_UNKNOWN = _Row(0, False, "")


class ChipRegistry:
    def __init__(self, runner: Runner, kept_at_floor: bool = False) -> None:
        self._runner = runner
        self._kept_at_floor = kept_at_floor
        self._store = runner.recorder.store
        self._cached = lru_cache(_CACHED_CHIPS)(self._stored)
        self.listeners: list[Callable[[], None]] = []  # Called under the runner's lock after each change.
        runner.listeners.append(self._follow)

    def chip(self, uid: str) -> Chip:
        with self._runner.lock:
            return self._cached(uid)

    def reach(self, uid: str | None = None) -> Reach:
        with open_for_reading(self._store.path) as db:
            return reach_of(db, "chips", self._kept_at_floor, uid and parse_uid(uid))

    def enrol(self, values: Mapping[str, int], by: Person | None = None) -> int:
        """Says how many chips changed. Only a blocked chip can get a new value, and it stays blocked."""
        self._require_ownership()
        chips = {parse_uid(uid): value for uid, value in values.items()}
        with self._runner.lock:
            with self._store.reading() as db:
                known = _rows_of(db, chips)
            faults = (_value_fault(uid, value, known.get(uid, _UNKNOWN)) for uid, value in chips.items())
            refuse(list(filter(None, faults)))
            self._require_payable(chips.values())
            new = [uid for uid, value in chips.items() if known.get(uid, _UNKNOWN).value != value]
            for start in range(0, len(new), BATCH_CHIPS):
                self._enrol({uid: chips[uid] for uid in new[start : start + BATCH_CHIPS]}, known, by)
        return len(new)

    def block(self, uids: Iterable[str], reason: str, by: Person) -> int:
        """Says how many chips were not blocked before."""
        return self._set_blocked(True, uids, reason, by)

    def unblock(self, uids: Iterable[str], reason: str, by: Person) -> int:
        self._require_ownership()
        return self._set_blocked(False, uids, reason, by)

    def forget(self) -> None:
        """To be called after any write to the table `chips`."""
        with self._runner.lock:
            self._cached.cache_clear()
            for listener in self.listeners:
                listener()
            self._runner.announce()

    def _follow(self, events: list[Event]) -> None:
        """A floor also takes over its tables' blocks."""
        if any(isinstance(event, RegistryChanged) and event.registry == "chips" for event in events):
            self._cached.cache_clear()

    def _require_ownership(self) -> None:
        """A table on a floor may still block a chip for itself."""
        if self._kept_at_floor:
            raise InputError(say("This table is on a floor, which keeps the chips: give the floor's config."))

    def _require_payable(self, values: Iterable[int]) -> None:
        """A floor takes a chip that any of its tables could use."""
        with self._store.reading() as db:
            currency = min(sorted(currencies_in_use(db)), key=smallest_unit, default="")
        refuse(
            [unpayable(value, currency) for value in sorted(set(values)) if value % smallest_unit(currency)]
        )

    def _stored(self, uid: str) -> Chip:
        with self._store.reading() as db:
            row = _rows_of(db, [uid]).get(uid)
        if row is None:
            return Chip(uid=uid, status="unknown")
        return Chip(uid=uid, value=row.value, status="blocked" if row.blocked else "valid")

    def _enrol(self, chips: Mapping[str, int], known: Mapping[str, _Row], by: Person | None) -> None:
        now_ms = self._runner.now_ms()
        rows = [(uid, value, now_ms) for uid, value in chips.items()]
        insert = """INSERT INTO chips (uid, value, changed_ms) VALUES (?, ?, ?) ON CONFLICT DO
            UPDATE SET value = excluded.value, changed_ms = max(excluded.changed_ms, changed_ms + 1)"""
        # The record gives each chip's value: the UIDs are in the order of the counts.
        counts = sorted(Counter(chips.values()).items())
        with speaking(PLAIN):
            detail = ", ".join(f"{count} × {money(value)}" for value, count in counts)
        uids = sorted(chips, key=chips.__getitem__)
        # A new value changes neither whether a chip is blocked, nor why.
        states = chips_states((chips[uid], *known.get(uid, _UNKNOWN)[1:]) for uid in uids)
        event = RegistryChanged(
            registry="chips", change="enrolled", subjects=tuple(uids), detail=detail, chips=states
        )
        self._record(event, by, lambda db: db.conn.executemany(insert, rows))

    def _set_blocked(self, blocked: bool, uids: Iterable[str], reason: str, by: Person) -> int:
        require_reason(reason)
        update = "UPDATE chips SET blocked = ?, reason = ?, changed_ms = max(?, changed_ms + 1) WHERE uid = ?"
        with self._runner.lock:
            chips = [self._stored(uid) for uid in dict.fromkeys(map(parse_uid, uids))]
            refuse(
                [say("{uid}: is not enrolled", uid=chip.uid) for chip in chips if chip.status == "unknown"]
            )
            changed = [chip.uid for chip in chips if (chip.status == "blocked") != blocked]
            rows = [(blocked, reason, self._runner.now_ms(), uid) for uid in changed]
            if changed:
                change: RegistryChange = "blocked" if blocked else "unblocked"
                event = RegistryChanged(
                    registry="chips", change=change, subjects=tuple(changed), detail=reason
                )
                self._record(event, by, lambda db: db.conn.executemany(update, rows))
        return len(changed)

    def _record(self, event: RegistryChanged, by: Person | None, write: Callable[[Database], object]) -> None:
        try:
            self._runner.submit(Observe(event=event), author=by, also=write)
        finally:
            self.forget()  # A commit that reported failure may have reached the disk.


def _rows_of(db: Database, uids: Iterable[str]) -> dict[str, _Row]:
    query = "SELECT uid, value, blocked, reason FROM chips WHERE uid IN (SELECT value FROM json_each(?))"
    rows = db.execute(query, (json.dumps(list(uids)),))
    return {uid: _Row(value, bool(blocked), reason) for uid, value, blocked, reason in rows}


def _value_fault(uid: str, value: int, was: _Row) -> str | None:
    if not 0 < value <= MAX_AMOUNT:
        return say("{uid}: a chip cannot be worth {value}", uid=uid, value=money(value))
    if was.value not in (0, value) and not was.blocked:
        message = N_("{uid}: is enrolled as {old}, not {new}: to change that, block it first")
        return say(message, uid=uid, old=money(was.value), new=money(value))
    return None


def require_reason(reason: str) -> None:
    if not reason.strip() or len(reason) > 200 or not reason.isprintable():
        raise InputError("reason: " + say("use 1 to 200 printable characters"))


def refuse(faults: list[str]) -> None:
    if faults:
        more = len(faults) - _LISTED_FAULTS
        raise InputError(
            *faults[:_LISTED_FAULTS], *[say("and {count} more", count=number(more))] * (more > 0)
        )
