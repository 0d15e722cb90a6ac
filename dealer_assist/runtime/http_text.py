"""JSON can spell half a character, which SQLite, a hash and a page cannot hold. No route meets one."""

import re
from contextlib import suppress

from fastapi import Request

from dealer_assist.core.errors import InputError

_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
_SURROGATE = re.compile("[\ud800-\udfff]")


async def refuse_broken_text(request: Request) -> None:
    """A dependency of the whole app. The request remembers the body that it has parsed."""
    values: list[object] = []
    if request.headers.get("content-type", "").lower().startswith(_FORMS):
        # A multipart form can name a character set that spells them too.
        values += (await request.form()).multi_items()
    elif request.method == "POST":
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
