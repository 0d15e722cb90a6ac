"""A table's block or disable outlasts the floor's enrolment of that chip, or its new account."""

from collections import defaultdict
from collections.abc import Container, Mapping, Set

from sqlite_utils import Database

from dealer_assist.floor.messages import BadgeRow, ChipRow, PlayerRow, StaffRow
from dealer_assist.journal.registry_changes import changes_of
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.registries import MadeAt, Registry
from dealer_assist.table.format.sittings import BARS
from dealer_assist.table.readings import Observe

Row = StaffRow | ChipRow | BadgeRow | PlayerRow


def standing_bars(
    db: Database,
    table_id: str,
    registry: Registry,
    contested: Mapping[str, tuple[Row, Row]],
    added: Container[str],
) -> set[str]:
    """`contested` has the table's barred row, and the floor's that is not. An unblock always has a reason."""
    had = changes_of(db, table_id, registry, ("from the floor",), contested.keys())
    return {
        key
        for key, (own, row) in contested.items()
        if key not in had
        # A repair leaves no time on a bar that nobody ordered.
        or (
            0 < own.changed_ms <= row.changed_ms and (key in added if registry == "staff" else not row.reason)
        )
    }


def barred(row: Row, reason: str, changed_ms: int) -> Row:
    bar = {"active": False} if isinstance(row, StaffRow) else {"blocked": True, "reason": reason}
    return row.model_copy(update={**bar, "changed_ms": changed_ms})


def with_own_bar(row: Row, own: Row | None) -> Row:
    """A player whom a table barred before it joined stays barred there, until the floor bars or lifts."""
    if not (isinstance(row, PlayerRow) and isinstance(own, PlayerRow) and own.bar in BARS):
        return row
    if row.bar and row.changed_ms >= own.changed_ms:
        return row
    kept = {"card_of": "", "bar": own.bar, "until": own.until, "changed_ms": own.changed_ms}
    return row.model_copy(update=kept)


def restate(runner: Runner, registry: Registry, reasons: Mapping[str, str]) -> None:
    """The floor takes over only a bar that follows its own row. `made_at` leads to whoever made it."""
    table_id, head = runner.recorder.table_id, runner.recorder.head
    with runner.recorder.store.reading() as db:
        origins = _origins(db, table_id, registry, reasons.keys())
    here = MadeAt(table=table_id, epoch=head.epoch, sequence=head.sequence, at_ms=runner.now_ms())
    alike = defaultdict(list)
    for key, reason in reasons.items():
        alike[origins.get(key, here), reason].append(key)
    for (made_at, reason), keys in alike.items():
        event = RegistryChanged(
            registry=registry,
            change="disabled" if registry == "staff" else "blocked",
            subjects=tuple(keys),
            detail=reason,
            made_at=made_at,
        )
        runner.submit(Observe(event=event))


def _origins(db: Database, table_id: str, registry: Registry, keys: Set[str]) -> dict[str, MadeAt]:
    bars = changes_of(db, table_id, registry, ("blocked", "disabled"), keys)
    return {
        key: event.made_at
        or MadeAt(table=table_id, epoch=entry.epoch, sequence=entry.sequence, at_ms=entry.at_ms)
        for key, [(entry, event), *_] in bars.items()
    }
