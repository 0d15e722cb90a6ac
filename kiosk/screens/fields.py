"""A form's answers, each a field to tap."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from dealer_assist.api import Input
from dealer_assist.wording.formats import money
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.art.cards import ASPECT
from kiosk.form import ID, SECRET, TOUCH, Form, label_of
from kiosk.intents import GoTo
from kiosk.stage.marks import Box, Card, Chips, Icon, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile

_COLUMN = 7  # More fields than this stand in pairs.
_MOST_CARDS = 6  # In a row.


def fields(form: Form, rect: Rect, column: int = _COLUMN) -> list[Tile]:
    rows = _rows(form.inputs, column)
    tiles: list[Tile] = []
    for (across, indexes), row in zip(rows, rect.rows(len(rows), 6, 82), strict=True):
        last = form.inputs[indexes[-1]]
        if across == 1 and last is form.inputs[-1] and last.kind == "text" and last != SECRET:
            row = row._replace(height=min(rect.bottom - row.y, 200))  # Room for a longer reason.
        tiles += (_field(form, *pair) for pair in zip(indexes, row.columns(across, 6), strict=False))
    return tiles


def side_by_side(inputs: Sequence[Input]) -> bool:
    return any(across > 1 for across, _ in _rows(inputs))


def _rows(inputs: Sequence[Input], column: int = _COLUMN) -> list[tuple[int, list[int]]]:
    """Each row's number of cells, and its fields. A row holds one sort, and a hand is not split."""
    holders = groupby(range(len(inputs)), lambda index: _hand_of(inputs[index]) or index)
    groups = [list(members) for _, members in holders]
    counts = Counter(map(_sort, inputs))
    widths = {
        # With a row for each hand, the largest game's cards fit at a finger's height.
        "card": min(max([4, *map(len, groups)]), _MOST_CARDS, len(inputs)),
        "chip": 1 if counts["chip"] <= column else 2,
        "other": 1 if counts["chip"] + counts["other"] <= column or counts["other"] == 1 else 2,
    }
    rows: list[tuple[int, list[int]]] = []
    for indexes in groups:
        sort = _sort(inputs[indexes[0]])
        across = widths[sort]
        for start in range(0, len(indexes), across):
            group, last = indexes[start : start + across], rows[-1][1] if rows else []
            if last and _sort(inputs[last[0]]) == sort and len(last) + len(group) <= across:
                last.extend(group)
            else:
                rows.append((across, group))
    return rows


def _hand_of(field: Input) -> str | None:
    """The board may be split, between its streets."""
    holder = field.path[-1].partition(".")[0]
    return holder if field.kind == "card" and holder != "board" else None


def _sort(field: Input) -> str:
    return "card" if field.kind == "card" else "chip" if field.chip else "other"


def _field(form: Form, index: int, rect: Rect) -> Tile:
    field, current = form.inputs[index], index == form.index
    edge = theme.GOLD if current else theme.RAISED
    marks: list[Mark] = [Box(rect, theme.RAISED if current else theme.PANEL, edge, 10, 3 if current else 1)]
    inner, shown = rect.inset(14, 6), form.shown(field)
    if field.kind == "card":
        small = rect.height < 64 or rect.width < 100
        room = rect.inset(6, 4) if small else rect.inset(10, 6)
        face, words = room.cut_right(min(room.height / ASPECT, room.width * 0.45), 4)
        face = face.centred(face.width, face.width * ASPECT)
        label, colour = (
            (say("{card}: NEW", card=field.label), theme.GOLD)
            if form.changed(field)
            else (field.label, theme.MUTED)
        )
        marks.append(Text(words, label, 12 if small else 16, colour))
        marks.append(Card(face, shown) if shown else Box(face, None, theme.LINE, 4))
    elif field.chip:
        chip, rest = inner.cut_left(min(inner.height, 54), 10)
        count, worth = rest.cut_left(rest.width * 0.48)
        amount = money(field.chip * int(form.value(field) or 0))
        marks.append(Chips(chip.centred(chip.width, chip.width), (field.chip,)))
        marks.append(Text(count.centred(count.width, 32), f"× {shown or 0}", 30, bold=True))
        marks.append(Text(worth, amount, 22, theme.MUTED, align="right"))
    elif field == ID and (form.holder or (form.reader and not shown)):
        sign, words = inner.cut_right(48, 10)
        caption, value = words.cut_top(24)
        colour = theme.PAY if form.holder else theme.GOLD if form.reader == TOUCH else theme.MUTED
        marks.append(Text(caption, say("Badge of") if form.holder else label_of(field), 17, theme.MUTED))
        hint = say(TOUCH) if form.reader == TOUCH else form.reader
        marks.append(Text(value, form.holder or hint, 24, colour, bold=bool(form.holder)))
        marks.append(Icon(sign.centred(44, 44), "tick" if form.holder else "badge", colour))
    else:
        caption, value = inner.cut_top(min(max(inner.height * 0.32, 15), 24))
        label = say("{field}, if any", field=field.label) if field.optional else label_of(field)
        marks.append(Text(caption, label, 17, theme.MUTED))
        marks.append(Text(value, shown, 24 if field.kind in ("text", "choice") else 36, bold=True))
    neighbour = {form.index - 1: ("Up",), form.index + 1: ("Down", "Tab", "Return")}
    return Tile(
        f"field:{'.'.join(field.path)}", rect, marks, GoTo(index), neighbour.get(index, ()), repeats=True
    )
