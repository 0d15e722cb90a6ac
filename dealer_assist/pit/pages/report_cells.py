"""A report's cells in words, and where each leads."""

from dealer_assist.audit.report_model import Column, ReportName, Row, Scope
from dealer_assist.pit.pages.codes import code_name
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import MINUS, money, player_url, shift_url, url
from dealer_assist.wording.devices import device_name
from dealer_assist.wording.formats import (
    day_name,
    estimate,
    moment,
    number,
    percentage,
    sentence,
    written_percent,
)
from dealer_assist.wording.language import say, say_in
from dealer_assist.wording.players import SITTING_STATES, player_title

_CODES = ("kind", "alert", "status", "action", "slip", "outcome")
_ESTIMATES = ("theoretical", "low", "high", "average_ante", "cost")
_CODED_DETAILS = ("wrong_payout", "round_stopped")  # Other kinds of exception hold somebody's own words.
# A closing's figures are explained on its shift's page.
_ON_THE_SHIFTS_PAGE = ("shift", "hours", "amount", "counted", "difference", "tips", "counts")


def report_url(name: ReportName | str, scope: Scope, part: str = "", **query: object) -> str:
    return url(f"/reports/{name}{part}", **scope.query(), **query)


def heading_of(column: Column) -> str:
    """A meter's opening is not a tray's."""
    return say_in("of a meter", "Opening") if column.key == "opening" else say(column.label)


def text_of(row: Row, column: Column, directory: Directory) -> str:
    value = row.cells.get(column.key)
    if value is None:
        return say("Still open") if column.key == "closed_ms" and row.cells.get("opened_ms") else ""
    if isinstance(value, str):
        return _worded(row, column.key, value, directory)
    match column.kind:
        case "amount":
            is_estimate = column.key in _ESTIMATES
            return money(estimate(value, str(row.cells.get("currency"))) if is_estimate else value)
        case "percent" | "rate":
            return (percentage if column.kind == "percent" else number)(value / 100, 1, MINUS)
        case "time":
            zone = directory.zone(str(row.cells["table"]))
            return moment(value, zone, "day_and_time" if column.key == "at_ms" else "day_and_minute")
    return str(value) if column.key in ("round", "shift") else number(value)


def link_of(row: Row, column: Column) -> str | None:
    """To what the figure is made of."""
    if column.behind and row.scope:
        return report_url(column.behind, row.scope)
    if column.key in _ON_THE_SHIFTS_PAGE and isinstance(shift := row.cells.get("shift"), int) and shift:
        return shift_url(str(row.cells["table"]), shift)
    if column.key == "player" and row.cells.get("player"):
        return player_url(str(row.cells["player"]))
    if row.rounds and (column.key == "rounds" or column.key in row.links):
        return url("/find", **row.links.get(column.key, row.rounds).query())
    return None


def _worded(row: Row, key: str, value: str, directory: Directory) -> str:
    if key == "day":
        return day_name(value)
    if key == "game":
        return directory.game_title(value)
    if key == "odds":
        return _odds(value)
    if key == "state":
        return say(SITTING_STATES[value])
    if key == "bet":
        return directory.bet_label(str(row.cells.get("game")), value) or code_name(value)
    if key == "device":
        return device_name(value)
    if key in (*_CODES, "verdict"):
        return code_name(value)
    coded = key == "detail" and (row.cells.get("kind") in _CODED_DETAILS or "device" in row.cells)
    return code_name(value) if coded and value.isidentifier() else value


def _odds(cell: str) -> str:
    """As `odds_cell` gives them to programs."""
    match cell.split():
        case [win, "to", stake]:
            return say_in("odds", "{win} to {stake}", win=win, stake=stake)
        case [times, "for", "1"]:
            return say("{times} for 1", times=times)
    return written_percent(cell)


def narrowing_words(scope: Scope, directory: Directory) -> list[str]:
    """What the scope picks out beside its period and table."""
    row, texts = Row(cells=scope.narrowing), []
    for key, value in scope.narrowing.items():
        if key == "dealer":
            texts.append(say("Dealer {name}", name=directory.name(str(value))))
        elif key == "player":
            texts.append(sentence(player_title(str(value))))
        elif key == "shift":
            texts.append(say("Shift {shift}", shift=value))
        elif key != "epoch" or value != 1:
            texts.append(
                _worded(row, key, value, directory)
                if isinstance(value, str)
                else say("Epoch {epoch}", epoch=value)
            )
    return texts
