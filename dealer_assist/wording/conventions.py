"""How the voice's locale writes numbers and days, from Babel. Callers use `formats`."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from dealer_assist.files.csv_output import Spreadsheet
from dealer_assist.wording.catalogues import ENGLISH, PSEUDO
from dealer_assist.wording.language import voice

if TYPE_CHECKING:
    from babel import Locale


class Conventions(NamedTuple):
    name: str
    locale: "Locale"
    point: str
    money_point: str  # In French Switzerland, amounts have their own.
    group: str
    percent: str  # With "{}" for the number.
    day_order: str  # Such as "dmy".


def conventions() -> Conventions | None:
    """None for plain English, which needs no Babel, and for a locale that Babel does not know."""
    spoken = voice()
    return _conventions(spoken.locale or spoken.language)


@lru_cache(maxsize=64)
def _conventions(name: str) -> Conventions | None:
    if name in (ENGLISH, PSEUDO):
        return None
    from babel import Locale, UnknownLocaleError

    try:
        locale = Locale.parse(name.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return None
    signs = locale.number_symbols["latn"]
    percent = locale.percent_formats[None]
    order = dict.fromkeys(letter for letter in day_pattern(locale, "yMd").lower() if letter in "dmy")
    return Conventions(
        name,
        locale,
        signs["decimal"],
        signs.get("currencyDecimal", signs["decimal"]),
        unbroken(signs["group"]),
        unbroken(percent.prefix[0] + "{}" + percent.suffix[0]),
        "".join(order),
    )


def spreadsheet() -> Spreadsheet | None:
    """For CSV that a person opens. None in plain English, whose CSV is that for programs."""
    if (written := conventions()) is None:
        return None
    fields = {"d": "%d", "M": "%m", "y": "%Y"}
    pattern = re.sub(r"[^dMy./-]", "", day_pattern(written.locale, "yMd"))
    delimiter = "," if written.group == "," else ";"  # The Swiss too have semicolons, beside a decimal point.
    return Spreadsheet(
        delimiter, written.money_point, re.sub(r"d+|M+|y+", lambda run: fields[run[0][0]], pattern)
    )


def unbroken(text: str) -> str:
    return text.replace(" ", "\u00a0")


def day_pattern(locale: "Locale", skeleton: str) -> str:
    return str(locale.datetime_skeletons[skeleton].pattern)


@lru_cache(maxsize=4096)
def grouped(whole: int, name: str) -> str:
    from babel.numbers import format_decimal

    return unbroken(format_decimal(whole, locale=name.replace("-", "_")))


@lru_cache(maxsize=256)
def currency_frame(currency: str, name: str) -> tuple[str, str, str]:
    """A currency's symbol, and what stands before and after an amount in it."""
    from babel import Locale

    locale = Locale.parse(name.replace("-", "_"))
    symbol = unbroken(locale.currency_symbols.get(currency, currency))
    pattern = locale.currency_formats["standard"]
    before, after = (part[0].replace("¤", symbol) for part in (pattern.prefix, pattern.suffix))
    return symbol, before + "\u00a0" * before[-1:].isalpha(), "\u00a0" * after[:1].isalpha() + after
