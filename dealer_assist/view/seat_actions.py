"""What the dealer can do for one seat."""

from collections.abc import Iterator, Mapping, Sequence

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.table import commands as c
from dealer_assist.table.format.stacks import BetSpot, Problem
from dealer_assist.table.round.corrections import can_add_or_remove
from dealer_assist.table.round.dealer_bets import open_beside
from dealer_assist.table.round.paying import (
    holds_round,
    large_payouts,
    seats_with_chips_moved,
    signed_together,
    unconfirmed_seats,
    unverified_seats,
)
from dealer_assist.table.rows import is_open
from dealer_assist.table.settings import Limits
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action, amount, bet_amounts
from dealer_assist.wording.formats import money
from dealer_assist.wording.games import game_text, label_of
from dealer_assist.wording.language import N_, remembered, say
from dealer_assist.wording.reasons import NOBODY_PLAYS, SEAT_NOT_ENTERED
from dealer_assist.wording.terms import payout_text

_ACCEPTABLE = ("outside_limits", "unequal", "wrong_size", "blocked_chip")
_ROUND_AMOUNTS = tuple(tenths * 10**power for power in range(12) for tenths in (10, 15, 20, 25, 50))
_USUAL_AMOUNTS = 7


def confirm_seat(table: Table, seat: int | None = None) -> api.Action | None:
    """For one seat, or with None for all that remain."""
    seats = unconfirmed_seats(table, seat)
    waiting = unverified_seats(table)
    if not seats or any(holds_round(table, each.seat) or each.seat in waiting for each in seats):
        return None
    label = say("Seat {seat} done", seat=seat) if seat else say("Confirm all") if seats[1:] else ""
    large = large_payouts(table, seats)
    role = table.settings.controls.signer_of(max((payout.weight for payout in large), default=0))
    signed_for = " ".join(map(payout_text, large))
    return action(c.Confirm, key=seat, label=label, approver=role, explanation=signed_for, seat=seat)


def signature_due(table: Table, seat: int | None = None) -> api.Action | None:
    """For this seat, or with None for the first that waits for one: a jackpot, then in paying order."""
    large = large_payouts(table, unconfirmed_seats(table, seat))
    if not (large and table.is_paying):
        return None
    payout = min(large, key=lambda each: (each.from_meter == 0, table.paying_order.index(each.seat)))
    if payout.seat in unverified_seats(table):
        return None
    role = table.settings.controls.signer_of(payout.weight)
    check = say("Check the cards on the felt against these.") if payout.seat in table.jackpot_seats else ""
    label, together = "", signed_together(table, payout.seat)
    if together[1:]:
        label = say("Signature for {count} seats", count=len(together))
        if all(each.from_meter == 0 for each in together) and (bet := table.game.meter_bet) and bet.extra:
            label = say("Signature for {extra}", extra=game_text(bet.extra.label))
    return action(
        c.SignPayout, key=payout.seat, label=label, approver=role, explanation=check, seat=payout.seat
    )


def override_payout(seat: int) -> api.Action:
    return action(c.OverridePayout, key=seat, seat=seat)


def seat_actions(
    table: Table, seat: int, bets: Mapping[str, int], problems: Sequence[Problem]
) -> tuple[api.Action, ...]:
    actions: list[api.Action] = []
    if is_open(c.EnterBets, table):
        actions += (each for problem in problems for each in _rulings(table, problem))
        if not table.round.stage:
            actions += _first_bets(
                seat, tuple(bets.items()), table.rules, table.settings.limits, table.bets_by_hand
            )
        elif BetSpot(seat, table.game.play) in table.open_spots:
            actions += _decisions(table, seat, bets)
    beside = (
        [bet for bet in open_beside(table, seat) if bets.get(bet)] if is_open(c.BetForDealer, table) else []
    )
    if beside:
        lying = {stack.bet: stack.amount for stack in table.round.dealer_bets if stack.seat == seat}
        inputs = (
            amount(label_of(table.rules, bet), "amounts", bet, value=lying.get(bet, 0)) for bet in beside
        )
        actions.append(action(c.BetForDealer, *inputs, key=seat, seat=seat, amounts={}))
    actions += filter(None, [signature_due(table, seat)])
    if holds_round(table, seat) and is_open(c.OverridePayout, table):
        actions.append(override_payout(seat))
    if is_open(c.CorrectBets, table):
        locked, movable = table.round.bets(seat), can_add_or_remove(table, seat)
        if locked or movable:
            actions.append(_correction(seat, tuple(locked.items()), table.rules))
        if locked and movable and table.round.seats[1:] and seat not in seats_with_chips_moved(table):
            actions.append(_removal(seat, tuple(locked), table.rules))
    return tuple(actions)


def _entry(seat: int, key: str, label: str, amounts: Mapping[str, int]) -> api.Action:
    return action(c.EnterBets, key=f"{seat}:{key}", label=label, seat=seat, amounts=amounts)


