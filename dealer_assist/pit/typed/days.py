"""Days as people write them."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from dealer_assist.pit.typed.keywords import WEEKDAYS, in_english
from dealer_assist.wording.conventions import conventions
from dealer_assist.wording.formats import day_name, listing, quoted
from dealer_assist.wording.language import say

_DAYS_AGO = {"today": 0, "yesterday": 1, "day before yesterday": 2}
_WEEKDAY_NAMES = {name[:length]: n for n, name in enumerate(WEEKDAYS) for length in range(3, 10)}
_YEARS = range(2000, 2100)  # So that the 2140 of "15 Jun 2140" is left to be a time.
_NAMED_MONTHS = ("%d %b", "%d %B", "%b %d", "%B %d")


def read_day(text: str, today: date) -> date | None:
    """Without a year, the latest such day. None for a text that is no day, and `ValueError` for two."""
    text = in_english(text).lower().strip(" ,")
    with suppress(ValueError):
        return date.fromisoformat(text)
    if text in _DAYS_AGO:
        return today - timedelta(_DAYS_AGO[text])
    if text in _WEEKDAY_NAMES:
        return today - timedelta((today.weekday() - _WEEKDAY_NAMES[text]) % 7)
    days = _readings(text, today)
    past = sorted({day for day in days if day <= today})
    if len(past) > 1:
        either = listing((day_name(day, "date").lstrip("0") for day in past), "or")
        raise ValueError(
            say("{text} could be {days}: write the month by name", text=quoted(text), days=either)
        )
    return next(iter(past or days), None)


def _readings(text: str, today: date) -> list[date]:
    plain = re.sub(r"(?<=[0-9])(?:st|nd|rd|th)\b|\bof\b|(?<=\bsep)t\b", "", text)
    if not re.fullmatch(r"[a-z0-9 ,./-]+", plain):
        return []
    words = " ".join(word for word in re.findall(r"[a-z]+|[0-9]+", plain) if word not in _WEEKDAY_NAMES)
    patterns = ["%Y %m %d", *["%Y%m%d"] * (len(words) == 8), *(f"{each} %Y" for each in _NAMED_MONTHS)]
    patterns += ["%d %b %y", "%d %B %y"] * ("-" in text)  # As a spreadsheet writes it.
    yearless = list(_NAMED_MONTHS)
    if re.fullmatch(r"[0-9]+(?:[./-] ?[0-9]+)+\.?", plain):
        # Whoever writes dots puts the day first. Otherwise the locale says, if it can.
        order = "dmy" if "." in plain else written.day_order if (written := conventions()) else ""
        in_digits = {"dmy": ["%d %m"], "mdy": ["%m %d"]}.get(order, ["%d %m", "%m %d"])
        patterns += [f"{each} {year}" for each in in_digits for year in ("%Y", "%y")]
        yearless += in_digits
    days = [_parsed(words, pattern) for pattern in patterns]
    for pattern in yearless:
        each_year = (_parsed(f"{words} {today.year - ago}", f"{pattern} %Y") for ago in range(5))
        days.append(next((day for day in each_year if day and day <= today), None))
    return [day for day in days if day and day.year in _YEARS]


def _parsed(text: str, pattern: str) -> date | None:
    with suppress(ValueError):
        return datetime.strptime(text, pattern).date()
    return None
