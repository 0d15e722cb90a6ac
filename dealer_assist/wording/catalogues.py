"""The languages. Each is a folder of gettext catalogues under `locales`, and needs nothing else."""

import re
from collections.abc import Iterator
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

LOCALES = Path(__file__).with_name("locales")
ENGLISH = "en"
PSEUDO = "pseudo"  # For trying out screens: every message is marked, and longer than any real one.
OPENS, CLOSES = "‹", "›"


@cache
def languages() -> tuple[str, ...]:
    return (ENGLISH, *sorted({path.parent.name for path in LOCALES.glob("*/*.po")}))


@cache
def language_name(language: str) -> str:
    """As its own speakers call it: "Français"."""
    from babel import Locale, UnknownLocaleError

    try:
        name = Locale.parse(language).display_name or language
    except (ValueError, UnknownLocaleError):
        return language
    return name[:1].upper() + name[1:]


@cache
def catalogue(language: str) -> NullTranslations:
    """English for one that this release lacks. Nothing compiled is kept, so none can be out of date."""
    if language == PSEUDO:
        return _Pseudo()
    whole = NullTranslations()
    for path in sorted((LOCALES / language).glob("*.po")) if language in languages() else ():
        for part in _compiled(path):
            whole.add_fallback(part)
    return whole


def _compiled(path: Path) -> Iterator[GNUTranslations]:
    from babel.messages import Catalog, mofile, pofile  # An English command starts quicker without it.

    with path.open("rb") as source:
        messages, singulars = pofile.read_po(source), Catalog()
    # Debian 12's Python does not look among the counted messages for one that is said without a count.
    for each in messages:
        if each.pluralizable and each.string and not each.fuzzy:
            singulars.add(each.id[0], each.string[0], context=each.context)
    for part in (messages, singulars):
        mofile.write_mo(compiled := BytesIO(), part)
        compiled.seek(0)
        yield GNUTranslations(compiled)


class _Pseudo(NullTranslations):
    def gettext(self, message: str) -> str:
        words = len(re.sub(r"\{.*?\}", "", message))
        return OPENS + message + "·" * (words // 3) + CLOSES

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)

    def pgettext(self, context: str, message: str) -> str:
        return self.gettext(message)
