"""One shift's money on paper: its closing report, and the slip of each fill and credit."""

import time
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.search.contexts import context_at
from dealer_assist.journal.search.shifts import drop_counts, shift_entries
from dealer_assist.journal.signatures import signed_report
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, Printing, render
from dealer_assist.pit.pages.rounds import NotInJournal
from dealer_assist.table.books import books_after
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import Paper
from dealer_assist.table.state import Table
from dealer_assist.wording import books
from dealer_assist.wording.language import say


class Filed(NamedTuple):
    paper: Paper
    entry: Entry
    reversal: Entry | None = None
    reason: str = ""


def page(
    journal: Path,
    frame: Frame,
    printing: Printing,
    table_id: str,
    shift: int,
    sent: str = "",
    warning: str = "",
) -> str:
    """`sent` is the request id of a drop count, which reaches a floor's journal after the table's."""
    with open_for_reading(journal) as db:
        entries, counts = _entries(db, table_id, shift), drop_counts(db, table_id, shift)
        events = [(entry, event_in(entry)) for entry in entries]
        closed = events[-1][1]
        return render(
            "shift.html",
            frame,
            **_heading(db, entries[0], shift),
            **printing._asdict(),
            closing=entries[-1],
            report=signed_report(db, entries[-1], closed.report)
            if isinstance(closed, e.TableClosed)
            else None,
            papers=_papers(entries),
            settled=[(entry, event) for entry, event in events if isinstance(event, e.DebtSettled)],
            counts=counts,
            warning=warning,
            awaited=sent and all(count.request != sent for count in counts),
        )


def slip(
    journal: Path, frame: Frame, printing: Printing, table_id: str, shift: int, number: int, warning: str = ""
) -> str:
    with open_for_reading(journal) as db:
        entries = _entries(db, table_id, shift)
        for filed in _papers(entries):
            if filed.paper.number == number and filed.paper.count:
                return render(
                    "slip.html",
                    frame,
                    **_heading(db, entries[0], shift),
                    **printing._asdict(),
                    filed=filed,
                    warning=warning,
                )
    raise NotInJournal(say("Entry {number} of that shift is no fill or credit.", number=number))


def _entries(db: Database, table_id: str, shift: int) -> list[Entry]:
    if entries := shift_entries(db, table_id, shift):
        return entries
    raise NotInJournal(say("Table {table_id} has no shift {shift}.", table_id=table_id[:40], shift=shift))


def _heading(db: Database, opening: Entry, shift: int) -> dict[str, object]:
    directory = Directory(db)
    return {
        "table": opening.table_id,
        "shift": shift,
        "opening": opening,
        "currency": context_at(db, opening.table_id, opening.epoch, opening.sequence).currency,
        "zone": directory.zone(opening.table_id),
        "directory": directory,
        "books": books,
        "now_ms": time.time_ns() // 1_000_000,
    }


def _papers(entries: list[Entry]) -> list[Filed]:
    table, filed = Table(), dict[int, Filed]()
    for entry in entries:
        event = event_in(entry)
        table = books_after(table, event)
        if isinstance(event, e.PaperReversed):
            number = event.paper.number
            filed[number] = filed[number]._replace(reversal=entry, reason=event.reason)
        elif isinstance(event, e.BoughtIn | e.ChipsMoved):
            filed[len(table.papers)] = Filed(table.papers[-1], entry)
    return list(filed.values())
