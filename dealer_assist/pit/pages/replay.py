"""An ended round as a row of moments, each with what was recorded and what the dealer then saw."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from dealer_assist import api
from dealer_assist.audit.story import Step, Story
from dealer_assist.pit.pages.narration import Hindsight, Told, tell
from dealer_assist.pit.pages.outcomes import Outcomes, time_in
from dealer_assist.table.format import events as e
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.round.bet_checks import OpenBets
from dealer_assist.table.state import Table
from dealer_assist.view.alerts import tampered_spots
from dealer_assist.view.felt import ended_felt
from dealer_assist.view.projection import project
from dealer_assist.view.step import step_of
from dealer_assist.wording.language import say

_RUNS = (e.CardsDealt, e.CardEntered, e.BetsEntered)  # Several in a row make one moment.
_RECORDS = (e.RoundEnded, e.RoundCorrected)
_NOT_OF_THE_PLAY = (e.NoteAdded, e.RoundReviewed, e.RegistryChanged)


class Line(NamedTuple):
    step: Step
    told: Told
    by: str
    time: str
    outcomes: list[str]


class Moment(NamedTuple):
    title: str
    lines: list[Line]
    felt: api.Felt
    prompt: api.Prompt | None  # None where the journal does not show what the screen said.
    ended: bool

    @property
    def irregular(self) -> bool:
        return any(line.told.irregular or not line.step.intact for line in self.lines)


def recorded_view(table: Table, table_id: str) -> api.TableView:
    """The journal holds chips from when they are locked, so open spots are drawn empty."""
    view = project(table, table_id, [Stack(seat=seat, bet=bet, amount=0) for seat, bet in table.open_spots])
    waiting = {spot.seat for spot in table.open_spots}
    unknown = {"status": "", "folds": False}
    seats = tuple(
        seat.model_copy(update=unknown) if seat.seat in waiting else seat for seat in view.felt.seats
    )
    held = OpenBets((), table.round.held_for, table.round.folds_shown)
    prompt = step_of(table, held, (), {}).prompt if held.problems else view.prompt
    return view.model_copy(update={"felt": view.felt.model_copy(update={"seats": seats}), "prompt": prompt})


def moments_of(story: Story, name_of: Callable[[str], str]) -> list[Moment]:
    every = (*story.faults, *story.steps, *story.afterwards)
    steps = [step for step in every if not isinstance(step.event, _NOT_OF_THE_PLAY)]
    lines = lines_of(story, steps, name_of)
    groups = [*([step] for step in story.faults), *_grouped(steps[len(story.faults) :])]
    moments, ended = [], None
    for group, following in zip_longest(groups, groups[1:]):
        own, last = [lines[step.hash] for step in group], group[-1]
        for step in group:
            if isinstance(step.event, _RECORDS):
                ended = ended_felt(step.event.record, story.rules, story.settings)
        if ended:
            moments.append(Moment(_title(own), own, ended, None, ended=True))
        else:
            view = recorded_view(last.table, story.summary.table)
            shown = _screen_is_known(story, last) and not _in_one_step(last, following[0])
            moments.append(Moment(_title(own), own, view.felt, view.prompt if shown else None, ended=False))
    return moments


def lines_of(story: Story, steps: list[Step], name_of: Callable[[str], str]) -> dict[str, Line]:
    """By each entry's hash."""
    events = [step.event for step in steps]
    hindsight = Hindsight(
        {r.commitment: r for event in events if isinstance(event, e.CardsTurned) for r in event.reveals},
        {event.id: event.alert for event in events if isinstance(event, e.AlertRaised)},
        {event.id: event for event in events if isinstance(event, e.ApprovalAsked)},
        story.revisions,
    )
    outcomes, lines = Outcomes(story, name_of), {}
    for before, step in pairwise([steps[0], *steps]):
        told = tell(step.event, before.table, step.table, hindsight)
        by = told.device or (name_of(step.author) if step.author else say("Table"))
        if step.approver:
            by = say("{author}, approved by {approver}", author=by, approver=name_of(step.approver))
        lines[step.hash] = Line(step, told, by, time_in(story, step.at_ms), outcomes.of(step))
    return lines


def _screen_is_known(story: Story, step: Step) -> bool:
    """A cue can follow from what the journal lacks: chips not yet locked, or a device's state just then."""
    table, ending = step.table, story.steps[-1].event
    if not (isinstance(ending, e.RoundEnded) and ending.screen == e.SCREEN):
        return False
    if table.phase == "stopped":
        return True
    if table.phase == "betting" and (table.last_record or table.favours_player or not story.clean_start):
        return isinstance(step.event, e.StepHeld) and not table.favours_player
    if table.round.held_for and not isinstance(step.event, e.StepHeld):
        return table.phase == "closing"
    card_fault = any(fault.reads == "cards" for fault in table.faults.values())
    if card_fault and table.phase in ("betting", "dealing") and not table.cards_by_hand:
        return False
    return step not in story.faults and not tampered_spots(table)


def _in_one_step(step: Step, following: Step) -> bool:
    """Then no screen was drawn between them."""
    by_card = isinstance(following.event, e.StepClosing) and following.event.by_card
    return by_card and step.at_ms == following.at_ms


def _grouped(steps: Iterable[Step]) -> Iterator[list[Step]]:
    group: list[Step] = []
    for step in steps:
        if group and not _goes_on(group[-1], step):
            yield group
            group = []
        group.append(step)
    yield group


def _goes_on(last: Step, step: Step) -> bool:
    if last.table.phase == "closing":  # The scan belongs to the tap that asked for it.
        return isinstance(step.event, e.BetsLocked | e.StepHeld)
    if isinstance(step.event, e.CardsTurned | e.SeatsSettled | e.RoundSettled | e.RoundEnded):
        return last.at_ms == step.at_ms
    if _is_right(last.event) and _is_right(step.event):
        return True
    if isinstance(step.event, _RUNS):
        return last.kind == step.kind and last.author == step.author
    if isinstance(step.event, e.MeterAnswered) and step.table.settings.shared_meter:
        return False
    same_request = (last.at_ms, last.request, last.author) == (step.at_ms, step.request, step.author)
    return same_request and not (isinstance(step.event, e.StepClosing) and last.table.round.stage)


def _is_right(event: e.Event) -> bool:
    return isinstance(event, e.PayoutChecked) and event.check.verdict == "right"


def _title(lines: list[Line]) -> str:
    first = lines[0]
    if isinstance(first.step.event, e.CardsDealt) and not first.told.irregular:
        return say("Cards dealt")
    if isinstance(first.step.event, e.MeterAnswered):
        return say("Prize's amount received")
    settled = [line.step.event for line in lines if isinstance(line.step.event, e.RoundSettled)]
    if settled and not first.told.irregular:
        return say("Showdown, with a jackpot") if settled[-1].result.prizes else say("Showdown")
    if isinstance(first.step.event, e.PayoutChecked):
        checks = [line.step.event.check for line in lines if isinstance(line.step.event, e.PayoutChecked)]
        if any(check.wrong for check in checks):
            return say("Wrong payout caught")
        return (
            say("Payouts checked")
            if all(c.verdict == "right" for c in checks)
            else say("Payout not verified")
        )
    if deferred := [line for line in lines if getattr(line.step.event, "owed", None) is True]:
        return deferred[0].told.title
    ends = (line for line in lines if isinstance(line.step.event, _RECORDS) and line.told.irregular)
    return next(ends, first).told.title
