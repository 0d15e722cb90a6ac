"""The changes of accounts and chips on the record, and what was done with them."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import NamedTuple, get_args

from sqlite_utils import Database

from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Entry, Head, entry_numbered, select_entries, table_ids
from dealer_assist.journal.lookups import last_written_ms
from dealer_assist.journal.reading import intact_event_in
from dealer_assist.journal.search.tags import chip_tag
from dealer_assist.journal.upgrades import own_tables
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.people import Role
from dealer_assist.table.format.registries import ATTEMPTS, Registry, RegistryChange

_FIELD = "iif(json_valid(body), json_extract(body, '$.{}'), NULL)"  # As the index spells it.


class Change(NamedTuple):
    entry: Entry
    event: RegistryChanged

    @property
    def made_ms(self) -> int:
        """At the table, where the floor has taken it over from one."""
        return (self.event.made_at or self.entry).at_ms


def keeper_of(db: Database) -> str:
    """The id under which this file's own registries are changed."""
    tables = list(table_ids(db))
    return tables[0] if len(tables) == 1 else DESK


def keepers_of(db: Database) -> list[str]:
    """All the ids under which they were changed: a table may have gone on under a new one."""
    tables = list(table_ids(db))
    return [DESK] if DESK in tables else own_tables(db)


def last_keeper(db: Database) -> str:
    return max(keepers_of(db), key=partial(last_written_ms, db), default=DESK)


def intact_changes(
    db: Database, registry: Registry, kinds: Sequence[RegistryChange]
) -> Iterator[RegistryChanged]:
    """Of this file's own registry, oldest first. An entry that does not fit its hash gives nothing.

    No hash covers the ids, so they order only the entries of different tables.
    """
    query = f"""SELECT id FROM journal WHERE kind = 'registry_changed'
        AND table_id IN (SELECT value FROM json_each(?)) AND {_FIELD.format("registry")} = ?
        AND {_FIELD.format("change")} IN (SELECT value FROM json_each(?))
        ORDER BY max(id) OVER (PARTITION BY table_id ORDER BY +epoch, +sequence), epoch, sequence"""
    for (entry_id,) in db.execute(query, (json.dumps(keepers_of(db)), registry, json.dumps(kinds))):
        with suppress(StorageError, TypeError):
            if (entry := entry_numbered(db, entry_id)) and isinstance(
                event := intact_event_in(entry), RegistryChanged
            ):
                yield event


def registry_changes(
    db: Database,
    table_id: str,
    registry: Registry,
    kinds: Sequence[RegistryChange],
    subject: str | None = None,
) -> Iterator[Change]:
    """Newest first. A damaged entry is passed over: naming it is the proof's job."""
    query = f"""SELECT id FROM journal WHERE kind = 'registry_changed' AND table_id = ?
        AND {_FIELD.format("registry")} = ? AND {_FIELD.format("change")} IN ({", ".join("?" * len(kinds))})
        {"AND instr(body, ?)" if subject else ""} ORDER BY +id DESC"""
    quoted = [json.dumps(subject, ensure_ascii=False)] if subject else []
    for (entry_id,) in db.execute(query, (table_id, registry, *kinds, *quoted)).fetchall():
        try:
            entry = entry_numbered(db, entry_id)
            event = entry and entry.event()
        except ValueError:
            continue
        if entry and isinstance(event, RegistryChanged) and (not subject or subject in event.subjects):
            yield Change(entry, event)


def changes_of(
    db: Database, table_id: str, registry: Registry, kinds: Sequence[RegistryChange], subjects: Set[str]
) -> dict[str, list[Change]]:
    """By subject, newest first. In one pass, since a block can name a thousand chips."""
    found = defaultdict(list)
    only = next(iter(subjects)) if len(subjects) == 1 else None
    for change in registry_changes(db, table_id, registry, kinds, only) if subjects else ():
        for subject in filter(subjects.__contains__, change.event.subjects):
            found[subject].append(change)
    return dict(found)


def role_at(db: Database, entry: Entry, staff_id: str | None) -> Role | None:
    """That of an active account, by the changes that lead to this entry."""
    kinds = [kind for kind in get_args(RegistryChange) if kind not in (*ATTEMPTS, "signed in")]
    for change in registry_changes(db, entry.table_id, "staff", kinds, staff_id) if staff_id else ():
        states = [each for each in change.event.accounts if each.id == staff_id]
        if change.entry.head < entry.head and (states or change.event.change == "struck"):
            return next((each.role for each in states if each.active), None)
    return None


def acts_of(db: Database, table_id: str, staff_id: str, since_ms: int, before: Head) -> list[Entry]:
    """The entries that this person wrote or signed, newest first."""
    clauses = "WHERE table_id = ? AND (epoch, sequence) < (?, ?) ORDER BY epoch DESC, sequence DESC"
    entries = select_entries(db, clauses, (table_id, before.epoch, before.sequence))
    recent = takewhile(lambda entry: entry.at_ms >= since_ms, entries)
    return [entry for entry in recent if staff_id in (entry.author, entry.approver)]


def rounds_with(db: Database, table_id: str, uid: str, since_ms: int) -> list[tuple[int, int, int]]:
    """The number, beginning and end of each round with this chip that has ended since."""
    query = """SELECT number, began_ms, rounds.ended_ms FROM round_tags CROSS JOIN rounds ON id = round_id
        WHERE tag = ? AND round_tags.ended_ms >= ? AND table_id = ? ORDER BY round_tags.ended_ms"""
    return db.execute(query, (chip_tag(uid), since_ms, table_id)).fetchall()
