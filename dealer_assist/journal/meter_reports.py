"""What the tables' entries in a floor's journal ask of the shared meters. For the desk, and for `verify`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import reduce
from typing import NamedTuple, TypeVar

from sqlite_utils import Database

from dealer_assist.core.money import MAX_AMOUNT
from dealer_assist.files.floor_section import DESK
from dealer_assist.games.meters import Contribution
from dealer_assist.journal.entries import (
    COLUMNS,
    Entry,
    as_entry,
    entries_about,
    entry_at,
    latest_entries,
    select_entries,
)
from dealer_assist.journal.epochs import leads_to, records_so_far, round_so_far
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.set_aside import branch_to
from dealer_assist.table.format import events as e
from dealer_assist.table.format.meters import Meter, Source, Win, chain_key, win_key
from dealer_assist.table.readings import MeterReported

# Spelt as in the partial indexes of these names.
_REPORTS = """INDEXED BY journal_meter_reports
    WHERE kind IN ('meter_staked', 'meter_claimed', 'meter_answered') AND iif(json_valid(body),
    json_extract(body, '$.terms.shared') OR json_extract(body, '$.keeper') != '', 0)"""
_BOOKINGS = """INDEXED BY journal_bookings WHERE kind = 'meter_moved' AND instr(body, '"source":')
    AND iif(json_valid(body), json_extract(body, '$.source.hash'), NULL) = ?"""
_KINDS = (e.MeterStaked.KIND, e.MeterClaimed.KIND, e.MeterAnswered.KIND)
_OF_A_ROUND = (e.MeterStaked.KIND, e.MeterClaimed.KIND, e.RoundEnded.KIND)
_DIGITS = 16
_Event = TypeVar("_Event", bound=e.Event)
_Asked = e.MeterStaked | e.MeterClaimed


class Report(NamedTuple):
    arrival: int  # Its id in this file. For one that is set aside, that of the entry that went on from it.
    entry: Entry
    fork: str = ""

    @property
    def source(self) -> Source:
        entry = self.entry
        return Source(epoch=entry.epoch, sequence=entry.sequence, hash=entry.hash[:_DIGITS], fork=self.fork)

    @property
    def chain(self) -> str:
        return chain_key(self.entry.table_id, self.entry.epoch, self.fork)


def is_report(event: e.Event) -> bool:
    """Raises `ValueError` for one with amounts that no table makes, and that would stop the desk."""
    amounts: tuple[int, ...]
    match event:
        case e.MeterStaked() | e.MeterClaimed() if event.terms.shared:
            amounts = event.change if isinstance(event, e.MeterStaked) else (event.at_most or 0,)
        case e.MeterAnswered() if event.keeper:
            amounts = (event.amount,)
        case _:
            return False
    if max(map(abs, amounts)) > MAX_AMOUNT:
        raise ValueError("no meter holds so much")
    return True


def unbooked(
    db: Database, table: str, booked: Mapping[str, int], kind: str | None = None
) -> Iterator[Report]:
    """In the table's order. No query stays open, so the caller may write meanwhile.

    A fork counts once the table has gone on from it: its rounds were played, for real stakes.
    """
    epochs = "SELECT min(epoch) FROM journal WHERE table_id = ? AND epoch > ?"
    following = f"""SELECT id, {COLUMNS} FROM journal {_REPORTS} AND table_id = ? AND epoch = ?
        AND sequence > ? AND kind = coalesce(?, kind) ORDER BY sequence LIMIT 1"""
    epoch, forked = 0, set[str]()
    while epoch := db.execute(epochs, (table, epoch)).fetchone()[0]:
        if not (done := booked.get(chain_key(table, epoch), 0)):
            for report in _forked_before(db, table, epoch):
                new = report.entry.sequence > booked.get(report.chain, 0) and report.entry.hash not in forked
                if new and kind in (None, report.entry.kind):
                    forked.add(report.entry.hash)
                    yield report
        while rows := db.execute(following, (table, epoch, done, kind)).fetchall():
            yield (report := Report(rows[0][0], as_entry(rows[0][1:])))
            done = report.entry.sequence


def readings_of(db: Database, report: Report, meters: Mapping[str, Meter]) -> list[MeterReported | None]:
    """First what the desk books now, then what it would have booked before later entries had come.

    None stands for nothing to book.
    """
    entry, event = report.entry, event_in(report.entry)
    helds: list[int | None] = [None]
    match event:
        case e.MeterStaked() if entry.epoch == 1 and not report.fork:  # Nearly all.
            asked: list[_Asked | None] = [event]
        case e.MeterStaked():
            asked = [_restated(db, report, event), event]
        case e.MeterClaimed():
            event = _on_the_meter_of_its_round(db, report, event)
            asked = [_restated(db, report, event), event]
            helds = [answer.amount, None] if (answer := held_answer(db, entry, event)) else helds
        case e.MeterAnswered() if claim := _answered_otherwise(db, report, event, meters):
            asked, helds = [claim.model_copy(update={"replaces": claim.id})], [event.amount]
        case _:
            asked = [None]
    return [
        MeterReported(table=entry.table_id, source=report.source, report=each, held=held) if each else None
        for each in asked
        for held in helds
    ]


def held_answer(db: Database, entry: Entry, claim: e.MeterClaimed) -> e.MeterAnswered | None:
    """The one that its table has from a part of the desk's record that is lost."""
    answers = _events(e.MeterAnswered, entries_about(db, entry.table_id, entry.round, _KINDS))
    return next((each for each in answers if each.claim == claim.id and is_from_lost_record(db, each)), None)


