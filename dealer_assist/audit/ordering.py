"""The order of a report's rows."""

import heapq
import re
from collections.abc import Iterable

from dealer_assist.audit.report_model import Cell, Row

_NUMBER = re.compile(r"([0-9]{1,18})")


def natural(cell: Cell) -> tuple[int | str, ...]:
    """A key by which T2 comes before T10, whatever the case. Nothing comes first."""
    if not isinstance(cell, str):
        return () if cell is None else (cell,)
    # Split by a group, so texts and numbers alternate, and like is compared with like.
    return tuple(int(part) if n % 2 else part for n, part in enumerate(_NUMBER.split(cell.casefold())))


def sorted_rows(rows: Iterable[Row], key: str, descending: bool, most: int | None) -> list[Row]:
    """Empty cells come last either way. It holds no more than `most` rows at a time."""

    def rank(row: Row) -> tuple[bool, tuple[int | str, ...]]:
        cell = row.cells.get(key)
        return (cell in (None, "")) != descending, natural(cell)

    if most is None:
        return sorted(rows, key=rank, reverse=descending)
    return (heapq.nlargest if descending else heapq.nsmallest)(most, rows, key=rank)
