"""Templates, and how they write amounts, times and addresses."""

import uuid
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.search.tags import SearchFlag
from dealer_assist.pit.pages import markup
from dealer_assist.pit.pages.codes import code_name
from dealer_assist.pit.typed.faults import labelled
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.sittings import GUEST
from dealer_assist.wording import formats
from dealer_assist.wording.cards import card_code, card_name, card_sign, place_name, suit_letters
from dealer_assist.wording.catalogues import language_name, languages
from dealer_assist.wording.conventions import conventions
from dealer_assist.wording.devices import device_name
from dealer_assist.wording.formats import moment, number, sentence
from dealer_assist.wording.games import game_text, label_of
from dealer_assist.wording.hands import hand_name, line_name
from dealer_assist.wording.language import N_, Voice, voice
from dealer_assist.wording.phrases import spoken
from dealer_assist.wording.players import player_title
from dealer_assist.wording.reasons import reason_text

MINUS = "−"
FLAGS: dict[SearchFlag, str] = {
    "void": N_("Void"),
    "jackpot": N_("Jackpot"),
    "corrected": N_("Corrected"),
    "by_hand": N_("Entered by hand"),
    "card_changed": N_("Card changed after a result"),
    "alert": N_("Alert"),
    "large_payout": N_("Large payout"),
    "wrong_payout": N_("Wrong payout"),
    "override": N_("Payout overridden"),
    "unverified": N_("Payout unverified"),
    "accepted_bet": N_("Bet let stand"),
    "tax": N_("Tax form"),
    "device_fault": N_("Device fault began"),
    "noted": N_("Note"),
    "reviewed": N_("Reviewed"),
}
# The stylesheet colours a chip by the largest of these that its value reaches.
_CHIP_COLOURS = (0, 1, 2, 5, 10, 20, 25, 50, 100, 500, 1000, 5000, 10000)


class Frame(NamedTuple):
    """Whom a page is for."""

    viewer: Person
    writable: bool
    language: str | None = None  # The one that they have chosen.

    @property
    def supervises(self) -> bool:
        return self.writable and self.viewer.at_least("supervisor")

    @property
    def manages(self) -> bool:
        return self.writable and self.viewer.at_least("manager")


class OtherVoice(NamedTuple):
    url: str
    is_own: bool  # The reader's, or else the table's.


class Printing(NamedTuple):
    """How a slip or a closing report is worded, and the way to its other wording."""

    paper_voice: Voice
    other_voice: OtherVoice | None = None


def render(template: str, frame: Frame | None, **values: object) -> str:
    return _templates().get_template(template).render(frame=frame, **values)


def url(path: str, **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value not in (None, "")}, doseq=True)
    return f"{path}?{given}" if given else path


def round_url(table: str, number: int, epoch: int | None = None, part: str = "", **query: object) -> str:
    return url(f"/rounds/{quote(table, safe='')}/{number}{part}", epoch=epoch, **query)


def shift_url(table: str, shift: int, part: str = "", **query: object) -> str:
    return url(f"/shifts/{quote(table, safe='')}/{shift}{part}", **query)


def player_url(number: str, part: str = "", **query: object) -> str:
    return url(f"/players/{quote(number, safe='')}{part}", **query)


def meter_url(keeper: str, meter: str) -> str:
    return f"/meters/{quote(keeper, safe='')}/{quote(meter, safe='')}"


def money(amount: int) -> str:
    return formats.money(amount, MINUS)


def signed(amount: int) -> str:
    return formats.signed_money(amount, MINUS)


def _options(values: Iterable[str], label: Callable[[str], str] = str) -> list[tuple[str, str]]:
    return [(value, label(value)) for value in values]


def _chip_label(value: int) -> str:
    thousands, rest = divmod(value, 1000_00)
    return f"{thousands}K" if thousands and not rest else money(value).removeprefix("0") or "?"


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
        "shift_url": shift_url,
        "meter_url": meter_url,
        "player_url": player_url,
        "DESK": DESK,
        "GUEST": GUEST,
        "place_name": place_name,
        "FLAGS": FLAGS,
        "label_of": label_of,
        "localised": lambda: conventions() is not None,
        "languages": lambda: {each: language_name(each) for each in languages()},
        "voice": voice,
        "suit_letters": suit_letters,
        **markup.GLOBALS,
        "once": lambda: uuid.uuid4().hex,
    }
    templates.filters |= {
        "money": money,
        "typed": formats.typed_money,
        "meter_money": formats.meter_money,
        "with_currency": partial(formats.money_with_currency, minus=MINUS),
        "unit": formats.currency_sign,
        "share": formats.written_percent,
        "day": formats.day_name,
        "hand_name": hand_name,
        "signed": signed,
        "local": moment,
        "number": number,
        "duration": formats.duration,
        "player_title": lambda player: sentence(player_title(player)),
        "code_name": code_name,
        "device_name": device_name,
        "sentence": sentence,
        "game_text": game_text,
        "reason": reason_text,
        "spoken": spoken,
        "line_name": line_name,
        **markup.FILTERS,
        "labelled": labelled,
        "card_code": card_code,
        "card_name": card_name,
        "card_sign": card_sign,
        "options": _options,
        "estimate": formats.estimate,
        "chip_label": _chip_label,
        "is_light": lambda colour: min(bytes.fromhex(colour[1:])) > 170,
        "chip_colour": lambda value: max(units for units in _CHIP_COLOURS if units * 100 <= max(value, 0)),
    }
    return templates
