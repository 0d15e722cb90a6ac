"""The jackpot's meter, in the corner that the arc of seats leaves free."""

from dealer_assist.api import MeterView
from dealer_assist.wording.formats import money
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.screens.parts import GLASS, MARGIN
from kiosk.stage.marks import Box, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile

_PLACE = Rect(MARGIN, 66, 173, 57)


def meter_reading(meter: MeterView) -> str:
    return say("Floor not heard") if meter.amount is None else money(meter.amount)


def meter_tiles(meter: MeterView | None) -> list[Tile]:
    if meter is None:
        return []
    heard = meter.amount is not None
    colour = theme.GOLD if heard else theme.WARNING
    label, amount = _PLACE.inset(8, 5).cut_top(17)
    marks: list[Mark] = [
        Box(_PLACE, GLASS, colour, 12, 1.5, dashed=not heard),
        Text(label, meter.label.upper(), 14, theme.MUTED, bold=True, align="centre"),
        Text(amount, meter_reading(meter), 26 if heard else 19, colour, bold=True, align="centre"),
    ]
    return [Tile("meter", _PLACE, marks)]
