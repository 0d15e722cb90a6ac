"""What `verify` finds."""

from typing import Literal

from dealer_assist.core.model import Model
from dealer_assist.journal.entries import Entry
from dealer_assist.wording.phrases import Phrased

ChainFault = Literal["changed", "removed", "inserted", "reordered"]
FaultKind = Literal[
    ChainFault,
    "unreadable",
    "commitment",
    "round",
    "meter",
    "closing",
    "signature",
    "key",
    "checkpoint",
    "search_table",
    "head",
    "file",
    "schema",
    "registry",
]


class Fault(Model):
    kind: FaultKind
    message: Phrased
    table: str | None = None
    epoch: int | None = None
    sequence: int | None = None
    round: int | None = None

    @property
    def place(self) -> tuple[bool, str, int, int]:
        """Those about no entry come last."""
        return self.sequence is None, self.table or "", self.epoch or 0, self.sequence or 0

    def __str__(self) -> str:
        table = f"table {self.table}" if self.table is not None else ""
        entry = f"entry {self.epoch}:{self.sequence}" if self.sequence is not None else ""
        place = ", ".join(filter(None, (table, entry, f"round {self.round}" if self.round else "")))
        return f"{place}: {self.message}" if place else self.message


def fault_at(entry: Entry, kind: FaultKind, message: str) -> Fault:
    numbers = {"epoch": entry.epoch, "sequence": entry.sequence, "round": entry.round}
    place = {name: number for name, number in numbers.items() if isinstance(number, int)}
    return Fault(kind=kind, message=message, table=str(entry.table_id), **place)
