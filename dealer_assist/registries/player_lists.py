"""Lists of players, as a management system or a register of exclusions gives them."""

import re
from datetime import date
from pathlib import Path
from typing import NamedTuple

from dealer_assist.files.cells import load
from dealer_assist.files.documents import reading
from dealer_assist.files.spreadsheets import Choices, Listing, ListKind, Row, plain, quoted
from dealer_assist.registries.chips import refuse
from dealer_assist.registries.list_words import (
    IN_USE,
    HiddenStatus,
    require_idle_bracket,
)
from dealer_assist.registries.players import Listed, checked
from dealer_assist.table.format.sittings import Bar

_PLAYERS = ListKind(
    {
        "number": ("id", "no", "n°", "numéro", "account", "account number", "membership number"),
        "name": ("full name", "last name", "surname", "family name", "nom", "nom complet", "nom de famille"),
        "first name": ("given name", "forename", "prénom"),
        "card": ("card number", "card id", "card no", "uid", "carte", "numéro de carte", "n° carte"),
        "status": ("state", "bar", "statut", "état"),
        "until": ("barred until", "end", "end date", "jusqu'au", "date de fin", "fin"),
        "reason": ("motif", "raison"),
    },
    required=("number", "name"),
    key=re.compile(r"\d[\d -]{2,19}"),
    max_bytes=32_000_000,
    about=("player", "member", "patron", "customer", "client", "joueur", "membre"),
)
_BARS: dict[Bar, tuple[str, ...]] = {
    "barred": ("barred", "banned", "excluded", "blacklisted", "interdit", "interdite", "exclu", "exclue"),
    "self_excluded": (
        "self excluded", "self exclusion", "auto exclu", "auto exclue", "auto exclusion",
        "interdit volontaire",
    ),
}  # fmt: skip
_BAR_OF = {word: bar for bar, words in _BARS.items() for word in words}
_OF_EXCLUSION = re.compile(r"\b(barred|bans?|(self|auto)?exclu\w*|interdi\w+|trespass\w*)\b")


class PlayerList(NamedTuple):
    players: list[Listed]
    notes: list[str]  # What was passed over.


def read_players(path: Path, choices: Choices | None = None) -> PlayerList:
    """Raises `InputError` with the faulty lines. A player with several cards has a row for each."""
    players: dict[str, tuple[int, Listed]] = {}
    owners: dict[str, str] = {}
    faults = []
    with reading(path):
        listing = Listing(load(path, _PLAYERS.max_bytes), _PLAYERS, choices)
        if "status" in listing.given:
            require_idle_bracket(listing.columns[listing.given["status"]])
        labels = [*listing.labels(), *(("the header", each.unit) for each in listing.columns if each.gives)]
        advice = "a bar: say that in a column Status, as barred or self-excluded"
        hidden = HiddenStatus(listing, labels, _OF_EXCLUSION, advice)
        for row in listing.rows():
            try:
                listed = _player(row)
                if not listed.bar:
                    hidden.require_none(row, bool(row.cells["status"]))
                line, first = players.get(listed.number, (row.line, listed))
                if first._replace(cards=()) != listed._replace(cards=()):
                    raise ValueError(f"player {listed.number} is given otherwise on line {line}")
                for key in (listed.number, *listed.cards):
                    if (owner := owners.setdefault(key, listed.number)) != listed.number:
                        raise ValueError(f"{key} stands for player {owner} too, on line {players[owner][0]}")
                cards = tuple(dict.fromkeys(first.cards + listed.cards))
                players[listed.number] = line, listed._replace(cards=cards)
            except ValueError as error:
                faults.append(f"line {row.line}: {error}")
        refuse(faults or ["lists nobody"] * (not players))
    return PlayerList([listed for _, listed in players.values()], listing.notes())


def _player(row: Row) -> Listed:
    cells = row.cells
    status = plain(cells["status"])
    if status and status not in IN_USE and status not in _BAR_OF:
        raise ValueError(f"{quoted(cells['status'])} is not a status: write active, barred or self-excluded")
    if not status and (cells["until"] or cells["reason"]):
        raise ValueError("there is an end or a reason, but no status: write active, barred or self-excluded")
    listed = Listed(
        _whole(cells["number"]), f"{cells['first name']} {cells['name']}", (_whole(cells["card"]),)
    )
    if bar := _BAR_OF.get(status):
        listed = listed._replace(bar=bar, until=_day(cells["until"]), reason=cells["reason"])
    return checked(listed)


def _whole(cell: str) -> str:
    if re.fullmatch(r"(?i)\d([.,]\d+e\+?|e\+)\d+", cell):
        raise ValueError(f"a spreadsheet has rounded {quoted(cell)}: format that column as text")
    return re.sub(r"^(\d+)[.,]00?$", r"\1", cell)


def _day(cell: str) -> date | None:
    """No other order is guessed at: a bar must not end early."""
    if not cell:
        return None
    try:
        return date.fromisoformat(re.sub(r"[ T]00:00(:00)?$", "", cell))
    except ValueError:
        raise ValueError(f"{quoted(cell)} is not a day: write it as text, as in 2030-12-31") from None
