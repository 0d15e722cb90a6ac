"""What can be done for the round and the table. Each action is offered only while its row allows it."""

from collections.abc import Iterator

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.games.layout import SEATS
from dealer_assist.table import commands as c
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.rows import is_open
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action, amount, bet_amounts, cards, chip_count, plain_action
from dealer_assist.wording.language import remembered, say
from dealer_assist.wording.problems import TROUBLES
from dealer_assist.wording.reasons import NOBODY_PLAYED, SEAT_NOT_ENTERED

_NAMES_OFFERED = 4


def offered(table: Table, *kinds: type[c.Command]) -> tuple[api.Action, ...]:
    """Those that can be given now, of commands that ask for a reason at most."""
    return tuple(plain_action(kind) for kind in kinds if is_open(kind, table))


def tray_count(kind: type[c.Command], table: Table) -> api.Action:
    slips = [paper for paper in reversed(table.papers) if paper.count]
    cashiers, runners = tuple(slip.cashier for slip in slips), tuple(slip.runner for slip in slips)
    return _count(kind, table.settings.denominations, cashiers, runners)


@remembered
def _count(
    kind: type[c.Command], chips: tuple[int, ...], cashiers: tuple[str, ...], runners: tuple[str, ...]
) -> api.Action:
    inputs = chip_count(chips)
    if kind is c.CloseTable:
        inputs.append(amount(say("Tips"), "tips", value=0))
    elif kind is not c.OpenTable:
        inputs += _name(say("Cashier"), "cashier", cashiers), _name(say("Runner"), "runner", runners)
    return action(kind, *inputs, count={})


def _name(label: str, field: str, latest_first: tuple[str, ...]) -> api.Input:
    """The shift's last few are one tap away."""
    names = list(dict.fromkeys(filter(None, latest_first)))
    choices = tuple(api.Choice(label=name, value=name) for name in names[:_NAMES_OFFERED])
    return api.Input(kind="text", label=label, path=(field,), choices=choices)


def correct_cards(table: Table) -> api.Action:
    return action(c.CorrectCards, *cards(table.face_up, table.game.layout), cards={})


def void_round(table: Table) -> api.Action:
    trouble = table.round.trouble
    return action(c.VoidRound, reasons=[TROUBLES[trouble]]) if trouble else plain_action(c.VoidRound)


def ways_on(table: Table) -> Iterator[api.Action]:
    """Out of a stopped round, the likeliest first."""
    yield from offered(table, c.CardsByHand)
    if is_open(c.CorrectCards, table):
        yield correct_cards(table)
    yield void_round(table)
    yield from offered(table, c.Resume, c.TakeBackStop)


def was_corrected(record: EndedRound) -> bool:
    """A prize's amount that comes late revises a round too, but nobody gives a reason for that."""
    return record.revision > 1 and "corrected" in record.flags and bool(record.reason)


def round_corrections(record: EndedRound, rules: Rules, table: Table) -> Iterator[api.Action]:
    if record.result is None or not is_open(c.CorrectRound, table):
        return
    number, lying = record.number, cards(record.deal.by_place, rules.definition.layout)
    yield action(c.CorrectRound, *lying, key=f"{number}:cards", round=number, cards={})
    for seat in record.deal.seats:
        yield action(
            c.CorrectRound,
            *bet_amounts(seat.bets, rules),
            key=f"{number}:{seat.seat}",
            label=say("Correct seat {seat}'s bets", seat=seat.seat),
            round=number,
            seat=seat.seat,
            amounts={},
        )
        if record.deal.seats[1:]:
            yield action(
                c.CorrectRound,
                key=f"{number}:{seat.seat}:remove",
                label=say("Remove seat {seat}", seat=seat.seat),
                reasons=[NOBODY_PLAYED],
                round=number,
                seat=seat.seat,
                amounts=dict.fromkeys(seat.bets, 0),
            )
    for empty in (seat for seat in SEATS if seat not in record.nets):
        layout = rules.definition.layout
        yield action(
            c.CorrectRound,
            *bet_amounts({}, rules),
            *cards(dict.fromkeys(layout.seat_places(empty)), layout),
            key=f"{number}:{empty}:add",
            label=say("Add seat {seat}", seat=empty),
            reasons=[SEAT_NOT_ENTERED],
            round=number,
            seat=empty,
            amounts={},
            cards={},
        )
