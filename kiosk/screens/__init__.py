"""From what is known to what is shown. These are plain functions, and they hold no state."""

from kiosk.desk import Desk
from kiosk.screens import forms, notices, pages, recall
from kiosk.screens.header import header
from kiosk.screens.table import table
from kiosk.stage.rect import Rect
from kiosk.stage.tiles import Screen


def compose(desk: Desk, area: Rect) -> Screen:
    view = desk.client.view
    if not desk.client.signed_in:
        return Screen("plain", forms.sign_in(desk, area))
    if view is None:
        return notices.offline(area)
    if desk.page.name == "recall" and not desk.flow:
        return Screen("past", recall.past_round(desk, area))
    top = header(view, desk.client.person, area, live=not desk.flow)
    if desk.flow:
        return Screen("plain", top + forms.flow(desk, desk.flow, area))
    if desk.page.name == "table":
        return Screen("felt", top + table(desk, view, area))
    return Screen("plain", top + pages.page(desk, view, area))
