"""Pairs a touch with the one request that waits at the reader. A touch that finds none is gone."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from dealer_assist.journal.requests import is_taken
from dealer_assist.registries.badges import Badge
from dealer_assist.registries.lock_outs import LOCK_OUT_MS, MAX_FAILURES
from dealer_assist.registries.staff import Staff
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.badges.config import BadgesConfig
from dealer_assist.service.badges.device import BadgeDevice
from dealer_assist.service.devices import Surroundings
from dealer_assist.table.format.causes import BadgeTouched
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.registries import BadgeUse, PinSource
from dealer_assist.table.readings import RaiseAlert
from dealer_assist.table.refusals import Refusal, SignedOut, require

LEASE_S = 4.0  # A wait ends when nobody has asked after it for this long.
FRESH_S = 30.0  # Time to type a PIN.
ENROLMENT_S = 20.0
SIGN_IN, ENROLMENT, SIGNATURE = range(3)  # Each takes the reader from those before it.
_LOOK_S = 0.1


class Purpose(NamedTuple):
    rank: int
    client: str = ""  # It may replace its own wait.
    terms: object = None


class Reading(NamedTuple):
    badge_id: str
    person: Person
    at_s: float
    version: int  # Of the table.


class Standing(NamedTuple):
    """Of a wait."""

    touches: int = 0
    problem: Refusal | None = None
    reading: Reading | None = None


@dataclass
class _Wait:
    id: str
    purpose: Purpose
    source: PinSource
    until_s: float = 0.0
    standing: Standing = field(default_factory=Standing)
    used_by: str | None = None  # The request that has the reading.
    is_spent: bool = False
    card: str | None = field(default=None, repr=False)  # For an enrolment alone.


class Touches:
    def __init__(
        self,
        config: BadgesConfig,
        runner: Runner,
        staff: Staff,
        around: Surroundings,
        on_card: Sequence[Callable[[str], bool]],
    ) -> None:
        self.device = BadgeDevice(config, runner, around, self._touched)
        self._runner, self._staff, self._on_card = runner, staff, on_card
        self._now_s = around.clock_for(self.device.name).now
        self._changed = threading.Condition()  # Nothing else is locked under it.
        self._wait: _Wait | None = None
        self._strangers_s: deque[float] = deque(maxlen=MAX_FAILURES)
        self._distrusted_until_s = self._now_s()

    @property
    def is_distrusted(self) -> bool:
        """Somebody has been trying numbers, so for a while a badge does nothing without its PIN."""
        return self._now_s() < self._distrusted_until_s

    def wait(self, wait_id: str, purpose: Purpose, source: PinSource) -> Standing:
        """Begins or prolongs it. Raises `Refusal` if it cannot have the reader."""
        require(self.device.ready, "badge_reader_down")
        with self._changed:
            wait = self._live()
            if not (wait and (wait.id, wait.purpose) == (wait_id, purpose)):
                require(not wait or _gives_way(wait, purpose), "badge_reader_busy")
                wait = self._wait = _Wait(wait_id, purpose, source)
            wait.until_s = self._now_s() + LEASE_S
            is_good = not wait.is_spent and self._is_fresh(wait)
            return wait.standing if is_good else wait.standing._replace(reading=None)

    def holds(self, wait_id: str) -> bool:
        wait = self._live()
        return wait is not None and wait.id == wait_id

    def use(
        self, wait_id: str, purpose: Purpose, secret: str | None, source: PinSource, request: str
    ) -> tuple[Person, BadgeUse]:
        """A reading serves one `request`, which may come again. It outlasts a `SignedOut`."""
        with self._runner.recorder.store.reading() as db, self._changed:
            wait = self._wait
            if not (wait and (wait.id, wait.purpose) == (wait_id, purpose) and wait.standing.reading):
                raise SignedOut("touch_again")
            # One that was carried out does nothing more. One that was refused has no such grace.
            reading, is_done = wait.standing.reading, wait.used_by == request and is_taken(db, request)
            if wait.used_by not in (None, request) or self._now_s() - reading.at_s > FRESH_S:
                raise SignedOut("touch_again")
            if not (is_done or (self._live() and self._is_fresh(wait))):
                raise SignedOut("touch_again")
            if secret is None and self.is_distrusted:
                raise SignedOut("pin_needed")
            wait.used_by = request
        person = None
        try:
            person = self._staff.authenticate_badge(reading.badge_id, secret, source)
            return person, BadgeUse(id=reading.badge_id, alone=secret is None)
        finally:
            with self._changed:
                if wait.standing.reading is reading and not wait.is_spent:
                    wait.is_spent, wait.used_by = (True, request) if person else (False, None)

    def read_for_enrolment(self, table_id: str, salt: str) -> str:
        """The hash of the next card's number. Raises `Refusal`."""
        require(table_id == self._runner.recorder.table_id, "other_table")
        wait_id, until_s, card = secrets.token_hex(16), self._now_s() + ENROLMENT_S, None
        with self._changed:
            try:
                while card is None and self._now_s() < until_s:
                    self.wait(wait_id, Purpose(ENROLMENT), PinSource(door="console"))
                    wait = self._wait
                    self._changed.wait(_LOOK_S)
                    card = wait.card if wait else None
            finally:
                if self._wait and self._wait.id == wait_id:
                    self._wait = None
        if card is None:
            raise Refusal("no_badge_came", name=table_id)
        return self._staff.badges.hash_for(card, salt)

    def _live(self) -> _Wait | None:
        wait = self._wait
        return wait if wait and self._now_s() < wait.until_s else None

    def _is_fresh(self, wait: _Wait) -> bool:
        """A signature is for the table as it stood."""
        if (reading := wait.standing.reading) is None or self._now_s() - reading.at_s > FRESH_S:
            return False
        return wait.purpose.rank == SIGN_IN or reading.version == self._runner.table.version

    def _touched(self, number: str | None) -> None:
        """Whatever begins to wait while the number is looked up comes too late for it."""
        with self._changed:
            wait, at_s, version = self._live(), self._now_s(), self._runner.table.version
            if wait and wait.purpose.rank == ENROLMENT:
                wait.card = wait.card or number
                self._changed.notify_all()
                return
        if number is None:
            self._tell(wait, Refusal("badge_unread"))
            return
        badge = self._staff.badges.identify(number)
        if badge and badge.blocked:
            self._tell(wait, Refusal("badge_blocked"))
            self._alert(badge)
        elif badge and (person := self._staff.active_person(badge.holder)):
            self._tell(wait, None, Reading(badge.id, person, at_s, version))
        elif badge or not any(listener(number) for listener in self._on_card):
            self._count_a_guess(wait)
            self._tell(wait, Refusal("badge_unknown"))

    def _tell(self, wait: _Wait | None, problem: Refusal | None, reading: Reading | None = None) -> None:
        with self._changed:
            if wait:
                wait.standing = Standing(wait.standing.touches + 1, problem, reading)
                wait.used_by, wait.is_spent = None, False

    def _alert(self, badge: Badge) -> None:
        cause = BadgeTouched(badge=badge.id, staff_id=badge.holder, name=badge.name, reason=badge.reason)
        self._runner.submit(RaiseAlert(alert=Alert(kind="blocked_badge", cause=cause)))

    def _count_a_guess(self, wait: _Wait | None) -> None:
        """With nothing waiting, a right number would have shown nothing."""
        if wait:
            tried, now_s, span_s = self._strangers_s, self._now_s(), LOCK_OUT_MS / 1000
            tried.append(now_s)
            if len(tried) == MAX_FAILURES and now_s - tried[0] < span_s:
                self._distrusted_until_s = now_s + span_s
            with suppress(SignedOut):
                self._staff.guessing.refuse(wait.source)


def _gives_way(wait: _Wait, purpose: Purpose) -> bool:
    """Not to its equal: whoever touches must be signing what the screen before them shows."""
    own = purpose.client and purpose.client == wait.purpose.client
    # A signature that was refused has spent its touch, and its form is still on the screen.
    is_over = wait.is_spent and purpose.rank != SIGNATURE
    return bool(is_over or own or purpose.rank > wait.purpose.rank)
