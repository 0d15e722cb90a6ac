"""The transitions of the sittings, and whose round each seat plays."""

from dealer_assist.core.copies import replace
from dealer_assist.table.format import events as e
from dealer_assist.table.format.sittings import Sitting
from dealer_assist.table.state import Table


def sittings_after(table: Table, event: e.SittingEvent) -> Table:
    sittings, now, seat = dict(table.sittings), table.round, event.seat
    old = sittings.pop(seat, None)
    here = {"active_ms": event.at_ms, "seen_ms": event.at_ms}
    match event:
        case e.SittingOpened():
            # A round that stays with the seat's last player is an earlier one, and so can be given.
            first_round = now.number + (seat in now.players)
            sittings[seat] = Sitting(**dict(event.rated) | here, first_round=first_round)
            # A card that is handed over after the lock counts for the round in play.
            players = {seat: event.rated} | now.players if seat in now.seats else now.players
            table = replace(
                table, round=replace(now, players=players), sittings_opened=table.sittings_opened + 1
            )
        case e.SittingMoved() if old:
            sittings[event.to] = old.model_copy(update=here)
            # It was put on the wrong seat, or the dealer has moved it only after the lock.
            if old.first_round == now.number or event.rated not in now.players.values():
                others = {each: rated for each, rated in now.players.items() if rated != event.rated}
                if event.to in now.seats and event.to not in others:
                    table = replace(table, round=replace(now, players=others | {event.to: event.rated}))
        case e.SittingPaused() if old:
            sittings[seat] = old.model_copy(update={"paused": event.paused, "active_ms": event.at_ms})
        case e.SittingClosed(why="replaced") if old and old.first_round == now.number:  # A mistyped number.
            others = {each: rated for each, rated in now.players.items() if rated != event.rated}
            table = replace(table, round=replace(now, players=others))
    return replace(table, sittings=sittings)


def with_players(table: Table) -> Table:
    """After the seats that play have been locked or corrected."""
    now = table.round
    if not (table.sittings or now.players):
        return table
    seated = {seat: each for seat, each in table.sittings.items() if seat in now.seats}
    before = {seat: rated for seat, rated in now.players.items() if seat in now.seats}
    players = {
        seat: each.rated for seat, each in seated.items() if each.rated not in before.values()
    } | before
    return replace(table, round=replace(now, players=players))


def still_active(table: Table, ended: e.RoundEnded) -> dict[int, Sitting]:
    played = ended.record.players.values()
    return {
        seat: each.model_copy(update={"active_ms": ended.at_ms}) if each.rated in played else each
        for seat, each in table.sittings.items()
    }
