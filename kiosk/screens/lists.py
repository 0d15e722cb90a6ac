"""The pages that list: alerts, requests to the pit, debts, and the shift's buy-ins, fills and credits."""

from collections.abc import Sequence
from typing import NamedTuple

from dealer_assist.api import Action, TableView
from dealer_assist.wording import formats
from dealer_assist.wording.language import say, say_counted, say_in
from kiosk.art import theme
from kiosk.controller import Controller
from kiosk.intents import Do, Page
from kiosk.screens.parts import button, panel
from kiosk.screens.phrases import role_name
from kiosk.stage.marks import Icon, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile

_ROWS_A_PAGE = 6

Content = tuple[str, str, list[Tile]]  # A page's title, its explanation and its tiles.


class _Row(NamedTuple):
    name: str
    text: str
    note: str = ""
    actions: Sequence[Action] = ()
    warns: bool = True


def alerts(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> Content:
    rows = [
        _Row(
            f"alert:{each.id}",
            each.text,
            say("Round {round}", round=formats.number(each.round)) if each.round else "",
            [each.acknowledge],
        )
        for each in view.alerts
    ]
    tiles = _listed(rows, controller.page, rect, bar)
    if every := view.acknowledge_all:
        above = Rect(rect.right - 240, rect.y - 68, 240, 56)
        tiles.append(button(every.id, above, every.label, Do(every), "chosen", keys=("0",)))
    return (
        say("Alerts"),
        say_counted("{count} open", "{count} open", len(rows)) if rows else say_in("alerts", "None is open."),
        tiles,
    )


def requests(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> Content:
    rows = [
        _Row(
            f"ask:{ask.id}",
            ask.title or ask.text,
            say("{name} waits for a {role}", name=ask.author, role=role_name(ask.approver)),
            ask.actions,
        )
        for ask in view.asks
    ]
    rows += (
        _Row(f"ask:{each.ask}", each.text, warns=each.kind != "approved") for each in view.news if each.ask
    )
    waiting = (
        say_in("requests", "{count} waiting", count=len(view.asks))
        if view.asks
        else say_in("requests", "None is waiting.")
    )
    return say("Requests to the pit"), waiting, _listed(rows, controller.page, rect, bar)


def debts(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> Content:
    rows = [_Row(each.id, each.text, each.note, each.actions) for each in view.debts]
    explanation = say("Each stays until it is paid or written off.") if rows else say("Nothing is owed.")
    return say_in("kiosk", "Owed"), explanation, _listed(rows, controller.page, rect, bar)


def tray(controller: Controller, view: TableView, rect: Rect, bar: Rect) -> Content:
    rows = [
        _Row(each.id, each.text, each.note, each.actions, warns=False) for each in controller.papers or ()
    ]
    explanation = (
        say("No buy-in, fill or credit yet.")
        if controller.papers == []
        else say("Buy-ins, fills and credits.")
    )
    return say("This shift"), explanation, _listed(rows, controller.page, rect, bar)


def _listed(rows: Sequence[_Row], page: Page, rect: Rect, bar: Rect) -> list[Tile]:
    last = max(len(rows) - 1, 0) // _ROWS_A_PAGE
    number = min(page.number, last)
    tiles = []
    shown = zip(rows[number * _ROWS_A_PAGE :], rect.rows(_ROWS_A_PAGE, 8), strict=False)
    for index, (row, line) in enumerate(shown, start=1):
        for place, action in enumerate(reversed(row.actions)):
            cell, line = line.cut_right(190, 8)
            tiles.append(
                button(
                    action.id, cell, action.label, Do(action), keys=(f"F{index}" if place else str(index),)
                )
            )
        sign, words = line.inset(20, 6).cut_left(32, 18)
        note, words = words.cut_bottom(26 * bool(row.note))
        icon = Icon(sign.centred(32, 32), *(("alert", theme.WARNING) if row.warns else ("tick", theme.MUTED)))
        marks: list[Mark] = [
            panel(line),
            icon,
            Text(words, row.text, 24),
            Text(note, row.note, 18, theme.MUTED),
        ]
        tiles.append(Tile(row.name, line, marks))
    if last:
        newer, older = bar.columns(2, 10)
        tiles.append(
            button("newer", newer, say("‹  Newer"), number and Page(page.name, number - 1), keys=("Up",))
        )
        tiles.append(
            button(
                "older", older, say("Older  ›"), number < last and Page(page.name, number + 1), keys=("Down",)
            )
        )
    return tiles
