"""The languages. Each is a folder of gettext catalogues under `locales`, and needs nothing else."""

import re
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
        whole.add_fallback(_compiled(path))
    return whole


def _compiled(path: Path) -> GNUTranslations:
    from babel.messages import mofile, pofile  # An English command starts quicker without it.

    with path.open("rb") as source:
        mofile.write_mo(compiled := BytesIO(), pofile.read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)


class _Pseudo(NullTranslations):
    def gettext(self, message: str) -> str:
        words = len(re.sub(r"\{.*?\}", "", message))
        return OPENS + message + "·" * (words // 3) + CLOSES

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)

    def pgettext(self, context: str, message: str) -> str:
        return self.gettext(message)
