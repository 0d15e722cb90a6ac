"""A form's answers, each a field to tap."""

from collections.abc import Sequence
from itertools import groupby

from dealer_assist.api import Input
from dealer_assist.wording.formats import money
from kiosk.art import theme
from kiosk.art.cards import ASPECT
from kiosk.form import SECRET, Form
from kiosk.intents import GoTo
from kiosk.stage.marks import Box, Card, Chips, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile


def fields(form: Form, rect: Rect) -> list[Tile]:
    rows = _rows(form.inputs)
    tiles: list[Tile] = []
    for (across, indexes), row in zip(rows, rect.rows(len(rows), 6, 82), strict=True):
        last = form.inputs[indexes[-1]]
        if last is form.inputs[-1] and last.kind == "text" and last != SECRET:
            row = row._replace(height=min(rect.bottom - row.y, 200))  # Room for a longer reason.
        tiles += (_field(form, *pair) for pair in zip(indexes, row.columns(across, 6), strict=False))
    return tiles


def side_by_side(inputs: Sequence[Input]) -> bool:
    return any(across > 1 for across, _ in _rows(inputs))


def _rows(fields: Sequence[Input]) -> list[tuple[int, list[int]]]:
    """Each row's number of cells, and its fields. The cards of one holder stay side by side."""
    others = 1 if sum(field.kind != "card" for field in fields) <= 7 else 2
    rows: list[tuple[int, list[int]]] = []
    for _, members in groupby(enumerate(fields), lambda pair: pair[1].label.partition(",")[0]):
        indexes = [index for index, _ in members]
        across = min(len(fields), 4) if fields[indexes[0]].kind == "card" else others
        for start in range(0, len(indexes), across):
            group = indexes[start : start + across]
            if rows and rows[-1][0] == across and len(rows[-1][1]) + len(group) <= across:
                rows[-1][1].extend(group)
            else:
                rows.append((across, group))
    return rows


def _field(form: Form, index: int, rect: Rect) -> Tile:
    field, current = form.inputs[index], index == form.index
    edge = theme.GOLD if current else theme.RAISED
    marks: list[Mark] = [Box(rect, theme.RAISED if current else theme.PANEL, edge, 10, 3 if current else 1)]
    inner, shown = rect.inset(14, 6), form.shown(field)
    if field.kind == "card":
        face, words = rect.inset(10, 6).cut_right(inner.height / ASPECT, 4)
        label, colour = (
            (f"{field.label}: NEW", theme.GOLD) if form.changed(field) else (field.label, theme.MUTED)
        )
        marks.append(Text(words, label, 16, colour))
        marks.append(Card(face, shown) if shown else Box(face, None, theme.LINE, 4))
    elif field.chip:
        chip, rest = inner.cut_left(min(inner.height, 54), 10)
        count, worth = rest.cut_left(rest.width * 0.48)
        amount = money(field.chip * int(form.value(field) or 0))
        marks.append(Chips(chip.centred(chip.width, chip.width), (field.chip,)))
        marks.append(Text(count.centred(count.width, 32), f"× {shown or 0}", 30, bold=True))
        marks.append(Text(worth, amount, 22, theme.MUTED, align="right"))
    else:
        caption, value = inner.cut_top(min(inner.height * 0.32, 24))
        marks.append(Text(caption, field.label + ", if any" * field.optional, 17, theme.MUTED))
        marks.append(Text(value, shown, 24 if field.kind in ("text", "choice") else 36, bold=True))
    neighbour = {form.index - 1: ("Up",), form.index + 1: ("Down", "Tab", "Return")}
    return Tile(
        f"field:{'.'.join(field.path)}", rect, marks, GoTo(index), neighbour.get(index, ()), repeats=True
    )
