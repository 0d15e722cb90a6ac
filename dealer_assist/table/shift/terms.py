"""The terms of the tray's commands, and of the set-up's."""

from typing import Any

from dealer_assist.table.books import TRAY_LINES
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import FOR_THE_PIT, ChipCount, Paper, value_of
from dealer_assist.table.format.terms import Change, Changed
from dealer_assist.table.state import Table

_MOST_CHIPS = 2_000  # Of one value. No tray holds more.

Part = dict[str, Any]  # Some fields of `Terms`.


def of_the_tray(event: e.Event, before: Decision, after: Table) -> Part:
    table = before.table
    match event:
        case e.TableOpened():
            closing, value = table.last_closing, value_of(event.count)
            last = closing.counted if closing and closing.currency in ("", table.settings.currency) else None
            unlike_the_last = bool(last and not last <= 2 * value <= 4 * last)
            change = Change(what="float", before=last, after=value)
            return {"changes": (change,), "unlikely": unlike_the_last or _too_many(event.count)}
        case e.BoughtIn() | e.ChipsMoved() | e.PaperReversed() if after.last_paper:
            return _paper(after.last_paper, table, after)
        case e.TableClosed(report=report):
            return {
                "closing": report.model_copy(update={"head": ""}),  # It moves with every entry.
                "alerts": tuple(alert for alert in table.alerts.values() if alert.kind not in FOR_THE_PIT),
                "on_felt": sum(stack.amount for stack in before.context.felt),
                "unlikely": bool(report.variance),
            }
    return {}


def of_the_set_up(event: e.Event, table: Table, after: Table) -> Part:
    match event:
        case e.DealerChanged():
            old = table.dealer.name if table.dealer else None
            return {"changes": (Change(what="dealer", before=old, after=event.dealer.name),)}
        case e.DayBegan():
            return {"changes": (Change(what="day", before=str(table.day), after=str(event.day)),)}
        case e.RulesApproved():
            return {"favours_player": table.favours_player}
        case e.TableConfigured():
            pairs = zip(_set_up(table).items(), _set_up(after).values(), strict=True)
            changes = (Change(what=what, before=old, after=new) for (what, old), new in pairs if old != new)
            return {"changes": tuple(changes)}
    return {}


def _set_up(table: Table) -> dict[Changed, int | str]:
    ante, side = table.settings.limits.ante, table.settings.limits.side
    return {
        "game": table.game.title,
        "ante_min": ante.min,
        "ante_max": ante.max,
        "side_min": side.min,
        "side_max": side.max,
    }


def _paper(paper: Paper, table: Table, after: Table) -> Part:
    assert table.tray  # As the rows require.
    line, controls = TRAY_LINES[paper.kind], table.settings.controls
    change = Change(what=paper.kind, before=getattr(table.tray, line), after=getattr(after.tray, line))
    part: Part = {"paper": paper, "changes": (change,), "weight": paper.amount}
    if paper.reversed:
        return part | {"dealt_by": (paper.dealer,)}
    if paper.kind == "buy_in":
        # Chips for cash of the same worth: the dealer does that alone, short of a manager's amount.
        exceeds = paper.amount > table.in_tray
        weight = paper.amount * (paper.amount >= controls.manager_payout)
        return part | {
            "weight": weight,
            "exceeds_tray": exceeds,
            "unlikely": exceeds or paper.amount >= controls.large_cash,
        }
    slips = [other for other in table.papers if other.count and not other.reversed]
    if slips and (slips[-1].kind, slips[-1].count) == (paper.kind, paper.count):
        part["repeats"] = slips[-1].number
    return part | {"unlikely": paper.amount > table.tray.opening or _too_many(paper.count)}


def _too_many(count: ChipCount) -> bool:
    return any(chips > _MOST_CHIPS for chips in count.values())
