"""What is typed on: the keypad, the keyboard, and the deck."""

from collections.abc import Collection
from functools import lru_cache

from kiosk.art import theme
from kiosk.art.cards import RANKS, SUITS, rank_label
from kiosk.intents import Layer, Order, PickCard, PickRank, Switch, Type
from kiosk.screens.parts import button
from kiosk.stage.marks import Box, CardKey, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile

_GAP = 7
_RANK_KEYS = {"T": "T01"}
_LETTERS = ("1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm,.")
_LAYERS = {
    "letters": _LETTERS,
    "capitals": tuple(row.upper() for row in _LETTERS),
    "symbols": ("!@#$%^&*()", "-_=+[]{}\\|", ";:'\"<>/?`~", "€£¥§°×…,."),
}


def keypad(rect: Rect, extra: tuple[str, object] | None, signed: bool = False) -> list[Tile]:
    """`extra` is the label and intent of the key beside the zero."""
    side, digits = rect.cut_right(rect.width / 4, _GAP)
    cells = digits.grid(12, 3, _GAP)
    tiles = [_key(digit, cell, 34) for digit, cell in zip("1234567890", cells[:9] + cells[10:], strict=False)]
    if extra:
        tiles.append(button("key:extra", cells[9], *extra, size=26, repeats=True))
    tiles.append(
        button("key:sign", cells[11], "+ / −", Type("-"), size=26) if signed else _key("00", cells[11], 34)
    )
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


def deck(rect: Rect, title: str, rank: str | None, taken: Collection[str]) -> list[Tile]:
    """One tap a card, or its rank's key and its suit's. `taken` never includes a face-down card."""
    head, grid = rect.cut_top(36, 4)
    keys: dict[str, object] = {key: PickRank(each) for each in RANKS for key in _RANK_KEYS.get(each, each)}
    if rank:
        keys |= {suit.upper(): rank + suit not in taken and PickCard(rank + suit) for suit in SUITS}
        title += f": {rank_label(rank)} of …"
    marks: list[Mark] = [
        Box(head, theme.PLAQUE, radius=8),
        Text(head.inset(12, 2), title, 26, theme.INK, True, "centre"),
    ]
    tiles = [Tile("request", head, marks, shortcuts=keys)]
    for card, cell in _deck_cells(grid):
        free = card not in taken
        tiles.append(
            Tile(f"card:{card}", cell, [CardKey(cell, card, free)], free and PickCard(card), repeats=True)
        )
    return tiles


@lru_cache(maxsize=8)
def _deck_cells(rect: Rect) -> list[tuple[str, Rect]]:
    cards = [rank + suit for suit in SUITS for rank in reversed(RANKS)]
    return list(zip(cards, rect.grid(len(cards), len(RANKS), 4), strict=True))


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
