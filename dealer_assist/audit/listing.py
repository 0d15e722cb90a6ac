"""What the lists share: finding incidents, and making rows and tallies of them."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlite_utils import Database

from dealer_assist.audit.report_model import Column, Row, Scope, Tally, columns
from dealer_assist.games import Rules
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Entry, entry_numbered, last_entry_until
from dealer_assist.journal.epochs import lineage
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.search.contexts import configuration_at
from dealer_assist.journal.search.rounds import RoundKey
from dealer_assist.journal.search.sparse_entries import NEWEST_FIRST, WITHIN
from dealer_assist.table.state import Table
from dealer_assist.view.events import detail_of
from dealer_assist.wording.language import N_, PLAIN, voice
from dealer_assist.wording.reasons import reason_text

Facts = dict[str, Any]  # A row in the making: its cells, and what is needed to find more of them.

WHEN = columns(at_ms=(N_("Time"), "time"), day=(N_("Gaming day"), "text"), table=(N_("Table"), "text"))
_IN_LINEAGE = """EXISTS (SELECT 1 FROM journal j, json_each(?) last
    WHERE j.id = incidents.id AND j.epoch = CAST(last.key AS INTEGER) AND j.sequence <= last.value)"""


def incidents_in(
    db: Database, scope: Scope, kinds: Sequence[str], but: bool = False
) -> tuple[str, list[object]]:
    """SQL to follow a FROM, and its parameters: of these kinds, or of all `but` these."""
    conditions = [WITHIN, f"kind {'NOT IN' if but else 'IN'} ({', '.join('?' * len(kinds))})"]
    parameters: list[object] = [*scope.stretch(), *kinds]
    for name in ("shift", "dealer", "game", "currency", "kind"):
        if (value := getattr(scope, name)) is not None:
            conditions.append(f"{name} = ?")
            parameters.append(value)
    if scope.epoch is not None:
        last = last_entry_until(db, scope.table or "", scope.epoch)
        conditions.append(_IN_LINEAGE)
        parameters.append(json.dumps(lineage(db, last) if last else {}))
    return f"incidents INDEXED BY incidents_by_day WHERE {' AND '.join(conditions)}", parameters


def incidents(db: Database, scope: Scope, kinds: Sequence[str], but: bool = False) -> Iterator[Facts]:
    """Newest first."""
    source, parameters = incidents_in(db, scope, kinds, but)
    yield from db.query(f'SELECT *, table_id AS "table" FROM {source} {NEWEST_FIRST}', parameters)


def facts_of(entry: Entry) -> Facts:
    return entry._asdict() | {"table": entry.table_id}


def row_of(facts: Facts, heads: Sequence[Column]) -> Row:
    number = facts.get("round")
    return Row(
        cells={column.key: facts.get(column.key) for column in heads},
        scope=facts.get("scope"),
        rounds=facts.get("rounds"),
        round=RoundKey(table=facts["table"], epoch=facts["epoch"], number=number) if number else None,
    )


def tally(scope: Scope, found: Iterable[Facts], **narrows: str) -> Tally:
    """By each of these keys, with the field of a scope that picks its rows. One may stand for a `count`."""
    counts: Counter[tuple[str, ...]] = Counter()
    for facts in found:
        counts[tuple(facts[key] for key in narrows)] += facts.get("count", 1)
    rows = (
        Row(
            cells=dict(zip(narrows, values, strict=True), count=count),
            scope=scope.narrowed(dict(zip(narrows.values(), values, strict=True))),
        )
        for values, count in counts.items()
    )
    return Tally(keys=tuple(narrows), rows=tuple(rows))


def detail(db: Database, incident: Facts) -> str:
    """The search tables hold people's own words. The program's are made from the entry's facts."""
    stored = reason_text(str(incident["detail"]))
    may_be_ours = incident["subject"] and voice() != PLAIN  # Format 1 stored alerts and faults in English.
    if (stored and not may_be_ours) or (entry := entry_numbered(db, incident["id"])) is None:
        return stored

    def rules() -> Rules:
        configured = configuration_at(db, entry.table_id, entry.epoch, entry.sequence)
        return configured.rules.live() if configured else Table().rules

    try:
        return detail_of(event_in(entry), rules) or stored
    except StorageError as damage:  # One damaged entry must not close the report.
        return str(damage)
