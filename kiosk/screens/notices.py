"""Screens that stand in for the table when it cannot be trusted."""

from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.stage.marks import Icon, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Screen, Tile


def offline(area: Rect) -> Screen:
    advice = say("Pay nothing, and leave the cards and chips as they lie.")
    return _notice(
        area,
        "offline",
        say("No connection to the table"),
        advice,
        say("Trying again. If this stays, call the pit."),
    )


def fault(area: Rect) -> Screen:
    advice = say("The round is safe. The table comes back in a moment.")
    return _notice(
        area, "fault", say("This screen had a fault"), advice, say("If it happens again, call the pit.")
    )


def _notice(area: Rect, name: str, title: str, advice: str, outlook: str) -> Screen:
    rect = area.centred(1100, 400)
    sign, head, first, second = rect.rows(4)
    marks: list[Mark] = [
        Icon(sign.centred(96, 96), "alert", theme.WARNING),
        Text(head.moved(0, 20), title, 56, bold=True, align="centre"),
        Text(first.inset(0, 24), advice, 30, align="centre"),
        Text(second.cut_top(36)[0], outlook, 24, theme.MUTED, align="centre"),
    ]
    return Screen("plain", [Tile(name, rect, marks)])
