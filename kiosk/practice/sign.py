"""The limits, and beneath them the pay tables: side bets first, and in pages if they are too many."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from dealer_assist.api.practice import PracticeView
from dealer_assist.wording.formats import currency_sign
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.display.amounts import span
from kiosk.practice.canvas import Canvas
from kiosk.practice.layout import MAIN_SPOTS
from kiosk.practice.marks import FELT_INK, SMALL
from kiosk.stage.marks import Box, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width

_TIGHTEST_LINE, _LOOSEST_LINE = 17, 22
_MARGIN, _PADDING, _TURN_HEIGHT = 4, 4, 30
_LETTERS, _FEWEST_LINES = 20, 4  # In a footnote's row, and in a piece of a table.


class _Plaque(NamedTuple):
    title: str
    lines: Sequence[tuple[str, str]]
    footnote: str = ""

    @property
    def rows(self) -> int:
        return 1 + len(self.lines) + len(wrap(self.footnote, _LETTERS))

    def pieces(self, rows: int) -> list["_Plaque"]:
        """Of no more than so many rows, if that leaves them a few lines."""
        count = -(-len(self.lines) // max(rows - self.rows + len(self.lines), _FEWEST_LINES))
        each = -(-len(self.lines) // count)
        return [self._replace(lines=self.lines[n : n + each]) for n in range(0, len(self.lines), each)]


class Sign(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self._plaques: list[_Plaque] = []
        self._turns = 0
        self.setMouseTracking(True)

    def show_view(self, view: PracticeView | None) -> None:
        if (plaques := list(_plaques(view)) if view else []) != self._plaques:
            self._plaques, self._turns = plaques, 0
            self.update()

    def marks(self) -> Sequence[Mark]:
        if not self._plaques:
            return ()
        pages, area = self._pages(), self.area.inset(_MARGIN)
        marks: list[Mark] = []
        if len(pages) > 1:
            button, area = area.cut_bottom(_TURN_HEIGHT, _MARGIN)
            following = pages[(self._turns + 1) % len(pages)][1]
            marks.append(Box(button, theme.RAISED, theme.FAINT, radius=8))
            marks.append(Text(button.inset(3), f"{following.title} ›", SMALL, bold=True, align="centre"))
        # One size for all pages, so that the limits stand still.
        line = min(_LOOSEST_LINE, *(_line_height(page, area.height) for page in pages))
        for plaque in pages[self._turns % len(pages)]:
            rect, area = area.cut_top(plaque.rows * line + 2 * _PADDING, _MARGIN)
            marks += _plaque(rect, plaque, size=min(int(line / 1.2), 16))
        return marks

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        paged = self._plaques and len(self._pages()) > 1
        self.setCursor(Qt.CursorShape.PointingHandCursor if paged else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._turns += 1
        self.update()

    def _pages(self) -> list[list[_Plaque]]:
        height = self.area.inset(_MARGIN).height
        if _line_height(self._plaques, height) >= _TIGHTEST_LINE:
            return [self._plaques]
        limits, *whole = self._plaques
        room = int((height - _TURN_HEIGHT - 2 * _MARGIN - 4 * _PADDING) / _TIGHTEST_LINE) - limits.rows
        tables = [piece for table in whole for piece in table.pieces(room)]
        pages = [[limits, *tables[:1]]]
        for table in tables[1:]:
            if _line_height([*pages[-1], table], height - _TURN_HEIGHT - _MARGIN) < _TIGHTEST_LINE:
                pages.append([limits])
            pages[-1].append(table)
        return pages


def _plaques(view: PracticeView) -> Iterator[_Plaque]:
    limits = [(limit.label, span(limit)) for limit in view.game.limits]
    yield _Plaque(say("Limits, {currency}", currency=currency_sign(view.game.currency)), limits)
    main = {stack.label for stack in view.stacks if stack.spot in MAIN_SPOTS}
    for table in sorted(view.game.pay_tables, key=lambda table: table.label in main):
        yield _Plaque(say("{bet} pays", bet=table.label), table.lines, table.otherwise)


def _line_height(plaques: Sequence[_Plaque], height: float) -> float:
    spare = height + _MARGIN - len(plaques) * (2 * _PADDING + _MARGIN)
    return spare / sum(plaque.rows for plaque in plaques)


def _plaque(rect: Rect, plaque: _Plaque, size: int) -> Iterator[Mark]:
    yield Box(rect, "#48000000", "#50e9c46f", radius=8)
    title, *rows = rect.inset(7, _PADDING).rows(plaque.rows)
    yield Text(title, plaque.title, size, theme.GOLD, bold=True)
    for row, (name, value) in zip(rows, plaque.lines, strict=False):
        right, left = row.cut_right(min(text_width(value, size, bold=True), row.width * 0.6), 3)
        yield Text(left, name, size)
        yield Text(right, value, size, bold=True, align="right")
    if plaque.footnote:
        yield Text(Rect.around(rows[len(plaque.lines) :]).inset(0, -0.5), plaque.footnote, size, FELT_INK)
