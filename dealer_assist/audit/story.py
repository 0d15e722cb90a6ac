"""One ended round as it happened, and settled again from its raw events."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field, InstanceOf, field_serializer
from sqlite_utils import Database

from dealer_assist.audit.resettling import correction_faults, reveal_faults, round_faults
from dealer_assist.core.errors import InputError
from dealer_assist.core.model import Model
from dealer_assist.games import Result, Rules, settle
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Entry, entries_about, latest_entries
from dealer_assist.journal.epochs import entries_between, leads_to, records_so_far, round_so_far
from dealer_assist.journal.reading import event_in, record_in
from dealer_assist.journal.search.around_a_round import (
    answer_to,
    end_of_differences,
    later_requests,
    rounds_without_stub_count,
    since_last_round,
    standing_faults,
)
from dealer_assist.journal.search.contexts import configuration_at, context_at
from dealer_assist.journal.search.meters import kept_meters, level_at
from dealer_assist.journal.search.rounds import RoundSummary, summary_of
from dealer_assist.table.apply import apply
from dealer_assist.table.format import events as e
from dealer_assist.table.format.meters import Meter, Win, win_key
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.records import EndedRound, Tray
from dealer_assist.table.settings import Settings
from dealer_assist.table.state import Round, Table
from dealer_assist.view.events import event_document
from dealer_assist.wording.phrases import Phrased, phrase


class Step(Model):
    """One entry."""

    epoch: int
    sequence: int
    at_ms: int
    kind: str
    author: str | None  # A staff id. None for a device or the table itself.
    approver: str | None
    request: str | None
    event: InstanceOf[e.Event]
    hash: str
    intact: bool  # Whether it matches its hash, and chains to the step before.
    # The table after it, for drawing. What is in its tray, and other rounds' alerts and debts, are left out.
    table: Annotated[InstanceOf[Table], Field(exclude=True, repr=False)]

    @field_serializer("event")
    def _in_words(self, event: e.Event) -> dict[str, Any]:
        return event_document(event, self.table.rules)


class Story(Model):
    summary: RoundSummary
    rules: Rules
    settings: Settings
    faults: tuple[Step, ...]  # Of devices that were out of order when it began.
    steps: tuple[Step, ...]  # Up to the round's end.
    afterwards: tuple[Step, ...]  # Corrections, requests, debts, notes, and alerts raised or closed later.
    revisions: tuple[EndedRound, ...]  # The first is what was paid at the table.
    # Entries of other rounds at which format 1 forgot a difference that was not marked paid.
    forgotten: Annotated[tuple[Step, ...], Field(exclude=True)]
    # Whether the betting began with nothing left over from earlier rounds.
    clean_start: Annotated[bool, Field(exclude=True)]
    # A floor keeps what its table forgot in a restore: the round itself, or other ways that it went on.
    lost_in_restore: bool = False
    lost_branches: tuple["Story", ...] = ()


class Resettlement(Model):
    agrees: bool
    faults: tuple[Phrased, ...]
    played: Result | None  # From the turned cards and locked bets. None for a void round.
    latest: Result | None  # The same, or from the last correction's cards and bets.


def story_of(db: Database, table_id: str, number: int, epoch: int | None = None) -> Story | None:
    """None unless the round has ended."""
    summary = summary_of(db, table_id, number, epoch)
    if summary is None:
        return None
    about = entries_about(db, table_id, number)
    ending = next(
        (each for each in about if (each.kind, each.epoch) == (e.RoundEnded.KIND, summary.epoch)), None
    )
    if ending is None:
        raise StorageError(
            f"round {number} of table {table_id} is in the search tables, but not in the journal"
        )
    first = round_so_far(db, ending)[0]

    table, previous, steps, faults = _table_before(db, first, summary), first.previous, [], []
    for entry in standing_faults(db, first):
        event = event_in(entry)
        table = apply(table, event)
        faults.append(_step(entry, event, table))
    for entry in entries_between(db, first, ending):
        event = event_in(entry)
        table = _after(db, table, entry, event)
        step = _step(entry, event, table, entry.previous == previous)
        if entry.round in (None, number) or not step.intact:
            steps.append(step)
        previous = entry.hash
    played = Story(
        summary=summary,
        rules=table.rules,
        settings=table.settings,
        faults=tuple(faults),
        steps=tuple(steps),
        afterwards=(),
        revisions=(record_in(ending),),
        forgotten=(),
        clean_start=not any(map(_is_left_over, since_last_round(db, first))),
    )
    newest = next(latest_entries(db, table_id, 1))
    lost = not leads_to(db, ending, newest)
    later = _later(db, ending, about, steps)
    story, *others = (
        _going_on(db, played, table, each) for each in _branches(db, later, None if lost else newest)
    )
    return story.model_copy(update={"lost_in_restore": lost, "lost_branches": tuple(others)})


def _branches(db: Database, later: list[Entry], tip: Entry | None) -> Iterator[list[Entry]]:
    """First the entries that lead to `tip`. Each of the others is on one of the further ways."""
    left = later
    while True:
        end = tip or max(left, default=None)
        way = [each for each in later if end and leads_to(db, each, end)]
        yield way
        left, tip = [each for each in left if each not in way], None
        if not left:
            return


def _going_on(db: Database, played: Story, table: Table, later: list[Entry]) -> Story:
    afterwards, forgotten = [], []
    for entry in later:
        event = event_in(entry)
        if isinstance(event, e.BetsLocked | e.TableClosed):
            table = replace(table, owed={})
            forgotten.append(_step(entry, event, table))
        else:
            table = _after(db, table, entry, event)
            afterwards.append(_step(entry, event, table))
    corrected = (step.event.record for step in afterwards if isinstance(step.event, e.RoundCorrected))
    revisions = (*played.revisions, *corrected)
    return played.model_copy(
        update={"afterwards": tuple(afterwards), "forgotten": tuple(forgotten), "revisions": revisions}
    )


def _after(db: Database, table: Table, entry: Entry, event: e.Event) -> Table:
    """A story leaves out other rounds, so a meter that moves is first put where they had left it."""
    if isinstance(event, e.MeterMoved):
        terms = {each.terms.id: each.terms for each in kept_meters(db)}.get(event.meter)
        if terms is None:
            raise StorageError(f"the journal does not show the opening of the meter {event.meter}")
        wins = {win_key(event.table, event.claim): Win(stood_at=0)}  # In case it is one that goes back.
        table = _with_meter(db, table, entry, Meter(terms=terms, wins=wins))
    return apply(table, event)


def _with_meter(db: Database, table: Table, entry: Entry, meter: Meter) -> Table:
    """As it stood before that entry."""
    level = level_at(db, entry.table_id, meter.terms.id, entry.epoch, entry.sequence - 1)
    return replace(table, meters=table.meters | {meter.terms.id: meter.model_copy(update=level._asdict())})


def settle_again(story: Story) -> Resettlement:
    """Checks this round alone. Only `verify` shows that its entries belong in the journal."""
    faults: list[str] = [
        phrase(
            "entry {epoch}:{sequence} does not fit the hash chain", epoch=step.epoch, sequence=step.sequence
        )
        for step in (*story.steps, *story.afterwards)
        if not step.intact
    ]
    before = story.steps[0].table
    for step in story.steps[1:]:
        if isinstance(step.event, e.CardsTurned):
            faults += reveal_faults(before, step.event)
        faults += round_faults(before, step.event)
        deal, before = before.deal, step.table
    corrections = (step.event for step in story.afterwards if isinstance(step.event, e.RoundCorrected))
    for earlier, correction in zip(story.revisions, corrections, strict=False):
        faults += correction_faults(earlier, story.rules, correction)

    played = latest = None
    if story.revisions[0].result and len(story.steps) > 1:
        try:
            played = latest = settle(deal, story.rules, meter_may_follow=True)
            if story.revisions[1:]:
                latest = settle(story.revisions[-1].deal, story.rules, meter_may_follow=True)
        except InputError as error:
            faults.append(phrase("it cannot be settled: {faults}", faults="; ".join(error.faults)))
    return Resettlement(agrees=not faults, faults=tuple(dict.fromkeys(faults)), played=played, latest=latest)


def _table_before(db: Database, first: Entry, summary: RoundSummary) -> Table:
    context = context_at(db, first.table_id, first.epoch, first.sequence)
    dealer = context.dealer and Person(id=context.dealer, name=context.dealer_name or "", role="dealer")
    table = Table(day=summary.day, shift=context.shift, dealer=dealer or None, round=Round(summary.number))
    if configured := configuration_at(db, first.table_id, first.epoch, first.sequence):
        table = apply(table, configured)
    if (terms := table.meter_terms) and not terms.shared:  # The record has it even if nobody staked.
        table = _with_meter(db, table, first, Meter(terms=terms))
    uncounted = rounds_without_stub_count(db, first, table.settings.controls.stub_count_rounds)
    return replace(table, tray=Tray(opening=0), rounds_since_stub_count=uncounted)


def _is_left_over(entry: Entry) -> bool:
    if entry.kind == e.RoundEnded.KIND:
        return record_in(entry).status == "void"
    if entry.kind == e.RoundCorrected.KIND:
        return getattr(event_in(entry), "corrects", True)
    return entry.kind == e.DebtsBooked.KIND


def _later(db: Database, ending: Entry, about: list[Entry], steps: list[Step]) -> list[Entry]:
    """Oldest first."""

    def is_its_own(entry: Entry) -> bool:
        return records_so_far(db, entry._replace(round=ending.round))[:1] == [ending]

    own = [each for each in (*about, *later_requests(db, ending)) if each > ending and is_its_own(each)]
    asks = dict.fromkeys(steps[-1].table.asks, ending)
    asks |= {ask.id: each for each in own if isinstance(ask := event_in(each), e.ApprovalAsked)}
    answers = (answer_to(db, entry, id) for id, entry in asks.items())
    closers = (end_of_differences(db, each) for each in (ending, *own) if _owes(each))
    others = (each for each in (*answers, *closers) if each and each.kind != e.DebtsBooked.KIND)
    return sorted({*own, *others})


def _owes(entry: Entry) -> bool:
    kinds = (e.RoundEnded.KIND, e.RoundCorrected.KIND)
    return entry.kind in kinds and bool(getattr(event_in(entry), "owed", None))


def _step(entry: Entry, event: e.Event, table: Table, chained: bool = True) -> Step:
    fields = {name: value for name, value in entry._asdict().items() if name in Step.model_fields}
    return Step(**fields, event=event, intact=chained and entry.is_intact, table=table)
