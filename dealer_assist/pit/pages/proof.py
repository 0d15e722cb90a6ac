"""`verify` on a page."""

import time
from collections.abc import Sequence
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Literal, NamedTuple, Self

from dealer_assist.audit.faults import Fault
from dealer_assist.audit.verification import Summary, verify
from dealer_assist.core.model import Model
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.rounds import latest_closings
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, render
from dealer_assist.runtime.workers import Progress
from dealer_assist.table.format.people import Person
from dealer_assist.wording.formats import moment
from dealer_assist.wording.phrases import Phrased

_LISTED_FAULTS = 1000
_LISTED_CLOSINGS = 5


class Proof(Model):
    state: Literal["none", "running", "done", "failed"] = "none"
    by: str = ""
    began_ms: int = 0
    heads: tuple[str, ...] = ()
    percent: int = 0
    summary: Summary | None = None
    faults: tuple[Fault, ...] = ()  # The first thousand. The summary counts them all.
    error: Phrased = ""
    mistyped: bool = False  # The error is about what was pasted, and not about the journal.

    @classmethod
    def begun(cls, heads: Sequence[str], by: Person) -> Self:
        return cls(state="running", by=by.name, began_ms=time.time_ns() // 1_000_000, heads=tuple(heads))


class _Closing(NamedTuple):
    closed: str
    table: str
    shift: int
    head: str


def check_journal(journal: Path, begun: Proof, progress: Progress) -> Proof:
    faults: list[Fault] = []

    def found(fault: Fault) -> None:
        if len(faults) < _LISTED_FAULTS:
            faults.append(fault)

    summary = verify(journal, found, begun.heads, progress)
    return begun.model_copy(
        update={"state": "done", "percent": 100, "summary": summary, "faults": tuple(faults)}
    )


def page(journal: Path, frame: Frame, proof: Proof, verdict: Proof) -> str:
    """`proof` is the latest check, and `verdict` the latest that ran to its end."""
    closings: list[_Closing] | None
    try:
        zone, closings = _from_the_journal(journal)
    except Exception:  # A damaged journal can hold anything, and this is the page that says so.
        zone, closings = UTC, None
    return render("proof.html", frame, proof=proof, verdict=verdict, closings=closings, zone=zone)


def _from_the_journal(journal: Path) -> tuple[tzinfo, list[_Closing]]:
    with open_for_reading(journal) as db:
        directory = Directory(db)
        closings = [
            _Closing(moment(at_ms, directory.zone(table)), table, shift, head)
            for at_ms, table, shift, head in latest_closings(db, _LISTED_CLOSINGS)
        ]
        return directory.zone(), closings
