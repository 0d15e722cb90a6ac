"""Keys and choices as people type them."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic import BeforeValidator


def keyword(value: object) -> object:
    """As in royal_flush for "Royal Flush"."""
    return re.sub(r"[\s-]+", "_", value.strip().lower()) if isinstance(value, str) else value


AnyCase = BeforeValidator(keyword)


def plain_keys(document: Mapping[str, Any], faults: list[str], under: str = "") -> dict[str, Any]:
    """The document with every key as a `keyword`. Two spellings of one key add to `faults`."""
    plain: dict[str, Any] = {}
    for written, value in document.items():
        key = str(keyword(written))
        if key in plain:
            faults.append(f"{under}{key}: is given twice")
        plain[key] = _plain(value, faults, f"{under}{key}.")
    return plain


def _plain(value: object, faults: list[str], under: str) -> object:
    if isinstance(value, list):
        return [_plain(item, faults, f"{under}{index}.") for index, item in enumerate(value)]
    return plain_keys(value, faults, under) if isinstance(value, dict) else value
