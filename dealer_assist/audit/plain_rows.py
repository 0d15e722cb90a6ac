"""Plain rows for a management system. A row that has changed comes again, under the same id."""

import heapq
import re
from collections.abc import Container, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple, get_args

from sqlite_utils import Database

from dealer_assist.audit.prize_slips import slips_of
from dealer_assist.audit.ratings import Rating, Ratings
from dealer_assist.audit.story import story_of
from dealer_assist.core.errors import InputError
from dealer_assist.core.model import Model
from dealer_assist.core.money import format_amount
from dealer_assist.files.csv_output import time_cell
from dealer_assist.journal.entries import Entry, entry_numbered
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.search.contexts import context_at
from dealer_assist.journal.search.papers import KINDS, papers_after, reversals, reversed_by
from dealer_assist.journal.search.ratings import SittingRow, sittings_changed
from dealer_assist.journal.search.tags import tag
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import value_of

RowKind = Literal["sitting", "buy_in", "fill", "credit", "jackpot"]
ROW_KINDS: tuple[RowKind, ...] = get_args(RowKind)
PlainRow = dict[str, str | int | None]  # Amounts are in currency units, as text, and times in UTC.
AMOUNTS = ("average_ante", "wagered", "buy_ins", "net", "theoretical", "decisions_cost", "amount")
FIGURES = """currency games seconds rounds average_ante wagered buy_ins net prizes_to_come theoretical
    decisions_cost rounds_not_weighed""".split()
SITTING_FIELDS = [
    *"id player table sitting day seat status opened_at closed_at by signed_by".split(),
    *FIGURES,
]
_OF_MONEY = "at shift round amount serial cashier runner reversed_by reversal_signed_by".split()
ROW_FIELDS = ["kind", *SITTING_FIELDS[:-2], *_OF_MONEY, "cursor"]
_HASH_DIGITS = 12
_THEORY_WAIT_S = 80  # A row that lacked its theoretical win for now would not come again.

_Placed = tuple[int, PlainRow]  # After the id of the entry that last changed it.


class Start(NamedTuple):
    after_id: int = 0
    anew: bool = False  # The cursor is of another file, or of a past that this one has lost.


class RowPage(Model):
    rows: tuple[PlainRow, ...]
    cursor: str  # To ask with next.
    more: bool
    anew: bool  # The file does not hold the cursor's entry, so the rows begin again with the first.


def figures_of(rating: Rating) -> PlainRow:
    sums, cost = rating.sums, rating.cost
    row: PlainRow = sums._asdict() | {
        "currency": rating.currency,
        "games": " ".join(rating.games),
        "seconds": sums.played_ms // 1000,
        "average_ante": rating.average_ante,
        "theoretical": rating.theoretical,
        "decisions_cost": cost.amount if cost else None,
        "rounds_not_weighed": cost.unweighed if cost else None,
    }
    return _written({name: row[name] for name in FIGURES})


def status_of(sitting: SittingRow) -> str:
    return sitting.why or ("paused" if sitting.paused else "open")


def sitting_row(sitting: SittingRow, rating: Rating) -> PlainRow:
    facts: PlainRow = {
        "id": f"{sitting.table_id}-s{sitting.sitting}",
        "player": sitting.player,
        "table": sitting.table_id,
        "sitting": sitting.sitting,
        "day": sitting.day,
        "seat": sitting.seat,
        "status": status_of(sitting),
        "opened_at": time_cell(sitting.opened_ms),
        "closed_at": time_cell(sitting.counted_ms) if sitting.why else None,
        "by": sitting.opened_by,
        "signed_by": sitting.signed_by,
    }
    return facts | figures_of(rating)


def start_at(db: Database, cursor: str) -> Start:
    if not cursor:
        return Start()
    if not (parts := re.fullmatch(f"([0-9]{{1,18}})-[0-9a-f]{{{_HASH_DIGITS}}}", cursor)):
        raise InputError("cursor: give that of the last row that you have, or none to begin")
    return Start(int(parts[1])) if _cursor_at(db, int(parts[1])) == cursor else Start(anew=True)


