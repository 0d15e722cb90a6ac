"""Amounts and numbers, as the console writes them and as people do."""

import re
import unicodedata
from typing import NamedTuple

from dealer_assist.core.money import parse_amount
from dealer_assist.pit.typed.keywords import folded, spellings
from dealer_assist.wording.formats import money, quoted, read_amount
from dealer_assist.wording.language import say, say_in

__all__ = ["SoughtAmount", "read_amount", "read_change", "read_sought_amount", "whole_number"]

_SIGN = re.compile(r"^[-+−–]|^\((?=.*\)$)|\)$")
# A currency, or the "pay" or "take" that was copied with the amount.
_BESIDE = (
    r"(?:[a-z]{0,2}[$€£¥₩₱₹₺₽](?: ?[a-z]{2}\b)?"
    r"|euros?|francs?|f ?cf[ap]|dollars?|pounds?|take|push|[a-z]{3}|kr\.?|fr\.?)"
)
_WORDS = re.compile(rf"^(?:{_BESIDE} ?){{1,2}}| ?{_BESIDE}$|[.,][-–]$", re.IGNORECASE)


class SoughtAmount(NamedTuple):
    amount: int
    signed: bool  # As the console writes what a seat or the house has won in all.


def read_change(text: str, currency: str = "") -> int:
    """Of money that moves either way."""
    sign, digits = (text[0], text[1:]) if text.startswith(tuple("+-−–")) else ("+", text)
    return read_amount(digits, currency) * (1 if sign == "+" else -1)


def read_sought_amount(text: str) -> SoughtAmount:
    """A search moves no money, so it takes whatever has a likely reading: "−1,375 EUR", "€1.375" or "5K"."""
    rest, signs = unicodedata.normalize("NFKC", text).replace("’", "'").strip(), 0
    rest = re.sub(r"(?<=[0-9]) ?€ ?(?=[0-9]{2}$)", ",", rest)
    rest = re.sub(rf"^(?:{_either(say_in('typed', 'pay, take, push'))}) ", "", folded(rest))
    for _ in ("-€5", "€-5"):
        rest, found = _SIGN.subn("", rest)
        rest, signs = _WORDS.sub("", rest.strip()).strip(), signs + found
    thousands = rest[-1:] in ("k", "K")
    digits = re.sub(r"^(?=[.,][0-9])", "0", rest[:-1] if thousands else whole_number(rest))
    try:
        return SoughtAmount(parse_amount(digits) * (1000 if thousands else 1), bool(signs))
    except ValueError:
        examples = {"large": money(1_375_00), "small": money(7_50)}
        said = say("{text} is not an amount: write it like {large} or {small}", text=quoted(text), **examples)
        raise ValueError(said) from None


def whole_number(text: str) -> str:
    """The digits of "1,375", "#47" or "Round 47". Any other text comes back as it is."""
    names = rf"round|shift|seat|no\.?|{_either(say_in('typed', 'round, shift, seat, no.'))}"
    number = re.fullmatch(
        rf"(?:(?:{names}) ?){{0,2}}#? ?([0-9]+|[1-9][0-9]{{0,2}}(?:[ ,.'][0-9]{{3}})+)", folded(text)
    )
    return re.sub(r"\D", "", number[1]) if number else text


def _either(listed: str) -> str:
    return "|".join(map(re.escape, spellings(listed)))
