"""The words of a typed day, time or number in the reader's language, turned into the English ones.

English is always understood. Months and weekdays come from Babel, and the rest from the catalogue.
"""

import re
import unicodedata

from dealer_assist.wording.conventions import conventions
from dealer_assist.wording.language import remembered, say_in

MONTHS = "january february march april may june july august september october november december".split()
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_SHORTEST = 3
_AFTER_A_DAY = re.compile(r"(?:^|[ ,])[0-9]{1,2}[ ./-]*$")


def folded(text: str) -> str:
    """In lower case, without accents, and with plain spaces and apostrophes."""
    letters = unicodedata.normalize("NFKD", text.lower().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def spellings(listed: str) -> list[str]:
    """A translation lists as many as it likes, between commas."""
    return [folded(each.strip()) for each in listed.split(",")]


def in_english(text: str) -> str:
    """As in "yesterday 14h30" for "hier à 14h30"."""
    pattern, words, weekdays = _vocabulary()

    def english(found: re.Match[str]) -> str:
        word = found[1]
        # In French, "mar" is March in "15 mar", and Tuesday in "mar. 15 déc.".
        is_month = word in words and _AFTER_A_DAY.search(found.string[: found.start()])
        return weekdays[word] if word in weekdays and not is_month else words[word]

    return " ".join(pattern.sub(english, folded(text)).split()) if pattern else text


@remembered
def _vocabulary() -> tuple[re.Pattern[str] | None, dict[str, str], dict[str, str]]:
    if (written := conventions()) is None:
        return None, {}, {}
    translated = {
        "today": say_in("typed", "today"),
        "yesterday": say_in("typed", "yesterday"),
        "day before yesterday": say_in("typed", "day before yesterday"),
        "now": say_in("typed", "now"),
        "noon": say_in("typed", "noon"),
        "midnight": say_in("typed", "midnight"),
        "last": say_in("typed", "last"),
        "ago": say_in("typed", "ago"),
        "1": say_in("typed", "one"),
        "min": say_in("typed", "minutes"),
        "h": say_in("typed", "hours"),
        "days": say_in("typed", "days"),
        "weeks": say_in("typed", "weeks"),
        "": say_in("typed", "at, on, the, st, nd, rd, th"),  # They mean nothing.
    }
    words = _names(written.locale.months["format"], dict(enumerate(MONTHS, 1)))
    words |= {each: english for english, listed in translated.items() for each in spellings(listed)}
    weekdays = _names(written.locale.days["format"], dict(enumerate(WEEKDAYS)))
    either = "|".join(map(re.escape, sorted({*words, *weekdays}, key=len, reverse=True)))
    return re.compile(rf"(?<![^\W\d])({either})(?![^\W\d]|\.m)(?:\.(?![0-9]))?"), words, weekdays


def _names(widths: dict[str, dict[int, str]], english: dict[int, str]) -> dict[str, str]:
    """Each name, its abbreviation, and every beginning that is no other's."""
    wide = {number: folded(name) for number, name in widths["wide"].items()}
    names = {folded(name).rstrip("."): english[number] for number, name in widths["abbreviated"].items()}
    for number, name in wide.items():
        for start in (name[:length] for length in range(_SHORTEST, len(name))):
            if sum(other.startswith(start) for other in wide.values()) == 1:
                names[start] = english[number]
    return names | {name: english[number] for number, name in wide.items()}
