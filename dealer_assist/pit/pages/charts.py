"""Bars for a report. Places and lengths are in percent of the plot, which the page sizes."""

from collections.abc import Sequence
from typing import NamedTuple

from dealer_assist.wording.language import N_, say, say_counted

_MOST_COLUMNS, _MOST_ROWS = 92, 12


class Figure(NamedTuple):
    label: str
    value: int
    text: str
    link: str | None = None
    expected: tuple[int, int] | None = None  # The range in which the value should lie.
    mark: str = ""  # Why it must be seen, whatever its size.


class Bar(NamedTuple):
    figure: Figure
    start: float
    length: float
    expected: tuple[float, float] | None


class Chart(NamedTuple):
    title: str
    upright: bool
    zero: float
    bars: list[Bar]


def chart(title: str, figures: Sequence[Figure], over_time: bool) -> Chart:
    """Over time, columns for the latest figures. Otherwise rows for the largest. And all that are marked."""
    if over_time:
        usual, rest = figures[-_MOST_COLUMNS:], figures[:-_MOST_COLUMNS]
        cut = N_("{title}: the {count} latest")
    else:
        by_size = sorted(figures, key=lambda figure: -abs(figure.value))
        usual, rest = by_size[:_MOST_ROWS], by_size[_MOST_ROWS:]
        cut = N_("{title}: the {count} largest")
    marked = [figure for figure in rest if figure.mark]
    shown = [*marked, *usual] if over_time else [*usual, *marked]
    if len(shown) < len(figures):
        title = say(cut, title=title, count=len(usual))
    if marked:
        title = say_counted(
            "{title}, and {count} more outside the band",
            "{title}, and {count} more outside the band",
            len(marked),
            title=title,
        )
    values = [0, *(value for figure in shown for value in (figure.value, *(figure.expected or ())))]
    low, span = min(values), max(values) - min(values) or 1

    def place(value: int) -> float:
        return round(100 * (value - low) / span, 2)

    def bar(figure: Figure) -> Bar:
        start, end = sorted((place(0), place(figure.value)))
        band = (place(figure.expected[0]), place(figure.expected[1])) if figure.expected else None
        return Bar(figure, start, round(end - start, 2), band)

    return Chart(title, over_time, place(0), [bar(figure) for figure in shown])
