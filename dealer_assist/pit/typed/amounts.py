"""Amounts and numbers, as the console writes them and as people do."""

import re
import unicodedata
from typing import NamedTuple

from dealer_assist.core.money import parse_amount

_SIGN = re.compile(r"^[-+−–]|^\((?=.*\)$)|\)$")
# A currency, or the "pay" or "take" that was copied with the amount.
_BESIDE = r"(?:[a-z]{0,2}[$€£¥₩₱₹₺₽]|euros?|dollars?|pounds?|take|push|[a-z]{3}|kr\.?|fr\.?)"
_WORDS = re.compile(rf"^(?:{_BESIDE} ?){{1,2}}| ?{_BESIDE}$|[.,][-–]$", re.IGNORECASE)


class SoughtAmount(NamedTuple):
    amount: int
    signed: bool  # As the console writes what a seat or the house has won in all.


def read_amount(text: str) -> int:
    """For money that moves. The console itself writes "1,375", so here that cannot mean decimals."""
    return parse_amount(re.sub(r"^([1-9][0-9]{0,2}),([0-9]{3})$", r"\1\2", text.strip()))


def read_change(text: str) -> int:
    """Of money that moves either way."""
    sign, digits = (text[0], text[1:]) if text.startswith(tuple("+-−–")) else ("+", text)
    return read_amount(digits) * (1 if sign == "+" else -1)


def read_sought_amount(text: str) -> SoughtAmount:
    """A search moves no money, so it takes whatever has a likely reading: "−1,375 EUR", "€1.375" or "5K"."""
    rest, signs = unicodedata.normalize("NFKC", text).replace("’", "'").strip(), 0
    for _ in ("-€5", "€-5"):
        rest, found = _SIGN.subn("", rest)
        rest, signs = _WORDS.sub("", rest.strip()).strip(), signs + found
    thousands = rest[-1:] in ("k", "K")
    digits = re.sub(r"^(?=[.,][0-9])", "0", rest[:-1] if thousands else whole_number(rest))
    try:
        return SoughtAmount(parse_amount(digits) * (1000 if thousands else 1), bool(signs))
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not an amount: write it like 1,375 or 7.50") from None


def whole_number(text: str) -> str:
    """The digits of "1,375", "#47" or "Round 47". Any other text comes back as it is."""
    number = re.fullmatch(
        r"(?:round|shift|seat|no\.?)? ?#? ?([0-9]+|[1-9][0-9]{0,2}(?:[ ,.'][0-9]{3})+)", text, re.IGNORECASE
    )
    return re.sub(r"\D", "", number[1]) if number else text
