"""Seating players, and ending their sittings."""

import hashlib
from collections.abc import Iterator

from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.sittings import GUEST, Leaving, Rated, Sitting
from dealer_assist.table.readings import SeatedElsewhere
from dealer_assist.table.refusals import Refusal, require
from dealer_assist.table.sittings.bars import tell_if_barred
from dealer_assist.table.sittings.numbers import GUEST_DIGITS
from dealer_assist.table.state import Table

MAX_ROUNDS_GIVEN = 100


def seat_player(decision: Decision, command: c.SeatPlayer) -> None:
    table, seat = decision.table, command.seat
    # The journal's head is one of a kind on the floor, so no two tables make up the same number.
    guest = GUEST + hashlib.sha256(decision.context.head.encode()).hexdigest()[:GUEST_DIGITS]
    known = decision.context.player_behind(command.player or guest)
    player = known.number
    tell_if_barred(decision, known, seat)
    own = [each for each, sitting in table.sittings.items() if sitting.player == player]
    if seat in own:
        require(table.sittings[seat].paused, "already_seated", seat=seat)
        _pause(decision, seat, False)
        return
    if seat in table.sittings:
        _close(decision, seat, "replaced")
    if own and not command.second_seat:
        move_sitting(decision, c.MoveSitting(seat=own[0], to=seat))
    else:
        rated = Rated(player=player, sitting=f"{decision.context.epoch}.{table.sittings_opened + 1}")
        decision.emit(e.SittingOpened(seat=seat, rated=rated, at_ms=decision.at_ms))


def move_sitting(decision: Decision, command: c.MoveSitting) -> None:
    sitting = _at(decision.table, command.seat)
    require(command.to not in decision.table.sittings, "seat_is_taken", seat=command.to)
    decision.emit(e.SittingMoved(seat=command.seat, rated=sitting.rated, at_ms=decision.at_ms, to=command.to))
    tell_if_barred(decision, decision.context.player_behind(sitting.player), command.to)
    if sitting.paused:
        _pause(decision, command.to, False)


def pause_sitting(decision: Decision, command: c.PauseSitting) -> None:
    if _at(decision.table, command.seat).paused != command.paused:
        _pause(decision, command.seat, command.paused)


def close_sitting(decision: Decision, command: c.CloseSitting) -> None:
    _close(decision, command.seat, "left")


def give_rounds(decision: Decision, command: c.GiveRounds) -> None:
    """Those of this shift that were played at the seat, whoever they counted for."""
    table, seat = decision.table, command.seat
    rated, before = _at(table, seat).rated, len(decision.events)
    require(
        table.round.number - command.from_round <= MAX_ROUNDS_GIVEN, "too_far_back", count=MAX_ROUNDS_GIVEN
    )
    for record, _ in filter(
        None, map(decision.context.past_round, range(command.from_round, table.round.number))
    ):
        had = record.players.get(seat)
        is_theirs = rated in record.players.values() or (had and had.player == rated.player)
        if record.shift == table.shift and seat in record.nets and not is_theirs:
            changes = {"players": record.players | {seat: rated}, "revision": record.revision + 1}
            decision.emit(
                e.RoundCorrected(record=record.model_copy(update=changes), owed={}, for_rating=True)
            )
    require(len(decision.events) > before, "no_round_to_give", seat=seat)


def resume_those_who_bet(decision: Decision) -> None:
    for seat, sitting in decision.table.sittings.items():
        if sitting.paused and seat in decision.table.round.seats:
            _pause(decision, seat, False)


def idle_seats(table: Table, now_ms: int) -> Iterator[int]:
    controls = table.settings.controls
    for seat, sitting in table.sittings.items():
        minutes = controls.pause_minutes if sitting.paused else controls.idle_minutes
        if (
            now_ms - sitting.active_ms >= minutes * 60_000
            and sitting.rated not in table.round.players.values()
        ):
            yield seat


def close_idle_sittings(decision: Decision) -> None:
    for seat in tuple(idle_seats(decision.table, decision.at_ms)):
        _close(decision, seat, "idle")


def close_all_sittings(decision: Decision) -> None:
    for seat in decision.table.sittings:
        _close(decision, seat, "table_closed")


def follow_player(decision: Decision, reading: SeatedElsewhere) -> None:
    for seat, sitting in decision.table.sittings.items():
        if sitting.sitting == reading.sitting:
            _close(decision, seat, "elsewhere")


def _at(table: Table, seat: int) -> Sitting:
    if seat not in table.sittings:
        raise Refusal("nobody_seated", seat=seat)
    return table.sittings[seat]


def _pause(decision: Decision, seat: int, paused: bool) -> None:
    rated = decision.table.sittings[seat].rated
    decision.emit(e.SittingPaused(seat=seat, rated=rated, at_ms=decision.at_ms, paused=paused))


def _close(decision: Decision, seat: int, why: Leaving) -> None:
    sitting = _at(decision.table, seat)
    closed = e.SittingClosed(
        seat=seat, rated=sitting.rated, at_ms=decision.at_ms, why=why, active_ms=sitting.active_ms
    )
    decision.emit(closed)
