"""The limits, and the pay tables: as many as can be read at once, page by page."""

from collections.abc import Iterator

from dealer_assist.api import GameView, PayTableView
from dealer_assist.wording.formats import currency_sign
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.display.amounts import span
from kiosk.display.marks import BRASS, CHALK, SHADE
from kiosk.stage.marks import Box, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width

_NARROWEST, _WIDEST, _LOWEST, _GAP = 360, 560, 420, 16
_LOOSEST_LINE = 58


def limits(rect: Rect, game: GameView) -> Iterator[Mark]:
    yield Box(rect, theme.PANEL, BRASS, radius=16, thickness=1.5)
    amounts = [(limit.label, span(limit)) for limit in game.limits]
    inner = rect.inset(18, 10)
    if rect.width < 3 * rect.height:
        title, *rows = inner.rows(len(amounts) + 1)
        size = min(int(title.height * 0.82), 28)
        yield Text(
            title,
            say("Limits, {currency}", currency=currency_sign(game.currency)),
            size,
            theme.GOLD,
            bold=True,
        )
        for row, (label, amount) in zip(rows, amounts, strict=True):
            yield from _line(row, label, amount, size)
        return
    title, rest = inner.cut_left(96, 8)
    yield Text(
        title, say("Limits {currency}", currency=currency_sign(game.currency)), 26, theme.GOLD, bold=True
    )
    for cell, (label, amount) in zip(rest.columns(len(amounts), 10), amounts, strict=True):
        above, below = cell.cut_top(cell.height * 0.42)
        yield Text(above, label, 23, theme.MUTED, align="centre")
        yield Text(below.centred(below.width, 40), amount, 34, bold=True, align="centre")


def pay_tables(area: Rect, game: GameView, page: int) -> Iterator[Mark]:
    if not (tables := game.pay_tables):
        return
    across, down = max(int(area.width // _NARROWEST), 1), max(int(area.height // _LOWEST), 1)
    pages = -(-len(tables) // (across * down))
    each = -(-len(tables) // pages)
    shown = tables[page % pages * each :][:each]
    across = -(-len(shown) // down)
    rows = area.rows(-(-len(shown) // across), _GAP)
    for number, row in enumerate(rows):
        own = shown[number * across :][:across]
        width = min((area.width + _GAP) / across, _WIDEST if across > 1 else 1.3 * _WIDEST)
        cells = row.centred(min(len(own) * width - _GAP, row.width), row.height).columns(len(own), _GAP)
        for cell, table in zip(cells, own, strict=True):
            yield from _pay_table(cell, table)


def _pay_table(rect: Rect, table: PayTableView) -> Iterator[Mark]:
    yield Box(rect, SHADE, BRASS, radius=16, thickness=1.5)
    inner = rect.inset(min(rect.width / 18, 24), 10)
    title, rest = inner.cut_top(min(inner.height / 8, 60))
    footnote, body = rest.cut_bottom(title.height * 0.6)
    yield Text(title, table.label, int(title.height * 0.68), theme.GOLD, bold=True, align="centre")
    # A long table in a low place goes into two columns.
    count = len(table.lines)
    halves = body.columns(2 if body.height / count < 22 and body.width > 400 else 1, 24)
    rows = [row for half in halves for row in half.rows(-(-count // len(halves)), tallest=_LOOSEST_LINE)]
    widest = max(text_width(f"{hand}  {odds}", 100, bold=True) for hand, odds in table.lines)
    size = int(min(rows[0].height * 0.78, rows[0].width * 100 / widest, 34))
    for number, (row, (hand, odds)) in enumerate(zip(rows, table.lines, strict=False)):
        if not number % 2:
            yield Box(row.inset(-6, 0), "#12ffffff", radius=6)
        yield from _line(row, hand, odds, size)
    yield Text(footnote, table.otherwise, int(footnote.height * 0.66), CHALK, align="centre")


def _line(row: Rect, name: str, value: str, size: int) -> Iterator[Mark]:
    right, left = row.cut_right(min(text_width(value, size, bold=True) + 1, row.width * 0.6), 4)
    yield Text(left, name, size)
    yield Text(right, value, size, theme.PLAQUE, bold=True, align="right")
