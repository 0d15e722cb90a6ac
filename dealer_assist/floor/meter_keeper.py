"""The desk as the keeper of the shared meters: it books what the tables report, in one order."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.floor.intake import Intake
from dealer_assist.journal.entries import Head
from dealer_assist.journal.meter_reports import (
    Report,
    held_answer,
    is_from_lost_record,
    is_replaced,
    readings_of,
    unbooked,
    win_of,
)
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format import events as e
from dealer_assist.table.format.meters import Meter
from dealer_assist.table.readings import MeterReported, MeterTold

_BOOKINGS_PER_COMMIT = 200


class Standing(NamedTuple):
    """As committed, so that a table is never told what a crash could undo."""

    meters: Mapping[str, Meter]
    head: Head

    @property
    def amounts(self) -> dict[str, int]:
        return {id: meter.amount for id, meter in self.meters.items()}

    def answers(self, table: str, claims: Iterable[str]) -> tuple[MeterTold, ...]:
        return tuple(
            MeterTold(claim=claim, amount=win.stood_at, keeper=str(self.head), fed=win.fed)
            for claim in claims
            if (win := win_of(self.meters, table, claim))
        )


class _Turn(NamedTuple):
    """A table's next report. Only a desk that has lost part of its record makes one wait."""

    report: Report
    reading: MeterReported | None
    fed: int | None = None  # A claim that was answered waits for the stakes that it was paid from.
    after: tuple[Report, ...] = ()  # A new claim waits for those that were answered.


class MeterKeeper:
    def __init__(self, desk: Runner, intake: Intake) -> None:
        self._desk, self._intake, self._store = desk, intake, desk.recorder.store

    def book(self) -> Standing:
        """All that the intake has taken, in the order of its arrival. It can be killed at any point."""
        tables = set(self._intake.reporting)
        with self._store.reading() as db:
            steps = self._steps(db, tables)
        more = bool(tables)
        while more:
            with self._intake.writing():
                more = all(next(steps, False) for _ in range(_BOOKINGS_PER_COMMIT))
        self._intake.reporting -= tables
        with self._desk.lock:
            return Standing(self._desk.table.meters, self._desk.recorder.head)

    def _steps(self, db: Database, tables: set[str]) -> Iterator[bool]:
        queues = {table: unbooked(db, table, self._desk.table.booked) for table in tables}
        turns: dict[str, _Turn] = {}

        def move_on(table: str) -> None:
            turns.pop(table, None)
            if report := next(queues[table], None):
                turns[table] = self._turn_of(db, report, tables - {table})

        for table in tables:
            move_on(table)
        while turns:
            turn = min(turns.values(), key=lambda turn: self._place(turn, turns))
            if turn.reading:
                self._desk.submit(turn.reading)
            move_on(turn.report.entry.table_id)
            yield True

    def _turn_of(self, db: Database, report: Report, others: Iterable[str]) -> _Turn:
        desk, entry = self._desk.table, report.entry
        reading = readings_of(db, report, desk.meters)[0]
        claim = reading and reading.report
        if not (isinstance(claim, e.MeterClaimed) and claim.shares):
            return _Turn(report, reading)
        if answer := held_answer(db, entry, claim):
            return _Turn(report, reading, fed=answer.fed)
        if is_replaced(db, entry, claim):
            return _Turn(report, reading)
        answers = (
            each for table in others for each in unbooked(db, table, desk.booked, e.MeterAnswered.KIND)
        )
        return _Turn(report, reading, after=tuple(each for each in answers if _is_held(db, each)))

    def _place(self, turn: _Turn, turns: Mapping[str, _Turn]) -> tuple[int, int]:
        """Where all wait, one goes all the same: what it waits for is not here."""
        if turn.reading and turn.fed is not None:
            meter = self._desk.table.meters.get(turn.reading.report.terms.id)
            if not meter or meter.fed < turn.fed:
                return 1, turn.fed
        for answer in turn.after:
            other = turns.get(answer.entry.table_id)
            if other and other.report.arrival <= answer.arrival:
                return 2, turn.report.arrival
        return 0, turn.report.arrival


def _is_held(db: Database, report: Report) -> bool:
    answer = report.entry.event()
    return isinstance(answer, e.MeterAnswered) and is_from_lost_record(db, answer)
