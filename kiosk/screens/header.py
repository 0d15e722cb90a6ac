"""The top band: where the round stands, how the devices are, and the ways off the table's screen."""

from collections.abc import Sequence

from dealer_assist.api import StaffMember, TableView
from dealer_assist.wording.formats import number
from dealer_assist.wording.language import say, say_counted, say_in
from kiosk.art import theme
from kiosk.intents import Page
from kiosk.screens.parts import Style, button, top_band
from kiosk.stage.marks import Box, IconName, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width, words_of
from kiosk.stage.tiles import Tile


def header(view: TableView, person: StaffMember | None, area: Rect, live: bool) -> list[Tile]:
    """While a form is open the buttons only inform, since its keyboard needs their keys."""
    title, rest = top_band(area).cut_left(256, 8)
    buttons, steps = rest.cut_right(630, 12)
    first, second = title.inset(4, 1).cut_top(26)
    round_name = say("Round {round}", round=number(view.round))
    name = [
        Text(first, view.game.title, 21, theme.GOLD, bold=True),
        Text(second, f"{view.table} · {round_name} · {person.name if person else ''}", 15, theme.MUTED),
    ]
    return [Tile("title", title, name), _steps(view, steps), *_buttons(view, buttons, live)]


def _steps(view: TableView, rect: Rect) -> Tile:
    marks: list[Mark] = []
    cells = _step_cells(view.steps, rect.centred(min(rect.width, 480), 40))
    for index, (step, cell) in enumerate(zip(view.steps, cells, strict=True)):
        now = index == view.step and view.phase != "closed"
        bar, words = cell.cut_bottom(6 if now else 3, 2 if now else 5)
        colour = theme.GOLD if now else theme.MUTED if index < view.step else theme.RAISED
        marks.append(Box(bar, colour, radius=1.5))
        marks.append(Text(words, step, 15, theme.TEXT if now else theme.MUTED, now, "centre"))
    return Tile("steps", rect, marks)


def _step_cells(steps: Sequence[str], rect: Rect) -> list[Rect]:
    """Of one width while every word fits, and otherwise each in proportion to its longest word."""
    cells = rect.columns(len(steps), 5)
    needs = [max(text_width(word, 15, bold=True) for word in words_of(step)) for step in steps]
    if all(need <= cell.width for need, cell in zip(needs, cells, strict=True)):
        return cells
    share, cells = sum(cell.width for cell in cells) / sum(needs), []
    for need in needs:
        cell, rect = rect.cut_left(need * share, 5)
        cells.append(cell)
    return cells


def _buttons(view: TableView, rect: Rect, live: bool) -> list[Tile]:
    faults, alerts = sum(not device.ok for device in view.devices), len(view.alerts)
    health: tuple[str, Style, IconName | None] = (say("Devices"), "quiet", "tick")
    if faults:
        health = (say_counted("{count} fault", "{count} faults", faults), "stop", "alert")
    elif not view.devices:
        health = (say("By hand"), "quiet", None)
    warnings: tuple[str, Style, IconName | None] = (say("No alerts"), "quiet", None)
    if alerts:
        warnings = (say_counted("{count} alert", "{count} alerts", alerts), "warning", "alert")
    card = view.seating and view.seating.card
    players: tuple[str, Style, IconName | None] = (say_in("kiosk", "Seat card"), "chosen", None)
    if not card:
        players = (say("Players"), "normal", None)
    offers: list[tuple[Page, str, str, Style, IconName | None]] = [
        (Page("devices"), "D", *health),
        (Page("alerts"), "A", *warnings),
        (Page("rules"), "P", say("Pay tables"), "normal", None),
        (Page("recall"), "L", say("Last rounds"), "normal", None),
        (Page("players"), "R", *players),
        (Page("menu"), "M", say("Menu"), "normal", None),
    ]
    cells = rect.columns(len(offers), 5)
    if not live:
        offers, cells = offers[:2], cells[-2:]
    tiles = [
        button(page.name, cell, label, page, style, size=16, keys=(key,), icon=icon)
        for (page, key, label, style, icon), cell in zip(offers, cells, strict=True)
    ]
    return tiles if live else [tile._replace(intent=None, keys=()) for tile in tiles]
