"""Each meter at any entry, and its moves by gaming day: found without adding up its life."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, select_entries
from dealer_assist.journal.epochs import branch_point
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.search.sparse_entries import METERS
from dealer_assist.journal.set_aside import branch_to
from dealer_assist.table.format import events as e
from dealer_assist.table.format.meters import MeterTerms

METER_TABLES = ("meter_levels", "meter_days")
# In `meter_days`, beside the entries' reasons: it undoes the moves that a keeper forgot, and the floor holds.
RESTORED = "restored"
_END = 2**62


class Level(NamedTuple):
    amount: int = 0
    reserve: int = 0

    @property
    def liability(self) -> int:
        return self.amount + self.reserve

    def plus(self, amount: int, reserve: int) -> "Level":
        return Level(self.amount + amount, self.reserve + reserve)


class KeptMeter(NamedTuple):
    keeper: str  # A table, or the floor's desk.
    terms: MeterTerms


def has_meter_tables(db: Database) -> bool:
    """A file of an earlier format that is only ever read lacks them, and has no meter."""
    return bool(db.execute("SELECT 1 FROM main.sqlite_schema WHERE name = 'meter_days'").fetchall())


def kept_meters(db: Database) -> list[KeptMeter]:
    """Oldest first."""
    if not has_meter_tables(db):
        return []
    clauses = f"INDEXED BY journal_meters WHERE {METERS} AND +kind = 'meter_opened' ORDER BY day, at_ms, id"
    opened = ((entry.table_id, event_in(entry)) for entry in select_entries(db, clauses))
    kept = (KeptMeter(keeper, event.terms) for keeper, event in opened if isinstance(event, e.MeterOpened))
    return list({(each.keeper, each.terms.id): each for each in kept}.values())


def level_at(db: Database, keeper: str, meter: str, epoch: int = _END, sequence: int = _END) -> Level:
    """After that entry, or else now."""
    query = """SELECT amount, reserve FROM meter_levels WHERE table_id = ? AND meter = ?
        AND (epoch, sequence) <= (?, ?) ORDER BY epoch DESC, sequence DESC LIMIT 1"""
    return Level(*db.execute(query, (keeper, meter, epoch, sequence)).fetchone() or ())


def level_before(db: Database, keeper: str, meter: str, day: str) -> Level:
    query = """SELECT coalesce(sum(amount), 0), coalesce(sum(reserve), 0) FROM meter_days
        WHERE table_id = ? AND meter = ? AND day < ?"""
    return Level(*db.execute(query, (keeper, meter, day)).fetchone())


def moves_by_day(db: Database, keeper: str, meter: str, first: str, last: str) -> dict[str, dict[str, Level]]:
    """By gaming day, oldest first, and by reason."""
    query = """SELECT day, reason, amount, reserve FROM meter_days
        WHERE table_id = ? AND meter = ? AND day BETWEEN ? AND ? ORDER BY day"""
    days: dict[str, dict[str, Level]] = {}
    for day, reason, *sums in db.execute(query, (keeper, meter, first, last)):
        days.setdefault(day, {})[reason] = Level(*sums)
    return days


def index_meters(db: Database, entry: Entry, event: e.MeterMoved | e.EpochBegan) -> None:
    if isinstance(event, e.MeterMoved):
        _book(db, entry, event.meter, event.reason, Level(event.amount, event.reserve))
        return
    for meter, level in _levels_restored(db, entry).items():
        last = level_at(db, entry.table_id, meter)
        _book(db, entry, meter, RESTORED, level.plus(-last.amount, -last.reserve))


def _levels_restored(db: Database, first: Entry) -> dict[str, Level]:
    """Of the meters that this epoch's keeper begins with."""
    branch = branch_point(db, first) or (0, 0)
    levels = {meter: level_at(db, first.table_id, meter, *branch) for meter in _meters_of(db, first.table_id)}
    for forked in branch_to(db, first.previous):
        if isinstance(move := event_in(forked), e.MeterMoved):
            levels[move.meter] = levels.get(move.meter, Level()).plus(move.amount, move.reserve)
    return levels


def _meters_of(db: Database, keeper: str) -> Iterator[str]:
    query = "SELECT DISTINCT meter FROM meter_days WHERE table_id = ?"
    return (meter for (meter,) in db.execute(query, (keeper,)).fetchall())


def _book(db: Database, entry: Entry, meter: str, reason: str, change: Level) -> None:
    level = level_at(db, entry.table_id, meter).plus(*change)
    row = (entry.table_id, meter, entry.epoch, entry.sequence, *level)
    db.execute("INSERT INTO meter_levels VALUES (?, ?, ?, ?, ?, ?)", row)
    if any(change) or reason != RESTORED:
        db.execute(
            """INSERT INTO meter_days VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET amount = amount + excluded.amount, reserve = reserve + excluded.reserve""",
            (entry.table_id, meter, entry.day, reason, *change),
        )
