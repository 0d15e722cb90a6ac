"""What a line of a pay table gives: odds, so many stakes, or a share of a meter."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator

from dealer_assist.core.money import Odds, parse_odds

_WHOLE = 100_00


@dataclass(frozen=True)
class ForOne:
    """So many stakes, on a bet whose stake was collected and is not returned."""

    times: int

    def __str__(self) -> str:
        return f"{self.times} for 1"


@dataclass(frozen=True)
class Share:
    basis_points: int

    def __str__(self) -> str:
        return f"{self.basis_points // 100}.{self.basis_points % 100:02}".rstrip("0").rstrip(".") + "%"

    @property
    def fraction(self) -> Fraction:
        return Fraction(self.basis_points, _WHOLE)

    def of(self, amount: int, unit: int = 1) -> int:
        """Rounded down."""
        return amount * self.basis_points // (_WHOLE * unit) * unit


Prize = Odds | ForOne | Share


def parse_share(value: object) -> Share:
    match = re.fullmatch(r"([0-9]{1,3})(?:[.,]([0-9]{1,2}))?\s*%", str(value).strip())
    if not match or (points := int(match[1]) * 100 + int((match[2] or "").ljust(2, "0"))) > _WHOLE:
        raise ValueError(f'{str(value)[:40]!r} is not a share: write it like "10%" or "2.5%", up to 100%')
    return Share(points)


def parse_prize(value: object) -> Prize:
    """Read odds, "300 for 1" or "10%"."""
    text = str(value).strip().lower()
    if match := re.fullmatch(r"([1-9][0-9]{0,6})\s*for\s*1", text):
        return ForOne(int(match[1]))
    if "for" in text:
        raise ValueError(f'{str(value)[:40]!r} is not a number of stakes: write it like "1000 for 1"')
    return parse_share(value) if text.endswith("%") else parse_odds(value)


def size_of(prize: Prize) -> tuple[bool, Fraction]:
    """Orders prizes. Any share is above all odds."""
    if isinstance(prize, Share):
        return True, prize.fraction
    return False, Fraction(prize.times - 1) if isinstance(prize, ForOne) else Fraction(*prize)


WrittenPrize = Annotated[Prize, PlainValidator(parse_prize, json_schema_input_type=str), PlainSerializer(str)]
WrittenShare = Annotated[Share, PlainValidator(parse_share, json_schema_input_type=str), PlainSerializer(str)]
