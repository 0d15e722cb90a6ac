"""What is typed on: the keypad, the keyboard, and the deck."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from dealer_assist.wording.cards import suit_letters
from dealer_assist.wording.catalogues import CLOSES, OPENS
from dealer_assist.wording.formats import decimal_sign
from dealer_assist.wording.language import say, say_in
from kiosk.art import theme
from kiosk.art.cards import RANKS, SUITS, rank_label
from kiosk.form import Form
from kiosk.intents import Layer, Order, PickCard, PickRank, Switch, Type
from kiosk.screens.parts import button
from kiosk.stage.marks import Box, CardKey, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile

_GAP = 7
_SYMBOLS = ("!@#$%^&*()", "-_=+[]{}\\|", ";:'\"<>/?`~", "€£¥§°×…,.")


def layers() -> dict[Layer, Sequence[Sequence[str]]]:
    """Rows of keys. A language's catalogue gives four rows of letters, and up to two more of accents."""
    rows = bare(say_in("keyboard rows", "1234567890 qwertyuiop asdfghjkl- zxcvbnm,.")).split()
    capitals = [[key.upper() if len(key.upper()) == 1 else key for key in row] for row in rows]
    return {
        "letters": rows[:4],
        "capitals": capitals[:4],
        "symbols": _SYMBOLS,
        "accents": [*rows[4:6], *capitals[4:6]],
    }


def bare(keys: str) -> str:
    """Without the pseudo-language's marks, which are no keys."""
    return keys.strip(f"{OPENS}·{CLOSES}")


def decimal_key(form: Form) -> tuple[str, object] | None:
    return (decimal_sign(), Type(".")) if form.decimals else None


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
    keys = layers()
    # The last row leaves room for the shift key.
    across = max([10, *(len(row) + (index == 3) for index, row in enumerate(keys[layer]))])
    for characters, row in zip(keys[layer], rows, strict=False):
        cells = row.columns(across, _GAP)[-len(characters) :]
        tiles += (_key(character, cell, 26) for character, cell in zip(characters, cells, strict=True))
    shift = Switch("letters" if layer == "capitals" else "capitals")
    cell = rows[-1].columns(across, _GAP)[0]
    tiles.append(
        button("key:shift", cell, "", shift, "chosen" if layer == "capitals" else "quiet", icon="up")
    )
    switch, space, _, erase, onward = last.columns(5, _GAP)
    if accents := keys["accents"]:
        switch, cell = switch.columns(2, _GAP)
        back = layer == "accents"
        to = Switch("letters" if back else "accents")
        tiles.append(button("key:accents", cell, "abc" if back else "".join(accents[0][:3]), to, "quiet"))
    label, other = ("abc", Switch("letters")) if layer == "symbols" else ("#+=", Switch("symbols"))
    tiles.append(button("key:symbols", switch, label, other, "quiet"))
    tiles.append(
        button(
            "key: ",
            space._replace(width=space.width * 2 + _GAP),
            say_in("key", "space"),
            Type(" "),
            repeats=True,
        )
    )
    return tiles + _editing(erase, onward)


def deck(rect: Rect, title: str, rank: str | None, taken: Collection[str]) -> list[Tile]:
    """One tap a card, or its rank's key and its suit's. `taken` never includes a face-down card."""
    head, grid = rect.cut_top(36, 4)
    keys: dict[str, object] = {
        key: PickRank(each) for each in RANKS for key in ("T01" if each == "T" else rank_label(each))
    }
    if rank:
        for key, suit in zip(suit_letters(), SUITS, strict=False):
            keys[key] = rank + suit not in taken and PickCard(rank + suit)
        title = say("{place}: {rank} of …", place=title, rank=rank_label(rank))
    marks: list[Mark] = [
        Box(head, theme.PLAQUE, radius=8),
        Text(head.inset(12, 2), title, 26, theme.INK, True, "centre"),
    ]
    # One key can be a rank and then its suit, as D is with French indices.
    tiles = [Tile("request", head, marks, repeats=True, shortcuts=keys)]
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
        button(
            "key:next",
            onward,
            say_in("kiosk", "Next"),
            Order.NEXT,
            "quiet",
            size=22,
            keys=("Tab", "Down"),
            repeats=True,
        ),
    ]