def rows_after(db: Database, start: Start, kinds: Container[str] = ROW_KINDS) -> Iterator[list[PlainRow]]:
    """In the order of their last changes. The rows of one list share a cursor, so take a list whole."""
    sources = {"sitting": _sittings, "jackpot": _jackpots} | dict.fromkeys(KINDS.values(), _papers)
    needed = dict.fromkeys(source for kind, source in sources.items() if kind in kinds)
    merged = heapq.merge(*(source(db, start.after_id) for source in needed), key=itemgetter(0))
    for entry_id, placed in groupby((each for each in merged if each[1]["kind"] in kinds), itemgetter(0)):
        cursor = _cursor_at(db, entry_id)
        yield [row | {"cursor": cursor} for _, row in placed]


def _cursor_at(db: Database, entry_id: int) -> str:
    entry = entry_numbered(db, entry_id)
    return f"{entry_id}-{entry.hash[:_HASH_DIGITS]}" if entry else ""


def _sittings(db: Database, after_id: int) -> Iterator[_Placed]:
    ratings = Ratings(db, weighs=False, wait_s=_THEORY_WAIT_S)
    for sitting in sittings_changed(db, after_id):
        for rating in ratings.of(sitting):
            row = {"kind": "sitting"} | sitting_row(sitting, rating)
            yield sitting.changed_id, {name: row[name] for name in row if name in ROW_FIELDS}


def _papers(db: Database, after_id: int) -> Iterator[_Placed]:
    undone = reversals(db, after_id=after_id)
    for entry_id, entry in papers_after(db, after_id):
        if not isinstance(event := event_in(entry), e.PaperReversed):
            if entry_id not in undone:
                yield entry_id, _paper(db, entry, None)
        elif (filed := reversed_by(db, entry, event.paper)) and undone.get(filed[0]) == (entry_id, entry):
            yield entry_id, _paper(db, filed[1], entry)


def _paper(db: Database, entry: Entry, reversal: Entry | None) -> PlainRow:
    event, context = event_in(entry), context_at(db, entry.table_id, entry.epoch, entry.sequence)
    row: PlainRow = {
        "kind": KINDS[entry.kind],
        "id": f"{entry.table_id}-{entry.epoch}-{entry.sequence}-{entry.hash[:6].upper()}",
        "table": entry.table_id,
        "day": entry.day,
        "at": time_cell(entry.at_ms),
        "shift": context.shift,
        "status": "reversed" if reversal else "valid",
        "currency": context.currency,
        "by": entry.author,
        "signed_by": entry.approver,
        "reversed_by": reversal.author if reversal else None,
        "reversal_signed_by": reversal.approver if reversal else None,
    }
    if isinstance(event, e.ChipsMoved):
        row |= {"amount": value_of(event.count), "serial": event.serial}
        row |= {"cashier": event.cashier, "runner": event.runner}
    elif isinstance(event, e.BoughtIn):
        row |= {"amount": event.amount, "seat": event.seat, "player": None, "sitting": None}
        row |= dict(event.rated or ())
    return _written(row)


def _jackpots(db: Database, after_id: int) -> Iterator[_Placed]:
    """A row for each slip. A later epoch can make a floor's slip one that its table has forgotten."""
    query = """SELECT max(record_id, coalesce((SELECT max(id) FROM journal j WHERE j.table_id = r.table_id
            AND j.epoch > r.epoch AND sequence = 1), 0)) AS changed_id, table_id, number, epoch
        FROM round_tags CROSS JOIN rounds r ON r.id = round_id WHERE tag = ? AND changed_id > ? ORDER BY 1"""
    for changed_id, table_id, number, epoch in db.execute(
        query, (tag("flag", "jackpot"), after_id)
    ).fetchall():
        if (story := story_of(db, table_id, number, epoch)) is None:
            continue
        record = story.revisions[-1]
        for slip in slips_of(story):
            row: PlainRow = {
                "kind": "jackpot",
                "id": slip.number,
                "table": table_id,
                "day": record.day.isoformat(),
                "at": time_cell(slip.at_ms),
                "shift": record.shift,
                "round": number,
                "status": slip.state,
                "currency": record.currency,
                "by": record.dealer,
                "signed_by": slip.signer,
                "amount": slip.amount,
                "seat": slip.seat,
                "player": None,
                "sitting": None,
            }
            yield changed_id, _written(row | dict(record.players.get(slip.seat) or ()))


def _written(row: PlainRow) -> PlainRow:
    return row | {name: format_amount(each) for name in AMOUNTS if isinstance(each := row.get(name), int)}