def is_replaced(db: Database, entry: Entry, claim: e.MeterClaimed) -> bool:
    claims = _events(e.MeterClaimed, entries_about(db, entry.table_id, entry.round, _KINDS))
    return any(each.replaces == claim.id for each in claims)


def is_from_lost_record(db: Database, answer: e.MeterAnswered) -> bool:
    with suppress(ValueError, OverflowError):
        epoch, sequence, hash_ = answer.keeper.split(":")
        named = entry_at(db, DESK, int(epoch), int(sequence))
        return not (named and named.hash == hash_ and leads_to(db, named, next(latest_entries(db, DESK, 1))))
    return False


def forgotten_prizes(db: Database, began: Entry) -> tuple[int, ...]:
    """The ended rounds that a new epoch has kept, but not with the shared meter's latest claim on them."""
    clauses = f"{_REPORTS} AND table_id = ? AND kind = 'meter_claimed'"
    latest = {claim.round: claim for claim in sorted(select_entries(db, clauses, (began.table_id,)))}
    lost = (claim for claim in latest.values() if not leads_to(db, claim, began))
    endings = (ending for claim in lost for ending in records_so_far(db, claim)[:1])
    return tuple(ending.round for ending in endings if ending.round and leads_to(db, ending, began))


def win_of(meters: Mapping[str, Meter], table: str, claim: str) -> Win | None:
    key = win_key(table, claim)
    return next((meter.wins[key] for meter in meters.values() if key in meter.wins), None)


def _forked_before(db: Database, table: str, epoch: int) -> Iterator[Report]:
    query = "SELECT id, previous FROM journal WHERE (table_id, epoch, sequence) = (?, ?, 1) AND epoch > 1"
    for arrival, previous in db.execute(query, (table, epoch)).fetchall():
        branch = branch_to(db, previous)
        for entry in (each for each in branch if each.kind in _KINDS):
            with suppress(ValueError):  # The intake has not read what it set aside.
                if is_report(entry.event()):
                    yield Report(arrival, entry, branch[0].hash[:_DIGITS])


def _answered_otherwise(
    db: Database, report: Report, answer: e.MeterAnswered, meters: Mapping[str, Meter]
) -> e.MeterClaimed | None:
    """The claim, where the desk has booked it anew before this answer came back to it."""
    win = win_of(meters, report.entry.table_id, answer.claim)
    if not (win and win.stood_at != answer.amount and is_from_lost_record(db, answer)):
        return None
    return next(
        (each for each in _events(e.MeterClaimed, _past(db, report)) if each.id == answer.claim), None
    )


def _on_the_meter_of_its_round(db: Database, report: Report, claim: e.MeterClaimed) -> e.MeterClaimed:
    """For a win that a correction finds. Only the desk knows how the meter stood in that round."""
    past = _past(db, report)
    kinds = [each.kind for each in past]
    if claim.at_most is not None or claim.replaces or e.RoundEnded.KIND not in kinds:
        return claim
    staked = [each for each in past[: kinds.index(e.RoundEnded.KIND)] if each.kind == e.MeterStaked.KIND]
    for entry in staked[-1:]:
        bookings = select_entries(
            db, f"{_BOOKINGS} AND table_id = ? ORDER BY id DESC", (entry.hash[:_DIGITS], DESK)
        )
        for move in _events(e.MeterMoved, bookings):
            if move.reason == "stakes":
                return claim.model_copy(update={"at_most": move.stood_at})
    return claim


def _restated(db: Database, report: Report, event: _Asked) -> _Asked | None:
    """A restored table does not know what else became of this round, which the desk has booked."""
    entry, own = report.entry, _past(db, report)
    ends = [each for each in own if each.kind == e.RoundEnded.KIND]
    kept = entries_about(db, entry.table_id, entry.round, _OF_A_ROUND)
    # A round that began after the branches parted only shares its number.
    if not own or (root := (ends or own)[0]) not in kept:
        return event
    earlier = (each for each in kept if each.epoch < entry.epoch + bool(report.fork))
    behind = [each for each in earlier if each not in own and leads_to(db, root, each)]
    # The table must void a round that it was put back into. That round has had its end, though.
    if any(each.kind == e.RoundEnded.KIND for each in behind):
        if isinstance(event, e.MeterStaked):
            return event.model_copy(update={"change": Contribution()})
        if not event.shares:
            return None
    last = max((each for each in behind if each.kind == entry.kind), default=None)
    alike = [each for each in own if each.kind == entry.kind]
    if last is None or any(each.epoch > last.epoch or each not in kept for each in alike):
        return event
    if isinstance(event, e.MeterClaimed):
        return event.model_copy(update={"replaces": _events(e.MeterClaimed, [last])[0].id})
    unknown = _staked(round_so_far(db, last, _OF_A_ROUND)).less(_staked(own))
    return event.model_copy(update={"change": event.change.less(unknown)})


def _past(db: Database, report: Report) -> list[Entry]:
    """Of its round: the stakes, claims and end that lead to it."""
    entry = report.entry
    branch = branch_to(db, entry.hash) if report.fork else [entry]
    start = entry._replace(epoch=branch[0].epoch, sequence=branch[0].sequence - 1)
    forked = (each for each in branch[:-1] if each.round == entry.round and each.kind in _OF_A_ROUND)
    return [*round_so_far(db, start, _OF_A_ROUND), *forked]


def _staked(entries: Iterable[Entry]) -> Contribution:
    return reduce(
        Contribution.plus, (each.change for each in _events(e.MeterStaked, entries)), Contribution()
    )


def _events(kind: type[_Event], entries: Iterable[Entry]) -> list[_Event]:
    events = (event_in(entry) for entry in entries if entry.kind == kind.KIND)
    return [event for event in events if isinstance(event, kind)]
