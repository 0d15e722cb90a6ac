"""The live table: seats, cards, the cue, and the next step."""

from dealer_assist.api import Action, Prompt, SeatView, TableView
from dealer_assist.wording.formats import money
from kiosk.art import theme
from kiosk.controller import Controller
from kiosk.intents import Do, Enlarge, Page
from kiosk.screens.cards import centre_cards, side_cards
from kiosk.screens.keys import card_picker
from kiosk.screens.parts import GLASS, Style, banner, bottom_band, button, message, panel, primary, rule
from kiosk.screens.payout import lower_half, seat_to_show, showdown
from kiosk.screens.seats import seat_tiles
from kiosk.stage.marks import Box, Icon, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.stage.tiles import Tile

_TONES = {"normal": theme.TEXT, "busy": theme.MUTED, "attention": theme.WARNING, "stop": theme.TAKE}
_MOST_DETAILS = 8
_GOOD_NEWS = ("approved", "withdrawn", "booked")


def table(controller: Controller, view: TableView, area: Rect) -> list[Tile]:
    felt = view.felt
    # A result that could not be stored, or is in doubt, is not one to pay from.
    shown = seat_to_show(felt, controller.enlarged) if view.phase == "paying" else None
    if view.phase != "paying":
        seats = tuple(
            seat.model_copy(update={"payout": None}) if seat.payout else seat for seat in felt.seats
        )
        felt = felt.model_copy(update={"seats": seats})
    controls, words = _controls(view, shown, area)
    asked = view.card_request.place if view.card_request else None
    in_hand = (
        seat.seat for seat in felt.seats if seat is shown or any(card.place == asked for card in seat.cards)
    )
    tiles = seat_tiles(felt, area, lambda seat: _seat_intent(seat, shown), next(in_hand, None))
    if shown:
        tiles += showdown(felt, shown, area, live=True)
        footnote = _small_cue(view, words)
    elif request := view.card_request:
        under_arc, cards, large = lower_half(area)
        more = f" · {request.remaining - 1} more" if request.remaining > 1 else ""
        ask = Text(under_arc.inset(16, 4), request.label + more, 30, theme.INK, bold=True, align="centre")
        tiles.append(Tile("request", under_arc, [Box(under_arc, "#f6efdb", theme.GOLD, 12, 2), ask]))
        tiles += side_cards(felt, cards) + card_picker(large, controller.rank, request.taken)
        footnote = _small_cue(view, words)
    elif view.report:
        tiles = [_report(view, Rect(0, 84, area.width, 450).centred(880, 450)), _cue(view, area)]
        footnote = _limits(view, words)
    else:
        tiles += centre_cards(felt, Rect(0, 384, area.width, 150))
        tiles.append(_cue(view, area))
        footnote = _limits(view, words)
    return tiles + controls + (message(words, controller.message) or [footnote])


def _seat_intent(seat: SeatView, shown: SeatView | None) -> object:
    if seat.payout and seat is not shown:
        return Enlarge(seat.seat)
    if not seat.actions:
        return None
    first, *others = seat.actions
    quick = first.id.startswith("enter_bets") and first.inputs
    return Do(first, seat.seat, tuple(others)) if quick else Page("seat", seat.seat)


def _controls(view: TableView, shown: SeatView | None, area: Rect) -> tuple[list[Tile], Rect]:
    """The buttons, from the right, and the room that they leave."""
    rest, tiles = bottom_band(area), []
    # Its place stays empty when there is no next step, so that no other button slides under the finger.
    cell, rest = rest.cut_right(250 if shown else 340, 10)
    if view.primary:
        keys = ("Return",) if shown else ("Return", "Space")  # Space is for one seat, and never for all.
        tiles.append(primary(cell, view.primary.label, Do(view.primary), keys))
    if shown:
        cell, rest = rest.cut_right(210, 10)
        if shown.confirm:
            confirm = Do(shown.confirm)
            tiles.append(
                button("confirm", cell, shown.confirm.label, confirm, "chosen", size=25, keys=("Space",))
            )
    style: Style = "chosen" if view.phase == "doubt" else "normal"  # There, one of them is the next step.
    for number, action in enumerate(view.secondary, start=1):
        cell, rest = rest.cut_right(min(_label_width(action), rest.width / 2), 10)
        tiles.append(button(action.id, cell, action.label, Do(action), style, keys=(f"F{number}",)))
    return tiles, rest


def _label_width(action: Action) -> float:
    return min(max(text_width(action.label, 20, bold=True) + 32, 150), 210)


def _waiting(view: TableView) -> list[str]:
    return [f"Waiting for a {ask.approver}: {ask.title or ask.text}" for ask in view.asks]


