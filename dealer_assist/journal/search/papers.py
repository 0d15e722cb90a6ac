"""Buy-ins, fills and credits, and the entries that reverse them."""

from collections.abc import Iterator
from contextlib import suppress

from sqlite_utils import Database

from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import COLUMNS, Entry, as_entry
from dealer_assist.journal.epochs import lineage
from dealer_assist.journal.reading import event_in
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import Paper, PaperKind, value_of

KINDS: dict[str, PaperKind] = {
    e.BoughtIn.KIND: "buy_in",
    e.TrayFilled.KIND: "fill",
    e.TrayCredited.KIND: "credit",
}
# Spelt as in the partial index of 18_ratings.sql.
_PAPERS = "kind IN ('bought_in', 'tray_filled', 'tray_credited', 'paper_reversed')"

Numbered = tuple[int, Entry]


def papers_after(db: Database, entry_id: int) -> Iterator[Numbered]:
    """With the reversals, in their order of arrival."""
    rows = db.execute(
        f"SELECT id, {COLUMNS} FROM journal WHERE {_PAPERS} AND id > ? ORDER BY id", (entry_id,)
    )
    return ((row[0], as_entry(row[1:])) for row in rows)


def reversed_by(db: Database, reversal: Entry, paper: Paper) -> Numbered | None:
    """The entry that filed the paper. None where a floor has set that aside, or a salvage has lost it."""
    filed = list(_shift_so_far(db, reversal))[::-1]
    # After entries that are missing, its number no longer gives its place.
    places = filed[paper.number - 1 : paper.number] or filed[::-1]
    return next((each for each in places if _files(each[1], paper)), None)


def reversals(db: Database, first_day: str = "", after_id: int = 0) -> dict[int, Numbered]:
    """By the id of the entry that each reverses. After a restore a paper can be reversed a second time."""
    query = f"""SELECT id, {COLUMNS} FROM journal
        WHERE {_PAPERS} AND +kind = '{e.PaperReversed.KIND}' AND id > ? AND day >= ? ORDER BY id"""
    found = {}
    for entry_id, *row in db.execute(query, (after_id, first_day)).fetchall():
        event = legible(entry := as_entry(row))
        if isinstance(event, e.PaperReversed) and (filed := reversed_by(db, entry, event.paper)):
            found[filed[0]] = entry_id, entry
    return found


def legible(entry: Entry) -> e.Event | None:
    """One damaged entry must not stop a reversal, or close a report. `verify` names it."""
    with suppress(StorageError):
        return event_in(entry)
    return None


def _shift_so_far(db: Database, last: Entry) -> Iterator[Numbered]:
    """Newest first."""
    query = f"""SELECT id, {COLUMNS} FROM journal WHERE table_id = ? AND epoch = ? AND sequence <= ?
        AND kind IN (?, ?, ?, ?) ORDER BY sequence DESC"""
    for epoch, until in lineage(db, last).items():
        for entry_id, *row in db.execute(query, (last.table_id, epoch, until, e.TableOpened.KIND, *KINDS)):
            if (entry := as_entry(row)).kind == e.TableOpened.KIND:
                return
            yield entry_id, entry


def _files(entry: Entry, paper: Paper) -> bool:
    match event := legible(entry):
        case e.BoughtIn():
            facts = event.amount, event.seat, event.rated, 0
        case e.ChipsMoved():
            facts = value_of(event.count), None, None, event.serial
        case _:
            return False
    return (KINDS[entry.kind], *facts) == (paper.kind, paper.amount, paper.seat, paper.rated, paper.serial)
