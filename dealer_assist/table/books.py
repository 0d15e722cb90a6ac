"""The transitions of the money: the tray, its papers and the debts."""

from dealer_assist.core.copies import replace
from dealer_assist.core.money import cut_from
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import TIP_BOX, Debt, Paper, PaperKind, Tray, value_of
from dealer_assist.table.state import Table

TRAY_LINES: dict[PaperKind, str] = {"buy_in": "drop", "fill": "fills", "credit": "credits"}


def books_after(table: Table, event: e.Event) -> Table:
    match event:
        case e.BetsLocked():
            return _past_the_paper(table)
        case e.RoundEnded():
            return _in_tray(_past_the_paper(table), "players_net", sum(event.record.nets.values()))
        case e.SeatsConfirmed(owed=False):
            for payout in filter(None, map(table.round.signed.get, event.nets)):
                table = _less_large_chips(table, payout.paid)
        case e.DealerBetsSettled():
            return _in_tray(table, "dealer_bets", sum(event.nets.values()))
        case e.RoundEvent():  # Most events, so the cases below are spared.
            return table

        case e.RoundCorrected():
            return _in_tray(table, "players_net", sum(event.owed.values()))
        case e.DebtsBooked():
            # The round has been counted as if these chips had moved.
            for debt in event.debts:
                table = _in_tray(replace(table, debts=_with(table.debts, debt)), _line_of(debt), -debt.amount)
            for debt in event.adjustments:
                table = replace(table, debts=_with(table.debts, debt))
                if debt.seat != TIP_BOX:
                    undone = debt.model_copy(update={"amount": -debt.amount})
                    table = replace(table, written_off=_with(table.written_off, undone))
        case e.DebtSettled(debt=debt):
            table = replace(table, debts=tuple(other for other in table.debts if other != debt))
            if event.written_off:
                return replace(table, written_off=_with(table.written_off, debt))
            # The cage settles a debt in an earlier currency.
            if debt.currency == table.settings.currency:
                return _in_tray(table, _line_of(debt), debt.amount)

        case e.TableOpened():
            tray, dealers = Tray(opening=value_of(event.count)), (table.dealer.id,) if table.dealer else ()
            opened = replace(table, tray=tray, stock=event.count, shift=table.shift + 1)
            return replace(opened, shift_dealers=dealers, variances=())
        case e.DealerChanged() if table.tray and event.dealer.id not in table.shift_dealers:
            return replace(table, shift_dealers=(*table.shift_dealers, event.dealer.id))
        case e.CountDiffered():
            return replace(table, variances=(*table.variances, event.variance))
        case e.BoughtIn():
            return _filed(table, kind="buy_in", amount=event.amount, seat=event.seat, rated=event.rated)
        case e.ChipsMoved():
            kind = "fill" if isinstance(event, e.TrayFilled) else "credit"
            table = replace(table, last_serial=event.serial or table.last_serial)
            return _filed(table, kind=kind, amount=value_of(event.count), **dict(event))
        case e.PaperReversed():
            paper = event.paper.model_copy(update={"reversed": True})
            papers = tuple(paper if other.number == paper.number else other for other in table.papers)
            return _booked(replace(table, papers=papers), paper, -1)
        case e.TableClosed():
            return replace(table, tray=None, stock={}, last_closing=event.report, papers=(), last_paper=None)
        case e.HeadSigned() if event.closing and table.last_closing:
            return replace(table, last_closing=event.on(table.last_closing))
    return table


def _less_large_chips(table: Table, paid: int) -> Table:
    """Chips that can be bet come back, so only larger ones are counted out."""
    cut = cut_from(table.stock, paid, table.settings.denominations) or {}
    large = (value for value in cut if value > table.settings.limits.ante.max)
    return replace(
        table, stock=table.stock | {value: table.stock.get(value, 0) - cut[value] for value in large}
    )


def _filed(table: Table, **fields: object) -> Table:
    fields |= {"number": len(table.papers) + 1, "round": table.round.number}
    paper = Paper.model_validate(fields | {"dealer": table.dealer.id if table.dealer else ""})
    return _booked(replace(table, papers=(*table.papers, paper)), paper, 1)


def _booked(table: Table, paper: Paper, sign: int) -> Table:
    into_tray = sign if paper.kind == "fill" else -sign
    moved = {value: table.stock.get(value, 0) + into_tray * chips for value, chips in paper.count.items()}
    table = replace(table, last_paper=paper, stock=table.stock | moved)
    return _in_tray(table, TRAY_LINES[paper.kind], sign * paper.amount)


def _with(debts: tuple[Debt, ...], new: Debt) -> tuple[Debt, ...]:
    """One seat in one round is one player, so only there do debts add up."""
    others = tuple(debt for debt in debts if (debt.round, debt.seat) != (new.round, new.seat))
    for old in (debt for debt in debts if debt not in others):
        new = old.model_copy(update={"amount": old.amount + new.amount})
    return (*others, new) if new.amount else others


def _line_of(debt: Debt) -> str:
    return "dealer_bets" if debt.seat == TIP_BOX else "players_net"


def _past_the_paper(table: Table) -> Table:
    return table if table.last_paper is None else replace(table, last_paper=None)


def _in_tray(table: Table, line: str, amount: int) -> Table:
    if table.tray is None:
        return table
    return replace(table, tray=table.tray.model_copy(update={line: getattr(table.tray, line) + amount}))
