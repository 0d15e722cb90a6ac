"""The way through gettext. A message is a whole sentence or label, with named fields."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from gettext import NullTranslations
from typing import Any, NamedTuple, ParamSpec, TypeVar

from dealer_assist.wording.catalogues import ENGLISH, catalogue

_Arguments = ParamSpec("_Arguments")
_Worded = TypeVar("_Worded")


class Voice(NamedTuple):
    """How one reader is spoken to. It travels with a view, so that a screen's own words match."""

    language: str = ENGLISH
    locale: str = ""  # For amounts and dates, such as "fr_CH". Without one, the language's own.
    indices: str = "AKQJ"  # As the house's cards are marked, whatever the language.

    @property
    def catalogue(self) -> NullTranslations:
        return catalogue(self.language)


PLAIN = Voice()  # Of the command line, and of all that is stored.
_spoken = ContextVar("spoken", default=PLAIN)


def voice() -> Voice:
    return _spoken.get()


@contextmanager
def speaking(voice: Voice) -> Iterator[None]:
    """For the present thread or task alone, so that two people can be served in two languages."""
    token = _spoken.set(voice)
    try:
        yield
    finally:
        _spoken.reset(token)


def speak(voice: Voice) -> None:
    """Until the `speaking` around it ends: for a request whose reader becomes known on the way."""
    _spoken.set(voice)


def remembered(words: Callable[_Arguments, _Worded]) -> Callable[_Arguments, _Worded]:
    """A cache for a pure function whose result depends on the language too."""

    @lru_cache(maxsize=128)
    def cached(spoken: Voice, *arguments: Any, **named: Any) -> _Worded:
        return words(*arguments, **named)

    return wraps(words)(lambda *arguments, **named: cached(_spoken.get(), *arguments, **named))


def say(message: str, /, **fields: object) -> str:
    return _spoken.get().catalogue.gettext(message).format_map(fields)


def say_in(context: str, message: str, /, **fields: object) -> str:
    """Where one English word has several translations, or must agree with its sentence."""
    return _spoken.get().catalogue.pgettext(context, message).format_map(fields)


def say_counted(one: str, many: str, count: int, /, **fields: object) -> str:
    return _spoken.get().catalogue.ngettext(one, many, count).format_map({"count": count} | fields)


def N_(message: str) -> str:
    """Marks a message in a table, for extraction. It goes through `say` where it is used."""
    return message


def N_in(context: str, message: str) -> str:
    """As `N_`, for one that goes through `say_in`."""
    return message
