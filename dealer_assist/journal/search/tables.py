"""Keeps the search tables. They follow from the entries alone, so they can be checked and rebuilt."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, entry_numbered
from dealer_assist.journal.epochs import records_so_far, round_so_far
from dealer_assist.journal.reading import event_in, numbered_entries, record_in
from dealer_assist.journal.search.contexts import CONTEXT_EVENTS, context_at, index_context
from dealer_assist.journal.search.incidents import CLOSING, Incident, incident_of, subject_of
from dealer_assist.journal.search.meters import METER_TABLES, index_meters
from dealer_assist.journal.search.rating_tables import RATING_TABLES, Rater, RoundTimes
from dealer_assist.journal.search.tags import (
    TAGGED_KINDS,
    Tagged,
    chip_tags,
    flags_from,
    player_tags,
    record_tags,
    tag,
)
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import EndedRound

LATER_TABLES = (
    *METER_TABLES,
    *RATING_TABLES,
)  # A file of an earlier format that is only ever read lacks them.
SEARCH_TABLES = ("contexts", "rounds", "round_bets", "round_tags", "days", "incidents", *LATER_TABLES)
# The commonest of those that change no row. `verify` does not read them for these tables.
UNINDEXED_KINDS = tuple(
    event.KIND
    for event in (
        e.StepClosing,
        e.BetsLocked,
        e.CardsDealt,
        e.CardsTurned,
        e.RoundSettled,
        e.PayoutChecked,
        e.SeatsConfirmed,
        e.MeterStaked,
    )
)
CAP = "cap"
_ROUND_KINDS = (*TAGGED_KINDS, e.StepClosing.KIND)
_IDLE_MS = 10 * 60_000  # A longer wait between two rounds does not count against the dealer's pace.


def index_entry(db: Database, entry_id: int, entry: Entry, event: e.Event) -> None:
    """Each table's entries must come in their order. The entry is in the journal already."""
    if isinstance(event, CONTEXT_EVENTS):
        index_context(db, entry_id, entry, event)
    if isinstance(event, e.MeterMoved | e.EpochBegan):
        index_meters(db, entry, event)
    if isinstance(event, e.SittingEvent | e.BoughtIn | e.PaperReversed | e.EpochBegan):
        Rater(db, entry_id, entry).follow(event)
    if isinstance(event, e.AlertAcknowledged | e.DeviceChanged):
        _close_incident(db, entry, subject_of(event))
    if isinstance(event, e.HeadSigned) and event.closing:
        _sign_closing(db, entry, event.closing)

    round_epoch = entry.epoch
    if isinstance(event, e.RoundEnded):
        _add_round(db, entry_id, entry, event)
    elif isinstance(event, e.RoundCorrected | e.NoteAdded | e.RoundReviewed | e.AlertRaised):
        for ending in records_so_far(db, entry)[:1]:
            round_epoch = ending.epoch
            if isinstance(event, e.RoundCorrected):
                _rate_again(db, Rater(db, entry_id, entry), ending, event.record)
            _amend_round(db, entry_id, ending, event)
    if incident := incident_of(event):
        _add_incident(db, entry_id, entry, round_epoch, incident)


def rebuild_search_tables(db: Database, progress: Callable[[int], object]) -> None:
    """Inside a transaction of the store. `progress` is told the entries done."""
    for table in SEARCH_TABLES:
        db.execute(f"DELETE FROM {table}")
    for done, (entry_id, entry) in enumerate(numbered_entries(db), 1):
        index_entry(db, entry_id, entry, event_in(entry))
        progress(done)


def _add_round(db: Database, entry_id: int, entry: Entry, ended: e.RoundEnded) -> None:
    record, entries = ended.record, round_so_far(db, entry, _ROUND_KINDS)
    events = [ended, *(event_in(each) for each in entries if each.kind in TAGGED_KINDS)]
    flags = {flag for event in events for flag in flags_from(event)}
    began_ms = next((each.at_ms for each in entries if each.kind == e.StepClosing.KIND), entry.at_ms)
    query = "SELECT ended_ms FROM rounds WHERE (table_id, number, epoch) = (?, ?, ?)"
    before = db.execute(query, (entry.table_id, record.number - 1, entry.epoch)).fetchone()
    since_ms = before[0] if before and 0 <= began_ms - before[0] <= _IDLE_MS else began_ms
    times = RoundTimes(entry_id, began_ms, entry.at_ms, took_ms=max(entry.at_ms - since_ms, 0))
    row = times._asdict() | {
        "table_id": entry.table_id,
        "epoch": entry.epoch,
        "number": record.number,
        "dealer_name": context_at(db, entry.table_id, entry.epoch, entry.sequence).dealer_name,
        "flags": " ".join(sorted(flags)),
    }
    _insert(db, "rounds", row | _record_columns(entry_id, record))
    _add_bets(db, entry_id, record)
    Rater(db, entry_id, entry).add_round(times, record)
    chips = (tagged for event in events for tagged in chip_tags(event))
    _add_tags(db, entry_id, entry.at_ms, flags, [*record_tags(record, entry.table_id), *chips])
    db.execute(
        """INSERT INTO days VALUES (:day, :at, :at)
        ON CONFLICT DO UPDATE SET first_ms = min(first_ms, :at), last_ms = max(last_ms, :at)""",
        {"day": record.day.isoformat(), "at": entry.at_ms},
    )


