"""What a list of chips has beside its known columns, and that could change a chip's value or status."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from dealer_assist.files.spreadsheets import Listing, Row, plain, quoted
from dealer_assist.registries.list_words import CURRENCY, could_bar, speaks_of_barring, yes_or_no
from dealer_assist.wording.language import N_, say

UID = r"E0(?:[ :.-]?[0-9A-F]{2}){7}"
_UID = re.compile(UID, re.IGNORECASE)
_OF_VALUE = re.compile(r"\b(values?|valeurs?|denomination|cents|centimes|multiplier)\b")
_OF_UNIT = re.compile(r"units?|unites?|scale|echelle|factor|facteur")
_SCALING_UNIT = re.compile(r"(?i)(ct?|p|k|m|thousand|mille)\.?|10+|0[.,]0*1")
# After a number, as in "50 cents" or "20 x 100", these only describe the chips.
_OF_SCALE = re.compile(
    r"(?i)(?<![\w.,])(?<!\d )(cents?|centimes?|cts|¢|pence|(thousand|hundred|millier|million|centaine)s"
    r"|[km] ?([$€£]|eur|usd|chf|gbp)|[$€£] ?(k|'?000s?)|'?000s|[x\u00d7*/] ?1[ ,.']?000?)(?!\w)"
)
_STATUS = N_("{cell} under {heading} could be a status: say that in a column Status, as valid or blocked.")
_MARKS = N_("the marks under {heading} could be a status: say that in a column Status, as valid or blocked.")
_REST = N_(
    "{cell} under {heading} could be the rest of the value {value}: write that with a point or in quotes."
)
# What is left of 2,50 or of 1,000.00 once its comma has begun a new cell.
_DECIMALS = re.compile(rf"(5|\d\d|\d{{3}}(\.(\d\d?|-))?)\s*({CURRENCY})?|\d{{1,3}}\s*({CURRENCY})(?!\w).*")
_MOST_MARKS = 4
_MOST_KINDS, _SHOWN_KINDS = 1000, 10
_NO_DIGITS = str.maketrans("", "", "0123456789")


class Doubts:
    """The first doubt of each column, and what it holds for a person to judge: no list of words is whole."""

    def __init__(self, listing: Listing, file_name: str) -> None:
        self._listing, self._file_name = listing, file_name
        self._others = {
            at: plain(column.heading)
            for at, column in enumerate(listing.columns)
            if not (column.gives or column.ignored)
        }
        self._after_value = listing.given["value"] + 1 if listing.separator == "," else None
        self._first: dict[int, str] = {}
        self._distinct: dict[int, set[str]] = defaultdict(set)
        self._kinds: dict[int, Counter[str]] = defaultdict(Counter)
        self._examples: dict[tuple[int, str], str] = {}
        self._all_have_status = True

    def look(self, row: Row, blocked: bool | None) -> None:
        """With None, the row does not say."""
        self._all_have_status &= blocked is not None
        for at, heading in self._others.items():
            cell = row.written[at]
            if len(self._distinct[at]) <= _MOST_MARKS:
                self._distinct[at].add(cell)
            if not cell or at in self._first:
                continue
            if not blocked:
                self._count(at, cell, row.line)
            value = row.cells["value"]
            if at == self._after_value and "." not in value and _DECIMALS.fullmatch(cell):
                doubt = _REST
            else:
                doubt = _doubt(heading, cell, not blocked)
            if doubt:
                fault = self._under(at, doubt, cell=quoted(cell), value=f"{value},{cell}")
                self._first[at] = say("line {line}: {fault}", line=row.line, fault=fault)

    def faults(self) -> Iterator[str]:
        listing = self._listing
        for place, label in listing.labels():
            if _UID.search(label):
                yield say("{place}: has a chip above the header: move it below", place=place)
            elif _OF_SCALE.search(label.replace("_", " ")):
                yield say(
                    "{place}: {text} could scale the values: give whole units, and remove it",
                    place=place,
                    text=quoted(label),
                )
            elif speaks_of_barring(label) and not self._all_have_status:
                yield say(
                    "{place}: {text} could be the status of all chips: give each its own",
                    place=place,
                    text=quoted(label),
                )
        yield from (
            say("line {line}: has a chip in a total", line=row.line)
            for row in listing.totals
            if _has_uid(row)
        )
        yield from self._first.values()
        for at, cells in self._distinct.items():
            marks = cells - {""}
            # A column of nothing but 1 is a quantity.
            if at not in self._first and marks and cells != {"1"} and all(map(_is_mark, marks)):
                yield self._under(at, _MARKS)

    def notes(self) -> list[str]:
        """The rarest first, since one remark among a thousand is the one that matters."""
        notes = []
        if speaks_of_barring(self._file_name) and not self._all_have_status:
            notes.append(
                say("Passed over the file's name, {name}: it blocks no chip.", name=quoted(self._file_name))
            )
        for at, kinds in sorted(self._kinds.items()):
            shown = [self._examples[at, kind] for kind in sorted(kinds, key=kinds.__getitem__)[:_SHOWN_KINDS]]
            message = N_("Beside valid chips, {heading} holds {texts}.")
            if len(kinds) > _SHOWN_KINDS:
                message = N_(
                    "Beside valid chips, {heading} holds {texts}, and other texts: read them in the list."
                )
            heading = quoted(self._listing.columns[at].heading)
            notes.append(say(message, heading=heading, texts=", ".join(shown)))
        return notes

    def _count(self, at: int, cell: str, line: int) -> None:
        """Dates and serial numbers differ only in their digits, and one stands for all."""
        kinds, kind = self._kinds[at], cell.translate(_NO_DIGITS)
        if kind in kinds:
            kinds[kind] += 1
        elif len(kinds) < _MOST_KINDS:
            kinds[kind], self._examples[at, kind] = (
                1,
                say("{text} (line {line})", text=quoted(cell), line=line),
            )

    def _under(self, at: int, doubt: str, **fields: str) -> str:
        heading = quoted(self._listing.columns[at].heading)
        way_on = say("If it does not matter, use --ignore-column {heading}", heading=heading)
        return f"{say(doubt, heading=heading, **fields)} {way_on}"


@lru_cache(maxsize=1024)
def _doubt(heading: str, cell: str, is_valid: bool) -> str:
    if _OF_VALUE.search(heading):
        return N_("{cell} under {heading} could be the chip's value: keep one column of values.")
    if _UID.search(cell):
        return N_("{cell} under {heading} has another chip's UID: give each chip a row of its own.")
    if _OF_SCALE.search(cell) or (_OF_UNIT.fullmatch(heading) and _SCALING_UNIT.fullmatch(cell)):
        return N_("{cell} under {heading} could scale the value: give whole currency units.")
    return _STATUS if is_valid and could_bar(heading, cell) else ""


def _is_mark(cell: str) -> bool:
    return yes_or_no(cell) is not None or cell in "*!?"


def _has_uid(row: Row) -> bool:
    return any(map(_UID.search, row.written))
