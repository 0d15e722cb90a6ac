"""What rated players' decisions cost against best play.

A seat takes milliseconds to weigh, so each result is kept in the cache folder, by a stamp of its deal.
A correction changes the stamp. The file names no player, and may be deleted.
"""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.analysis.background import Status, ask
from dealer_assist.analysis.cache import cache_folder, has_extra
from dealer_assist.analysis.jobs import enumerate_quietly
from dealer_assist.analysis.theory import rules_in
from dealer_assist.core.model import Model
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.journal.entries import entry_numbered
from dealer_assist.journal.reading import record_in
from dealer_assist.journal.search.ratings import RatedSeat, Whose, seats_behind
from dealer_assist.odds.coverage import counts_main_game

_SEATS_AT_A_TIME = 1000  # So that a round's page need not wait long for its own turn.


class Cost(NamedTuple):
    amount: int = 0
    unweighed: int = 0  # Rounds whose cards are unknown, or in which a bet stood by a ruling.


class Seats(Model):
    journal: Path
    seats: tuple[RatedSeat, ...]


def added_up(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(sum, zip(*costs, strict=True)))


def costs_of(
    db: Database, whose: Whose, stamps: Sequence[int], wait_s: float | None = 0, starts: bool = True
) -> tuple[Status, dict[int, Cost]]:
    """By the stamps of their sums, and why any is missing. It `starts` that work in the background.

    With `wait_s` None it is done in this process, which then loads NumPy.
    """
    known = _kept(stamps)
    status: Status = "ready"
    if not (missing := [stamp for stamp in stamps if stamp not in known]):
        return status, known
    if not (has_extra() and starts):
        return "computing" if has_extra() else "needs_extra", known
    journal = Path(db.execute("SELECT file FROM pragma_database_list WHERE name = 'main'").fetchone()[0])
    is_covered = cache(lambda fingerprint: counts_main_game(rules_in(db, fingerprint).definition))
    deadline_s, batch = time.monotonic() + (wait_s or 0), dict[int, list[RatedSeat]]()

    def work_off() -> Status:
        seats = [seat for part in batch.values() for seat in part]
        weighed = _kept([seat.stamp for seat in seats])
        if lacking := tuple(seat for seat in seats if seat.stamp not in weighed):
            job = Seats(journal=journal, seats=lacking)
            left_s = max(deadline_s - time.monotonic(), 0)
            outcome, more = ("ready", weigh(job)) if wait_s is None else ask(weigh, job, wait_s=left_s)
            if more is None:
                return outcome
            weighed |= more
        sums = {stamp: added_up(weighed[seat.stamp] for seat in part) for stamp, part in batch.items()}
        known.update(_keep(sums))
        batch.clear()
        return "ready"

    for stamp, fingerprint, seats in seats_behind(db, whose, missing):
        if not is_covered(fingerprint):
            status = "not_covered"
            continue
        batch[stamp] = seats
        if sum(map(len, batch.values())) >= _SEATS_AT_A_TIME and (outcome := work_off()) != "ready":
            return outcome, known
    return status if (outcome := work_off()) == "ready" else outcome, known


def weigh(job: Seats) -> dict[int, Cost]:
    """By each seat's stamp."""
    from dealer_assist.analysis.decisions import weigh_decisions

    costs, main_of = {}, cache(enumerate_quietly)
    with open_for_reading(job.journal) as db:
        rules_named = cache(lambda fingerprint: rules_in(db, fingerprint))
        for record_id, seat, stamp in job.seats:
            if (entry := entry_numbered(db, record_id)) is None:
                raise StorageError(f"{job.journal}: the record of a rated round is gone")
            record = record_in(entry)
            choices = weigh_decisions(record.deal, rules_named(record.rules), main_of, only=seat)
            costs[stamp] = Cost(sum(choice.cost for choice in choices), not choices)
    return _keep(costs)


def _kept(stamps: Sequence[int]) -> dict[int, Cost]:
    query = "SELECT stamp, amount, unweighed FROM json_each(?) CROSS JOIN costs ON stamp = value"
    with suppress(OSError, sqlite3.Error), _file() as file:
        return {stamp: Cost(*cost) for stamp, *cost in file.execute(query, (json.dumps(stamps),))}
    return {}


def _keep(costs: dict[int, Cost]) -> dict[int, Cost]:
    with suppress(OSError, sqlite3.Error), _file() as file, file:  # Then they are weighed again next time.
        file.executemany("REPLACE INTO costs VALUES (?, ?, ?)", ((key, *cost) for key, cost in costs.items()))
    return costs


@contextmanager
def _file() -> Iterator[sqlite3.Connection]:
    cache_folder().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache_folder() / "costs.db")) as file:
        file.execute("CREATE TABLE IF NOT EXISTS costs (stamp INTEGER PRIMARY KEY, amount, unweighed)")
        yield file
