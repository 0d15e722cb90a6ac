"""Buttons, notes, and the bands that every screen shares."""

from typing import Literal

from dealer_assist.api import LimitView
from dealer_assist.wording.formats import money
from kiosk.art import theme
from kiosk.stage.marks import Box, Icon, IconName, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.stage.tiles import Tile

MARGIN = 12
GLASS = "#e60b141b"  # A panel that lies on the cloth.

Style = Literal["primary", "normal", "quiet", "shortcut", "chosen", "warning", "stop"]
# Fill, edge and ink.
_STYLES: dict[str, tuple[str | None, str | None, str]] = {
    "primary": (theme.GOLD, None, theme.INK),
    "normal": (theme.RAISED, theme.LINE, theme.TEXT),
    "quiet": (theme.PANEL, theme.RAISED, theme.MUTED),
    "shortcut": ("#2b2512", theme.GOLD, theme.GOLD),
    "chosen": (theme.TEXT, None, theme.INK),
    "warning": (theme.WARNING, None, theme.INK),
    "stop": (theme.STOP, None, theme.TEXT),
    "off": (None, theme.RAISED, theme.FAINT),
}


def top_band(area: Rect) -> Rect:
    return Rect(MARGIN, 6, area.width - 2 * MARGIN, 48)


def body(area: Rect) -> Rect:
    return Rect(28, 76, area.width - 56, 620)


def bottom_band(area: Rect) -> Rect:
    return Rect(MARGIN, 714, area.width - 2 * MARGIN, 76)


def button(
    name: str,
    rect: Rect,
    label: str,
    intent: object,
    style: Style = "normal",
    *,
    size: int = 20,
    keys: tuple[str, ...] = (),
    icon: IconName | None = None,
    repeats: bool = False,
) -> Tile:
    fill, edge, ink = _STYLES[style if intent else "off"]
    marks: list[Mark] = [Box(rect, fill, edge, sheen=style == "primary")]
    room = rect.inset(8, rect.height * 0.08)
    if icon:
        width = size + (min(text_width(label, size, bold=True) + 8, room.width - size) if label else 0)
        sign, room = room.centred(width, room.height).cut_left(size, 7)
        marks.append(Icon(sign.centred(size, size), icon, ink))
    if label:
        marks.append(Text(room, label, size, ink, bold=True, align="centre"))
    return Tile(name, rect, marks, intent, keys, repeats)


def ink_of(style: Style) -> str:
    return _STYLES[style][2]


def with_key(tile: Tile, key: str) -> Tile:
    """A button that bears the key that chooses it."""
    box, *marks = tile.marks
    hint, room = tile.rect.inset(16, 6).cut_left(22, 6)
    words = [mark._replace(rect=room, align="left") for mark in marks if isinstance(mark, Text)]
    return tile._replace(marks=[box, Text(hint, key, 15, theme.FAINT, bold=True), *words], keys=(key,))


def primary(rect: Rect, label: str, intent: object, keys: tuple[str, ...]) -> Tile:
    return button("primary", rect, label, intent, "primary", size=30, keys=keys)


def banner(rect: Rect, text: str, style: Style, size: int, detail: str = "") -> list[Mark]:
    fill, _, ink = _STYLES[style]
    sign, words = rect.inset(12, 3).cut_left(size * 1.3, 10)
    icon = Icon(sign.centred(sign.width, sign.width), "stop" if style == "stop" else "alert", ink)
    second, first = words.cut_bottom(words.height * 0.56 * bool(detail))
    return [
        Box(rect, fill, radius=8),
        icon,
        Text(first, text, size, ink, True),
        Text(second, detail, 18, ink),
    ]


def message(rect: Rect, text: str) -> list[Tile]:
    """Why the last tap was refused."""
    return [Tile("message", rect, banner(rect, text, "warning", 20))] if text else []


def heading(rect: Rect, title: str, explanation: str = "") -> Tile:
    width = min(text_width(title, 34, bold=True) + 2, rect.width * (0.55 if explanation else 1))
    first, second = rect.cut_left(width, 28)
    marks = [Text(first, title, 34, theme.GOLD, bold=True)]
    return Tile("heading", rect, [*marks, Text(second, explanation, 20)] if explanation else marks)


def panel(rect: Rect) -> Box:
    return Box(rect, theme.PANEL, theme.RAISED, radius=14)


def rule(rect: Rect) -> Box:
    """A hairline along the top."""
    return Box(rect.cut_top(1)[0], "#22ffffff", radius=0)


def span(limit: LimitView) -> str:
    return " – ".join(map(money, dict.fromkeys((limit.min, limit.max))))