def _rate_again(db: Database, rater: Rater, ending: Entry, record: EndedRound) -> None:
    query = f"""SELECT record_id, {", ".join(RoundTimes._fields)} FROM rounds
        WHERE (table_id, number, epoch) = (?, ?, ?)"""
    for record_id, *times in db.execute(query, (ending.table_id, ending.round, ending.epoch)).fetchall():
        old = record_in(entry_numbered(db, record_id) or ending)
        rater.revise_round(RoundTimes(*times), old, record)
        tags = ((name, ending.at_ms, times[0]) for name, _ in player_tags(old))
        db.conn.executemany("DELETE FROM round_tags WHERE (tag, ended_ms, round_id) = (?, ?, ?)", tags)


def _amend_round(db: Database, entry_id: int, ending: Entry, event: e.Event) -> None:
    """But for a player's, no tag is removed, so a corrected round is found by what was first paid as well."""
    query = "SELECT id, flags FROM rounds WHERE (table_id, number, epoch) = (?, ?, ?)"
    for round_id, old_flags in db.execute(query, (ending.table_id, ending.round, ending.epoch)).fetchall():
        flags, tags = {*old_flags.split(), *flags_from(event)}, list(chip_tags(event))
        changes: dict[str, object] = {"flags": " ".join(sorted(flags))}
        if isinstance(event, e.RoundCorrected):
            changes |= _record_columns(entry_id, event.record)
            tags += record_tags(event.record, ending.table_id)
            db.execute("DELETE FROM round_bets WHERE round_id = ?", (round_id,))
            _add_bets(db, round_id, event.record)
        assignments = ", ".join(f"{column} = ?" for column in changes)
        db.execute(f"UPDATE rounds SET {assignments} WHERE id = ?", (*changes.values(), round_id))
        _add_tags(db, round_id, ending.at_ms, flags, tags)


def _record_columns(entry_id: int, record: EndedRound) -> dict[str, object]:
    seats = record.result.seats if record.result else ()
    best = max((seat.hand for seat in seats if seat.hand), key=lambda hand: hand.level, default=None)
    return {
        "record_id": entry_id,
        "revision": record.revision,
        "status": record.status,
        "game": record.game,
        "rules": record.rules,
        "currency": record.currency,
        "day": record.day.isoformat(),
        "shift": record.shift,
        "dealer": record.dealer,
        "players": len(record.deal.seats),
        "best_hand": best and best.kind,
        "wagered": sum(bet.stake for seat in seats for bet in seat.bets),
        "win": -sum(seat.net for seat in seats),
        "largest_payout": max((seat.whole_payout for seat in seats), default=0),
    }


def _add_bets(db: Database, round_id: int, record: EndedRound) -> None:
    placed: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for seat in record.result.seats if record.result else ():
        for bet in seat.bets:
            placed[bet.bet].append((bet.stake, -bet.net))
        if seat.cap_deduction:
            placed[CAP].append((0, seat.cap_deduction))
    rows = ((round_id, bet, len(each), *map(sum, zip(*each, strict=True))) for bet, each in placed.items())
    db.conn.executemany("INSERT INTO round_bets VALUES (?, ?, ?, ?, ?)", rows)


def _add_tags(db: Database, round_id: int, ended_ms: int, flags: Iterable[str], tags: list[Tagged]) -> None:
    seats: dict[str, int] = defaultdict(int, {tag("flag", flag): 0 for flag in flags})
    for name, seat in tags:
        seats[name] |= 1 << seat
    db.conn.executemany(
        "INSERT INTO round_tags VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET seats = seats | excluded.seats",
        ((name, ended_ms, round_id, bits) for name, bits in seats.items()),
    )


def _add_incident(db: Database, entry_id: int, entry: Entry, round_epoch: int, incident: Incident) -> None:
    context = context_at(db, entry.table_id, entry.epoch, entry.sequence)
    row = {name: getattr(entry, name) for name in ("table_id", "day", "at_ms", "round", "author", "approver")}
    row |= {name: getattr(context, name) for name in ("shift", "dealer", "game", "currency")}
    _insert(db, "incidents", row | {"id": entry_id, "epoch": round_epoch} | incident._asdict())


def _close_incident(db: Database, entry: Entry, subject: str) -> None:
    db.execute(
        """UPDATE incidents SET closed_ms = ?, closed_by = ? WHERE id = (
            SELECT max(id) FROM incidents INDEXED BY incidents_open
            WHERE table_id = ? AND subject = ? AND closed_ms IS NULL)""",
        (entry.at_ms, entry.author, entry.table_id, subject),
    )


def _sign_closing(db: Database, entry: Entry, head: str) -> None:
    db.execute(
        """UPDATE incidents SET detail = ? WHERE id = (
            SELECT max(id) FROM incidents WHERE day = ? AND table_id = ? AND kind = ?)""",
        (head, entry.day, entry.table_id, CLOSING),
    )


def _insert(db: Database, table: str, row: Mapping[str, object]) -> None:
    places = ", ".join("?" * len(row))
    db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({places})", tuple(row.values()))
