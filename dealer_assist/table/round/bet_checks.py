"""What the open step would lock, and what is wrong with it. Serves the live view and the close alike."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dealer_assist.core.money import smallest_unit
from dealer_assist.table.format.stacks import BetSpot, Problem, ProblemKind, Stack
from dealer_assist.table.round.chip_questions import as_answered
from dealer_assist.table.state import Table


class OpenBets(NamedTuple):
    stacks: tuple[Stack, ...]
    problems: tuple[Problem, ...]
    folds: tuple[int, ...]


def open_bets(table: Table, felt: Iterable[Stack]) -> OpenBets:
    round_ = table.round
    seen = {} if table.bets_by_hand else as_answered(table, {stack.spot: stack for stack in felt})
    entered = {stack.spot: stack.amount for stack in round_.entered}
    accepted = {stack.spot: stack.amount for stack in round_.accepted}

    stacks: dict[BetSpot, Stack] = {}
    problems: list[Problem] = []
    for spot in table.open_spots:
        stack = seen.get(spot) or Stack(seat=spot.seat, bet=spot.bet, amount=0)
        if spot in entered:
            stack = stack.model_copy(update={"amount": entered[spot], "by_hand": True})
        elif spot not in seen and not table.bets_by_hand:
            problems.append(_problem("unread", stack))
        if accepted.get(spot) == stack.amount:
            stack = stack.model_copy(update={"accepted": True})
        stacks[spot] = stack

    uids = Counter(chip.uid for stack in stacks.values() for chip in stack.chips)
    problems += (problem for stack in stacks.values() for problem in _chip_problems(table, stack, uids))
    # A seat whose amounts are in doubt gets no advice on their size.
    in_doubt = {problem.seat for problem in problems}
    sure = [stack for stack in stacks.values() if stack.seat not in in_doubt]
    problems += (problem for stack in sure if (problem := _size_problem(table, stack, stacks)))

    if not round_.stage and not problems and not any(stack.amount for stack in stacks.values()):
        problems.append(Problem(kind="no_bets"))
    folds = tuple(stack.seat for stack in sure if table.last_street and not stack.amount)
    # An accepted Blind of nothing is kept, since the record must say that it was accepted.
    placed = tuple(s for s in stacks.values() if s.amount or (s.accepted and _ante(table, s, stacks)))
    return OpenBets(placed, tuple(sorted(problems, key=lambda problem: problem.seat or 0)), folds)


def _chip_problems(table: Table, stack: Stack, uids: Counter[str]) -> Iterator[Problem]:
    statuses = {chip.status for chip in stack.chips}
    if "blocked" in statuses and not stack.accepted:
        yield _problem("blocked_chip", stack)
    if stack.by_hand or stack.accepted:
        return
    said = {answer.spot: answer.amount for answer in table.round.answers}.get(stack.spot)
    if "unknown" in statuses:
        yield _problem("unknown_chip", stack)
    elif any(uids[chip.uid] > 1 for chip in stack.chips):
        yield _problem("shared_chip", stack)
    elif said is not None and said != stack.amount:
        yield _problem("unlike_answer", stack, said)
    elif table.round.cutoff is not None:
        before = next((old.amount for old in table.round.cutoff if old.spot == stack.spot), 0)
        if before != stack.amount:
            yield _problem("changed_after_card", stack, before)


def _size_problem(table: Table, stack: Stack, stacks: dict[BetSpot, Stack]) -> Problem | None:
    bet, ante = table.game.bet_named[stack.bet], _ante(table, stack, stacks)
    if stack.amount and bet.role == "play" and not table.street:
        return _problem("too_early", stack, 0)
    if stack.amount and not ante:
        return _problem("no_ante", stack, 0)
    if not table.round.stage and stack.amount % smallest_unit(table.settings.currency):
        return _problem("unpayable", stack)
    if stack.accepted:
        return None
    if bet.role == "blind" and stack.amount != ante:
        return _problem("unequal", stack, ante)
    if stack.amount and table.street:
        right = [ante * times for times in table.street.multiples]
        return None if stack.amount in right else _problem("wrong_size", stack, *right)
    limit = table.settings.limits.on(bet)
    if stack.amount and limit and not limit.min <= stack.amount <= limit.max:
        return _problem("outside_limits", stack, limit.min if stack.amount < limit.min else limit.max)
    return None


def _ante(table: Table, stack: Stack, stacks: dict[BetSpot, Stack]) -> int:
    ante = table.game.ante
    return (
        table.round.bets(stack.seat)[ante] if table.round.stage else stacks[BetSpot(stack.seat, ante)].amount
    )


def _problem(kind: ProblemKind, stack: Stack, *right: int) -> Problem:
    return Problem(kind=kind, seat=stack.seat, bet=stack.bet, amount=stack.amount, right=right)
