"""The two ends of a span of time, as people write them on a table's clock."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from dealer_assist.pit.typed.days import read_day
from dealer_assist.pit.typed.keywords import in_english
from dealer_assist.wording.formats import quoted
from dealer_assist.wording.language import say

_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
_UNITS = {"m": _MINUTE, "h": _HOUR, "d": _DAY, "w": 7 * _DAY}
_UNIT = r"(m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?)"
_COUNT = r"([0-9]{1,4}|an?)"
# Also in the order of "il y a 2 heures", "2 dernières heures", "semaine dernière".
_AGO = re.compile(
    rf"(?:(?:the )?(?:last|past|ago) |-){_COUNT}? ?{_UNIT}"
    rf"|{_COUNT}? ?{_UNIT} (?:ago|last)|{_COUNT} last {_UNIT}"
)
_TIME = re.compile(r"([0-9]{1,2})(?:(?:[:.]| ?h ?)?([0-9]{2})(?:[:.]([0-9]{2}))?)? ?(?:h|([ap])\.?m\.?)?")
_TIME_WORDS = {"noon": "12:00", "midnight": "0:00"}
_ZONE_NAME = re.compile(r"(.+) ([a-z]{3,5}|[-+][0-9]{2,4})")


class Clock(NamedTuple):
    zone: tzinfo
    now: datetime

    @property
    def today(self) -> date:
        return self.now.astimezone(self.zone).date()


class Written(NamedTuple):
    """A time on the wall. It stands for all of its last unit: "21:40" lasts a minute."""

    day: date | None
    since_midnight: timedelta
    lasts: timedelta
    zone_name: str = ""


def read_time(text: str, clock: Clock) -> datetime | Written:
    """An instant where the text gives one. Raises `ValueError`."""
    with suppress(ValueError, OverflowError):
        if (exact := datetime.fromisoformat(text)).tzinfo:
            return exact.astimezone(clock.zone).astimezone(UTC)
    plain = " ".join(re.sub(r"(?<=[0-9])t(?=[0-9])|,|\bat\b", " ", in_english(text).lower()).split())
    if plain == "now":
        return clock.now
    if ago := _AGO.fullmatch(plain):
        count, unit = ago[1] or ago[3] or ago[5] or "", ago[2] or ago[4] or ago[6]
        return clock.now - (int(count) if count.isdigit() else 1) * _UNITS[unit[0]]
    if written := _written(plain, clock.today):
        return written
    if (named := _ZONE_NAME.fullmatch(plain)) and (written := _written(named[1], clock.today)):
        return written._replace(zone_name=named[2].upper())
    raise ValueError(
        say("{text} is not a time: write it like 21:40, 15 Jun 21:40 or last hour", text=quoted(text))
    )


def instant(written: Written, zone: tzinfo, is_end: bool, latest: datetime) -> datetime:
    """The first or last moment that it stands for. With no day, the last such time until `latest`."""
    if written.zone_name in ("UTC", "GMT"):
        zone, written = UTC, written._replace(zone_name="")
    limit = latest.astimezone(zone).replace(tzinfo=None)
    wall = datetime.combine(written.day or limit.date(), time()) + written.since_midnight
    if written.day is None:
        wall += (limit - wall) // _DAY * _DAY
    if is_end:
        wall += written.lasts - timedelta(milliseconds=1)
    # When the clocks go forward some times never come, and when they go back some come twice.
    while not (passes := _passes(wall, zone)):
        wall += -_MINUTE if is_end else _MINUTE
    named = [each for each in passes if written.zone_name in ("", each.tzname())]
    if not named:
        zones = {"shown": passes[0].tzname(), "typed": written.zone_name}
        raise ValueError(say("the table's clock then showed {shown}, not {typed}", **zones))
    return named[-1 if is_end else 0].astimezone(UTC)


def comes_twice(moment: datetime) -> bool:
    return moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()


def _passes(wall: datetime, zone: tzinfo) -> list[datetime]:
    both = (wall.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    return [each for each in both if each.astimezone(UTC).astimezone(zone).replace(tzinfo=None) == wall]


def _written(text: str, today: date) -> Written | None:
    """A time, a day, or both in either order."""
    if alone := _time_of_day(text):
        return alone
    if day := read_day(text, today):
        return Written(day, timedelta(), _DAY)
    words = text.split()
    halves = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]
    for day_text, time_text in (*halves, *((second, first) for first, second in halves)):
        if (at := _time_of_day(time_text)) and (day := read_day(day_text, today)):
            return at._replace(day=day)
    return None


def _time_of_day(text: str) -> Written | None:
    """As in "21:40:03", "21.40", "2140", "21h40" or "9pm"."""
    parts = _TIME.fullmatch(_TIME_WORDS.get(text, re.sub(r"(?<=:[0-9]{2}:[0-9]{2})\.[0-9]+", "", text)))
    if parts is None:
        return None
    hour, minute, second = (int(part or 0) for part in parts.groups()[:3])
    if (hour, minute, second) > (24, 0, 0) or max(minute, second) > 59 or (parts[4] and not 1 <= hour <= 12):
        return None
    if parts[4]:
        hour = hour % 12 + 12 * (parts[4] == "p")
    at = timedelta(hours=hour, minutes=minute, seconds=second)
    return Written(None, at, timedelta(seconds=1) if parts[3] else _MINUTE)
