"""What can be done for the round and the table. Each action is offered only while its row allows it."""

from collections.abc import Iterator, Mapping
from datetime import date

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.table import commands as c
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.readings import Offer
from dealer_assist.table.rows import is_open
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action, amount, bet_amounts, cards, chip_count
from dealer_assist.wording.cards import card_name, place_name
from dealer_assist.wording.language import say
from dealer_assist.wording.problems import trouble_text

_USUAL_BUY_INS = (20_00, 50_00, 100_00, 200_00, 500_00, 1_000_00)
_LAST_CARDS_OFFERED = 5
_NAMES_OFFERED = 4


def offered(table: Table, *kinds: type[c.Command]) -> tuple[api.Action, ...]:
    """Those that can be given now, of commands that ask for a reason at most."""
    return tuple(action(kind) for kind in kinds if is_open(kind, table))


def tray_count(kind: type[c.Command], table: Table) -> api.Action:
    inputs = chip_count(table.settings.denominations)
    if kind is c.CloseTable:
        inputs.append(amount(say("Tips"), "tips", value=0))
    elif kind is not c.OpenTable:
        inputs += _name(say("Cashier"), "cashier", table), _name(say("Runner"), "runner", table)
    return action(kind, *inputs, count={})


def _name(label: str, field: str, table: Table) -> api.Input:
    """The shift's last few are one tap away."""
    names = list(dict.fromkeys(filter(None, (getattr(paper, field) for paper in reversed(table.papers)))))
    choices = tuple(api.Choice(label=name, value=name) for name in names[:_NAMES_OFFERED])
    return api.Input(kind="text", label=label, path=(field,), choices=choices)


def enter_again(table: Table, place: str) -> api.Action:
    known = table.round.cards[place]
    card = api.Input(kind="card", label=place_name(place, table.game.layout), path=("card",), value=known)
    return action(c.EnterCard, card, key=place, named={"card": card_name(known)}, place=place)


def ways_on(table: Table) -> Iterator[api.Action]:
    """Out of an irregularity, the likeliest first."""
    trouble = table.round.trouble
    if trouble:
        yield from offered(table, c.CardsByHand)
    if is_open(c.CorrectCards, table):
        yield action(c.CorrectCards, *cards(table.face_up, table.game.layout), cards={})
    if is_open(c.VoidRound, table):
        yield action(c.VoidRound, reasons=[trouble_text(trouble)] if trouble else ())
    yield from offered(table, c.Resume)


def menus(table: Table, offers: Mapping[str, Offer], today: date | None) -> tuple[api.Menu, ...]:
    groups = {
        say("Irregularity"): _irregularities(table),
        say("Tray"): _tray(table),
        say("Table"): _table(table, offers, today),
    }
    every = (api.Menu(title=title, actions=tuple(actions)) for title, actions in groups.items())
    return tuple(menu for menu in every if menu.actions)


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


def _irregularities(table: Table) -> Iterator[api.Action]:
    yield from offered(table, c.CallSupervisor)
    if is_open(c.ExposeCard, table):
        holders = [api.Choice(label=say("House"), value="house")]
        holders += [api.Choice(label=say("Board"), value="board")] if table.game.layout.board else []
        holders += (api.Choice(label=say("Seat {seat}", seat=seat), value=seat) for seat in table.round.seats)
        whose = api.Input(kind="choice", label=say("Whose card"), path=("holder",), choices=tuple(holders))
        yield action(c.ExposeCard, whose)
    yield from offered(table, c.ReopenStep)
    if is_open(c.EnterCard, table):
        yield from (enter_again(table, place) for place in table.round.just_entered[-_LAST_CARDS_OFFERED:])
    yield from offered(table, c.CardsDiffer)
    yield from ways_on(table)
    if not table.round.trouble:
        yield from offered(table, c.BetsByHand, c.CardsByHand)


def _tray(table: Table) -> Iterator[api.Action]:
    if is_open(c.BuyIn, table):
        yield action(c.BuyIn, amount(say("Amount"), "amount", usual=_USUAL_BUY_INS))
    for kind in (c.OpenTable, c.Fill, c.Credit, c.CloseTable):
        if is_open(kind, table):
            yield tray_count(kind, table)


def _table(table: Table, offers: Mapping[str, Offer], today: date | None) -> Iterator[api.Action]:
    if today and today < table.day:
        yield from offered(table, c.FollowClock)
    yield from offered(table, c.ChangeDeck)
    if is_open(c.ChangeLimits, table):
        yield _change_limits(table)
    others = tuple(
        api.Choice(label=f"{offer.rules.definition.title} ({name})", value=name)
        for name, offer in (offers.items() if is_open(c.ChangeGame, table) else ())
        if offer.rules != table.rules
    )
    if others:
        yield action(
            c.ChangeGame, api.Input(kind="choice", label=say("Game"), path=("offer",), choices=others)
        )


def _change_limits(table: Table) -> api.Action:
    limits, label = table.settings.limits, table.rules.label
    sharing = [label(bet.name) for bet in table.game.side_bets if not bet.limits]
    groups = {"ante": (label(table.game.ante), limits.ante)}
    if sharing:
        groups["side"] = say("Side bet") if sharing[1:] else sharing[0], limits.side
    inputs = []
    for key, (bet, limit) in groups.items():
        inputs.append(amount(say("{bet} minimum", bet=bet), f"{key}_min", value=limit.min))
        inputs.append(amount(say("{bet} maximum", bet=bet), f"{key}_max", value=limit.max))
    if sharing:
        return action(c.ChangeLimits, *inputs)
    return action(c.ChangeLimits, *inputs, side_min=limits.side.min, side_max=limits.side.max)
