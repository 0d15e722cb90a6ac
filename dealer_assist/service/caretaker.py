"""What the service looks after once a second, whatever the dealer does."""

from contextlib import suppress

from dealer_assist.journal.database import JournalDamaged, StorageError
from dealer_assist.registries.staff import end_misdated_sign_ins
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.reminders import Reminders
from dealer_assist.table.format.causes import ClockStepped
from dealer_assist.table.format.events import StorageRecovered
from dealer_assist.table.format.records import Alert
from dealer_assist.table.readings import Observe, RaiseAlert, Review
from dealer_assist.table.sittings.commands import idle_seats

_CLOCK_SLACK_MS = 60_000


class Caretaker:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._last_ms = max(runner.now_ms(), runner.stopped_ms)
        self._reminders = Reminders(runner)

    def look_round(self) -> None:
        runner, now_ms = self._runner, self._runner.now_ms()
        runner.check_journal()
        with suppress(StorageError):  # The view shows it, and the next look tries again.
            # In a damaged file this write could succeed where the dealer's step cannot.
            if (fault := runner.halted) and not isinstance(fault, JournalDamaged):
                runner.submit(Observe(event=StorageRecovered(fault=str(fault))))
            if runner.table.asks or any(idle_seats(runner.table, now_ms)):
                runner.submit(Review())
            if self._last_ms - now_ms > _CLOCK_SLACK_MS:
                end_misdated_sign_ins(runner)
                cause = ClockStepped(minutes=round((self._last_ms - now_ms) / 60_000))
                runner.submit(RaiseAlert(alert=Alert(kind="clock_set_back", cause=cause)))
            self._last_ms = now_ms
            self._reminders.look()
