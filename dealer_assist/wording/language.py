"""The way through gettext. A message is a whole sentence or label, with named fields."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from gettext import NullTranslations
from typing import Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Worded = TypeVar("_Worded")
_ENGLISH = NullTranslations()
_spoken = ContextVar("spoken", default=_ENGLISH)


@contextmanager
def speaking(catalogue: NullTranslations) -> Iterator[None]:
    """For the present thread or task alone, so that two people can be served in two languages."""
    token = _spoken.set(catalogue)
    try:
        yield
    finally:
        _spoken.reset(token)


def remembered(words: Callable[_Arguments, _Worded]) -> Callable[_Arguments, _Worded]:
    """A cache for a pure function whose result depends on the language too."""

    @lru_cache(maxsize=128)
    def cached(spoken: NullTranslations, *arguments: Any, **named: Any) -> _Worded:
        return words(*arguments, **named)

    return wraps(words)(lambda *arguments, **named: cached(_spoken.get(), *arguments, **named))


def say(message: str, **fields: object) -> str:
    return _spoken.get().gettext(message).format_map(fields)


def say_counted(one: str, many: str, count: int, /, **fields: object) -> str:
    return _spoken.get().ngettext(one, many, count).format_map({"count": count} | fields)


def N_(message: str) -> str:
    """Marks a message in a table, for extraction. It goes through `say` where it is used."""
    return message
