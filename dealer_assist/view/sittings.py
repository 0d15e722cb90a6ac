"""Rated players, by number, and what the dealer can do for them."""

from collections.abc import Iterator

from dealer_assist import api
from dealer_assist.games.layout import SEATS
from dealer_assist.table import commands as c
from dealer_assist.table.format.sittings import GUEST
from dealer_assist.table.rows import is_open
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action, amount
from dealer_assist.wording.formats import number
from dealer_assist.wording.language import remembered, say, say_counted

_USUAL_BUY_INS = (20_00, 50_00, 100_00, 200_00, 500_00, 1_000_00)
_EARLIER_ROUNDS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 60)


def seating(table: Table, card: str | None) -> api.Seating | None:
    return _seating(card) if is_open(c.SeatPlayer, table) else None


def sitting_view(table: Table, seat: int) -> api.SittingView | None:
    if (sitting := table.sittings.get(seat)) is None:
        return None
    free = tuple(each for each in SEATS if each not in table.sittings)
    return _sitting(seat, sitting.player, sitting.paused, sitting.first_round, free, is_open(c.BuyIn, table))


def buy_in(table: Table) -> api.Action:
    """Cash counts for a rated player only with their seat, so the dealer must say whose it is."""
    return _buy_in(tuple((seat, sitting.player) for seat, sitting in sorted(table.sittings.items())))


@remembered
def _buy_in(rated: tuple[tuple[int, str], ...]) -> api.Action:
    if not rated:
        return action(c.BuyIn, _cash())
    players = dict(rated)
    seats = (
        api.Choice(label=say("Seat {seat}: {player}", seat=seat, player=_label(players[seat])), value=seat)
        if seat in players
        else _seat(seat)
        for seat in SEATS
    )
    nobody = api.Choice(label=say("Not seated"), value=0)
    whose = api.Input(kind="choice", label=say("Whose cash"), path=("seat",), choices=(*seats, nobody))
    return action(c.BuyIn, _cash(), whose)


@remembered
def _seating(card: str | None) -> api.Seating:
    typed = api.Input(kind="text", label=say("Player's number"), path=("player",))
    by_form = action(c.SeatPlayer, typed, _which_seat("seat", SEATS))
    return api.Seating(command=by_form.command, by_form=by_form, card=card)


@remembered
def _sitting(
    seat: int, player: str, paused: bool, first_round: int, free: tuple[int, ...], takes_cash: bool
) -> api.SittingView:
    # With the player, so that a form which is open goes when somebody else takes the seat.
    key = f"{seat}:{player}"

    def actions() -> Iterator[api.Action]:
        label = say("Resume the rating") if paused else ""
        yield action(c.PauseSitting, key=key, label=label, seat=seat, paused=not paused)
        if takes_cash:
            yield action(c.BuyIn, _cash(), key=key, seat=seat)
        if free:
            yield action(c.MoveSitting, _which_seat("to", free), key=key, seat=seat)
            also, label = _which_seat("seat", free), say("Plays a second seat")
            yield action(c.SeatPlayer, also, key=key, label=label, player=player, second_seat=True)
        if first_round > 1:
            yield action(c.GiveRounds, _how_far_back(first_round), key=key, seat=seat)

    return api.SittingView(
        player=player,
        label=_label(player),
        note=say("Paused") if paused else say("Since round {round}", round=number(first_round)),
        paused=paused,
        leave=action(c.CloseSitting, key=key, label=say("Has left"), seat=seat),
        actions=tuple(actions()),
    )


def _label(player: str) -> str:
    return say("Guest") if player.startswith(GUEST) else player


def _cash() -> api.Input:
    return amount(say("Amount"), "amount", usual=_USUAL_BUY_INS)


def _seat(seat: int) -> api.Choice:
    return api.Choice(label=say("Seat {seat}", seat=seat), value=seat)


def _which_seat(field: str, seats: tuple[int, ...] | range) -> api.Input:
    return api.Input(kind="choice", label=say("Which seat"), path=(field,), choices=tuple(map(_seat, seats)))


def _how_far_back(first_round: int) -> api.Input:
    counts = sorted({min(count, first_round - 1) for count in _EARLIER_ROUNDS})
    choices = (
        api.Choice(label=say_counted("{count} round", "{count} rounds", count), value=first_round - count)
        for count in counts
    )
    label = say("Before round {round}", round=number(first_round))
    return api.Input(kind="choice", label=label, path=("from_round",), choices=tuple(choices))
