"""A table or the floor on another computer, with all that the backups and the floor have of it."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.core.errors import InputError
from dealer_assist.floor.broker import BrokerError
from dealer_assist.floor.handover import fetch_record
from dealer_assist.floor.registries import adopt_rows, copy_place
from dealer_assist.journal.copies import staging
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.journal.entries import Head, hash_at, head_of
from dealer_assist.journal.lookups import last_written_ms
from dealer_assist.journal.marks import is_floors
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.salvage import Salvage, salvage
from dealer_assist.journal.store import Store, lock_journal
from dealer_assist.registries.repair import Repair, repair_salvaged
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.config import TableConfig
from dealer_assist.table.format.causes import NewKey
from dealer_assist.upkeep.backups import id_of

FLOOR = "the floor"


class _Source(NamedTuple):
    path: Path
    name: str
    first: str | None  # The hash that the journal begins with.
    head: Head
    is_floors: bool
    last_ms: int


@dataclass
class Replaced:
    salvage: Salvage
    repair: Repair | None
    key: NewKey | None
    known_until_ms: int | None  # Where no running floor has told what came later.


def replace_computer(
    station: TableConfig | FloorConfig,
    files: Sequence[Path],
    ask_floor: bool,
    at_ms: int,
    progress: Callable[[int, int], object],
) -> Replaced:
    """A journal that was begun on the new computer by mistake is set aside."""
    name, journal = id_of(station), station.journal
    with staging(journal) as fetched:
        with lock_journal(journal):
            sources = [_source(file, name) for file in files]
            if ask_floor and isinstance(station, TableConfig):
                sources = [*_from_floor(station, sources, fetched, progress), *sources]
            sources = _newest_first(sources, name, journal)
        result = salvage(journal, [each.path for each in sources], name, at_ms, progress, afresh=True)
        for each in sources:
            result.entries[each.name] = result.entries.pop(str(each.path), 0)
        result.incomplete = []  # The entries tell the registries in full, but for what a repair lists.
        until_ms = None if any(each.name == FLOOR for each in sources) else sources[0].last_ms
        if isinstance(station, FloorConfig):
            return Replaced(result, repair_salvaged(journal, at_ms), None, until_ms)
        floor = next((each for each in sources if each.is_floors), None)
        if floor:
            with Store(journal) as store, open_for_reading(floor.path) as db:
                adopt_rows(Runner(Recorder(store, name), lambda: at_ms), db)
        repair = repair_salvaged(journal, at_ms)
        with Store(journal) as store:
            copy_place(sources[0].path, store)
            key = _take_up_key(Recorder(store, name, station.key_file), at_ms)
        return Replaced(result, repair, key, until_ms)


def _source(path: Path, name: str) -> _Source:
    with open_for_reading(path) as db:
        return _Source(
            path,
            str(path),
            hash_at(db, name, 1, 1),
            head_of(db, name),
            is_floors(db),
            last_written_ms(db, name),
        )


def _from_floor(
    station: TableConfig, others: Sequence[_Source], target: Path, progress: Callable[[int, int], object]
) -> Iterator[_Source]:
    if station.floor is None:
        return
    after = max((each.head for each in others), default=Head())
    try:
        handed = asyncio.run(
            fetch_record(station.floor, station.id, after, target, lambda done: progress(done, done))
        )
    except BrokerError as error:
        raise BrokerError(
            f"{error}\nNothing was changed. With --without-floor the table goes on from --from alone, "
            "without the rounds that only the floor has."
        ) from None
    if handed.online:
        raise InputError(
            f"Table {station.id} is still online at the floor. Switch its old computer off, and try again."
        )
    if handed.first:
        yield _source(target, station.id)._replace(name=FLOOR, first=handed.first)


def _newest_first(sources: Sequence[_Source], name: str, journal: Path) -> list[_Source]:
    """Of two that end alike, a table's own has more beside its entries."""
    for each in sources:
        if each.head == Head() and each.name != FLOOR:
            raise InputError(f"{each.name}: holds no entry of {name}")
        if each.first != sources[0].first:
            raise InputError(f"{each.name}: holds another journal of {name} than {sources[0].name} does")
    ordered = sorted(
        (each for each in sources if each.head != Head()),
        key=lambda each: (each.head, not each.is_floors),
        reverse=True,
    )
    if not ordered:
        raise InputError(f"No record of {name} was found: give a backup with --from")
    if journal.exists():
        try:
            own = _source(journal, name)
        except StorageError as error:
            raise StorageError(f"{error}\nUse salvage to keep what it holds, or move it away.") from None
        if own.first == ordered[0].first and own.head >= ordered[0].head:
            raise InputError(
                f"{journal}: is the journal of {name} already, and up to date. Start its service."
            )
    return ordered


def _take_up_key(recorder: Recorder, at_ms: int) -> NewKey | None:
    """Now, so that whoever does this sees the key that the alerts will name."""
    earlier = set(recorder.table.alerts)
    recorder.take_up_key(at_ms)
    raised = (alert.cause for number, alert in recorder.table.alerts.items() if number not in earlier)
    return next((cause for cause in raised if isinstance(cause, NewKey)), None)
