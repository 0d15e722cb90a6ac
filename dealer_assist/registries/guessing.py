"""Slows the guessing of PINs, and puts it on the record without letting it flood that."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NoReturn

from dealer_assist.journal.database import StorageError
from dealer_assist.registries.lock_outs import Failures, failures_from
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.causes import Guessed
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.registries import Guesses, PinSource, WrongPins
from dealer_assist.table.readings import Observe, RaiseAlert
from dealer_assist.table.refusals import SignedOut

# A source gets this many entries at once, and then one a minute, which sums up.
ENTRY_BURST, ENTRY_EVERY_MS = 10, 60_000
UNCHECKED_EVERY_MS = 10 * 60_000  # Attempts at which no PIN was tried can wait longer.
MANY = 20  # From one source, these raise an alert even if no account is locked out.
_MANY_AGAIN_MS = 3_600_000
_NAMED = 3


@dataclass
class _Source:
    # One attempt at a time, so that guesses sent side by side cannot outrun the lock-out.
    turn: threading.Lock = field(default_factory=threading.Lock)
    wrong: Counter[str] = field(default_factory=Counter)  # These two are not yet on the record.
    unchecked: int = 0
    entries: float = ENTRY_BURST  # That it had left at `recorded_ms`.
    recorded_ms: int = 0
    alerted_ms: int = 0


class Guessing:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._store = runner, runner.recorder.store
        self._sources: dict[PinSource, _Source] = defaultdict(_Source)
        self._check_s = 0.03

    def refuse(self, source: PinSource) -> NoReturn:
        """An attempt for which there is no active account."""
        with self._turn(source):
            self._pass_over(source)
        raise SignedOut("wrong_pin")

    def attempt(self, source: PinSource, staff_id: str, is_right: Callable[[], bool]) -> None:
        """Raises `SignedOut` unless it is right."""
        with self._turn(source):
            before, now_ms = self.require_no_lock_out(source, staff_id), self._runner.now_ms()
            key = staff_id, source.door, source.user
            # Counted before the check, so that a full disk gives no free guesses.
            self._write(
                "INSERT OR REPLACE INTO wrong_pins VALUES (?, ?, ?, ?, ?, ?)", *key, *before.and_one(now_ms)
            )
            began_s = time.monotonic()
            right = is_right()
            self._check_s = time.monotonic() - began_s
            if not right:
                with self._runner.lock:
                    self._sources[source].wrong[staff_id] += 1
                    self._record(source)
                raise SignedOut("wrong_pin")
            take_back = """UPDATE wrong_pins SET (count, since_ms, locked_until_ms) = (?, ?, ?)
                WHERE (staff_id, door, user) = (?, ?, ?)"""
            self._write(take_back, *before, *key)

    def require_no_lock_out(self, source: PinSource, staff_id: str) -> Failures:
        with self._store.reading() as db:
            failures = failures_from(db, source, staff_id).get(staff_id, Failures())
        if wait_ms := failures.wait_ms(self._runner.now_ms()):
            self._pass_over(source)
            raise SignedOut("locked_out", count=-(-wait_ms // 60_000))
        return failures

    def record(self, everything: bool = False) -> None:
        """What has waited for its entry. To be called now and then, and with `everything` at a stop."""
        with self._runner.lock:
            for source in self._sources:
                self._record(source, everything)

    def _write(self, statement: str, *values: object) -> None:
        with self._store.transaction() as db:
            db.execute(statement, values)

    def _turn(self, source: PinSource) -> threading.Lock:
        with self._runner.lock:
            return self._sources[source].turn

    def _pass_over(self, source: PinSource) -> None:
        """Only counted: an unknown id may be a PIN that was typed in the wrong field."""
        time.sleep(self._check_s)  # As slow as a real check, without its work.
        with self._runner.lock:
            self._sources[source].unchecked += 1
            self._record(source)

    def _record(self, source: PinSource, regardless: bool = False) -> None:
        state, now_ms = self._sources[source], self._runner.now_ms()
        quiet_ms = abs(now_ms - state.recorded_ms)
        entries = min(state.entries + quiet_ms / ENTRY_EVERY_MS, ENTRY_BURST)
        may_alert = abs(now_ms - state.alerted_ms) >= _MANY_AGAIN_MS
        pressing = state.wrong or (state.unchecked >= MANY and may_alert)
        due = entries >= 1 and (pressing or quiet_ms >= UNCHECKED_EVERY_MS)
        if not ((state.wrong or state.unchecked) and (due or regardless)):
            return
        with suppress(StorageError):  # The view shows it, and the count waits.
            with self._store.reading() as db:
                failures = defaultdict(Failures, failures_from(db, source))
            wrong = tuple(
                WrongPins(id=each, count=count, locked_until_ms=failures[each].locked_until_ms)
                for each, count in state.wrong.most_common()
            )
            guesses = Guesses(source=source, wrong=wrong, unchecked=state.unchecked)
            event = RegistryChanged(
                registry="staff", change="wrong pins", subjects=tuple(state.wrong), guesses=guesses
            )
            self._runner.submit(Observe(event=event))
            state.wrong, state.unchecked = Counter(), 0
            state.entries, state.recorded_ms = entries - 1, now_ms
            locked = [each.id for each in wrong if each.locked_until_ms]
            attempts = guesses.unchecked + sum(each.standing(now_ms) for each in failures.values())
            if locked or (attempts >= MANY and may_alert):
                self._alert(source, locked, attempts)
                state.alerted_ms = now_ms

    def _alert(self, source: PinSource, locked: list[str], attempts: int) -> None:
        """A source has one open alert at the most."""
        causes = (alert.cause for alert in self._runner.table.alerts.values())
        if any(isinstance(cause, Guessed) and cause.source == source for cause in causes):
            return
        named = locked[:_NAMED]
        with self._store.reading() as db:
            query = "SELECT id, name FROM staff WHERE id = ?"
            names = tuple(row for each in (*named, source.user) for row in db.execute(query, (each,)))
        cause = Guessed(source=source, attempts=attempts, locked_out=tuple(named), names=names)
        self._runner.submit(RaiseAlert(alert=Alert(kind="pin_guessing", cause=cause)))
