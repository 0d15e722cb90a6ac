"""Journals of believable play, and the tools of somebody who forges one."""

import json
import sqlite3
from contextlib import closing, contextmanager, suppress

from dealer_assist.audit.verification import verify
from dealer_assist.games import parse_rules
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import COLUMNS, GENESIS, Entry, select_entries
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.simulation.history import MANAGER, SUPERVISOR, History
from dealer_assist.simulation.patrons import Patrons
from dealer_assist.table.commands import CorrectRound
from dealer_assist.table.decision import Request
from dealer_assist.table.readings import Configure, Offer
from dealer_assist.table.settings import Settings

MORNING_MS = 1_781_499_600_000  # 2026-06-15 05:00 UTC, an hour before the gaming day turns.


def play(path, rounds, table="T1", rules=None, close=True, seed=0, mishaps=12, rated=False, **settings):
    """Adds to the journal at `path`, with far more mishaps than in life."""
    offer = Offer(rules=parse_rules(rules or {"game": "ultimate"}))
    with Store(path) as store:
        recorder = Recorder(store, table)
        configure = Configure(offer=offer, settings=Settings.model_validate(settings))
        history = History(
            recorder,
            configure,
            seed,
            start_ms=_last_ms(store, table),
            mishaps=mishaps,
            patrons=Patrons(seed) if rated else None,
        )
        history.play(rounds)
        if close:
            history.close_table()
    return path


def command(path, order, table="T1", author=SUPERVISOR, approver=None):
    with Store(path) as store:
        request = Request(order, _last_ms(store, table), author=author, approver=approver)
        Recorder(store, table).record(request)


def correct(path, number):
    """The first seat's Bonus was 77."""
    ending = entries_of(path, f"WHERE kind = 'round_ended' AND round = {number}")[0]
    seat = ending.event().record.deal.seats[0].seat
    correction = CorrectRound(round=number, seat=seat, amounts={"bonus": 77_00}, reason="Dead tag")
    command(path, correction, approver=MANAGER)


def _last_ms(store, table):
    with store.reading() as db:
        query = "SELECT coalesce(max(at_ms), ?) FROM journal WHERE table_id = ?"
        return db.execute(query, (MORNING_MS, table)).fetchone()[0]


def entries_of(path, clauses="ORDER BY id"):
    with open_for_reading(path) as db:
        return list(select_entries(db, clauses))


def faults_in(path, heads=()):
    faults = []
    assert verify(path, faults.append, heads).faults == len(faults)
    return faults


@contextmanager
def forging(path):
    """A connection from which the append-only guards are gone, until the forger puts them back."""
    with closing(sqlite3.connect(path)) as connection, connection:
        guards = connection.execute(
            "SELECT name, sql FROM sqlite_schema WHERE name GLOB 'journal_no_*'"
        ).fetchall()
        for name, _ in guards:
            connection.execute(f"DROP TRIGGER {name}")
        yield connection
        for _, definition in guards:
            with suppress(sqlite3.OperationalError):  # The table itself is gone.
                connection.execute(definition)


def rewrite(path, entries, rehash=False):
    """The journal holds these entries instead, numbered from 1. With `rehash` its chain is perfect."""
    with forging(path) as connection:
        connection.execute("DELETE FROM journal")
        previous = GENESIS
        for sequence, entry in enumerate(entries, 1):
            entry = entry._replace(sequence=sequence)
            if rehash:
                entry = entry._replace(previous=previous)
                entry = entry._replace(hash=(previous := entry.digest()))
            places = ", ".join("?" * len(Entry._fields))
            connection.execute(f"INSERT INTO journal ({COLUMNS}) VALUES ({places})", entry)


def edited(entry, edit):
    body = json.loads(entry.body)
    edit(body)
    return entry._replace(body=json.dumps(body))


def pages_of(path, name, kind="leaf"):
    """The page numbers of a table or an index, in its order."""
    with open_for_reading(path) as db:
        query = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path"
        return [number for (number,) in db.execute(query, (name, kind))]


def spoil(path, *pages):
    with path.open("r+b") as file:
        for number in pages:
            file.seek((number - 1) * 4096)
            file.write(b"\xa5" * 4096)
