"""JSON can spell half a character, which SQLite, a hash and a page cannot hold. No route meets one.

An address or a form cannot spell one: they are decoded as UTF-8.
"""

import re
from contextlib import suppress

from fastapi import Request

from dealer_assist.core.errors import InputError

_SURROGATE = re.compile("[\ud800-\udfff]")


async def refuse_broken_text(request: Request) -> None:
    """A dependency of the whole app. The request remembers the body that it has parsed."""
    values: list[object] = []
    if request.method == "POST" and "json" in request.headers.get("content-type", "json").lower():
        with suppress(ValueError, RecursionError):
            values.append(await request.json())
    while values:
        match value := values.pop():
            case dict():
                values += value.items()
            case list() | tuple():
                values += value
            case str() if _SURROGATE.search(value):
                raise InputError("a text holds half a character (a lone surrogate)")
