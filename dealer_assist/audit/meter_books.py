"""Whether a keeper's entries are those that the ledger makes of the tables' reports, each once."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import get_args

from sqlite_utils import Database

from dealer_assist.audit.faults import Fault, fault_at
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.meter_reports import is_from_lost_record, readings_of, unbooked
from dealer_assist.journal.registry_changes import registry_changes, role_at
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Context, Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.meters import Source, chain_key
from dealer_assist.table.format.registries import RegistryChange
from dealer_assist.table.meter import ledger
from dealer_assist.table.readings import MeterReported
from dealer_assist.table.refusals import Refusal
from dealer_assist.table.state import Table
from dealer_assist.wording.formats import money
from dealer_assist.wording.phrases import Phrase, phrase

_Way = list[e.Event]  # The entries of one booking that are still to come.
_NOT_BY_THE_RULES = phrase("the meter's entry is not what its rules make of the entries before it")


class MeterBooks:
    """It is given the meter's entries alone, so other play costs it nothing."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._ways: list[_Way] = [[]]  # On a floor a booking can have more than one.
        self._answers: list[tuple[Entry, e.MeterAnswered]] = []  # From a floor.
        self._prizes: dict[tuple[str, str], int] = {}  # The desk's last, by table and claim.
        self.taken_over = 0  # Prizes whose amount the desk has only from their tables.

    def faults(self, before: Table, entry: Entry, event: e.MeterEvent) -> Iterator[str]:
        if entry.table_id == DESK and isinstance(event, e.MeterMoved) and event.reason == "prize":
            self._prizes[event.table, event.claim] = event.stood_at
        if self._goes_on_with(event):
            return
        if not all(self._ways):
            yield from self._begin(before, entry, event)
            return
        yield _NOT_BY_THE_RULES
        self._ways = [way[1:] for way in self._ways]
        if isinstance(event, e.MeterStaked | e.MeterClaimed):
            yield from self._begin(before, entry, event)

    def unfinished(self) -> Iterator[str]:
        """Where no booking can be under way."""
        if all(self._ways):
            yield phrase("a movement of the meter is missing")
        self._ways = [[]]

    def answer_faults(self, desk: Table) -> Iterator[Fault]:
        """In a floor's journal, after all its entries. `desk` is the state that they lead to."""
        for entry, answer in self._answers:
            prize = self._prizes.get((entry.table_id, answer.claim))
            if is_from_lost_record(self._db, answer):
                self.taken_over += 1
                is_booked = desk.booked.get(chain_key(entry.table_id, entry.epoch), 0) >= entry.sequence
                if not (is_booked and prize):
                    continue
            if prize != answer.amount:
                text = (
                    phrase(
                        "it has the meter at {amount}, but the floor booked {other_amount}",
                        amount=Phrase.of(money, answer.amount),
                        other_amount=Phrase.of(money, prize),
                    )
                    if prize
                    else phrase(
                        "it has the meter at {amount}, but the floor has booked no such prize",
                        amount=Phrase.of(money, answer.amount),
                    )
                )
                yield fault_at(entry, "meter", text)

    def _goes_on_with(self, event: e.MeterEvent) -> bool:
        rests = [way[1:] for way in self._ways if way and way[0] == event]
        self._ways = rests or self._ways
        return bool(rests)

    def _begin(self, before: Table, entry: Entry, event: e.MeterEvent) -> Iterator[str]:
        self._ways = [[]]
        match event:
            case e.MeterStaked() | e.MeterClaimed() if event.terms.shared:
                return
            case e.MeterAnswered() if (claim := before.open_claims.get(event.claim)) and claim.terms.shared:
                self._answers.append((entry, event))
                return
            case e.MeterStaked():
                self._ways = [_way(before, partial(ledger.book_stakes, staked=event))]
                return
            case e.MeterClaimed():
                self._ways = [_way(before, partial(_answer, claim=event))]
                return
            case e.MeterOpened() if _may_open(before, entry, event):
                self._ways = [_way(before, partial(ledger.open_meter, terms=event.terms))]
            case e.MeterMoved(reason="adjustment"):
                if not _is_signed_by_a_manager(self._db, entry):
                    yield phrase("the meter was adjusted without a manager's signature")
                command = c.AdjustMeter.model_construct(
                    meter=event.meter, amount=event.amount, reserve=event.reserve, reason=event.note
                )
                self._ways = [_way(before, partial(ledger.adjust_meter, command=command))]
            case e.MeterMoved() if event.source and entry.table_id == DESK:
                yield from self._begin_booking(before, event, event.source)
                return
        if not self._goes_on_with(event):
            self._ways = [[]]
            yield _NOT_BY_THE_RULES

    def _begin_booking(self, desk: Table, move: e.MeterMoved, source: Source) -> Iterator[str]:
        chain = chain_key(move.table, source.epoch, source.fork)
        for report in unbooked(self._db, move.table, desk.booked):
            if report.chain == chain and report.entry.sequence > source.sequence:
                break
            ways = [_booking(desk, each) for each in readings_of(self._db, report, desk.meters)]
            if report.source == source:
                self._ways = ways
                if not self._goes_on_with(move):
                    self._ways = [ways[0][1:]]
                    yield _NOT_BY_THE_RULES
                return
            if all(ways) and (report.chain == chain or report.fork):
                place = f"{report.entry.epoch}:{report.entry.sequence}"
                yield phrase(
                    "entry {place} of table {table} was passed over, and never reached the meter",
                    place=place,
                    table=move.table,
                )
        place = f"{source.epoch}:{source.sequence}"
        yield phrase(
            "it books entry {place} of table {table} again, or one that is not in this journal",
            place=place,
            table=move.table,
        )


def count_unbooked(db: Database, table: str, desk: Table) -> int:
    reports = unbooked(db, table, desk.booked)
    return sum(bool(_booking(desk, readings_of(db, each, desk.meters)[0])) for each in reports)


def _is_signed_by_a_manager(db: Database, entry: Entry) -> bool:
    """A journal that the engine alone has written has names, but no accounts."""
    signers = [each for each in (entry.author, entry.approver) if each]
    if not any(registry_changes(db, entry.table_id, "staff", get_args(RegistryChange))):
        return bool(signers)
    return any(role_at(db, entry, each) == "manager" for each in signers)


def _may_open(table: Table, entry: Entry, event: e.MeterOpened) -> bool:
    return (
        event.terms.shared
        if entry.table_id == DESK
        else event.terms == table.meter_terms and not event.terms.shared
    )


def _answer(decision: Decision, claim: e.MeterClaimed) -> None:
    if (amount := ledger.book_claim(decision, claim)) is not None:
        decision.emit(e.MeterAnswered(round=claim.round, claim=claim.id, amount=amount))


def _booking(desk: Table, reported: MeterReported | None) -> _Way:
    return _way(desk, partial(ledger.book_report, reported=reported)) if reported else []


def _way(table: Table, act: Callable[[Decision], object]) -> _Way:
    decision = Decision(table, Context(), 0, None, None)
    try:
        act(decision)
    except Refusal:
        return []
    return [event for event in decision.events if isinstance(event, e.MeterEvent)]
