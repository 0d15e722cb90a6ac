"""Templates, and how they write amounts, times and addresses."""

import uuid
from datetime import UTC, datetime, tzinfo
from functools import cache
from typing import NamedTuple
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from dealer_assist.games.catalogue import GAMES
from dealer_assist.journal.round_tags import SearchFlag
from dealer_assist.money import display_amount
from dealer_assist.table.people import Person
from dealer_assist.view.words import card_name
from dealer_assist.wording import counted, line_name, sentence

FLAGS: dict[SearchFlag, str] = {
    "void": "Void",
    "corrected": "Corrected",
    "by_hand": "Entered by hand",
    "alert": "Alert",
    "large_payout": "Large payout",
    "wrong_payout": "Wrong payout",
    "override": "Payout overridden",
    "unverified": "Payout unverified",
    "accepted_bet": "Bet let stand",
    "tax": "Tax form",
    "device_fault": "Device fault",
    "noted": "Note",
    "reviewed": "Reviewed",
}
# The stylesheet colours a chip by the largest of these that its value reaches.
_CHIP_COLOURS = (0, 1, 2, 5, 10, 20, 25, 50, 100, 500, 1000, 5000, 10000)


class Frame(NamedTuple):
    """Whom a page is for."""

    viewer: Person
    writable: bool

    @property
    def supervises(self) -> bool:
        return self.writable and self.viewer.at_least("supervisor")


def render(template: str, frame: Frame | None, **values: object) -> str:
    return _templates().get_template(template).render(frame=frame, **values)


def url(path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value not in (None, "")}, doseq=True)
    return f"{path}?{given}" if given else path


def round_url(table: str, number: int, epoch: int | None = None, part: str = "", **query: object) -> str:
    return url(f"/rounds/{quote(table, safe='')}/{number}{part}", epoch=epoch, **query)


def words(name: str) -> str:
    return sentence(line_name(name))


def game_title(name: str) -> str:
    return GAMES[name].title if name in GAMES else name


def card_sign(card: str) -> str:
    return card[0].replace("T", "10") + "♣♦♥♠"["cdhs".index(card[1])]


def signed(amount: int) -> str:
    return "+" * (amount > 0) + money(amount)


def money(amount: int) -> str:
    return display_amount(amount).replace("-", "−")


def local(at_ms: int, zone: tzinfo = UTC, pattern: str = "%d %b %Y, %H:%M:%S") -> str:
    return datetime.fromtimestamp(at_ms // 1000, zone).strftime(pattern)


def _chip_label(value: int) -> str:
    thousands, rest = divmod(value, 1000_00)
    return f"{thousands}K" if thousands and not rest else display_amount(value).removeprefix("0") or "?"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("dealer_assist.pit"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals |= {
        "url": url,
        "round_url": round_url,
        "FLAGS": FLAGS,
        "once": lambda: uuid.uuid4().hex,
    }
    templates.filters |= {
        "money": money,
        "signed": signed,
        "local": local,
        "words": words,
        "counted": counted,
        "card_name": card_name,
        "card_sign": card_sign,
        "game_title": game_title,
        "options": lambda values, label="string": [(each, templates.filters[label](each)) for each in values],
        "chip_label": _chip_label,
        "chip_colour": lambda value: max(units for units in _CHIP_COLOURS if units * 100 <= max(value, 0)),
    }
    return templates
