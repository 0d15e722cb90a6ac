"""The form of Find, read into a filter."""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import Any

from pydantic import ValidationError

from dealer_assist.core.money import format_amount
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.pit.typed.amounts import read_sought_amount, whole_number
from dealer_assist.pit.typed.days import read_day
from dealer_assist.pit.typed.faults import fault_words
from dealer_assist.pit.typed.times import Clock, Written, instant, read_time
from dealer_assist.table.settings import GamingDay
from dealer_assist.table.sittings.numbers import player_number
from dealer_assist.wording.formats import quoted
from dealer_assist.wording.language import say

_DAY, _INSTANT = timedelta(days=1), timedelta(milliseconds=1)
_AHEAD = timedelta(hours=1)  # At 21:45, "until 22:00" means tonight.


class TypedSearch:
    """`wanted` is None where there are `faults`, which are by field."""

    def __init__(
        self, typed: dict[str, Any], gaming_day: GamingDay, now: datetime, last_dealt: datetime | None
    ) -> None:
        self.faults: dict[str, str] = {}
        self.values = dict(typed)  # As far as they were understood.
        self._gaming_day, self._clock = gaming_day, Clock(gaming_day.zone, now)
        # In an old journal, "21:40" is on its last evening.
        self._latest = last_dealt if last_dealt and not now - _DAY < last_dealt <= now else now
        for name in ("round", "shift", "seat"):
            self._read(name, whole_number)
        self._read("amount", self._amount)
        self._read("player", player_number)
        self._read("min_payout", lambda text: format_amount(read_sought_amount(text).amount))
        for name in ("first_day", "last_day"):
            self._read(name, self._day)
        self._read_span()
        self.wanted = self._validated()

    def _read(self, name: str, reader: Callable[[Any], object]) -> None:
        if name in self.values:
            try:
                self.values[name] = reader(self.values.pop(name))
            except ValueError as error:
                self.faults[name] = str(error)
            except OverflowError:
                self.faults[name] = say("that is too far from today")

    def _amount(self, text: str) -> str:
        amount, signed = read_sought_amount(text)
        if signed:
            self.values["or_net"] = True
        return format_amount(amount)

    def _day(self, text: str) -> date:
        if day := read_day(text, self._gaming_day.of(round(self._clock.now.timestamp() * 1000))):
            return day
        raise ValueError(say("{text} is not a day: write it like 15 Jun 2026", text=quoted(text)))

    def _read_span(self) -> None:
        """An end without a day takes it from the other end, or from the gaming days, or is the latest."""
        for name in ("since", "until"):
            self._read(name, lambda text: read_time(text, self._clock))
        until = self.values.get("until")
        dayless_end = isinstance(until, Written) and until.day is None
        for name in ("since", "until") if dayless_end else ("until", "since"):
            if isinstance(self.values.get(name), Written):
                self._read(name, self._start if name == "since" else self._end)

    def _start(self, written: Written) -> datetime:
        until = self.values.get("until")
        by_days = self._end_of(self.values.get("first_day") or self.values.get("last_day"))
        latest = until if isinstance(until, datetime) else by_days or self._latest
        return instant(written, self._clock.zone, False, latest)

    def _end(self, written: Written) -> datetime:
        since, last_day = self.values.get("since"), self.values.get("last_day")
        if isinstance(since, datetime) and not last_day:
            # By the wall clock, since a day can have 23 or 25 hours.
            latest = since.astimezone(self._clock.zone).replace(second=0, microsecond=0) + _DAY - _INSTANT
        else:
            latest = self._end_of(last_day or self.values.get("first_day")) or self._latest + _AHEAD
        return instant(written, self._clock.zone, True, latest)

    def _end_of(self, day: date | None) -> datetime | None:
        if day is None:
            return None
        following = datetime.combine(day + _DAY, self._gaming_day.starts, self._clock.zone)
        return following.astimezone(UTC) - _INSTANT

    def _validated(self) -> RoundFilter | None:
        for first, last in (("since", "until"), ("first_day", "last_day")):
            if first in self.values and last in self.values and self.values[last] < self.values[first]:
                self.faults[last] = say("the end lies before the beginning")
        try:
            wanted = RoundFilter.model_validate(self.values)
        except ValidationError as error:
            self.faults |= {str(fault["loc"][0]): fault_words(fault) for fault in error.errors()}
            return None
        return None if self.faults else wanted
