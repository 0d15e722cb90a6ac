"""Messages in templates. Each is plain text: markup comes in by its fields, and all else is escaped."""

from collections.abc import Callable
from functools import lru_cache

from markupsafe import Markup, escape

from dealer_assist.wording.formats import number
from dealer_assist.wording.language import N_, Voice, speaking, voice


@lru_cache(maxsize=4096)
def _escaped(message: str) -> Markup:
    """An apostrophe can stay, since every attribute stands in double quotes."""
    return Markup(str(escape(message)).replace("&#39;", "'"))


def _say(message: str, /, **fields: object) -> Markup:
    return _filled(voice().catalogue.gettext(message), fields)


def _say_in(context: str, message: str, /, **fields: object) -> Markup:
    return _filled(voice().catalogue.pgettext(context, message), fields)


def _say_counted(one: str, many: str, count: int, /, **fields: object) -> Markup:
    return _filled(voice().catalogue.ngettext(one, many, count), {"count": number(count)} | fields)


def _filled(message: str, fields: dict[str, object]) -> Markup:
    return _escaped(message).format_map(fields) if fields else _escaped(message)


def _in_voice(other: Voice, caller: Callable[[], str]) -> str:
    """For a `call` block."""
    with speaking(other):
        return caller()


GLOBALS = {"say": _say, "say_in": _say_in, "say_counted": _say_counted, "N_": N_, "in_voice": _in_voice}
FILTERS = {
    "bold": Markup("<b>{}</b>").format,
    "code": Markup("<code>{}</code>").format,
    "written": Markup('<span class="written">{}</span>').format,
    "link": Markup('<a href="{1}">{0}</a>').format,
}
