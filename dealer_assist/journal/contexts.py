"""Who dealt what, in which shift, at any entry: found without replaying the table's life."""

from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry
from dealer_assist.journal.epochs import branch_point
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.set_aside import branch_to
from dealer_assist.table import events as e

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
