"""One chip in play at two tables at once: a clone. Seen live in heartbeats, or later in a table's backlog."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from sqlite_utils import Database

from dealer_assist.files.floor_section import DESK
from dealer_assist.floor.messages import Status
from dealer_assist.journal.entries import Entry, entry_numbered, latest_entries
from dealer_assist.journal.epochs import round_so_far
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.search.tags import chip_tag
from dealer_assist.table.format.causes import TwoTables
from dealer_assist.table.format.events import AlertRaised, BetsLocked, ChipsChanged
from dealer_assist.table.format.records import Alert

_Round = tuple[str, int]  # Table and number.
_LONGEST_ROUND_MS = 3_600_000
_LOOK_BACK = 500  # Entries of the desk.


def chips_in_two_places(statuses: Mapping[str, Status]) -> Iterator[Alert]:
    """Among heartbeats of the same moment."""
    first_seen: dict[str, _Round] = {}
    shared: dict[tuple[_Round, _Round], list[str]] = defaultdict(list)
    for table, status in statuses.items():
        here = (table, status.round)
        for uid in status.chips:
            if (there := first_seen.setdefault(uid, here)) != here:
                shared[there, here].append(uid)
    return (_alert(uids, *rounds) for rounds, uids in shared.items())


def chips_played_elsewhere(db: Database, ending: Entry) -> Iterator[Alert]:
    """Against the rounds of other tables that the floor holds, by the tables' own clocks."""
    mine = _spans(db, ending)
    query = """SELECT rounds.id FROM round_tags JOIN rounds ON rounds.id = round_id
        WHERE tag = ? AND round_tags.ended_ms BETWEEN ? AND ? AND table_id != ? AND began_ms <= ?"""
    others = {
        round_id
        for uid, (start, end) in mine.items()
        for (round_id,) in db.execute(
            query, (chip_tag(uid), start, end + _LONGEST_ROUND_MS, ending.table_id, end)
        )
    }
    for other in filter(None, (entry_numbered(db, round_id) for round_id in sorted(others))):
        theirs = _spans(db, other)
        uids = [
            uid
            for uid in mine.keys() & theirs
            if max(mine[uid][0], theirs[uid][0]) <= min(mine[uid][1], theirs[uid][1])
        ]
        if uids:
            alert = _alert(uids, (ending.table_id, ending.round or 0), (other.table_id, other.round or 0))
            if not _raised_live(db, alert):
                yield alert


def _spans(db: Database, ending: Entry) -> dict[str, tuple[int, int]]:
    """For each chip, when it was locked and when the last step closed. After that it may leave the table."""
    locked: dict[str, tuple[int, str]] = {}
    end_ms = 0
    for entry in round_so_far(db, ending):
        event = entry.event() if entry.kind in (BetsLocked.KIND, ChipsChanged.KIND) else None
        if isinstance(event, BetsLocked):
            end_ms = entry.at_ms
            locked |= {chip.uid: (end_ms, str(stack.spot)) for stack in event.stacks for chip in stack.chips}
        elif isinstance(event, ChipsChanged):
            locked = {uid: lock for uid, lock in locked.items() if lock[1] != str(event.stack.spot)}
    return {uid: (start_ms, end_ms) for uid, (start_ms, _) in locked.items()}


def _raised_live(db: Database, alert: Alert) -> bool:
    events = (
        event_in(entry) for entry in latest_entries(db, DESK, _LOOK_BACK) if entry.kind == AlertRaised.KIND
    )
    return any(isinstance(event, AlertRaised) and event.alert.cause == alert.cause for event in events)


def _alert(uids: Iterable[str], *rounds: _Round) -> Alert:
    """Its cause is what makes two of them the same finding."""
    return Alert(kind="cloned_chip", chips=tuple(sorted(uids)), cause=TwoTables(rounds=tuple(sorted(rounds))))
