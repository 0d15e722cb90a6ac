"""The menu. Each item has its place, whether or not it can be chosen now."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from functools import partial

from dealer_assist import api
from dealer_assist.table import commands as c
from dealer_assist.table.readings import Offer
from dealer_assist.table.rows import is_open
from dealer_assist.table.state import Table
from dealer_assist.view.card_entry import change_a_card
from dealer_assist.view.inputs import action, amount, plain_action
from dealer_assist.view.sittings import buy_in
from dealer_assist.view.table_actions import correct_cards, tray_count, void_round
from dealer_assist.wording.commands import WORDS
from dealer_assist.wording.formats import money
from dealer_assist.wording.games import game_text, label_of
from dealer_assist.wording.language import N_, remembered, say

_MENUS: dict[str, tuple[type[c.Command], ...]] = {
    N_("Irregularity"): (
        c.CallSupervisor, c.CallMisdeal, c.ExposeCard, c.CardsDiffer, c.EraseCard, c.ReopenStep,
        c.CorrectCards, c.VoidRound, c.Resume, c.BetsByHand, c.CardsByHand,
    ),
    N_("Tray"): (c.BuyIn, c.Fill, c.Credit, c.OpenTable, c.CloseTable),
    N_("Table"): (c.ChangeDeck, c.ChangeLimits, c.ChangeGame, c.FollowClock),
}  # fmt: skip


def menus(table: Table, offers: Mapping[str, Offer], today: date | None) -> Iterator[api.Menu]:
    def item(kind: type[c.Command]) -> api.Action | None:
        if not is_open(kind, table) or (kind is c.FollowClock and not (today and today < table.day)):
            return None
        if kind is c.ChangeGame:
            return _change_game(table, offers)
        if kind in (c.OpenTable, c.Fill, c.Credit, c.CloseTable):
            return tray_count(kind, table)
        return _WITH_INPUTS[kind](table) if kind in _WITH_INPUTS else plain_action(kind)

    for title, kinds in _MENUS.items():
        if c.ChangeGame in kinds and table.own_meter:
            kinds += (c.AdjustMeter,)
        yield api.Menu(title=say(title), actions=tuple(filter(None, map(item, kinds))), places=_places(kinds))


@remembered
def _places(kinds: tuple[type[c.Command], ...]) -> tuple[tuple[str, str], ...]:
    return tuple((kind.model_fields["type"].default, say(WORDS[kind].label)) for kind in kinds)


def _expose_card(table: Table) -> api.Action:
    return _whose_card(table.round.seats, bool(table.game.layout.board))


@remembered
def _whose_card(seats: tuple[int, ...], has_a_board: bool) -> api.Action:
    holders = [api.Choice(label=say("House"), value="house")]
    holders += [api.Choice(label=say("Board"), value="board")] if has_a_board else []
    holders += (api.Choice(label=say("Seat {seat}", seat=seat), value=seat) for seat in seats)
    whose = api.Input(kind="choice", label=say("Whose card"), path=("holder",), choices=tuple(holders))
    return action(c.ExposeCard, whose)


def _change_game(table: Table, offers: Mapping[str, Offer]) -> api.Action | None:
    others = tuple(
        api.Choice(label=f"{game_text(offer.rules.definition.title)} ({name})", value=name)
        for name, offer in offers.items()
        if offer.rules != table.rules
    )
    game = api.Input(kind="choice", label=say("Game"), path=("offer",), choices=others)
    return action(c.ChangeGame, game) if others else None


def _change_limits(table: Table) -> api.Action:
    limits, label = table.settings.limits, partial(label_of, table.rules)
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


def _adjust_meter(table: Table) -> api.Action:
    changes = {"amount": say("Change to the meter"), "reserve": say("Change to the reserve")}
    inputs = (
        api.Input(kind="amount", label=label, path=(field,), value=0, signed=True)
        for field, label in changes.items()
    )
    meter = table.own_meter
    stands = {"amount": money(meter.amount), "reserve": money(meter.reserve)} if meter else {}
    return action(
        c.AdjustMeter, *inputs, explanation=say("The meter is {amount}, and its reserve {reserve}.", **stands)
    )


_WITH_INPUTS: dict[type[c.Command], Callable[[Table], api.Action]] = {
    c.ExposeCard: _expose_card,
    c.EraseCard: change_a_card,
    c.CorrectCards: correct_cards,
    c.VoidRound: void_round,
    c.BuyIn: buy_in,
    c.ChangeLimits: _change_limits,
    c.AdjustMeter: _adjust_meter,
}
