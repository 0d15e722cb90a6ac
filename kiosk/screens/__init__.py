"""From what is known to what is shown. These are plain functions, and they hold no state."""

from kiosk.controller import Controller
from kiosk.screens import forms, notices, pages, recall
from kiosk.screens.header import header
from kiosk.screens.meter import meter_tiles
from kiosk.screens.table import is_typed_at_the_table, table, table_with_keypad
from kiosk.stage.rect import Rect
from kiosk.stage.tiles import Screen


def compose(controller: Controller, area: Rect) -> Screen:
    view = controller.client.view
    if not controller.client.signed_in:
        return Screen("plain", forms.sign_in(controller, area))
    if view is None:
        return notices.offline(area)
    if controller.page.name == "recall" and not controller.flow:
        return Screen("past", recall.past_round(controller, area))
    top = header(view, controller.client.person, area, live=not controller.form)
    if controller.flow and is_typed_at_the_table(controller.flow, view):
        return Screen(
            "felt", top + meter_tiles(view.meter) + table_with_keypad(controller, controller.flow, view, area)
        )
    if controller.flow:
        return Screen("plain", top + forms.flow(controller, controller.flow, area))
    if controller.page.name == "table":
        return Screen("felt", top + meter_tiles(view.meter) + table(controller, view, area))
    return Screen("plain", top + pages.page(controller, view, area))
