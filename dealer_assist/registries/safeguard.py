"""A table or a floor runs only on a schema and on registries that its record accounts for."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from sqlite_utils import Database

from dealer_assist.journal.marks import MENDED, read_mark
from dealer_assist.journal.outside_changes import refuse_differences
from dealer_assist.journal.registry_check import (
    COLUMNS,
    Values,
    registry_differences,
    sign_in_differences,
    subjects_of,
)
from dealer_assist.journal.schema_check import schema_differences
from dealer_assist.journal.store import Store
from dealer_assist.registries.states import chips_states, players_states
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.differences import Difference
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.registries import AccountState, BadgeState, Registry, RegistryChange
from dealer_assist.table.format.sittings import PlayerState
from dealer_assist.table.readings import Observe

_PER_ENTRY = 500


def safeguard(store: Store) -> set[Registry]:
    """Raises `ChangedOutside`, now or at a later write. Gives the registries that need `carry_over`."""
    older = set[Registry]()
    with store.transaction() as db:
        differences = schema_differences(db)
        # A file that is known to be damaged lacks parts, and its way on is a salvage.
        refuse_differences(store.path, (d for d in differences if not (store.damage and d.how == "dropped")))
        refuse_differences(store.path, chain(mended(db), sign_in_differences(db)))
        for subject in chain.from_iterable(subjects_of(db, registry) for registry in COLUMNS):
            refuse_differences(store.path, filter(None, [subject.difference]))
            if subject.is_recorded_in_part:
                older.add(subject.registry)
        store.watch.checks.append(registry_differences)
    return older


def carry_over(runner: Runner, registries: Iterable[Registry]) -> None:
    """States in full what entries of formats 1 and 2 gave in part, so that it is checked from now on."""
    for registry in sorted(registries):
        with runner.recorder.store.transaction() as db:
            subjects = (each for each in subjects_of(db, registry) if each.is_recorded_in_part)
            state(runner, registry, "carried over", ((each.key, each.found) for each in subjects))


def mended(db: Database) -> list[Difference]:
    return list(map(Difference.model_validate, read_mark(db, MENDED) or ()))


def state(
    runner: Runner, registry: Registry, change: RegistryChange, rows: Iterator[tuple[str, Values | None]]
) -> None:
    """Puts on the record how these accounts or chips stand."""
    while batch := list(islice(rows, _PER_ENTRY)):
        runner.submit(Observe(event=_event(registry, change, batch)))


def _event(
    registry: Registry, change: RegistryChange, rows: Sequence[tuple[str, Values | None]]
) -> RegistryChanged:
    stated = [(key, row) for key, row in rows if row]
    accounts = (
        AccountState(id=key, name=row["name"], role=row["role"], active=bool(row["active"]), seal=row["pin"])
        for key, row in stated
    )
    chips = ((row["value"], bool(row["blocked"]), row["reason"]) for _, row in stated)
    badges = (
        BadgeState(
            id=key, holder=row["holder"], blocked=row["blocked"], reason=row["reason"], seal=row["number"]
        )
        for key, row in stated
    )
    return RegistryChanged(
        registry=registry,
        change=change,
        subjects=tuple(key for key, _ in rows),
        accounts=tuple(accounts) if registry == "staff" else (),
        chips=chips_states(chips) if registry == "chips" else (),
        badges=tuple(badges) if registry == "badges" else (),
        players=players_states(
            PlayerState(number=key, **row) for key, row in stated if registry == "players"
        ),
    )
