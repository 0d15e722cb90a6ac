"""Where the readers cannot tell whether a chip lies on a spot, the dealer is asked. The next tap answers."""

from collections.abc import Iterable

from dealer_assist.table.format.stacks import BetSpot, ChipAnswer, Problem, Stack
from dealer_assist.table.refusals import require
from dealer_assist.table.state import Table


def unasked(table: Table, doubts: Iterable[Problem] = ()) -> tuple[Problem, ...]:
    """One for each spot, with those that still wait. None is asked twice, or about a bet that was entered."""
    to_read = set(table.open_spots) - {stack.spot for stack in table.round.entered}
    asked = {answer.spot for answer in table.round.answers}
    placed = {chip for answer in table.round.answers for chip in answer.chips}
    by_spot: dict[BetSpot, Problem] = {}
    for doubt in (*table.round.held_for, *doubts):
        spot = BetSpot(doubt.seat or 0, doubt.bet or "")
        # An answer about one of two spots that share a chip does for both.
        answered = placed.issuperset(doubt.chips) if doubt.chips else spot in asked
        if doubt.kind == "chip_in_doubt" and spot in to_read and not answered:
            by_spot.setdefault(spot, doubt)
    return tuple(by_spot.values())


def open_question(table: Table, felt: Iterable[Stack]) -> Problem | None:
    """With the amounts that the felt gives now."""
    if not (question := next(iter(unasked(table)), None)):
        return None
    lying = (chip for stack in felt if stack.spot == (question.seat, question.bet) for chip in stack.chips)
    uids = {chip.uid for chip in question.chips}
    return with_amounts(question, sum(chip.value for chip in lying if chip.uid not in uids))


def with_amounts(doubt: Problem, certain: int) -> Problem:
    return doubt.model_copy(
        update={"amount": certain, "right": (certain + sum(chip.value for chip in doubt.chips),)}
    )


def answer_to(table: Table, felt: Iterable[Stack], amount: int | None) -> ChipAnswer | None:
    """A tap that gives no amount leaves the question to the readers."""
    question = open_question(table, felt)
    require(amount is None or (question and amount in (question.amount, *question.right)), "moved_on")
    if question is None:
        return None
    there = None if amount is None else amount in question.right
    spot = BetSpot(question.seat or 0, question.bet or "")
    return ChipAnswer(seat=spot.seat, bet=spot.bet, chips=question.chips, there=there, amount=amount)


def as_answered(table: Table, seen: dict[BetSpot, Stack]) -> dict[BetSpot, Stack]:
    """An answer is about its chips alone, so the readers still follow the rest of the bet."""
    for answer in table.round.answers:
        for chip in answer.chips if answer.spot in seen else ():
            on = {spot for spot, stack in seen.items() if any(c.uid == chip.uid for c in stack.chips)}
            others = on - {answer.spot}
            if answer.there and not on:
                stack = seen[answer.spot]
                update = {"amount": stack.amount + chip.value, "chips": (*stack.chips, chip)}
                seen = seen | {answer.spot: stack.model_copy(update=update)}
            elif answer.there is not None and others and answer.spot in on:
                losers = others if answer.there else {answer.spot}
                seen = seen | {spot: _without(seen[spot], chip.uid) for spot in losers}
    return seen


def _without(stack: Stack, uid: str) -> Stack:
    chips = tuple(chip for chip in stack.chips if chip.uid != uid)
    return stack.model_copy(update={"amount": sum(chip.value for chip in chips), "chips": chips})
