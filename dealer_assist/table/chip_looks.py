"""How a house's chips are drawn, where they are not the customary colour or do not bear the plain value."""

import re
from contextlib import suppress
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from dealer_assist.core.model import Model
from dealer_assist.core.money import WrittenAmount, display_amount

_LONGEST_LABEL = 6
_NAMED = {
    "grey": "#7d8f9c",
    "gray": "#7d8f9c",
    "white": "#dcd8cc",
    "pink": "#e57fa6",
    "red": "#cc2b35",
    "blue": "#2569c9",
    "yellow": "#c9a912",
    "green": "#1c9552",
    "orange": "#e0731d",
    "black": "#33363e",
    "purple": "#7b3fb8",
    "gold": "#dba11c",
    "brown": "#8a5634",
    "teal": "#168f9b",
}
_SCALES = {"": 1, "k": 1_000, "m": 1_000_000}


def _colour(written: str) -> str:
    colour = _NAMED.get(plain := written.strip().lower(), plain)
    if colour and not re.fullmatch(r"#[0-9a-f]{6}", colour):
        raise ValueError(f'{written[:40]!r} is not a colour: write it like "#1c9552", or {", ".join(_NAMED)}')
    return colour


def _label(written: str) -> str:
    label = " ".join(written.split())
    if len(label) > _LONGEST_LABEL or not label.isprintable():
        raise ValueError(f"use at most {_LONGEST_LABEL} printable characters, so that it fits a chip")
    return label


def _read_as(label: str) -> set[float]:
    """In hundredths. Nothing where it has no figure, or has one in a unit of its own, like "50c"."""
    found = re.fullmatch(r"[$€£¥]?([0-9., ]+)([km]?) ?[$€£¥f]?", label.lower())
    amounts = set()
    for digits in (found[1].replace(",", "."), re.sub(r"[., ](?=[0-9]{3})", "", found[1])) if found else ():
        with suppress(ValueError):
            amounts.add(round(float(digits) * 100 * _SCALES[found[2] if found else ""], 2))
    return amounts


class ChipLook(Model):
    value: Annotated[WrittenAmount, Field(gt=0)]
    colour: Annotated[str, AfterValidator(_colour)] = ""  # "#rrggbb". Without one, the customary colour.
    label: Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(_label)] = ""

    @model_validator(mode="after")
    def _bears_no_other_value(self) -> Self:
        if (amounts := _read_as(self.label)) and self.value not in amounts:
            raise ValueError(
                f"the label {self.label!r} would mislead on a chip of {display_amount(self.value)}"
            )
        return self


def look_faults(looks: tuple[ChipLook, ...], denominations: tuple[int, ...]) -> list[str]:
    values, labels = [look.value for look in looks], [look.label for look in looks if look.label]
    faults = [
        f"{display_amount(each)} is not one of the denominations"
        for each in values
        if each not in denominations
    ]
    faults += (f"{display_amount(each)} is given twice" for each in values if values.count(each) > 1)
    faults += (f"two chips have the label {each!r}" for each in labels if labels.count(each) > 1)
    return [f"chips: {fault}" for fault in dict.fromkeys(faults)]
