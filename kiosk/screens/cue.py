"""What to do now, and whatever else the dealer must not miss."""

from dealer_assist.api import Prompt, TableView
from dealer_assist.wording.language import say, say_counted
from kiosk.art import theme
from kiosk.screens.parts import GLASS, banner
from kiosk.screens.phrases import at_seat, named, role_name
from kiosk.stage.marks import Box, Icon, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.stage.tiles import Tile

_TONES = {"normal": theme.TEXT, "busy": theme.MUTED, "attention": theme.WARNING, "stop": theme.TEXT}
_MOST_DETAILS = 8
_GOOD_NEWS = ("approved", "withdrawn", "booked")


def _waiting(view: TableView) -> list[str]:
    return [
        say("Waiting for a {role}: {request}", role=role_name(ask.approver), request=ask.title or ask.text)
        for ask in view.asks
    ]


def _answers(view: TableView) -> list[str]:
    return [each.text for each in view.news if each.fresh and each.kind == "refused"][:1]


def _details(view: TableView) -> list[tuple[str, bool]]:
    """Each line under the cue, and whether it is a trouble that the prompt has not named."""
    told = " ".join(view.prompt.details)
    good = [each.text for each in view.news if each.kind == "booked"]
    good += (each.text for each in view.news if each.kind in _GOOD_NEWS)
    troubles = (
        _waiting(view) + [each.text for each in view.news if each.kind not in _GOOD_NEWS and each.fresh][:2]
    )
    for seat in view.felt.seats:
        troubles += (at_seat(seat.seat, problem) for problem in seat.problems if problem not in told)
    for device in view.devices:
        if not device.ok and device.problem not in told:
            troubles.append(named(device.name, f"{device.problem} {device.remedy}"))
    if view.prompt.tone == "normal":
        troubles += [a.text for a in view.alerts if a.round == view.round and not a.on_the_felt][:1]
    if owed := [debt for debt in view.debts if debt.note not in told]:
        several = say_counted(
            "{count} debt is open: see Menu, Owed", "{count} debts are open: see Menu, Owed", len(view.debts)
        )
        troubles.append(several if owed[1:] else owed[0].text)
    troubles += [each.text for each in view.news if not each.fresh][:1]
    calm = (*filter(None, view.prompt.details), *good[:1])
    lines = [(line, False) for line in calm] + [(line, True) for line in troubles]
    if len(lines) > _MOST_DETAILS:
        lines[_MOST_DETAILS - 1 :] = [
            (say("and {count} more: see the seats and the menu", count=len(lines) - _MOST_DETAILS + 1), True)
        ]
    return lines


def wide_cue(view: TableView, area: Rect) -> Tile:
    """Under the board."""
    lines = len(_details(view))
    rect = Rect(0, 546, area.width, 148).centred(area.width - (24 if lines > 3 else 240), 148)
    return cue(view, rect, 2 if lines > 3 else 1)


def cue(view: TableView, rect: Rect, across: int = 1) -> Tile:
    prompt, details = view.prompt, _details(view)
    marks: list[Mark] = []
    if prompt.tone == "stop":
        marks.append(Box(rect, theme.STOP, theme.TEXT, 14, 3))
    elif prompt.tone == "attention" or any(trouble for _, trouble in details):
        marks.append(Box(rect, GLASS, theme.WARNING, 14, 2, dashed=True))
    inner = rect.inset(20, 8)
    inner = inner.centred(inner.width, min(inner.height, 80 + 56 * len(details)))
    head, rest = inner.cut_top(44 if len(details) > 2 else inner.height / 2 if details else inner.height)
    marks += _headline(prompt, head, 34 if len(details) > 2 else 50)
    for (line, trouble), cell in zip(details, rest.grid(len(details), across, 0, 56), strict=True):
        colour = theme.WARNING if trouble and prompt.tone != "stop" else theme.TEXT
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
    icon = Icon(sign.centred(size, size), "stop" if prompt.tone == "stop" else "alert", colour)
    return [icon, Text(words, prompt.cue, size, colour, bold=True)]


def small_cue(view: TableView, rect: Rect) -> Tile:
    prompt, troubles = view.prompt, [line for line, trouble in _details(view) if trouble]
    if prompt.tone in ("attention", "stop"):
        details = " ".join((*_waiting(view), *_answers(view), *prompt.details))
        return Tile(
            "cue", rect, banner(rect, prompt.cue, "stop" if prompt.tone == "stop" else "warning", 26, details)
        )
    words = rect.inset(8, 2)
    # There is room for one line: what waits, or else what has just happened.
    troubles[:0] = _waiting(view) + [each.text for each in view.news if each.fresh]
    if not troubles:
        return Tile("cue", rect, [Text(words, prompt.cue, 30, bold=True)])
    first, second = words.cut_top(34)
    return Tile(
        "cue", rect, [Text(first, prompt.cue, 26, bold=True), Text(second, troubles[0], 17, theme.WARNING)]
    )
