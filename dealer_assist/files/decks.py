"""The table of a barcoded deck: which code is which card."""

import csv
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dealer_assist.core.errors import InputError
from dealer_assist.files.cells import load
from dealer_assist.files.documents import reading
from dealer_assist.files.spreadsheets import Listing, ListKind, plain
from dealer_assist.poker import DECK, Card
from dealer_assist.poker.cards import parse_card

_DECKS = ListKind(
    {
        "code": ("barcode", "codes", "barcodes", "code-barres", "code-barre", "code à barres"),
        "card": ("cards", "carte", "cartes"),
    },
    required=("code", "card"),
    key=re.compile(r"\S*\d\S*"),
    max_bytes=1_000_000,
    about=("card", "carte"),
)
# In words only: of the French initials, D would be a queen and C a heart or a diamond.
_RANKS = {
    "ace": "A",
    "king": "K",
    "queen": "Q",
    "jack": "J",
    "as": "A",
    "roi": "K",
    "dame": "Q",
    "valet": "J",
}
_SUITS = {"spade": "s", "heart": "h", "diamond": "d", "club": "c"}
_SUITS |= {"pique": "s", "cœur": "h", "coeur": "h", "carreau": "d", "trefle": "c"}
_MAX_FAULTS = 20
# What a spreadsheet makes of digits. 1010.0 is plain enough, but not 1.010, 1 010 or 4.01E+12.
_WHOLE = re.compile(r"(\d+)[.,]00?")
_REFORMATTED = re.compile(r"\d{1,3}([.,'\s]\d{3})+([.,]0+)?|\d([.,]\d+)?E\+\d+", re.IGNORECASE)


class Deck(NamedTuple):
    barcodes: dict[str, Card]
    notes: list[str]  # What was passed over.


def load_deck(path: Path) -> dict[str, Card]:
    return read_deck(path).barcodes


def read_deck(path: Path) -> Deck:
    """Every card needs a code. It may have several, as when decks of two colours take turns."""
    barcodes: dict[str, Card] = {}
    faults = []
    with reading(path):
        listing = Listing(load(path, _DECKS.max_bytes), _DECKS)
        for row in listing.rows():
            try:
                code, card = _code(row.cells["code"]), _card(row.cells["card"])
                if barcodes.setdefault(code, card) != card:
                    raise ValueError(f"the code {code[:40]!r} is given for {barcodes[code]} and for {card}")
            except ValueError as error:
                faults.append(f"line {row.line}: {error}")
        if not faults and (missing := set(DECK) - set(barcodes.values())):
            faults.append(f"has no code for {' '.join(sorted(missing, key=DECK.index))}")
        if faults:
            raise InputError(*faults[:_MAX_FAULTS])
    return Deck(barcodes, listing.notes())


def save_deck(path: Path, barcodes: Mapping[str, Card]) -> None:
    with reading(path), path.open("x", encoding="utf-8", newline="") as file:
        # The apostrophe keeps leading zeros, and keeps a code from being run as a formula.
        rows = ((f"'{code}" if re.match(r"[\W0]", code) else code, card) for code, card in barcodes.items())
        csv.writer(file, lineterminator="\n").writerows((_DECKS.required, *rows))


def _card(text: str) -> Card:
    match plain(text).split():
        case [rank, "of" | "de", suit] if suit.removesuffix("s") in _SUITS:
            return parse_card(_RANKS.get(rank, rank) + _SUITS[suit.removesuffix("s")])
    return parse_card(text)


def _code(text: str) -> str:
    if not text:
        raise ValueError("the code is empty")
    if _REFORMATTED.fullmatch(text):
        raise ValueError(f"the code {text[:40]!r} was saved as a number: format the column as text")
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text
