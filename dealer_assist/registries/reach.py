"""Which tables lack a change of the floor's, and which changes of a table the floor lacks."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Annotated, get_args

from pydantic import Field
from sqlite_utils import Database

from dealer_assist import api
from dealer_assist.core.text import natural
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.entries import Head, hash_at, table_ids
from dealer_assist.journal.marks import read_mark, write_mark
from dealer_assist.journal.registry_changes import Change, changes_of, keeper_of, registry_changes
from dealer_assist.journal.store import Store
from dealer_assist.table.format.registries import ATTEMPTS, Registry, RegistryChange
from dealer_assist.wording.formats import sentence
from dealer_assist.wording.language import say
from dealer_assist.wording.registries import (
    account_name,
    badge_name,
    change_text,
    chips_name,
    lack_text,
    players_name,
    untold_text,
)

_UNSHARED = (*ATTEMPTS, "carried over", "struck")
SHARED_CHANGES = tuple(kind for kind in get_args(RegistryChange) if kind not in _UNSHARED)
_REPORTED = "registry at tables"
_LISTED = 20


class Lack(api.Message):
    change: RegistryChange
    subject: Annotated[str, Field(description="The first, where it changed several.")]
    at_ms: int
    tables: Annotated[tuple[str, ...], Field(description="Empty where it is the floor that lacks it.")]
    what: str
    where: str


class Reach(api.Message):
    arrived: Annotated[str, Field(description="Says so, on a floor where nothing is lacking.")] = ""
    lacks: Annotated[tuple[Lack, ...], Field(description="The latest, newest first.")] = ()
    more: bool = False
    untold: Annotated[str, Field(description="Names the tables that do not report what they have.")] = ""

    def joined(self, other: "Reach") -> "Reach":
        """For two registries on one page."""
        lacks = sorted(self.lacks + other.lacks, key=lambda lack: -lack.at_ms)
        arrived, more = self.arrived and other.arrived, self.more or other.more
        return Reach(arrived=arrived, lacks=tuple(lacks), more=more, untold=self.untold)


def note_reports(store: Store, reports: Mapping[str, Head | None]) -> None:
    """Kept in the file, so that a table that is off is still known to have what it had."""
    with store.reading() as db:
        known = _reports(db)
    if (now := known | dict(reports)) != known:
        with store.transaction() as db:
            write_mark(db, _REPORTED, now)


def is_of_this_floor(db: Database, head: Head) -> bool:
    """A floor journal that is new or restored does not know the entries of the one before."""
    return hash_at(db, DESK, head.epoch, head.sequence) == head.hash


def reach_of(db: Database, registry: Registry, kept_at_floor: bool, subject: str | None = None) -> Reach:
    keeper, untold = keeper_of(db), []
    if keeper == DESK:
        reports = dict.fromkeys((table for table in table_ids(db) if table != DESK), Head()) | _reports(db)
        untold = sorted((table for table, head in reports.items() if head is None), key=natural)
        held = {
            table: head if is_of_this_floor(db, head) else Head() for table, head in reports.items() if head
        }
        lacks = _lacked_by_tables(db, registry, subject, held)
        arrived = say("Every table is up to date.") if held and not untold else ""
    elif kept_at_floor:
        lacks = _lacked_by_floor(db, keeper, registry, subject)
        arrived = say("No change made here is waiting for the floor.")
    else:
        return Reach()
    latest = tuple(islice(lacks, _LISTED + 1))
    return Reach(
        arrived="" if latest else arrived,
        lacks=latest[:_LISTED],
        more=len(latest) > _LISTED,
        untold=untold_text(untold) if untold else "",
    )


def _reports(db: Database) -> dict[str, Head | None]:
    return {table: head and Head(*head) for table, head in (read_mark(db, _REPORTED) or {}).items()}


def _lacked_by_tables(
    db: Database, registry: Registry, subject: str | None, held: Mapping[str, Head]
) -> Iterator[Lack]:
    for change in registry_changes(db, DESK, registry, SHARED_CHANGES, subject):
        behind = {table for table, head in held.items() if head < change.entry.head}
        if not behind:
            return
        if made_at := change.event.made_at:
            behind.discard(made_at.table)
        if behind:
            yield _lack(
                db, change, (subject,) if subject else change.event.subjects, sorted(behind, key=natural)
            )


def _lacked_by_floor(db: Database, table_id: str, registry: Registry, subject: str | None) -> Iterator[Lack]:
    return (
        _lack(db, change, named, []) for change, named in unanswered_bars(db, table_id, registry, subject)
    )


def unanswered_bars(
    db: Database, table_id: str, registry: Registry, subject: str | None
) -> Iterator[tuple[Change, tuple[str, ...]]]:
    """The floor answers a block by sending that account or chip. What it never sent is not its concern."""
    own = list(registry_changes(db, table_id, registry, ("blocked", "disabled"), subject))
    barred = {each for change in own for each in change.event.subjects if subject in (None, each)}
    sent = changes_of(db, table_id, registry, ("from the floor",), barred)
    for change in own:
        head = change.entry.head
        if named := tuple(
            each for each in change.event.subjects if each in sent and sent[each][0].entry.head < head
        ):
            yield change, named


def holder_of(db: Database, badge_id: str) -> tuple[str, str]:
    """The staff id and the name."""
    query = """SELECT holder, coalesce(name, holder) FROM badges LEFT JOIN staff ON staff.id = holder
        WHERE badges.id = ?"""
    return db.execute(query, (badge_id,)).fetchone() or ("?", "?")


def _lack(db: Database, change: Change, subjects: tuple[str, ...], tables: list[str]) -> Lack:
    kind = change.event.change
    if change.event.registry == "chips":
        what = chips_name(subjects)
    elif change.event.registry == "badges":
        what = badge_name(subjects[0], *holder_of(db, subjects[0]))
    elif change.event.registry == "players":
        what = players_name(subjects)
    else:
        names = db.execute("SELECT name FROM staff WHERE id = ?", subjects[:1])
        what = next((account_name(subjects[0], name) for (name,) in names), subjects[0])
    return Lack(
        change=kind,
        subject=subjects[0],
        at_ms=change.made_ms,
        tables=tuple(tables),
        what=sentence(change_text(kind, what)),
        where=lack_text(
            "disabled" if (change.event.registry, kind) == ("badges", "blocked") else kind, tables
        ),
    )
