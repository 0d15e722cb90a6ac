"""`verify` on a page."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.audit.verification import Fault, Progress, Summary, verify
from dealer_assist.core.model import Model
from dealer_assist.journal.database import open_for_reading
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, render
from dealer_assist.table.format.people import Person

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
    error: str = ""

    @classmethod
    def begun(cls, heads: Sequence[str], by: Person) -> Self:
        return cls(state="running", by=by.name, began_ms=time.time_ns() // 1_000_000, heads=tuple(heads))


def check_journal(journal: Path, begun: Proof, progress: Progress) -> Proof:
    faults: list[Fault] = []

    def found(fault: Fault) -> None:
        if len(faults) < _LISTED_FAULTS:
            faults.append(fault)

    summary = verify(journal, found, begun.heads, progress)
    return begun.model_copy(
        update={"state": "done", "percent": 100, "summary": summary, "faults": tuple(faults)}
    )


def page(journal: Path, frame: Frame, proof: Proof) -> str:
    with open_for_reading(journal) as db:
        closings = report(db, "closings", Scope(), _LISTED_CLOSINGS).rows
        return render("proof.html", frame, proof=proof, closings=closings, directory=Directory(db))
