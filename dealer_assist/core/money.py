"""Amounts are integer hundredths of the currency unit, and odds are integer ratios."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import gcd
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, PlainSerializer, PlainValidator

_HANDFUL = 5
MAX_AMOUNT = 10**12
Rounding = Literal["up", "down"]

_GROUPED = re.compile(r"([1-9]\d{0,2}([ ,.'\u2019\u00a0\u2009\u202f])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d\d?)?")
# Babel's data, which a test compares. A copy, so that settling a round need not load Babel.
_WITHOUT_DECIMALS = (
    "ADP AFN ALL BIF BYR CLP COP DJF ESP GNF HUF IDR IQD IRR ISK ITL JPY KMF KPW KRW LAK LBP LUF MGA MGF "
    "MMK MRO PYG RWF SLL SOS STD SYP TMM TRL UGX UYI VND VUV XAF XOF XPF YER ZMK ZWD "
)


class MoneyError(Exception):
    """A money invariant broke: a fault of the program, never of its user."""


class AmountError(ValueError):
    """With its cause, for `wording.formats` to say in the reader's language."""

    def __init__(self, why: Literal["ambiguous", "unreadable", "too_large"], message: str) -> None:
        super().__init__(message)
        self.why = why


@lru_cache(maxsize=64)
def smallest_unit(currency: str) -> int:
    """The least that can be paid in it, in hundredths. Three decimals are treated as two."""
    return 100 if currency.upper() in _WITHOUT_DECIMALS.split() else 1


def unit_faults(amounts: Iterable[tuple[str, int]], currency: str) -> list[str]:
    """For each amount of a file, by its key, that the currency cannot pay."""
    return [
        f"{key}: {display_amount(amount)} cannot be paid in {currency.upper()}, which has no decimals"
        for key, amount in amounts
        if amount % smallest_unit(currency)
    ]


def parse_amount(value: object) -> int:
    """Read currency units as people write them: 10, 7.5, "7.50", "7,50" or "1,250.00"."""
    text = str(value).strip()
    if isinstance(value, str):
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
            raise AmountError(
                "ambiguous", f"{text!r} could be thousands or decimals: write it like 1250 or 1.25"
            )
        if grouped := _GROUPED.fullmatch(text):
            text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    match = re.fullmatch(r"([0-9]{1,13})(?:[.,]([0-9]{1,2})0*)?", text)
    if not match:
        raise AmountError(
            "unreadable",
            f"{text[:40]!r} is not an amount: write it like 10 or 7.50, with at most two decimals",
        )
    amount = int(match[1]) * 100 + int((match[2] or "").ljust(2, "0"))
    if amount > MAX_AMOUNT:
        raise AmountError("too_large", f"{text} is above the largest amount, {display_amount(MAX_AMOUNT)}")
    return amount


def format_amount(amount: int) -> str:
    """For programs: "-1250.00"."""
    units, hundredths = divmod(abs(amount), 100)
    return f"{'-' * (amount < 0)}{units}.{hundredths:02}"


def display_amount(amount: int) -> str:
    """As in "1,250" or "7.50", for faults in files. Whatever staff see goes through `wording.formats`."""
    units, hundredths = divmod(abs(amount), 100)
    return f"{'-' * (amount < 0)}{units:,}" + (f".{hundredths:02}" if hundredths else "")


# An amount in a file that people write: currency units outside, hundredths inside.
WrittenAmount = Annotated[int, BeforeValidator(parse_amount), PlainSerializer(format_amount)]


class Odds(NamedTuple):
    win: int
    stake: int = 1

    def __str__(self) -> str:
        return f"{self.win}:{self.stake}"

    def beats(self, other: "Odds") -> bool:
        return self.win * other.stake > other.win * self.stake


EVENS = Odds(1)


def parse_odds(value: object) -> Odds:
    """Read "3:2", "3 to 2", "3/2", or a whole number for so many to 1."""
    match = re.fullmatch(r"([0-9]{1,7})(?:\s*(?::|/|to)\s*([0-9]{1,4}))?", str(value).strip().lower())
    win, stake = (int(match[1]), int(match[2] or 1)) if match else (0, 0)
    if not win or not stake:
        raise ValueError(f'{str(value)[:40]!r} is not odds: write them like "3:2" or "50:1"')
    return Odds(win // gcd(win, stake), stake // gcd(win, stake))


WrittenOdds = Annotated[Odds, PlainValidator(parse_odds, json_schema_input_type=str), PlainSerializer(str)]


def winnings(stake: int, odds: Odds, smallest_chip: int, rounding: Rounding) -> tuple[int, int]:
    """What a stake wins, and how much of that is rounding. Whole odds are never rounded."""
    exact = stake * odds.win
    if odds.stake == 1:
        return exact, 0
    step = odds.stake * smallest_chip
    paid = (-(-exact // step) if rounding == "up" else exact // step) * smallest_chip
    return paid, paid - exact // odds.stake


def cut_chips(amount: int, denominations: Iterable[int]) -> tuple[dict[int, int], int]:
    """Chips for an amount as a dealer cuts them, largest first, and the rest that no chips can make."""
    values = tuple(sorted(set(denominations), reverse=True))
    counts, rest = _cut(amount, values)
    return {value: count for value, count in zip(values, counts, strict=True) if count}, rest


def cut_from(stock: Mapping[int, int], amount: int, denominations: Iterable[int]) -> dict[int, int] | None:
    """As `cut_chips`, with no more of a chip than there are. None if the stock does not reach.

    Small change is not limited, since lost bets bring it in all the time.
    """
    values = sorted(set(denominations), reverse=True)
    chips = Counter[int]()
    for index, value in enumerate(values):
        wanted, held = cut_chips(amount, values[index:])[0].get(value, 0), max(stock.get(value, 0), 0)
        is_change = wanted <= _HANDFUL and not any(
            stock.get(smaller, 0) > 0 for smaller in values[index + 1 :]
        )
        chips[value] = wanted if is_change else min(wanted, held)
        amount -= value * chips[value]
    return None if cut_chips(amount, values)[0] else dict(+chips)


@lru_cache(maxsize=4096)
def _cut(amount: int, values: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
    if not values:
        return (), amount
    value, smaller = values[0], values[1:]
    most = amount // value
    # Largest first can strand a rest (3 from 2.50 and 1), so a few large chips may be given back.
    best: tuple[tuple[int, ...], int] | None = None
    for count in range(most, max(most - 10, 0) - 1, -1):
        counts, rest = _cut(amount - count * value, smaller)
        if best is None or rest < best[1]:
            best = (count, *counts), rest
        if rest == amount % gcd(*values):
            break
    return best or ((), amount)
