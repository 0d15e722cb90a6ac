"""Amounts, numbers, times and lists, as the voice's locale writes them and as people type them.

Whatever a person reads goes through here: never glue an amount to a currency, or write "," or "%" by hand.
No amount holds a space at which a line may break, so wrap with `split(" ")`, never a bare `split()`.
For what is stored or read by programs, use `core.money.format_amount`.
"""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, tzinfo
from typing import Literal

from dealer_assist.core.money import MAX_AMOUNT, AmountError, display_amount, parse_amount, smallest_unit
from dealer_assist.wording.conventions import conventions, currency_frame, day_pattern, grouped
from dealer_assist.wording.language import N_, say, say_counted

TimeStyle = Literal["full", "with_zone", "day_and_time", "day_and_minute", "time", "minute", "date"]
DayStyle = Literal["digits", "date", "weekday", "day_and_month", "month"]
# In plain English, and as the skeleton of a locale's own pattern.
_DAYS: dict[DayStyle, tuple[str, str]] = {
    "digits": ("%Y-%m-%d", "yMd"),
    "date": ("%d %b %Y", "yMMMd"),
    "weekday": ("%a %d %b %Y", "yMMMEd"),
    "day_and_month": ("%d %b", "MMMd"),
    "month": ("%b %Y", "yMMM"),
}
# Casinos keep the 24-hour clock everywhere.
_TIMES: dict[TimeStyle, tuple[DayStyle | None, str]] = {
    "full": ("date", ", %H:%M:%S"),
    "day_and_time": ("day_and_month", ", %H:%M:%S"),
    "with_zone": ("weekday", ", %H:%M:%S %Z"),
    "day_and_minute": ("day_and_month", ", %H:%M"),
    "time": (None, "%H:%M:%S"),
    "minute": (None, "%H:%M"),
    "date": ("date", ""),
}
_UNREAD = {
    "ambiguous": N_("{text} could be thousands or decimals: write it like 1250 or 1{point}25"),
    "unreadable": N_("{text} is not an amount: write it like 10 or 7{point}50, with at most two decimals"),
    "too_large": N_("{digits} is above the largest amount, {largest}"),
}


def money(amount: int, minus: str = "-") -> str:
    """A bare amount, as in "1,250", "7.50" or "1 250,50". Pages set a true minus sign."""
    if (written := conventions()) is None:
        return display_amount(amount).replace("-", minus)
    units, hundredths = divmod(abs(amount), 100)
    whole = minus * (amount < 0) + grouped(units, written.name)
    return f"{whole}{written.money_point}{hundredths:02}" if hundredths else whole


def signed_money(amount: int, minus: str = "-") -> str:
    return "+" * (amount > 0) + money(amount, minus)


def meter_money(amount: int, currency: str, minus: str = "-") -> str:
    """A bare amount with all the decimals that its currency has, so that a meter's digits stand still."""
    padded = not amount % 100 and smallest_unit(currency) < 100
    return money(amount, minus) + f"{decimal_sign()}00" * padded


def money_with_currency(
    amount: int, currency: str, minus: str = "-", *, signed: bool = False, as_meter: bool = False
) -> str:
    """Wherever an amount names its currency: "1,250.50 EUR" in plain English, or "1 250,50 €"."""
    sign = minus if amount < 0 else "+" * (signed and amount > 0)
    digits = meter_money(abs(amount), currency) if as_meter else money(abs(amount))
    if not currency:
        return sign + digits
    if (written := conventions()) is None:
        return f"{sign}{digits} {currency}"
    _, before, after = currency_frame(currency, written.name)
    return sign + before + digits + after


