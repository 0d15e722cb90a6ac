"""What is signed for, or read back."""

from collections.abc import Sequence
from itertools import islice

from dealer_assist.api import Line, Refused
from dealer_assist.wording.formats import money
from dealer_assist.wording.language import N_, say
from kiosk.art import theme
from kiosk.art.cards import ASPECT
from kiosk.controller import Controller, Flow
from kiosk.intents import Order
from kiosk.screens.parts import banner, body, bottom_band, button, heading, message, panel, primary
from kiosk.screens.phrases import named, role_name
from kiosk.stage.marks import Card, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.stage.tiles import Tile

_LINES_A_PAGE = 12
_ANSWERS = {
    "count_again": (N_("The count stands"), N_("Count again")),
    "seen_unpaid": (N_("Confirm anyway"), N_("Back to paying")),
}
_BLIND = N_("Neither the first count nor the expected amount is shown.")


def summary(flow: Flow, rect: Rect) -> Tile:
    title, rest = rect.inset(18, 12).cut_top(40, 4)
    lines = (*flow.terms, *_entered(flow)) or (Line(text=flow.action.explanation or flow.action.label),)
    pages = -(-len(lines) // _LINES_A_PAGE)
    page = flow.pages_turned % pages
    more, title = title.cut_right(220 * (pages > 1))
    marks: list[Mark] = [
        panel(rect),
        Text(title, say("A {role} approves", role=role_name(flow.approver)), 26, bold=True),
        Text(
            more,
            say("Page {page} of {pages}: tap ›", page=page + 1, pages=pages) * (pages > 1),
            19,
            theme.GOLD,
            True,
            "right",
        ),
        *_lines(lines[page * _LINES_A_PAGE :][:_LINES_A_PAGE], rest, 26),
    ]
    return Tile("summary", rect, marks, Order.READ_ON if pages > 1 else None, ("F2",) * (pages > 1))


def read_back(controller: Controller, flow: Flow, doubt: Refused, area: Rect) -> list[Tile]:
    """The big button goes back, so that a second tap on it cannot book the amount."""
    head, rest = body(area).cut_top(60, 12)
    rect = rest.centred(1000, 480)
    question, words = rect.inset(32, 28).cut_top(84, 20)
    marks = [
        panel(rect),
        *banner(question, doubt.message, "warning", 32),
        *_lines(doubt.terms or [Line(text=say(_BLIND))], words, 44),
    ]
    stands_label, back_label = _ANSWERS.get(doubt.why, (N_("It is right"), N_("Change it")))
    back, bar = bottom_band(area).cut_right(340, 10)
    stands, bar = bar.cut_left(300, 10)
    return [
        heading(head, flow.action.label),
        Tile("read_back", rect, marks),
        button(
            "stands",
            stands,
            say(stands_label),
            Order.SUBMIT,
            size=26,
            keys=("F1",),
        ),
        *message(bar, controller.message),
        primary(back, say(back_label), Order.CANCEL, keys=("Esc",)),
    ]


def _entered(flow: Flow) -> list[Line]:
    """What the terms do not repeat. A table of the first release gives none, and then it is everything."""
    answers = flow.answers
    fields = (each for each in answers.inputs if each.kind == "text" or not flow.terms)
    lines = [
        Line(
            text=f"{answers.shown(each)} × {each.label}"
            if each.chip
            else named(each.label, answers.shown(each))
        )
        for each in fields
        if answers.changed(each)
    ]
    if answers.chips_total is not None and not flow.terms:
        lines.insert(0, Line(text=say("Total {amount}", amount=money(answers.chips_total)), urgent=True))
    return lines


def _lines(lines: Sequence[Line], rect: Rect, size: int) -> list[Mark]:
    marks: list[Mark] = []
    # On a full page, an urgent line that would be tiny gets two rows.
    crowded = rect.height < 34 * len(lines)
    spans = [1 + (crowded and line.urgent and text_width(line.text, 14, True) > rect.width) for line in lines]
    rows = iter(rect.rows(sum(spans), 2, size * 2.5))
    for line, span in zip(lines, spans, strict=True):
        row = Rect.around(list(islice(rows, span)))
        width = min((row.height - 2) / ASPECT, row.width / 2 / max(len(line.cards), 1) - 4)
        cards, words = row.cut_right(len(line.cards) * (width + 4))
        colour = theme.WARNING if line.urgent else theme.TEXT
        marks.append(Text(words, line.text, size if line.urgent else size * 4 // 5, colour, line.urgent))
        cells = cards.columns(len(line.cards))
        marks += (
            Card(cell.centred(width, width * ASPECT), card)
            for card, cell in zip(line.cards, cells, strict=True)
        )
    return marks
