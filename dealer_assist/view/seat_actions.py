"""What the dealer can do for one seat."""

from collections.abc import Iterator, Mapping, Sequence

from dealer_assist import api
from dealer_assist.money import display_amount
from dealer_assist.table.betting import BETS_OPEN
from dealer_assist.table.commands import Confirm
from dealer_assist.table.corrections import can_correct_bets
from dealer_assist.table.paying import holds_round, seats_to_confirm, signature_for
from dealer_assist.table.stacks import BetSpot, Problem
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action, amount, bet_amounts, reason

_ACCEPTABLE = ("outside_limits", "unequal", "wrong_size", "blocked_chip")


def confirm_seat(table: Table, seat: int | None = None) -> api.Action | None:
    """For one seat, or with None for all that remain."""
    seats = seats_to_confirm(table, Confirm(seat=seat))
    if not seats or any(holds_round(table, each.seat) for each in seats):
        return None
    label = f"Seat {seat} done" if seat else "Confirm all" if len(seats) > 1 else "Confirm"
    controls = table.settings.controls
    large = (each for each in seats if signature_for([each], controls))
    signed_for = " ".join(f"Seat {each.seat} is paid {display_amount(each.paid)}." for each in large)
    role = signature_for(seats, controls)
    return action("confirm", label, key=seat, approver=role, explanation=signed_for, seat=seat)


def override_payout(seat: int) -> api.Action:
    return action(
        "override_payout",
        f"Override seat {seat}",
        reason("The payout is right: a reader is wrong", "The player has left"),
        key=seat,
        approver="supervisor",
        explanation="The round goes on although the readers see a wrong payout.",
        seat=seat,
    )


def seat_actions(
    table: Table, seat: int, bets: Mapping[str, int], problems: Sequence[Problem]
) -> tuple[api.Action, ...]:
    actions: list[api.Action] = []
    if table.phase in BETS_OPEN:
        actions += (each for problem in problems for each in _rulings(table, problem))
        if not table.round.stage:
            actions += _first_bets(table, seat, bets)
        elif BetSpot(seat, table.game.play) in table.open_spots:
            actions += _decisions(table, seat, bets)
    if table.phase == "paying" and holds_round(table, seat):
        actions.append(override_payout(seat))
    if can_correct_bets(table) and seat in table.round.seats:
        actions.append(
            action(
                "correct_bets",
                "Correct a locked bet",
                *bet_amounts(table.round.bets(seat), table.rules),
                reason("Misread bet", "Dead tag", "Late bet stands", "The tap came too early"),
                key=seat,
                approver="supervisor",
                explanation=f"Seat {seat} is settled on these amounts. A late bet is otherwise returned.",
                seat=seat,
            )
        )
    return tuple(actions)


def _rulings(table: Table, problem: Problem) -> Iterator[api.Action]:
    seat, bet, placed = problem.seat, problem.bet or "", display_amount(problem.amount)
    label = table.rules.label(bet)
    if problem.kind == "changed_after_card":
        before = problem.right[0]
        for key, text, counted in (
            ("in_time", f"In time: {label} {placed}", problem.amount),
            ("late", f"Late: {label} stays {display_amount(before)}", before),
        ):
            yield action("enter_bets", text, key=f"{seat}:{bet}:{key}", seat=seat, amounts={bet: counted})
    if problem.kind in _ACCEPTABLE:
        yield action(
            "accept_bet",
            f"Let {label} {placed} stand",
            reason("Accepted by the pit", "Noticed too late"),
            key=f"{seat}:{bet}:{problem.amount}",
            approver="supervisor",
            explanation=f"Seat {seat}'s {label} plays for {placed} at the usual odds.",
            seat=seat,
            bet=bet,
            amount=problem.amount,
        )


def _first_bets(table: Table, seat: int, bets: Mapping[str, int]) -> Iterator[api.Action]:
    inputs: list[api.Input] = []
    for bet in table.game.bets:
        label, limit = table.rules.label(bet.name), table.settings.limits.on(bet.spot)
        usual = (
            [limit.min * times for times in (1, 2, 5, 10) if limit.min * times <= limit.max] if limit else []
        )
        if bet.spot == "blind" and table.bets_by_hand:
            both = {"label": f"{inputs[0].label} and {label}", "also": (("amounts", bet.name),)}
            inputs[0] = inputs[0].model_copy(update=both)
        elif bet.spot != "play":
            inputs.append(amount(label, "amounts", bet.name, value=bets.get(bet.name, 0), usual=usual))
    # With readers the Play spot is read at the start too, and entering the seat must cover it.
    no_play = {} if table.bets_by_hand else {table.game.play: 0}
    note = "" if table.bets_by_hand else "These amounts replace what the readers see. The pit is told."
    yield action("enter_bets", "Enter bets", *inputs, key=seat, explanation=note, seat=seat, amounts=no_play)
    if bets and table.bets_by_hand:
        nothing = {bet.name: 0 for bet in table.game.bets}
        yield action("enter_bets", "No bet", key=f"{seat}:none", seat=seat, amounts=nothing)


def _decisions(table: Table, seat: int, bets: Mapping[str, int]) -> Iterator[api.Action]:
    play, ante = table.game.play, bets[table.game.ante]
    label = table.rules.label(play)
    for times in reversed(table.street.multiples if table.street else ()):
        text = f"{label} {times}x: {display_amount(ante * times)}"
        yield action("enter_bets", text, key=f"{seat}:{times}x", seat=seat, amounts={play: ante * times})
    nothing = "Fold" if table.last_street else "Check"
    yield action("enter_bets", nothing, key=f"{seat}:none", seat=seat, amounts={play: 0})
    yield action(
        "enter_bets", "Other amount", amount(label, "amounts", play), key=seat, seat=seat, amounts={}
    )
