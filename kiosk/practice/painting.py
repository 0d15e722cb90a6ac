"""From the view to the picture of the felt."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen, QRadialGradient

from dealer_assist.api import PayTableView
from dealer_assist.api.practice import PracticeView, SeatInSight, SpotName, Stack
from dealer_assist.wording.formats import money
from kiosk.art import theme
from kiosk.art.chips import paint_chip, paint_stack
from kiosk.practice import layout
from kiosk.practice.strokes import CHALK, SHADE, card_row, net_colour, pill, plate, signed, write

_FELT_INK = "#b9d8c8"


def paint_cloth(painter: QPainter, whole: QRectF) -> None:
    """`whole` is the widget, which may reach beyond the canvas."""
    cloth = QRadialGradient(layout.CANVAS.center(), 560)
    cloth.setColorAt(0, QColor(theme.FELT).lighter(112))
    cloth.setColorAt(1, QColor(theme.FELT_EDGE))
    painter.fillRect(whole, cloth)
    rail = QRectF(whole.left(), layout.RAIL_Y, whole.width(), whole.bottom() - layout.RAIL_Y)
    leather = QLinearGradient(rail.topLeft(), rail.bottomLeft())
    leather.setColorAt(0, QColor("#3a261b"))
    leather.setColorAt(1, QColor("#170f0b"))
    painter.fillRect(rail, leather)
    painter.setPen(QPen(QColor(theme.GOLD).darker(150), 2))
    painter.drawLine(rail.topLeft(), rail.topRight())


def paint_table(painter: QPainter, view: PracticeView, chosen: int, aimed_at: SpotName | None) -> None:
    for seat in view.seats:
        _paint_seat(painter, seat, own=seat.seat == view.seat)
    for rect, table in zip(layout.PLAQUES, view.game.pay_tables, strict=False):
        _paint_pay_table(painter, rect, table)
    _paint_cards(painter, view)
    limits = {limit.spot: limit for limit in view.game.limits}
    for stack, rect in zip(view.stacks, layout.spot_rects(view).values(), strict=True):
        limit = limits.get(stack.spot)
        caption = f"{money(limit.min)} – {money(limit.max)}" if limit else ""
        _paint_spot(painter, rect, stack, caption or _size_rule(view, stack.spot), stack.spot == aimed_at)
    for value, rect in layout.rack_rects(view).items():
        if value == chosen:
            rect = rect.translated(0, -5)
            plate(painter, rect.adjusted(-5, -5, 5, 5), "#40e9c46f", theme.GOLD, rect.width())
        paint_rack_chip(painter, rect, value)


def paint_rack_chip(painter: QPainter, rect: QRectF, value: int) -> None:
    plate(painter, rect.translated(1, 3), SHADE, radius=rect.width())
    if value != layout.ERASER:
        paint_chip(painter, rect, value)
        return
    plate(painter, rect.adjusted(1, 1, -1, -1), theme.RAISED, theme.MUTED, rect.width())
    cross = layout.square(rect.center(), rect.width() * 0.34)
    painter.setPen(QPen(QColor(theme.TAKE), 5, c=Qt.PenCapStyle.RoundCap))
    painter.drawLine(cross.topLeft(), cross.bottomRight())
    painter.drawLine(cross.topRight(), cross.bottomLeft())


def _paint_seat(painter: QPainter, seat: SeatInSight, own: bool) -> None:
    rect = layout.seat_rect(seat.seat)
    plate(painter, rect, SHADE, theme.GOLD if own else None)
    title = QRectF(rect.x() + 8, rect.y() + 3, rect.width() - 16, 20)
    name, colour = (f"{seat.seat} You", theme.GOLD) if own else (str(seat.seat), _FELT_INK)
    write(painter, title, name, 14, colour, True, Qt.AlignmentFlag.AlignLeft)
    if seat.total:
        write(painter, title, money(seat.total), 13, side=Qt.AlignmentFlag.AlignRight)
    count = max(len(seat.cards), 1)
    card_row(
        painter,
        layout.card_row(rect.center().x(), rect.y() + 24, min(28, 90 / count - 3), count, gap=3),
        seat.cards,
    )
    if not seat.cards:
        paint_stack(painter, layout.square(rect.center() + QPointF(0, 12), 38), seat.chips[-4:])
    status = QRectF(rect.x() + 4, rect.bottom() - 22, rect.width() - 8, 20)
    if seat.net is None:
        write(painter, status, seat.status, 13, _FELT_INK)
    else:
        write(painter, status, signed(seat.net) if seat.net else "Even", 14, net_colour(seat.net), True)


def _paint_pay_table(painter: QPainter, rect: QRectF, table: PayTableView) -> None:
    plate(painter, rect, "#30000000", "#30e9c46f")
    line = QRectF(rect.x() + 10, rect.y() + 6, rect.width() - 20, 24)
    write(painter, line, f"{table.label} pays".upper(), 14, theme.GOLD, bold=True)
    line.translate(0, 26)
    line.setHeight(min(21, (rect.height() - 60) / len(table.lines)))
    for hand, odds in table.lines:
        write(painter, line.adjusted(0, 0, -42, 0), hand, 13, side=Qt.AlignmentFlag.AlignLeft)
        write(painter, line, odds, 13, bold=True, side=Qt.AlignmentFlag.AlignRight)
        line.translate(0, line.height())
    line.moveBottom(rect.bottom() - 6)
    write(painter, line, table.otherwise, 12, _FELT_INK)


def _paint_cards(painter: QPainter, view: PracticeView) -> None:
    playing = view.hand.cards if view.hand and view.net is not None else ()
    card_row(painter, layout.house_cards(len(view.house)), view.house)
    card_row(painter, layout.board_cards(len(view.board)), view.board, playing)
    card_row(painter, layout.own_cards(len(view.cards)), view.cards, playing)
    if view.house_hand:
        text = view.house_hand.name + ("" if view.house_qualifies else " · does not qualify")
        write(painter, layout.HOUSE_HAND, text, 16, bold=True)
    else:
        write(painter, layout.HOUSE_HAND, "HOUSE", 13, _FELT_INK, bold=True)
    write(painter, layout.MOTTO, f"House qualifies with {view.game.qualifier}".upper(), 14, theme.GOLD)
    if view.hand:
        write(painter, layout.OWN_HAND, view.hand.name, 21, bold=True)
    else:
        write(painter, layout.OWN_HAND, "YOUR CARDS", 13, _FELT_INK, bold=True)
    if view.net is not None:
        verb = "win" if view.net > 0 else "lose"
        text = f"You {verb} {money(abs(view.net))}" if view.net else "You break even"
        pill(painter, layout.RESULT, text, net_colour(view.net))


def _size_rule(view: PracticeView, spot: SpotName) -> str:
    if spot == "blind":
        return "= Ante"
    multiples = sorted(times for street in view.game.streets for times in street.multiples)
    return "–".join(map(str, dict.fromkeys((multiples[0], multiples[-1])))) + "x Ante"


def _paint_spot(painter: QPainter, rect: QRectF, stack: Stack, caption: str, aimed_at: bool) -> None:
    edge = theme.WARNING if stack.wrong else theme.GOLD if stack.open else CHALK
    plate(painter, rect, "#38ffffff" if aimed_at else "#24000000", edge, rect.width())
    ink = theme.TEXT if stack.open else _FELT_INK
    above = QRectF(rect.x() - 10, rect.y() - 21, rect.width() + 20, 18)
    write(painter, above, stack.label.upper(), 14, ink, bold=True)
    if stack.chips:
        # The picture holds few chips, and the top one must be the one that a drag lifts.
        shown = stack.chips[-5:]
        base = layout.square(rect.center() + QPointF(0, 2 * len(shown) - 6), layout.CHIP_SIZE)
        paint_stack(painter, base, shown, rise=0.075)
    else:
        write(painter, rect.adjusted(6, 0, -6, 0), caption, 14, _FELT_INK)
    tag = QRectF(rect.x() - 10, rect.bottom() - 14, rect.width() + 20, 24)
    if stack.net is not None:
        odds = f" ({stack.odds})" if stack.odds and stack.odds != "1:1" else ""
        pill(painter, tag, signed(stack.net) + odds if stack.net else "Push", net_colour(stack.net))
    elif stack.chips:
        total = money(sum(stack.chips))
        if stack.wrong:
            pill(painter, tag, f"{total} !", theme.WARNING)
        else:
            pill(painter, tag, total, theme.NIGHT, theme.TEXT)
