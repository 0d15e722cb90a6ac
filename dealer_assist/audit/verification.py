"""The whole journal checked: its chains, its rounds, its signatures, and all that is derived from them."""

import gc
import heapq
import pickle
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlite_utils import Database

from dealer_assist.audit.chain import chained_entries, old_epoch_faults
from dealer_assist.audit.faults import Fault
from dealer_assist.audit.heads import KeptHead, entry_for, kept_in, why_missing
from dealer_assist.audit.outside_changes import registry_faults, schema_faults
from dealer_assist.audit.replay import Replay
from dealer_assist.audit.search_check import search_table_faults
from dealer_assist.audit.signatures import (
    KeyUse,
    key_faults,
    own_key_faults,
    signature_faults,
    stranger_faults,
)
from dealer_assist.core.model import Model, added
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.checkpoints import orphaned_checkpoints
from dealer_assist.journal.database import StorageError, is_damage, lenient_text, open_for_reading
from dealer_assist.journal.entries import count_entries
from dealer_assist.runtime.workers import Progress, Worker
from dealer_assist.wording.formats import number
from dealer_assist.wording.language import say
from dealer_assist.wording.phrases import phrase

_WORTH_A_PROCESS = 15_000  # Entries. Fewer are checked in the time that it takes to start.
_PLACE = attrgetter("place")


class Summary(Model):
    entries: int
    rounds: int
    faults: int
    heads: dict[str, str]  # Each table's last entry, as "epoch:sequence:hash".
    held: tuple[str, ...] = ()  # The given heads that the journal holds, as "table:epoch:sequence:hash".
    keys: tuple[KeyUse, ...] = ()
    set_aside: dict[str, int] = added({})  # On a floor, by table: the forked entries that it went on from.
    unbooked: dict[str, int] = added({})  # There too: the entries that have yet to reach a shared meter.
    prizes_taken_over: int = added(
        0
    )  # From the tables, since the floor lost the entries that it answered from.

    @property
    def is_vouched_for(self) -> bool:
        """Whether a key that was given has signed each table's entries."""
        tables = self.heads.keys() - {DESK}
        return bool(tables) and tables <= {use.table for use in self.keys if use.given}

    @property
    def key_lines(self) -> list[str]:
        unsigned = self.heads.keys() - {DESK, *(use.table for use in self.keys)}
        return [
            *map(str, self.keys),
            *(say("Table {table} has no signature.", table=table) for table in sorted(unsigned)),
            *(
                say(
                    "Table {table} went on from a fork. "
                    "Its entries are set aside, and in no report: {count}.",
                    table=table,
                    count=number(count),
                )
                for table, count in self.set_aside.items()
            ),
            *(
                say(
                    "Entries of table {table} that the floor has yet to book on a meter: {count}.",
                    table=table,
                    count=number(count),
                )
                for table, count in sorted(self.unbooked.items())
            ),
            *(
                say(
                    "The floor lost entries of its own. Jackpots booked on the tables' word: {count}.",
                    count=number(count),
                )
                for count in filter(None, [self.prizes_taken_over])
            ),
        ]


def _checkpoint_faults(db: Database) -> Iterator[Fault]:
    for table, epoch, sequence in orphaned_checkpoints(db):
        message = phrase(
            "its checkpoint was made at entry {epoch}:{sequence}, which is gone",
            epoch=epoch,
            sequence=sequence,
        )
        yield Fault(kind="checkpoint", table=str(table), message=message)


def _file_faults(db: Database) -> Iterator[Fault]:
    for (message,) in db.execute("PRAGMA main.integrity_check").fetchall():
        if message != "ok":
            yield Fault(kind="file", message=phrase("the file is damaged: {error}", error=message))


# Each reads one snapshot of the whole file. They run beside the replay, on the second core.
CHECKS: tuple[Callable[[Database], Iterable[Fault]], ...] = (
    schema_faults,
    old_epoch_faults,
    _checkpoint_faults,
    search_table_faults,
    registry_faults,
    _file_faults,
)


