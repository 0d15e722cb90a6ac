"""Alerts for what lasts until a technician mends it: backups that have stopped, and too little room."""

from collections.abc import Iterator

from dealer_assist.journal.last_backup import HOUR_MS, last_backup
from dealer_assist.journal.room import MB, Room, disk_room
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.causes import NoBackup, RoomLeft
from dealer_assist.table.format.records import Alert, AlertKind
from dealer_assist.table.readings import RaiseAlert

_LOOK_MS = 60_000
_AGAIN_MS = 24 * HOUR_MS
_FIRST_BACKUP_MS = HOUR_MS  # A computer that was off makes up for its backup after it starts.


class Reminders:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._started_ms = self._looked_ms = runner.now_ms()
        self._raised_ms: dict[AlertKind, int] = {}

    def look(self) -> None:
        """Between rounds, since any alert ends the dealer's chance to take a slip back."""
        now_ms = self._runner.now_ms()
        if abs(now_ms - self._looked_ms) >= _LOOK_MS and not self._runner.table.round.begun:
            self._looked_ms = now_ms
            for alert in self._troubles(now_ms):
                self.remind(alert)

    def remind(self, alert: Alert) -> None:
        """Once a day, and not while the last of its kind is open."""
        now_ms, last_ms = self._runner.now_ms(), self._raised_ms.get(alert.kind)
        is_open = any(each.kind == alert.kind for each in self._runner.table.alerts.values())
        if not is_open and (last_ms is None or abs(now_ms - last_ms) >= _AGAIN_MS):
            self._runner.submit(RaiseAlert(alert=alert))
            self._raised_ms[alert.kind] = now_ms

    def note_mended(self, kind: AlertKind) -> None:
        """If it comes back, that is news."""
        self._raised_ms.pop(kind, None)

    def _troubles(self, now_ms: int) -> Iterator[Alert]:
        journal = self._runner.recorder.store.path
        if (room := disk_room(journal)).is_low:
            yield little_room("disk_filling", room)
        last = last_backup(journal)
        if last and last.is_overdue(now_ms) and abs(now_ms - self._started_ms) >= _FIRST_BACKUP_MS:
            yield Alert(kind="backups_stopped", cause=NoBackup(hours=(now_ms - last.made_ms) // HOUR_MS))


def little_room(kind: AlertKind, room: Room) -> Alert:
    return Alert(kind=kind, cause=RoomLeft(free_mb=room.free // MB, total_mb=round(room.total / MB)))
