"""Text as it arrives from a keyboard or a clipboard."""

import re

_ODD_SPACE = re.compile(r"[^\S\r\n]")
# Soft hyphens, zero-width spaces and marks of direction. The joiners stay: some names are spelt with them.
_UNSEEN = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def as_seen(text: str) -> str:
    """What its writer takes it for: every kind of space is the plain one, and what has no shape is gone."""
    return _ODD_SPACE.sub(" ", _UNSEEN.sub("", text))


def natural(value: int | str | None) -> tuple[int | str, ...]:
    """A key by which T2 comes before T10, whatever the case. Nothing comes first."""
    if not isinstance(value, str):
        return () if value is None else (value,)
    # Split by a group, so texts and numbers alternate, and like is compared with like.
    parts = re.split(r"([0-9]{1,18})", value.casefold())
    return tuple(int(part) if n % 2 else part for n, part in enumerate(parts))
