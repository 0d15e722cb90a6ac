"""Amounts, numbers, times and lists, as people read them."""

from collections.abc import Iterable
from datetime import UTC, datetime, tzinfo
from typing import Literal

from dealer_assist.core.money import display_amount, format_amount
from dealer_assist.wording.language import say, say_counted

TimeStyle = Literal["full", "with_zone", "day_and_time", "day_and_minute", "time", "date"]
_PATTERNS: dict[TimeStyle, str] = {
    "full": "%d %b %Y, %H:%M:%S",
    "day_and_time": "%d %b, %H:%M:%S",
    "with_zone": "%a %d %b %Y, %H:%M:%S %Z",
    "day_and_minute": "%d %b, %H:%M",
    "time": "%H:%M:%S",
    "date": "%d %b %Y",
}


def money(amount: int, minus: str = "-") -> str:
    """As in "1,250" or "7.50". Pages set a true minus sign."""
    return display_amount(amount).replace("-", minus)


def signed_money(amount: int, minus: str = "-") -> str:
    return "+" * (amount > 0) + money(amount, minus)


def number(value: float, decimals: int = 0, minus: str = "-") -> str:
    return f"{value:,.{decimals}f}".replace("-", minus)


def percent(basis_points: int) -> str:
    return f"{format_amount(basis_points)}%"


def moment(at_ms: int, zone: tzinfo = UTC, style: TimeStyle = "full") -> str:
    return datetime.fromtimestamp(at_ms // 1000, zone).strftime(_PATTERNS[style])


def duration(span_ms: int) -> str:
    """In hours and minutes, as in "2:05"."""
    hours, minutes = divmod(round(span_ms / 60_000), 60)
    return f"{hours:,}:{minutes:02}"


def listing(words: Iterable[object], last: Literal["and", "or"] = "and") -> str:
    """As in "1, 2 and 5"."""
    *most, final = map(str, words)
    if not most:
        return final
    fields = {"most": ", ".join(most), "final": final}
    return say("{most} and {final}", **fields) if last == "and" else say("{most} or {final}", **fields)


def seats_name(seats: Iterable[int]) -> str:
    numbers = list(seats)
    return say_counted("seat {seats}", "seats {seats}", len(numbers), seats=listing(numbers))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def printable(text: str) -> str:
    """A user's text for one line of a terminal, where a control character could redraw the screen."""
    return "".join(character if character.isprintable() else " " for character in text)


def counted(count: int, noun: str) -> str:
    """As in "1 fault" and "1,200 faults". English alone."""
    return f"{number(count)} {noun}{'s' * (count != 1)}"
