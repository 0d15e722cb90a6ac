"""The tray: its counts, and the chips and cash that move beside the bets."""

from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import OnPaper, PlayerCash, TrayCounted
from dealer_assist.table.format.records import Alert, ChipCount, ClosingReport, value_of
from dealer_assist.table.refusals import Forbidden, Refusal, require
from dealer_assist.table.shift.cash import cash_alert, passes_threshold
from dealer_assist.table.sittings.commands import close_all_sittings

_SERIES = 1_000_000


def open_table(decision: Decision, command: c.OpenTable) -> None:
    settings, count = decision.table.settings, _checked(decision, command.count)
    least = settings.controls.opening_min_antes * settings.limits.ante.min
    require(value_of(count) >= least, "opening_too_small", amount=least)
    decision.emit(e.TableOpened(count=count))


def buy_in(decision: Decision, command: c.BuyIn) -> None:
    sitting = decision.table.sittings.get(command.seat or 0)
    decision.emit(
        e.BoughtIn(amount=command.amount, seat=command.seat or None, rated=sitting.rated if sitting else None)
    )
    table = decision.table
    if command.amount >= table.settings.controls.large_cash:
        cause = OnPaper(shift=table.shift, paper=len(table.papers), dealer=table.papers[-1].dealer)
        decision.raise_alert(Alert(kind="large_cash", seat=command.seat, amount=command.amount, cause=cause))
    if sitting and not table.settings.is_on_a_floor:  # A floor adds up the cash of all its tables.
        threshold, currency = table.settings.controls.large_cash, table.settings.currency
        earlier = decision.context.cash_of(sitting.player, table.day, currency)
        if passes_threshold(earlier, command.amount, threshold):
            cash = PlayerCash(
                player=sitting.player, day=str(table.day), currency=currency, threshold=threshold
            )
            decision.raise_alert(cash_alert(earlier + command.amount, cash, command.seat))


def move_chips(decision: Decision, command: c.MoveChips) -> None:
    table, count = decision.table, _checked(decision, command.count)
    require(count, "no_chip_counted")
    if isinstance(command, c.Credit):
        require(value_of(count) <= table.in_tray, "credit_exceeds_tray", amount=value_of(count))
    elif table.settings.controls.fill_equals_opening and table.tray and (opening := table.tray.opening):
        require(value_of(count) == opening, "fill_unlike_opening", amount=opening)
    kind = e.TrayFilled if isinstance(command, c.Fill) else e.TrayCredited
    # A restored table may have lost slips that exist on paper, so each epoch has its own series.
    serial = max(table.last_serial, (decision.context.epoch - 1) * _SERIES) + 1
    decision.emit(kind(count=count, serial=serial, cashier=command.cashier, runner=command.runner))


def reverse_paper(decision: Decision, command: c.ReversePaper) -> None:
    require(command.paper <= len(decision.table.papers), "no_such_paper", count=command.paper)
    paper = decision.table.papers[command.paper - 1]
    require(not paper.reversed, "already_reversed")
    decision.emit(e.PaperReversed(paper=paper, reason=command.reason))


def close_table(decision: Decision, command: c.CloseTable) -> None:
    table = decision.table
    assert table.tray  # As its row requires.
    report = ClosingReport(
        shift=table.shift,
        tray=table.tray,
        count=_checked(decision, command.count),
        head=decision.context.head,
        tips=command.tips,
        debts=table.debts,
        dealers=table.shift_dealers,
        currency=table.settings.currency,
    )
    earlier = tuple(variance for variance in table.variances if variance != report.variance)
    report = report.model_copy(update={"earlier_variances": earlier})
    close_all_sittings(decision)
    decision.emit(e.TableClosed(report=report))
    if report.variance:
        cause = TrayCounted(shift=report.shift, counted=report.counted)
        decision.raise_alert(Alert(kind="tray_variance", amount=report.variance, cause=cause))


def count_drop(decision: Decision, command: c.CountDrop) -> None:
    closing = decision.context.past_closing(command.shift)
    if closing is None:
        raise Refusal("shift_not_closed", count=command.shift)
    if decision.author and decision.author.id in closing.dealers:
        raise Forbidden("dealt_the_shift", name=decision.author.name)
    decision.emit(e.DropCounted(shift=command.shift, counted=command.amount, recorded=closing.tray.drop))
    if difference := command.amount - closing.tray.drop:
        cause = TrayCounted(shift=command.shift, counted=command.amount)
        decision.raise_alert(Alert(kind="drop_variance", amount=difference, cause=cause))


def _checked(decision: Decision, count: ChipCount) -> ChipCount:
    for value in count:
        require(value in decision.table.settings.denominations, "no_such_chip", amount=value)
    return {value: chips for value, chips in sorted(count.items()) if chips}