def _rulings(table: Table, problem: Problem) -> Iterator[api.Action]:
    seat, bet, placed = problem.seat or 0, problem.bet or "", problem.amount
    named = {"bet": label_of(table.rules, bet), "amount": money(placed)}
    if problem.kind == "changed_after_card":
        before = problem.right[0]
        yield _entry(seat, f"{bet}:in_time", say("In time: {bet} {amount}", **named), {bet: placed})
        late = say("Late: {bet} stays {amount}", bet=named["bet"], amount=money(before))
        yield _entry(seat, f"{bet}:late", late, {bet: before})
    if problem.kind in _ACCEPTABLE:
        yield action(
            c.AcceptBet, key=f"{seat}:{bet}:{placed}", named=named, seat=seat, bet=bet, amount=placed
        )


@remembered
def _first_bets(
    seat: int, placed: tuple[tuple[str, int], ...], rules: Rules, limits: Limits, by_hand: bool
) -> tuple[api.Action, ...]:
    game, bets = rules.definition, dict(placed)
    blind = game.bet_on.get("blind") if by_hand else None
    inputs = []
    for bet in game.bets:
        if bet.role == "play" or bet is blind:
            continue
        label, limit = label_of(rules, bet.name), limits.on(bet)
        usual = _usual_amounts(limit.min, limit.max) if limit else ()
        asked = amount(label, "amounts", bet.name, value=bets.get(bet.name, 0), usual=usual)
        if bet.meter:
            asked = asked.model_copy(update={"fixed": True})
        if bet.role == "ante" and blind:
            both = say("{ante} and {blind}", ante=label, blind=label_of(rules, blind.name))
            asked = asked.model_copy(update={"label": both, "also": (("amounts", blind.name),)})
        inputs.append(asked)
    # With readers the Play spot is read at the start too, and entering the seat must cover it.
    no_play = {} if by_hand else {game.play: 0}
    note = "" if by_hand else say("These amounts replace what the readers see. The pit is told.")
    entry = action(c.EnterBets, *inputs, key=seat, explanation=note, seat=seat, amounts=no_play)
    if bets and by_hand:
        return entry, _entry(seat, "none", say("No bet"), dict.fromkeys(game.bet_named, 0))
    return (entry,)


def _usual_amounts(least: int, most: int) -> tuple[int, ...]:
    above = (amount for amount in _ROUND_AMOUNTS if least < amount <= most and not amount % least)
    return (least, *above)[:_USUAL_AMOUNTS]


def play_buttons(table: Table, seat: int, bets: Mapping[str, int]) -> Iterator[api.Action]:
    """By hand, each size of the Play bet is one tap, and the same tap takes it back."""
    play, street = table.game.play, table.street
    if (
        street
        and table.bets_by_hand
        and BetSpot(seat, play) in table.open_spots
        and is_open(c.EnterBets, table)
    ):
        for times in street.multiples:
            amount = bets[table.game.ante] * times
            chosen = bets.get(play) == amount
            entry = _entry(seat, f"button:{times}x", f"{times}x", {play: 0 if chosen else amount})
            yield entry.model_copy(update={"chosen": chosen})


@remembered
def _correction(seat: int, bets: tuple[tuple[str, int], ...], rules: Rules) -> api.Action:
    inputs = bet_amounts(dict(bets), rules)
    if bets:
        return action(c.CorrectBets, *inputs, key=seat, seat=seat)
    reasons = [SEAT_NOT_ENTERED]
    return action(c.CorrectBets, *inputs, key=seat, label=say("Add this seat"), reasons=reasons, seat=seat)


@remembered
def _removal(seat: int, bets: tuple[str, ...], rules: Rules) -> api.Action:
    message, collected = N_("Only if seat {seat} holds no cards. Return its bets."), ""
    if (bet := rules.definition.meter_bet) and bet.name in bets:
        message = N_("Only if seat {seat} holds no cards. Return its bets, and its {bet} from the tray.")
        collected = label_of(rules, bet.name)
    return action(
        c.CorrectBets,
        key=f"{seat}:remove",
        label=say("Remove this seat"),
        explanation=say(message, seat=seat, bet=collected),
        reasons=[NOBODY_PLAYS],
        seat=seat,
        amounts=dict.fromkeys(bets, 0),
    )


def _decisions(table: Table, seat: int, bets: Mapping[str, int]) -> Iterator[api.Action]:
    play, ante = table.game.play, bets[table.game.ante]
    label = label_of(table.rules, play)
    for times in reversed(table.street.multiples if table.street else ()):
        text = say("{bet} {times}x: {amount}", bet=label, times=times, amount=money(ante * times))
        yield _entry(seat, f"{times}x", text, {play: ante * times})
    yield _entry(seat, "none", say("Fold") if table.last_street else say("Check"), {play: 0})
    other = amount(label, "amounts", play)
    yield action(c.EnterBets, other, key=seat, label=say("Other amount"), seat=seat, amounts={})
