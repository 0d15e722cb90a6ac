"""An ended round as a row of moments, each with what was recorded and what the dealer then saw."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from dealer_assist import api
from dealer_assist.audit.story import Step, Story
from dealer_assist.pit.pages.narration import Hindsight, Told, tell
from dealer_assist.table.format import events as e
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.round.bet_checks import OpenBets
from dealer_assist.table.state import Table
from dealer_assist.view.felt import ended_felt
from dealer_assist.view.projection import project
from dealer_assist.view.step import step_of

_RUNS = (e.CardsDealt, e.CardEntered, e.BetsEntered)  # Several in a row make one moment.
_RECORDS = (e.RoundEnded, e.RoundCorrected)
_NOT_OF_THE_PLAY = (e.NoteAdded, e.RoundReviewed, e.RegistryChanged)


class Line(NamedTuple):
    step: Step
    told: Told
    by: str


class Moment(NamedTuple):
    title: str
    lines: list[Line]
    felt: api.Felt
    prompt: api.Prompt | None  # None once the round has ended.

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
    steps = [
        step for step in (*story.steps, *story.afterwards) if not isinstance(step.event, _NOT_OF_THE_PLAY)
    ]
    events = [step.event for step in steps]
    hindsight = Hindsight(
        {r.commitment: r for event in events if isinstance(event, e.CardsTurned) for r in event.reveals},
        {event.id: event.alert for event in events if isinstance(event, e.AlertRaised)},
        {event.id: event for event in events if isinstance(event, e.ApprovalAsked)},
    )
    moments, ended = [], None
    for group in _grouped(steps):
        lines = [_line(step, tell(step.event, step.table, hindsight), name_of) for step in group]
        for step in group:
            if isinstance(step.event, _RECORDS):
                ended = ended_felt(step.event.record, story.rules, story.settings)
        if ended:
            moments.append(Moment(_title(lines), lines, ended, None))
        else:
            view = recorded_view(group[-1].table, story.summary.table)
            moments.append(Moment(_title(lines), lines, view.felt, view.prompt))
    return moments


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
    same_request = (last.at_ms, last.request, last.author) == (step.at_ms, step.request, step.author)
    return same_request and not (isinstance(step.event, e.StepClosing) and last.table.round.stage)


def _is_right(event: e.Event) -> bool:
    return isinstance(event, e.PayoutChecked) and not event.check.wrong


def _line(step: Step, told: Told, name_of: Callable[[str], str]) -> Line:
    by = told.device or (name_of(step.author) if step.author else "Table")
    return Line(step, told, by + (f", approved by {name_of(step.approver)}" if step.approver else ""))


def _title(lines: list[Line]) -> str:
    first = lines[0]
    if isinstance(first.step.event, e.CardsDealt) and not first.told.irregular:
        return "Cards dealt"
    if any(isinstance(line.step.event, e.RoundSettled) for line in lines) and not first.told.irregular:
        return "Showdown"
    if isinstance(first.step.event, e.PayoutChecked):
        return "Wrong payout caught" if any(line.told.irregular for line in lines) else "Payouts checked"
    ends = (line for line in lines if isinstance(line.step.event, _RECORDS) and line.told.irregular)
    return next(ends, first).told.title
