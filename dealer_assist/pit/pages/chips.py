"""One chip with its history, and those that are weak or blocked."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import head_of
from dealer_assist.journal.registry_changes import Change, changes_of, keeper_of, registry_changes
from dealer_assist.journal.search.contexts import configuration_at
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, render
from dealer_assist.registries.chips import parse_uid
from dealer_assist.registries.reach import SHARED_CHANGES, Reach, reach_of
from dealer_assist.registries.weak_chips import weak_chips
from dealer_assist.wording.language import say
from dealer_assist.wording.registries import weakness_text

_LISTED_CHIPS, _LISTED_CHANGES = 200, 50


class Typed(NamedTuple):
    """What the page's forms come back with."""

    uid: str
    reason: str = ""
    faults: tuple[str, ...] = ()


class Step(NamedTuple):
    at_ms: int
    what: str
    by: str
    reason: str


def page(journal: Path, frame: Frame, typed: Typed, kept_at_floor: bool) -> str:
    uid = mistyped = None
    try:
        uid = parse_uid(typed.uid) if typed.uid.strip() else None
    except InputError as error:
        mistyped = str(error)
    with open_for_reading(journal) as db:
        directory = Directory(db)
        chip = next(db.query("SELECT * FROM chips WHERE uid = ?", (uid,)), None)
        [count] = db.execute("SELECT count(*) FROM chips WHERE blocked").fetchone()
        query = f"SELECT * FROM chips WHERE blocked ORDER BY changed_ms DESC LIMIT {_LISTED_CHIPS}"
        blocked = list(db.query(query))
        changes = list(registry_changes(db, keeper_of(db), "chips", SHARED_CHANGES, uid)) if chip else []
        keeper = keeper_of(db)  # A floor's desk has no settings, and draws the customary chips.
        configured = configuration_at(db, keeper, *head_of(db, keeper)[:2]) if chip else None
        return render(
            "chips.html",
            frame,
            typed=typed,
            mistyped=mistyped,
            uid=uid,
            chip=chip,
            looks=configured.settings.chips if configured else (),
            alike=list(_enrolled_alike(db, uid)) if uid and not chip else [],
            history=_history(changes, uid or "", directory)[:_LISTED_CHANGES],
            weak={each.uid: (each, weakness_text(each.rating)) for each in weak_chips(db)},
            listed=_LISTED_CHIPS,
            blocked=blocked,
            blocks=_latest_blocks(db, {each["uid"] for each in blocked}, directory),
            count=count,
            reach=reach_of(db, "chips", kept_at_floor, uid if chip else None) if frame.writable else Reach(),
            kept_at_floor=kept_at_floor,
            zone=directory.zone(),
        )


def _enrolled_alike(db: Database, uid: str) -> Iterator[str]:
    """With two neighbouring digits swapped, or one digit off. The first few."""
    swapped = (uid[:at] + uid[at + 1] + uid[at] + uid[at + 2 :] for at in range(2, 15))
    off = (uid[:at] + digit + uid[at + 1 :] for at in range(2, 16) for digit in "0123456789ABCDEF")
    query = "SELECT 1 FROM chips WHERE uid = ?"
    return islice((each for each in (*swapped, *off) if db.execute(query, (each,)).fetchall()), 3)


def _latest_blocks(db: Database, uids: set[str], directory: Directory) -> dict[str, Step]:
    changes = changes_of(db, keeper_of(db), "chips", ("blocked", "unblocked", "from the floor"), uids)
    return {uid: _history(each, uid, directory)[0] for uid, each in changes.items()}


def _history(changes: Sequence[Change], uid: str, directory: Directory) -> list[Step]:
    """Newest first. A block stays its maker's when the table records it again, or the floor sends it back."""
    steps: list[Step] = []
    standing = None  # The reason for the block.
    for change in reversed(changes):
        step = _step(change, uid, directory)
        if step.what != "blocked" or step.reason != standing or change.entry.author:
            steps.append(step)
        if step.what == "blocked":
            standing = step.reason
        elif step.what == "unblocked" or change.event.change == "from the floor":
            standing = None
    return steps[::-1]


def _step(change: Change, uid: str, directory: Directory) -> Step:
    entry, event = change
    by = directory.name(entry.author) if entry.author else ""
    if event.made_at:
        by = say("{name} at {table}", name=by, table=event.made_at.table).strip()
    if event.change != "from the floor":
        return Step(change.made_ms, event.change, by, "" if event.change == "enrolled" else event.detail)
    states = (state for state in event.chips for _ in range(state.count))
    if (state := dict(zip(event.subjects, states, strict=False)).get(uid)) is None:
        return Step(entry.at_ms, "changed", say("the floor"), "")
    what = "blocked" if state.blocked else "unblocked" if state.reason else "enrolled"
    return Step(entry.at_ms, what, say("the floor"), state.reason)
