"""A note beside the journal of its last backup. The journal itself has one writer, which is the service."""

from contextlib import suppress
from pathlib import Path

from pydantic import ConfigDict, ValidationError

from dealer_assist.core.model import Model
from dealer_assist.journal.copies import give_to_service, put_in_place, staging

HOUR_MS = 3_600_000


class LastBackup(Model):
    model_config = ConfigDict(extra="ignore")  # A later release may have written it.

    folder: Path
    made_ms: int
    alert_after_hours: int  # 0 for never.

    def is_overdue(self, now_ms: int) -> bool:
        return 0 < self.alert_after_hours * HOUR_MS < now_ms - self.made_ms


def last_backup(journal: Path) -> LastBackup | None:
    """The last that `backup --config` made."""
    with suppress(OSError, ValidationError):
        return LastBackup.model_validate_json(_note_of(journal).read_bytes())
    return None


def note_backup(journal: Path, backup: LastBackup) -> None:
    with staging(_note_of(journal)) as draft:
        draft.write_text(backup.model_dump_json(), encoding="utf-8")
        give_to_service(draft, journal)
        put_in_place(draft, _note_of(journal))


def _note_of(journal: Path) -> Path:
    return journal.with_suffix(".backup.json")