def verify(
    path: Path, found: Callable[[Fault], object], heads: Iterable[str] = (), progress: Progress | None = None
) -> Summary:
    """Gives each fault to `found`, in the entries' order. `heads` are texts with kept heads and keys.

    It reads snapshots on connections of its own, so a table can go on dealing.
    """
    kept, given = kept_in(heads)
    faults, held = 0, list[str]()

    def tell(some: Iterable[Fault]) -> None:
        nonlocal faults
        for fault in some:
            faults += 1
            found(fault)

    try:
        # Faults wait in files, since there can be any number of them.
        with TemporaryDirectory(prefix="dealer-assist-") as folder, _snapshot(path) as db:
            links, others, replayed = files = [Path(folder, name) for name in ("links", "others", "replayed")]
            replay, total = Replay(db), _size(db)
            missing = list(_head_faults(db, kept, held))  # First, so that a slip in one is told at once.
            missing += _survived(own_key_faults(db, path, given))
            with ExitStack() as second_core:
                if total < _WORTH_A_PROCESS:
                    rest = partial(_check, db, others)
                else:
                    thread = second_core.enter_context(ThreadPoolExecutor(1))
                    worker = second_core.enter_context(Worker(niceness=0))
                    rest = partial(thread.submit(worker.run, _check_apart, path, others).result)
                with links.open("wb") as file:
                    entries = chained_entries(db, partial(pickle.dump, file=file))
                    told = replay.faults(entries, lambda done: progress and progress(done, total))
                    _save(_survived(told), replayed)
                uses = rest()
            tell(heapq.merge(*map(_saved, files), key=_PLACE))
            tell(missing)
            keys = tuple(use.model_copy(update={"given": use.key in given}) for use in uses)
            tell(key_faults(keys, given))
            tell(_survived(stranger_faults(db, keys, replay.heads, held)))
    except StorageError as error:
        if not is_damage(error):
            raise
        found(
            Fault(
                kind="file",
                message=phrase("the file is too damaged to be checked: {error}", error=str(error.__cause__)),
            )
        )
        return Summary(entries=0, rounds=0, faults=faults + 1, heads={})
    return Summary(
        entries=replay.entries,
        rounds=replay.rounds,
        faults=faults,
        heads=replay.heads,
        held=tuple(held),
        keys=keys,
        set_aside=+replay.set_aside,
        unbooked=+replay.unbooked,
        prizes_taken_over=replay.books.taken_over,
    )


@contextmanager
def _snapshot(path: Path) -> Iterator[Database]:
    with open_for_reading(path) as db, ExitStack() as undo:
        # Nearly all that is made dies with its batch, and looking for cycles in it costs a fifth of the time.
        undo.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(50_000)
        db.conn.text_factory = lenient_text
        db.execute("PRAGMA temp_store = FILE")
        db.execute("PRAGMA temp.cache_size = -8000")  # Kilobytes, for the search tables that are made again.
        db.execute("BEGIN")
        yield db


def _size(db: Database) -> int:
    with suppress(sqlite3.Error):  # The replay meets it too, and names it.
        return count_entries(db)
    return 0


def _survived(faults: Iterable[Fault]) -> Iterator[Fault]:
    try:
        yield from faults
    except sqlite3.Error as error:
        yield Fault(kind="file", message=phrase("a check could not go on: {error}", error=str(error)))


def _head_faults(db: Database, kept: list[KeptHead], held: list[str]) -> Iterator[Fault]:
    for each in kept:
        try:
            if (entry := entry_for(db, each.head)) is None:
                table, message = why_missing(db, each)
                yield Fault(kind="head", table=table, message=message)
            elif (name := f"{entry.table_id}:{entry.head}") not in held:
                held.append(name)
        except sqlite3.Error as error:  # The entries before the damage must still be checked.
            yield Fault(
                kind="file",
                message=phrase(
                    "the head {head} could not be looked for: {error}", head=each.head, error=str(error)
                ),
            )


def _check(db: Database, faults: Path) -> list[KeyUse]:
    """All but the chains and the replay."""
    uses: list[KeyUse] = []
    others = (fault for check in CHECKS for fault in _survived(check(db)))
    _save(chain(_survived(signature_faults(db, uses)), others), faults)
    return uses


def _check_apart(path: Path, faults: Path) -> list[KeyUse]:
    with _snapshot(path) as db:
        return _check(db, faults)


def _save(faults: Iterable[Fault], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(map(pickle.dumps, faults))  # As JSON, a message would be English for good.


def _saved(path: Path) -> Iterator[Fault]:
    with path.open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)
