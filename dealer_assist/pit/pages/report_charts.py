"""Which charts a report has, and what its rows are called in them."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from dealer_assist.audit.report_model import Report, Row
from dealer_assist.core.text import natural
from dealer_assist.pit.pages.charts import Chart, Figure, chart
from dealer_assist.pit.pages.codes import code_name
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.report_cells import link_of, report_url, text_of
from dealer_assist.wording.formats import currency_sign, number
from dealer_assist.wording.language import N_, say


class _Charted(NamedTuple):
    labels: tuple[str, ...]
    figures: tuple[str, ...]
    over_time: bool = False


_CHARTS = {
    "days": _Charted(("day",), ("win", "wagered"), over_time=True),
    "shifts": _Charted(("table", "shift"), ("win", "wagered"), over_time=True),
    "tables": _Charted(("table",), ("win", "wagered")),
    "games": _Charted(("game",), ("win", "wagered")),
    "bets": _Charted(("bet", "game"), ("win", "wagered")),
    "dealers": _Charted(("name",), ("pace", "errors")),
    "closings": _Charted(("table", "shift"), ("amount",)),
    "drop": _Charted(("table", "shift"), ("recorded", "difference")),
}
_TALLIES = {
    "kind": N_("By kind"),
    "table": N_("By table"),
    "device": N_("By device"),
    "detail": N_("By fault"),
}


class Labels:
    """By the columns in which the report's rows differ."""

    def __init__(self, whole: Report, directory: Directory) -> None:
        self._directory, keys = directory, _CHARTS[whole.name].labels
        varying = [key for key in keys if len({row.cells[key] for row in whole.rows}) > 1] or [keys[0]]
        self._columns = [column for key in varying for column in whole.columns if column.key == key]

    def of(self, row: Row) -> str:
        texts = {c.key: text_of(row, c, self._directory) for c in self._columns}
        if "shift" in texts:
            texts["shift"] = say("Shift {shift}", shift=texts["shift"])
        return " · ".join(texts.values())


def charts_of(whole: Report, directory: Directory) -> Iterator[Chart]:
    column = {column.key: column for column in whole.columns}
    for tally in whole.tallies:
        counts = [
            Figure(
                " · ".join(text_of(row, column[key], directory) for key in tally.keys),
                count,
                number(count),
                report_url(whole.name, row.scope or whole.scope),
            )
            for row in sorted(tally.rows, key=lambda row: [natural(row.cells[key]) for key in tally.keys])
            if isinstance(count := row.cells["count"], int)
        ]
        yield chart(say(_TALLIES[tally.keys[-1]]), counts, over_time=False)
    if whole.name in _CHARTS:
        yield from _of_figures(whole, _CHARTS[whole.name], directory)


def _of_figures(whole: Report, charted: _Charted, directory: Directory) -> Iterator[Chart]:
    column, labels = {column.key: column for column in whole.columns}, Labels(whole, directory)
    # Whatever the table is sorted by.
    in_order = sorted(whole.rows, key=lambda row: [natural(row.cells[key]) for key in charted.labels])
    currencies = dict.fromkeys(row.cells["currency"] for row in in_order)
    # Shifts of several tables follow no one order in time.
    over_time = charted.over_time and len({row.cells.get("table") for row in in_order}) == 1

    def figure(row: Row, key: str, value: int) -> Figure:
        plain = Figure(labels.of(row), value, text_of(row, column[key], directory), link_of(row, column[key]))
        return _beside_its_band(plain, row) if key == "win" else plain

    for currency, key in product(currencies, charted.figures):
        rows = (row for row in in_order if row.cells["currency"] == currency)
        figures = [figure(row, key, value) for row in rows if isinstance(value := row.cells[key], int)]
        unit = f", {currency_sign(str(currency))}" * (column[key].kind == "amount" or len(currencies) > 1)
        title = say(column[key].label) + unit
        if figures:
            yield chart(
                title if whole.complete else say("{title} in the rows below", title=title), figures, over_time
            )


def _beside_its_band(figure: Figure, row: Row) -> Figure:
    low, high, verdict = (row.cells.get(key) for key in ("low", "high", "verdict"))
    if not (isinstance(low, int) and isinstance(high, int)):
        return figure
    return figure._replace(expected=(low, high), mark=code_name(str(verdict)) * (verdict != "within"))
