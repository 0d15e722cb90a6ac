"""A jackpot's returns, for people at a terminal and for programs."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from dealer_assist.core.money import format_amount
from dealer_assist.odds.jackpots import MOST_OTHERS, Jackpot
from dealer_assist.wording.formats import money

_OTHERS = range(MOST_OTHERS + 1)


def meter_document(jackpot: Jackpot, meter: int | None) -> dict[str, object]:
    returns = {
        "fixed": jackpot.fixed,
        "at_seed": jackpot.at(jackpot.seed),
        "at_meter": None if meter is None else jackpot.at(meter),
        "long_run": jackpot.long_run,
        "to_meter": jackpot.to_meter,
        "to_reserve": jackpot.to_reserve,
        "reseeds": jackpot.reseeds,
        "house_adds": jackpot.house_adds,
        "reserve_keeps": jackpot.reserve_keeps,
    }
    return {
        "stake": format_amount(jackpot.stake),
        "seed": format_amount(jackpot.seed),
        "meter": None if meter is None else format_amount(meter),
        "returns": {key: None if value is None else float(value) for key, value in returns.items()},
        "break_even": format_amount(_break_even(jackpot)),
        "break_even_stakes": float(jackpot.break_even()),
        "envy": [
            {
                "others": others,
                "return": float(jackpot.envy(others)),
                "edge": float(jackpot.edge - jackpot.envy(others)),
                "break_even": format_amount(_break_even(jackpot, others)),
            }
            for others in _OTHERS
        ],
    }


def return_rows(jackpot: Jackpot, meter: int | None) -> Iterator[tuple[str, str]]:
    yield "Fixed prizes alone", _percent(jackpot.fixed)
    yield f"With the meter at its seed, {money(jackpot.seed)}", _percent(jackpot.at(jackpot.seed))
    if meter is not None:
        yield f"With the meter at {money(meter)}", _percent(jackpot.at(meter))
    even = f"{money(_break_even(jackpot))} ({float(jackpot.break_even()):,.2f} stakes)"
    yield f"Breaks even at {even}", _percent(max(jackpot.fixed, Fraction(1)))
    yield "In the long run", _percent(jackpot.long_run)
    yield "  of which stakes that went to the meter", _percent(jackpot.to_meter)
    yield "  of which seeds from the reserve", _percent(jackpot.reseeds - jackpot.house_adds)
    yield "  of which seeds that the house adds", _percent(jackpot.house_adds)
    yield "Left in the reserve, as the players' money", _percent(jackpot.reserve_keeps)


def envy_rows(jackpot: Jackpot) -> Iterator[tuple[str, ...]]:
    for others in _OTHERS:
        envy = jackpot.envy(others)
        yield str(others), _percent(envy), _percent(jackpot.edge - envy), money(_break_even(jackpot, others))


def _break_even(jackpot: Jackpot, others: int = 0) -> int:
    return ceil(jackpot.break_even(others) * jackpot.stake)


def _percent(share: Fraction) -> str:
    return f"{float(share):.4%}"
