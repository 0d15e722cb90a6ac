"""The tray: its counts, and the chips and cash that move beside the bets."""

from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import TrayCounted
from dealer_assist.table.format.records import Alert, ChipCount, ClosingReport
from dealer_assist.table.refusals import require


def open_table(decision: Decision, command: c.OpenTable) -> None:
    decision.emit(e.TableOpened(count=_checked(decision, command.count)))


def buy_in(decision: Decision, command: c.BuyIn) -> None:
    decision.emit(e.BoughtIn(amount=command.amount, seat=command.seat))


def move_chips(decision: Decision, command: c.Fill | c.Credit) -> None:
    count = _checked(decision, command.count)
    require(count, "no_chip_counted")
    decision.emit(e.TrayFilled(count=count) if isinstance(command, c.Fill) else e.TrayCredited(count=count))


def close_table(decision: Decision, command: c.CloseTable) -> None:
    assert decision.table.tray  # As its row requires.
    report = ClosingReport(
        shift=decision.table.shift,
        tray=decision.table.tray,
        count=_checked(decision, command.count),
        head=decision.context.head,
    )
    decision.emit(e.TableClosed(report=report))
    if report.variance:
        cause = TrayCounted(shift=report.shift, counted=report.counted)
        decision.raise_alert(Alert(kind="tray_variance", amount=report.variance, cause=cause))


def _checked(decision: Decision, count: ChipCount) -> ChipCount:
    for value in count:
        require(value in decision.table.settings.denominations, "no_such_chip", amount=value)
    return {value: chips for value, chips in sorted(count.items()) if chips}
