"""A language, a locale and the cards' indices, as a config file or a person chooses them."""

import re
from typing import Annotated

from pydantic import AfterValidator

from dealer_assist.core.model import Model
from dealer_assist.wording.catalogues import ENGLISH, PSEUDO, languages
from dealer_assist.wording.language import Voice


def _shipped(language: str) -> str:
    known = {each.lower(): each for each in (*languages(), PSEUDO)}
    if (found := known.get(language.lower().replace("-", "_"))) is None:
        raise ValueError(f"there is no catalogue for {language[:40]!r}: choose from {', '.join(languages())}")
    return found


def _known(locale: str) -> str:
    if not locale:
        return locale
    from babel import Locale, UnknownLocaleError

    try:
        return str(Locale.parse(re.sub(r"\W", "_", locale)))
    except (ValueError, UnknownLocaleError):
        raise ValueError(f"{locale[:40]!r} is not a locale: write it like fr_CH") from None


def _four_letters(indices: str) -> str:
    if not (indices.isalpha() and len(set(upper := indices.upper())) == len(upper) == 4):
        raise ValueError("write the four letters of ace, king, queen and jack, such as AKQJ or ARDV")
    return upper


Language = Annotated[str, AfterValidator(_shipped)]
LocaleName = Annotated[str, AfterValidator(_known)]


class VoiceKeys(Model):
    language: Language = ENGLISH
    locale: LocaleName = ""
    card_indices: Annotated[str, AfterValidator(_four_letters)] = Voice().indices

    @property
    def voice(self) -> Voice:
        return Voice(self.language, self.locale, self.card_indices)


def is_known(voice: Voice) -> bool:
    """One that a floor of another release asks for may not be."""
    try:
        VoiceKeys(language=voice.language, locale=voice.locale, card_indices=voice.indices)
    except ValueError:
        return False
    return True
