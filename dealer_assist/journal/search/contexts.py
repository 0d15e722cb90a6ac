"""Who dealt what, in which shift, at any entry: found without replaying the table's life."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, entry_numbered
from dealer_assist.journal.epochs import branch_point
from dealer_assist.journal.reading import event_in, intact_event_in
from dealer_assist.journal.set_aside import branch_to
from dealer_assist.table.format import events as e

CONTEXT_EVENTS = (e.TableConfigured, e.DealerChanged, e.TableOpened, e.EpochBegan)


class TableContext(NamedTuple):
    shift: int = 0
    dealer: str | None = None
    dealer_name: str | None = None
    game: str = ""
    currency: str = ""
    configured_id: int | None = None


def context_at(db: Database, table_id: str, epoch: int, sequence: int) -> TableContext:
    query = f"""SELECT {", ".join(TableContext._fields)} FROM contexts
        WHERE table_id = ? AND epoch = ? AND sequence <= ? ORDER BY sequence DESC LIMIT 1"""
    return TableContext(*db.execute(query, (table_id, epoch, sequence)).fetchone() or ())


def configuration_at(db: Database, table_id: str, epoch: int, sequence: int) -> e.TableConfigured | None:
    """The rules and settings that were in force."""
    entry = entry_numbered(db, context_at(db, table_id, epoch, sequence).configured_id or 0)
    event = entry and intact_event_in(entry)
    return event if isinstance(event, e.TableConfigured) else None


def configurations(db: Database, table_id: str) -> Iterator[tuple[int, e.TableConfigured]]:
    """Each that the table has had, newest first, with its entry's id."""
    query = "SELECT DISTINCT configured_id FROM contexts WHERE table_id = ? ORDER BY configured_id DESC"
    for (entry_id,) in db.execute(query, (table_id,)).fetchall():
        entry = entry_numbered(db, entry_id or 0)
        if entry and isinstance(event := event_in(entry), e.TableConfigured):
            yield entry_id, event


def index_context(db: Database, entry_id: int, entry: Entry, event: e.Event) -> None:
    if isinstance(event, e.EpochBegan):
        now = context_at(db, entry.table_id, *branch_point(db, entry) or (0, 0))
        for forked in branch_to(db, entry.previous):
            now = _after(now, event_in(forked), now.configured_id)
    else:
        now = _after(context_at(db, entry.table_id, entry.epoch, entry.sequence), event, entry_id)
    row = (entry.table_id, entry.epoch, entry.sequence, *now)
    db.execute(f"INSERT INTO contexts VALUES ({', '.join('?' * len(row))})", row)


def _after(now: TableContext, event: e.Event, entry_id: int | None) -> TableContext:
    match event:
        case e.TableConfigured():
            return now._replace(
                game=event.rules.game, currency=event.settings.currency, configured_id=entry_id
            )
        case e.DealerChanged():
            return now._replace(dealer=event.dealer.id, dealer_name=event.dealer.name)
        case e.TableOpened():
            return now._replace(shift=now.shift + 1)
    return now


def currencies_in_use(db: Database) -> set[str]:
    """That which each table had last."""
    query = """SELECT (SELECT currency FROM contexts WHERE table_id = tables.table_id
        ORDER BY epoch DESC, sequence DESC LIMIT 1) FROM (SELECT DISTINCT table_id FROM contexts) AS tables"""
    return {currency for (currency,) in db.execute(query) if currency}