def estimate(amount: int, currency: str) -> int:
    """An average or an expectation, to the nearest unit of its currency. Never for money that has moved."""
    unit = smallest_unit(currency)
    return (amount + unit // 2) // unit * unit


def currency_sign(currency: str) -> str:
    """For a heading over bare amounts: "EUR" in plain English, or "€"."""
    return currency_frame(currency, written.name)[0] if (written := conventions()) else currency


def decimal_sign() -> str:
    """That of amounts, for a keypad. Leave the key out where `has_decimals` is false."""
    return written.money_point if (written := conventions()) else "."


def has_decimals(currency: str) -> bool:
    return smallest_unit(currency) < 100


def typed_money(amount: int) -> str:
    """To fill a field that `read_amount` will read: "1250.50" or "1250,50", and "1250" when whole."""
    units, hundredths = divmod(abs(amount), 100)
    return f"{'-' * (amount < 0)}{units}" + f"{decimal_sign()}{hundredths:02}" * bool(hundredths)


def read_amount(text: str, currency: str = "") -> int:
    """An amount without a sign, as a person types it. Raises `ValueError`, in their language.

    Either decimal sign will do. "1,250" and "1.250" are thousands where the locale groups so, and are
    otherwise refused. Given the currency, its code or symbol may stand there too, and it must be able to pay.
    """
    written, text = conventions(), text.strip()
    digits = re.sub(r"\s", " ", _without_currency(text, currency))
    group = re.escape(written.group if written else ",")
    try:
        amount = parse_amount(re.sub(rf"^([1-9][0-9]{{0,2}}){group}([0-9]{{3}})$", r"\1\2", digits))
    except AmountError as error:
        facts = {"digits": digits[:40], "point": decimal_sign(), "largest": money(MAX_AMOUNT)}
        raise ValueError(say(_UNREAD[error.why], text=quoted(text), **facts)) from None
    if amount % smallest_unit(currency):
        raise ValueError(unpayable(amount, currency))
    return amount


def _without_currency(text: str, currency: str) -> str:
    if not currency:
        return text
    names = "|".join(
        r"\s?".join(map(re.escape, name.split())) for name in (currency, currency_sign(currency))
    )
    if between := re.fullmatch(
        rf"([0-9\s]*[0-9])\s?(?:{names})\s?([0-9]{{2}})", text, re.IGNORECASE
    ):  # 12€50
        return f"{between[1]},{between[2]}"
    return re.sub(rf"^(?:{names})\s*|\s*(?:{names})$", "", text, count=1, flags=re.IGNORECASE)


def unpayable(amount: int, currency: str) -> str:
    return say(
        "{amount} cannot be paid in {currency}, which has no decimals",
        amount=money(amount),
        currency=currency,
    )


def quoted(text: str) -> str:
    """The beginning of what somebody typed, for a message about it."""
    shown = repr(re.sub(r"[\u00a0\u2009\u202f]", " ", text[:40]))
    return shown if (marks := say("'{text}'", text=shown[1:-1])) == f"'{shown[1:-1]}'" else marks


def number(value: float, decimals: int = 0, minus: str = "-") -> str:
    """Any figure that is not an amount: "1,250.5" or "1 250,5". Not for a round's or a slip's number."""
    if (written := conventions()) is None or value - value:  # The last is true of infinity and NaN.
        return f"{value:,.{decimals}f}".replace("-", minus)
    whole, _, fraction = f"{value:.{decimals}f}".partition(".")
    digits = minus * whole.startswith("-") + grouped(abs(int(whole)), written.name)
    return digits + written.point + fraction if fraction else digits


def percentage(per_hundred: float, decimals: int = 0, minus: str = "-") -> str:
    """12.5 as "12.5%" or "12,5 %"."""
    written = conventions()
    return (written.percent if written else "{}%").format(number(per_hundred, decimals, minus))


def percent(basis_points: int) -> str:
    """1250 as "12.50%" or "12,50 %"."""
    return written_percent(f"{basis_points / 100:.2f}%")


def written_percent(share: object) -> str:
    """For a `Share` or another prize of a rule, which writes itself as "2.5%". Odds stay as they are."""
    text, written = str(share), conventions()
    if written is None or not text.endswith("%"):
        return text
    return written.percent.format(text[:-1].replace(".", written.point))


def day_name(day: date | str, style: DayStyle = "digits") -> str:
    """A gaming day or another date, which may come as its ISO text: "2026-12-31" or "31/12/2026"."""
    day = date.fromisoformat(day) if isinstance(day, str) else day
    english, skeleton = _DAYS[style]
    if (written := conventions()) is None:
        return day.strftime(english)
    from babel.dates import format_date

    return format_date(day, day_pattern(written.locale, skeleton), written.locale)


def moment(at_ms: int, zone: tzinfo = UTC, style: TimeStyle = "full") -> str:
    """As in "31 Dec 2026, 21:40:03" or "31 déc. 2026, 21:40:03"."""
    at, (day, clock) = datetime.fromtimestamp(at_ms // 1000, zone), _TIMES[style]
    return (day_name(at, day) if day else "") + at.strftime(clock)


def duration(span_ms: int) -> str:
    """In hours and minutes, as in "2:05"."""
    hours, minutes = divmod(round(span_ms / 60_000), 60)
    return f"{number(hours)}:{minutes:02}"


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
