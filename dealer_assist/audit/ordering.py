"""The order of a report's rows."""

import heapq
from collections.abc import Iterable

from dealer_assist.audit.report_model import Row
from dealer_assist.core.text import natural


def sorted_rows(rows: Iterable[Row], key: str, descending: bool, most: int | None) -> list[Row]:
    """Empty cells come last either way. It holds no more than `most` rows at a time."""

    def rank(row: Row) -> tuple[bool, tuple[int | str, ...]]:
        cell = row.cells.get(key)
        return (cell in (None, "")) != descending, natural(cell)

    if most is None:
        return sorted(rows, key=rank, reverse=descending)
    return (heapq.nlargest if descending else heapq.nsmallest)(most, rows, key=rank)
