"""The period of a report: as it is chosen on a form, and the presets."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Self

from dealer_assist.audit.report_model import Scope
from dealer_assist.core.errors import InputError
from dealer_assist.core.model import Model
from dealer_assist.journal.search.days import Recorded
from dealer_assist.table.settings import GamingDay
from dealer_assist.wording.language import say, say_counted, say_in

_WEEK, _MONTH = 7, 30
_INSTANT = timedelta(milliseconds=1)


class Choice(Model):
    """A scope, and the hours that a form adds to it on the table's clock."""

    scope: Scope
    from_time: time | None = None  # On the first gaming day.
    until_time: time | None = (
        None  # On the last. It is left out, so that one shift ends where the next begins.
    )
    sort: str = ""
    usual: bool = False  # No period was asked for, not even an open one.

    @classmethod
    def of(cls, query: Mapping[str, str]) -> Self:
        given = {name: value for name, value in query.items() if value}
        for day, hours in (("first_day", {"from_time", "since"}), ("last_day", {"until_time", "until"})):
            if given.keys() & hours and day not in given:
                raise InputError(say("Choose the gaming day that the hour belongs to."))
        own = {name: given.pop(name) for name in ("from_time", "until_time", "sort") if name in given}
        usual = not query.keys() & {"first_day", "last_day", "shift"}
        return cls.model_validate(own | {"scope": Scope.model_validate(given), "usual": usual})

    def resolved(self, clock: GamingDay) -> Scope:
        scope = self.scope
        moments = {}
        try:
            if self.from_time and scope.first_day:
                moments["since"] = _moment(scope.first_day, self.from_time, clock, is_end=False)
            if self.until_time and scope.last_day:
                moments["until"] = _moment(scope.last_day, self.until_time, clock, is_end=True)
            scope = Scope.model_validate(scope.model_dump() | moments)
        except (OverflowError, ValueError):
            raise InputError(say("There is no such day.")) from None
        return scope


def is_backwards(scope: Scope) -> bool:
    stretch = scope.stretch()
    return stretch.first_day > stretch.last_day or stretch.since_ms > stretch.until_ms


def hours_of(scope: Scope, clock: GamingDay) -> tuple[str, str]:
    """For the form. Empty for an end that lies outside the scope's days, as that of a longer report does."""

    def typed(at: datetime | None, day: date | None, later: timedelta) -> str:
        if at is None or clock.of(round(at.timestamp() * 1000)) != day:
            return ""
        return f"{(at + later).astimezone(clock.zone):%H:%M}"

    return typed(scope.since, scope.first_day, timedelta()), typed(scope.until, scope.last_day, _INSTANT)


def presets(recorded: Recorded, today: date) -> dict[str, tuple[date, date]]:
    """By label, the first and last day. A journal that has lain still also offers its last day."""
    yesterday, end = today - timedelta(1), max(today, recorded.last)
    last_day = (
        {say("Last day"): (recorded.last_busy,) * 2} if recorded.last_busy not in (today, yesterday) else {}
    )
    return {
        say("Today"): (today, today),
        say("Yesterday"): (yesterday, yesterday),
        **last_day,
        _days(_WEEK): _ending(end, _WEEK),
        _days(_MONTH): _ending(end, _MONTH),
        say_in("period", "All"): (recorded.first, end),
    }


def with_days(choice: Choice, recorded: Recorded, today: date) -> Choice:
    """A page names both its days: by default the last week, or the last in which something happened."""
    scope, end = choice.scope, max(today, recorded.last)
    if choice.usual:
        first, last = _ending(end if (end - recorded.last_busy).days < _WEEK else recorded.last_busy, _WEEK)
    else:
        first = scope.first_day or min(recorded.first, scope.last_day or date.max)
        last = scope.last_day or max(end, first)
    return choice.model_copy(
        update={"scope": scope.model_copy(update={"first_day": first, "last_day": last})}
    )


def _days(count: int) -> str:
    return say_counted("{count} day", "{count} days", count)


def _ending(last: date, days: int) -> tuple[date, date]:
    return date.fromordinal(max(last.toordinal() - days + 1, 1)), last


def _moment(day: date, at: time, clock: GamingDay, is_end: bool) -> datetime:
    """Hours before the gaming day starts belong to its night."""
    # Within the hour that the clocks repeat it is the second pass, for both ends, so that shifts still meet.
    at = at.replace(tzinfo=None, fold=int(at.minute > 0))
    next_date = at <= clock.starts if is_end else at < clock.starts
    moment = datetime.combine(day + timedelta(next_date), at, clock.zone).astimezone(UTC)
    return moment - _INSTANT if is_end else moment
