"""What a list of chips has beside its known columns, and that could change a chip's value or status."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from dealer_assist.files.spreadsheets import Listing, Row, plain, quoted
from dealer_assist.registries.list_words import speaks_of_barring, yes_or_no

_OF_STATUS = re.compile(r"\b(status|state|statut|etat|valid\w*|activ\w*|bloc\w+|theft|vol)\b")
_OF_VALUE = re.compile(r"\b(values?|valeurs?|denomination|cents|centimes|multiplier)\b")
_OF_SCALE = re.compile(r"\b(in|en) (cents|centimes|pence|thousands|milliers)\b")
_STATUS = "could be a status: say that in a column Status, as valid or blocked"
_UID = re.compile(r"(?i)E0(?:[ :.-]?[0-9A-F]{2}){7}")
# What is left of 2,50 or of 1,000.00 once its comma has begun a new cell.
_DECIMALS = re.compile(r"(5|\d\d|\d\d0(\.\d\d)?)\s*([$€£¥]|[A-Z]{3})?")
_MOST_MARKS = 4


class Doubts:
    """The first doubt of each column."""

    def __init__(self, listing: Listing) -> None:
        self._listing = listing
        self._others = {
            at: plain(column.heading)
            for at, column in enumerate(listing.columns)
            if not (column.gives or column.ignored)
        }
        self._after_value = listing.given["value"] + 1 if listing.separator == "," else None
        self._first: dict[int, str] = {}
        self._distinct: dict[int, set[str]] = defaultdict(set)
        self._statuses: set[bool | None] = set()

    def look(self, row: Row, blocked: bool | None) -> None:
        """With None, the row does not say."""
        self._statuses.add(blocked)
        for at, heading in self._others.items():
            cell = row.written[at]
            if len(self._distinct[at]) <= _MOST_MARKS:
                self._distinct[at].add(cell)
            if not cell or at in self._first:
                continue
            value = row.cells["value"]
            if at == self._after_value and "." not in value and _DECIMALS.fullmatch(cell):
                doubt = f"could be the rest of the value {value},{cell}: write that with a point or in quotes"
            else:
                doubt = _doubt(heading, cell, not blocked)
            if doubt:
                self._first[at] = f"line {row.line}: {quoted(cell)} {self._under(at, doubt)}"

    def faults(self) -> Iterator[str]:
        listing = self._listing
        has_status = True in self._statuses or None not in self._statuses
        for place, label in listing.labels():
            if _UID.search(label):
                yield f"{place}: has a chip above the header: move it below"
            elif _OF_SCALE.search(plain(label)):
                yield f"{place}: {quoted(label)} could scale the values: give whole units, and remove it"
            elif speaks_of_barring(label) and not has_status:
                yield f"{place}: {quoted(label)} could be the status of all chips: give each its own"
        yield from (f"line {row.line}: has a chip in a total" for row in listing.totals if _has_uid(row))
        yield from self._first.values()
        for at, cells in self._distinct.items():
            marks = cells - {""}
            # A column of nothing but 1 is a quantity.
            if at not in self._first and marks and cells != {"1"} and all(map(_is_mark, marks)):
                yield f"the marks {self._under(at, _STATUS)}"

    def _under(self, at: int, doubt: str) -> str:
        heading = quoted(self._listing.columns[at].heading)
        return f"under {heading} {doubt}. If it does not matter, use --ignore-column {heading}"


@lru_cache(maxsize=1024)
def _doubt(heading: str, cell: str, is_valid: bool) -> str:
    if _OF_VALUE.search(heading):
        return "could be the chip's value: keep one column of values"
    if _UID.search(cell):
        return "has another chip's UID: give each chip a row of its own"
    is_ticked = cell.lower() not in ("1", "o", "y") and yes_or_no(cell)
    says_barred = speaks_of_barring(cell) or (speaks_of_barring(heading) and yes_or_no(cell) is not False)
    return _STATUS if is_valid and (is_ticked or says_barred or _OF_STATUS.search(heading)) else ""


def _is_mark(cell: str) -> bool:
    return yes_or_no(cell) is not None or cell in "*!?"


def _has_uid(row: Row) -> bool:
    return any(map(_UID.search, row.written))
