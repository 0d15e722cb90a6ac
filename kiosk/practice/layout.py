"""Where things lie on the felt, in the units of a canvas that is scaled to the window."""

from PySide6.QtCore import QPointF, QRectF

from dealer_assist.api.practice import PracticeView, SpotName
from kiosk.art.cards import ASPECT

CANVAS = QRectF(0, 0, 720, 750)
RAIL_Y = 662
HOUSE_HAND = QRectF(170, 204, 380, 24)
MOTTO = QRectF(60, 344, 600, 22)
OWN_HAND = QRectF(400, 562, 300, 28)
RESULT = QRectF(440, 602, 220, 40)
PLAQUES = (QRectF(12, 106, 166, 220), QRectF(542, 106, 166, 220))
CHIP_SIZE = 58
ERASER = 0  # The X chip, among the values of the others.


def square(centre: QPointF, size: float) -> QRectF:
    return QRectF(centre.x() - size / 2, centre.y() - size / 2, size, size)


def seat_rect(seat: int) -> QRectF:
    """Seat 1 is at the dealer's far left, which is the players' far right."""
    return QRectF(12 + (7 - seat) * 100, 8, 96, 86)


def spot_rects(view: PracticeView) -> dict[SpotName, QRectF]:
    """Side bets, the Ante and the Blind in a row, with the Play spot under the Ante."""
    order = {"ante": 1, "blind": 2}
    row = sorted((stack.spot for stack in view.stacks if stack.spot != "play"), key=lambda s: order.get(s, 0))
    pitch = min(130, 330 / len(row))
    xs = {spot: 206 + pitch * (n - (len(row) - 1) / 2) for n, spot in enumerate(row)}
    centres = {spot: QPointF(x, 450) for spot, x in xs.items()} | {"play": QPointF(xs["ante"], 584)}
    return {spot: square(centre, min(88, pitch - 6)) for spot, centre in centres.items()}


def rack_rects(view: PracticeView) -> dict[int, QRectF]:
    values = (*sorted(view.game.denominations), ERASER)
    pitch = min(74, 680 / len(values))
    left = CANVAS.center().x() - pitch * (len(values) - 1) / 2
    size = min(CHIP_SIZE, pitch - 4)
    return {value: square(QPointF(left + n * pitch, RAIL_Y + 47), size) for n, value in enumerate(values)}


def card_row(centre_x: float, top: float, width: float, count: int, gap: float = 6) -> list[QRectF]:
    left = centre_x - (count * width + (count - 1) * gap) / 2
    return [QRectF(left + n * (width + gap), top, width, width * ASPECT) for n in range(count)]


def house_cards(count: int) -> list[QRectF]:
    return card_row(360, 112, 63, count)


def board_cards(count: int) -> list[QRectF]:
    return card_row(360, 238, 63, count)


def own_cards(count: int) -> list[QRectF]:
    return card_row(550, 408, min(102, 310 / max(count, 1) - 10), count, gap=10)
