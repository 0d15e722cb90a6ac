"""Lists as people save them: rows under a header, and an account of all that is passed over."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from dealer_assist.core.errors import InputError
from dealer_assist.files.cells import Grid, Line, Saved, grids
from dealer_assist.files.workbooks import MAX_COLUMNS, UNSAVED

_MAX_TITLE_ROWS = 20
_MAX_HEADING_CHARACTERS = 200
_MAX_NOTES = 20
_MAX_TOTALS = 10_000
# What follows a column's name, as in "Value (USD)", "Valeur en €" or "UID [hex]".
_UNIT = re.compile(
    r"[(\[$€£¥].*|\b(?:in|en)\s.*|(?<=[ _/])(?:[A-Z]{3}|(?i:hex|eur|usd|gbp|chf|euros?))$", re.DOTALL
)
_NAMELESS_SHEET = re.compile(r"(?i)((sheet|feuil|feuille) ?\d*)?")
_LINKING_WORDS = frozenset("of the de du des d la le l".split())
_TOTAL = re.compile(
    r"(grand |sub ?|sous |valeur )?(totals?|totaux|totale|sum|somme)( general| value| chips| jetons| \d+)*"
)


@dataclass(frozen=True)
class ListKind:
    columns: Mapping[str, Collection[str]]  # With each one's other names.
    required: tuple[str, ...]  # The first tells rows apart.
    key: re.Pattern[str]  # What a cell of that column looks like.
    max_bytes: int
    about: Collection[str] = ()  # Words that any heading may add, as "chip" in "Chip Status".


class Choices(NamedTuple):
    """What the user has said of a list that could be read in several ways."""

    sheet: str | None = None
    ignored: Collection[str] = ()  # Headings.


class Column(NamedTuple):
    heading: str
    gives: str | None = None
    unit: str = ""
    ignored: bool = False


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # By what they give. Empty where the file has no such column.
    written: list[str]  # One for each of the file's columns.


class Listing:
    """Raises `InputError`, also while `rows` are read."""

    def __init__(self, file: Saved, kind: ListKind, choices: Choices | None = None) -> None:
        sheet, ignored = choices or Choices()
        self._kind = kind
        self._names = {
            key: column
            for column, others in kind.columns.items()
            for name in (column, *others)
            for key in _keys(name)
        }
        self._ignored = {plain(heading) or heading for heading in ignored}
        self._grid, self.titles, self._header = self._find_header(grids(file, kind.max_bytes, sheet))
        self.separator = self._grid.separator
        self.columns = self._columns_of(self._header)
        self._require_one_row(*self._header)
        self.totals: list[Row] = []
        self.given = {column.gives: at for at, column in enumerate(self.columns) if column.gives}
        self._unused = {at for at, column in enumerate(self.columns) if not column.gives}
        self._passed_over: set[int] = set()
        for gives in self.given:
            if len(same := [quoted(column.heading) for column in self.columns if column.gives == gives]) > 1:
                both = f"{same[0]} and {same[1]}"
                raise InputError(
                    f"line {self._header.number}: two columns give the {gives}, {both}: remove one"
                )

    def rows(self) -> Iterator[Row]:
        width, empty = len(self.columns), dict.fromkeys(self._kind.columns, "")
        for line, cells, broken in self._grid.lines:
            if cells == self._header.cells:  # Joined files repeat their header.
                continue
            self._require_one_row(line, cells, broken)
            cells += [""] * (width - len(cells))
            row = Row(line, empty | {gives: cells[at] for gives, at in self.given.items()}, cells)
            if self._is_total(row):
                self.totals.append(row)
                if len(self.totals) > _MAX_TOTALS:
                    raise InputError(f"has more than {_MAX_TOTALS:,} totals")
            else:
                if UNSAVED in cells:
                    self._require_saved(row)
                self._passed_over.update(at for at in self._unused if cells[at])
                yield row

    def labels(self) -> list[tuple[str, str]]:
        """What is said of the list as a whole, each with its place."""
        titles = [(f"line {number}", " ".join(filter(None, cells))) for number, cells, _ in self.titles]
        return [("the sheet's name", self._grid.sheet), *titles]

    def notes(self) -> list[str]:
        """What was passed over, once the rows are read."""
        lines = [(title.number, title.cells, "above the header") for title in self.titles]
        lines += ((row.line, row.written, "as a total") for row in self.totals[:_MAX_NOTES])
        notes = [
            f"Passed over line {number}, {why}: {quoted(' '.join(filter(None, cells)))}."
            for number, cells, why in lines
        ]
        if not _NAMELESS_SHEET.fullmatch(self._grid.sheet):
            notes.insert(0, f"Passed over the sheet's name, {quoted(self._grid.sheet)}.")
        if len(self.totals) > _MAX_NOTES:
            notes.append(f"Passed over {len(self.totals) - _MAX_NOTES:,} more totals.")
        if headings := [quoted(self.columns[at].heading) for at in sorted(self._passed_over)]:
            notes.append(f"Passed over the column{'s' * (len(headings) > 1)} {', '.join(headings)}.")
        return notes

    def _find_header(self, ways: list[Grid]) -> tuple[Grid, list[Line], Line]:
        required, fault, best = self._kind.required, None, set[str]()
        for grid in ways:
            titles: list[Line] = []
            try:
                for line in islice(grid.lines, _MAX_TITLE_ROWS):
                    found = {each.gives for each in self._columns_of(line) if each.gives in required}
                    if len(found) == len(required):
                        return grid, titles, line
                    titles.append(line)
                    best = max(best, found, key=len)
            except InputError as error:  # It may come of the wrong separator.
                fault = fault or error
        lacking = f": none is headed {' or '.join(name for name in required if name not in best)}" * bool(
            best
        )
        raise fault or InputError(
            f"has no header row that names the columns {', '.join(required[:-1])} and {required[-1]}{lacking}"
        )

    def _columns_of(self, header: Line) -> list[Column]:
        headings = enumerate(header.cells[:MAX_COLUMNS], 1)
        return [self._column(heading or f"column {at}") for at, heading in headings]

    def _column(self, heading: str) -> Column:
        if (plain(heading) or heading) in self._ignored:
            return Column(heading, ignored=True)
        heading = heading[:_MAX_HEADING_CHARACTERS]
        unit = found[0] if (found := _UNIT.search(heading)) else ""
        for name, its_unit in ((heading.removesuffix(unit), unit), (heading, "")):
            for key in _keys(name, self._kind.about):
                if gives := self._names.get(key):
                    return Column(heading, gives, its_unit)
        return Column(heading)

    def _require_one_row(self, line: int, cells: list[str], broken: list[str]) -> None:
        separator, width = self.separator, len(self.columns)
        if any(cells[width:]):
            raise InputError(
                f"line {line}: has more cells than the header: quote a cell that holds {separator!r}"
            )
        if separator and any(map(self._holds_a_row, broken)):
            raise InputError(f'line {line}: a quote (") is closed only in a later row, and swallows it')

    def _holds_a_row(self, cell: str) -> bool:
        """A row may lack its last cells, so its key gives it away too."""
        lines = [line.split(self.separator) for line in re.split(r"\r\n?|\n", cell)]
        long = (parts for parts in lines if len(parts) >= len(self._kind.required))
        return any(len(parts) >= len(self.columns) for parts in lines[1:]) or any(
            self._kind.key.fullmatch(part.strip(" \"'=")) for parts in long for part in parts
        )

    def _require_saved(self, row: Row) -> None:
        for column, cell in zip(self.columns, row.written, strict=False):
            if cell == UNSAVED and not column.ignored:
                raise InputError(
                    f"line {row.line}: the formula under {quoted(column.heading)} has no saved value: "
                    "open the workbook in a spreadsheet, and save it"
                )

    def _is_total(self, row: Row) -> bool:
        """A row with a key of its own is none, whatever else it says."""
        label, key = next(filter(None, row.written)), row.cells[self._kind.required[0]]
        has_key = key not in ("", label) and not re.fullmatch(r"\d{1,7}( \w+)?", key)
        return not has_key and label[0] in "gstvGSTV" and bool(_TOTAL.fullmatch(plain(label)))


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """Its words, in lower case and without accents."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))


def quoted(cell: str) -> str:
    return repr(cell[:60])


def spaced(text: str) -> str:
    """As `plain`, with "StolenChips" and "stolen12" taken apart."""
    return plain(re.sub(r"(?<=[a-zé])(?=[A-Z\d])", " ", text))


def _keys(heading: str, about: Collection[str] = ()) -> list[str]:
    """With all its words, as "U.I.D." needs, and then with fewer."""
    words = spaced(heading).split()
    omissions = ((), _LINKING_WORDS, _LINKING_WORDS.union(about))
    return ["".join(word for word in words if word not in omitted) for omitted in omissions]