def _details(view: TableView) -> list[tuple[str, bool]]:
    """Each line under the cue, and whether it is a trouble that the prompt has not named."""
    told = " ".join(view.prompt.details)
    good = [each.text for each in view.news if each.kind == "booked"]
    good += (each.text for each in view.news if each.kind in _GOOD_NEWS)
    troubles = (
        _waiting(view) + [each.text for each in view.news if each.kind not in _GOOD_NEWS and each.fresh][:2]
    )
    for seat in view.felt.seats:
        troubles += (f"Seat {seat.seat}: {problem}" for problem in seat.problems if problem not in told)
    for device in view.devices:
        if not device.ok and device.problem not in told:
            troubles.append(f"{device.name}: {device.problem} {device.remedy}")
    if view.prompt.tone == "normal":
        troubles += (alert.text for alert in view.alerts[:1] if alert.round == view.round)
    if owed := [debt for debt in view.debts if debt.note not in told]:
        troubles.append(f"{len(view.debts)} debts are open: see Menu, Owed" if owed[1:] else owed[0].text)
    troubles += [each.text for each in view.news if not each.fresh][:1]
    calm = (*filter(None, view.prompt.details), *good[:1])
    lines = [(line, False) for line in calm] + [(line, True) for line in troubles]
    if len(lines) > _MOST_DETAILS:
        lines[_MOST_DETAILS - 1 :] = [
            (f"and {len(lines) - _MOST_DETAILS + 1} more: see the seats and the menu", True)
        ]
    return lines


def _cue(view: TableView, area: Rect) -> Tile:
    prompt, details = view.prompt, _details(view)
    rect = Rect(0, 546, area.width, 148).centred(area.width - (24 if len(details) > 3 else 240), 148)
    marks: list[Mark] = []
    if prompt.tone in ("attention", "stop") or any(trouble for _, trouble in details):
        edge = theme.WARNING if prompt.tone != "stop" else theme.TAKE
        marks.append(Box(rect, "#f04a0f0c" if prompt.tone == "stop" else GLASS, edge, 14, 2))
    inner = rect.inset(20, 8)
    head, rest = inner.cut_top(44 if len(details) > 2 else 66 if details else inner.height)
    marks += _headline(prompt, head, 34 if len(details) > 2 else 50)
    across = 2 if len(details) > 3 else 1
    for (line, trouble), cell in zip(details, rest.grid(len(details), across, 0, 56), strict=True):
        colour = theme.WARNING if trouble else theme.TEXT
        marks.append(
            Text(cell, line, 23 if across == 1 else 19, colour, align="centre" if across == 1 else "left")
        )
    return Tile("cue", rect, marks)


def _headline(prompt: Prompt, rect: Rect, size: int) -> list[Mark]:
    colour = _TONES[prompt.tone]
    if prompt.tone not in ("attention", "stop"):
        return [Text(rect, prompt.cue, size, colour, bold=True, align="centre")]
    width = min(text_width(prompt.cue, size, bold=True) + size + 16, rect.width)
    sign, words = rect.centred(width, rect.height).cut_left(size, 14)
    return [Icon(sign.centred(size, size), "alert", colour), Text(words, prompt.cue, size, colour, bold=True)]


def _small_cue(view: TableView, rect: Rect) -> Tile:
    prompt, troubles = view.prompt, [line for line, trouble in _details(view) if trouble]
    if prompt.tone in ("attention", "stop"):
        return Tile("cue", rect, banner(rect, prompt.cue, "warning", 26, " · ".join(prompt.details)))
    words = rect.inset(8, 2)
    # There is room for one line: what waits, or else what has just happened.
    troubles[:0] = _waiting(view) + [each.text for each in view.news if each.fresh]
    if not troubles:
        return Tile("cue", rect, [Text(words, prompt.cue, 30, bold=True)])
    first, second = words.cut_top(34)
    return Tile(
        "cue", rect, [Text(first, prompt.cue, 26, bold=True), Text(second, troubles[0], 17, theme.WARNING)]
    )


def _limits(view: TableView, rect: Rect) -> Tile:
    facts = [(f"BETS, {view.game.currency}", money(view.felt.total), theme.GOLD)]
    for limit in view.game.limits:
        span = f"{money(limit.min)} – {money(limit.max)}"
        facts.append((limit.label.upper(), span, theme.MUTED))
    marks: list[Mark] = []
    for (label, value, colour), cell in zip(facts, rect.inset(8).columns(len(facts), 12, 150), strict=True):
        first, second = cell.cut_top(24)
        marks += [
            Text(first, label, 13, theme.FAINT, bold=True),
            Text(second.inset(0, 4), value, 23, colour, True),
        ]
    return Tile("limits", rect, marks)


def _report(view: TableView, rect: Rect) -> Tile:
    marks: list[Mark] = [panel(rect)]
    if report := view.report:
        title, rest = rect.inset(32, 16).cut_top(48, 4)
        marks.append(Text(title, report.title, 30, theme.GOLD, bold=True))
        for (label, value), row in zip(report.lines, rest.rows(len(report.lines), 0, 44), strict=True):
            name, amount = row.cut_left(170)
            urgent = label in report.urgent
            marks += [
                Box(row.inset(-12, 0), theme.STOP, radius=6) if urgent else rule(row),
                Text(name, label, 20, theme.TEXT if urgent else theme.MUTED),
                Text(amount, value, 22, bold=True, align="right"),
            ]
    return Tile("report", rect, marks)
