"""What is typed on: the keypad, the keyboard, and the card picker."""

from collections.abc import Collection

from kiosk.art import theme
from kiosk.art.cards import RANKS, SUITS, rank_label
from kiosk.intents import Layer, Order, PickCard, PickRank, Switch, Type
from kiosk.screens.parts import Style, button
from kiosk.stage.marks import Box, Mark, Suit
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile

_GAP = 7
_LETTERS = ("1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm,.")
_LAYERS = {
    "letters": _LETTERS,
    "capitals": tuple(row.upper() for row in _LETTERS),
    "symbols": ("!@#$%^&*()", "-_=+[]{}\\|", ";:'\"<>/?`~", "€£¥§°×…,."),
}


def keypad(rect: Rect, extra: tuple[str, object] | None) -> list[Tile]:
    """`extra` is the label and intent of the key beside the zero."""
    side, digits = rect.cut_right(rect.width / 4, _GAP)
    cells = digits.grid(12, 3, _GAP)
    tiles = [_key(digit, cell, 34) for digit, cell in zip("1234567890", cells[:9] + cells[10:], strict=False)]
    if extra:
        tiles.append(button("key:extra", cells[9], *extra, size=26, repeats=True))
    tiles.append(_key("00", cells[11], 34))
    return tiles + _editing(*side.rows(2, _GAP))


def keyboard(rect: Rect, layer: Layer) -> list[Tile]:
    *rows, last = rect.rows(5, _GAP)
    tiles: list[Tile] = []
    for characters, row in zip(_LAYERS[layer], rows, strict=True):
        cells = row.columns(10, _GAP)[-len(characters) :]
        tiles += (_key(character, cell, 26) for character, cell in zip(characters, cells, strict=True))
    shift = Switch("letters" if layer == "capitals" else "capitals")
    cell = rows[-1].columns(10, _GAP)[0]
    tiles.append(
        button("key:shift", cell, "", shift, "chosen" if layer == "capitals" else "quiet", icon="up")
    )
    switch, space, _, erase, onward = last.columns(5, _GAP)
    label, other = ("abc", Switch("letters")) if layer == "symbols" else ("#+=", Switch("symbols"))
    tiles.append(button("key:symbols", switch, label, other, "quiet"))
    tiles.append(
        button("key: ", space._replace(width=space.width * 2 + _GAP), "space", Type(" "), repeats=True)
    )
    return tiles + _editing(erase, onward)


def card_picker(rect: Rect, rank: str | None, taken: Collection[str]) -> list[Tile]:
    """A rank, then a suit. Only `taken` is greyed out: it never includes a face-down card."""
    suits, ranks = rect.cut_bottom(rect.height * 0.36, 12)
    tiles = []
    for each, cell in zip(RANKS, ranks.grid(len(RANKS), 7, _GAP), strict=True):
        pick = None if all(each + suit in taken for suit in SUITS) else PickRank(each)
        keys = ("T", "0", "1") if each == "T" else (each,)
        style: Style = "primary" if each == rank else "normal"
        tiles.append(button(f"rank:{each}", cell, rank_label(each), pick, style, size=38, keys=keys))
    for suit, cell in zip(SUITS, suits.columns(len(SUITS), _GAP), strict=True):
        card = PickCard(rank + suit) if rank and rank + suit not in taken else None
        sign, index = cell.centred(116 if card else 50, 50).cut_right(50, 6)
        marks: list[Mark] = [
            Box(cell, theme.TEXT if card else theme.PANEL, None if card else theme.RAISED),
            Suit(sign, suit, None if card else theme.LINE),
        ]
        if card and rank:
            marks.append(Text(index, rank_label(rank), 48, theme.INK, bold=True, align="right"))
        tiles.append(Tile(f"suit:{suit}", cell, marks, card, (suit.upper(),)))
    return tiles


def _key(characters: str, rect: Rect, size: int) -> Tile:
    return button(f"key:{characters}", rect, characters, Type(characters), size=size, repeats=True)


def _editing(erase: Rect, onward: Rect) -> list[Tile]:
    return [
        button(
            "key:erase",
            erase,
            "",
            Order.ERASE,
            "quiet",
            size=30,
            keys=("Backspace",),
            icon="erase",
            repeats=True,
        ),
        button("key:next", onward, "Next", Order.NEXT, "quiet", size=22, keys=("Tab", "Down"), repeats=True),
    ]
