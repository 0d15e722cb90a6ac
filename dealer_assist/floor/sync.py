"""Replication once, for a file whose service is not on the floor."""

from collections.abc import Callable
from contextlib import ExitStack, aclosing, nullcontext
from pathlib import Path
from typing import NamedTuple

from dealer_assist.core.errors import InputError
from dealer_assist.files.floor_section import DESK, FloorLink, table_id_fault
from dealer_assist.floor.broker import connected, jetstream, stream_identity
from dealer_assist.floor.collector import collect
from dealer_assist.floor.intake import Intake
from dealer_assist.floor.messages import JOURNAL_STREAM
from dealer_assist.floor.meter_keeper import MeterKeeper
from dealer_assist.floor.publisher import Publisher
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import Head, table_ids
from dealer_assist.journal.marks import has_collected
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import JournalInUse, Store
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.devices import Surroundings
from dealer_assist.wording.alerts import alert_detail, alert_text

Progress = Callable[[int], object]  # Told the entries done so far.


class Synced(NamedTuple):
    entries: int
    faults: list[str]


async def push(journal: Path, link: FloorLink, everything: bool, progress: Progress) -> Synced:
    """While a service holds the journal, it is only read."""
    sent, faults = 0, []
    with ExitStack() as opened:
        db = opened.enter_context(open_for_reading(journal))
        if has_collected(db):
            raise InputError(f"{journal}: is a floor's journal. Push a table's, and pull into this one")
        tables = [table for table in table_ids(db) if table != DESK]
        if unfit := [
            f"table {table[:40]!r}: {fault}" for table in tables if (fault := table_id_fault(table))
        ]:
            raise InputError(*unfit)
        try:
            store = opened.enter_context(Store(journal))
        except JournalInUse:
            store = None
        async with connected(link, "sync") as client:
            js = jetstream(client)
            await stream_identity(js, JOURNAL_STREAM)
            for table in tables:
                runner = _runner(store, table) if store else None
                publisher = Publisher(table, store.reading if store else lambda: nullcontext(db), runner)
                await publisher.meet(js)
                contradicted = publisher.contradiction
                if everything:
                    publisher.acknowledged = Head()
                while entries := await publisher.publish_next(js):
                    progress(sent := sent + entries)
                publisher.remember()
                if contradicted:
                    way_on = "Push again between rounds, with its service stopped"
                    faults.append(
                        f"table {table} lacks entry {contradicted.epoch}:{contradicted.sequence}, "
                        "which the floor has: it was restored, copied or cut. "
                        + (way_on if publisher.contradiction else "It goes on in a new epoch")
                    )
    return Synced(sent, faults)


async def pull(journal: Path, link: FloorLink, progress: Progress) -> Synced:
    async with connected(link, "sync") as client:
        js = jetstream(client)
        with Store(journal) as store:
            desk = _runner(store, DESK)
            intake, earlier = Intake(desk), set(desk.table.alerts)
            intake.follow(await stream_identity(js, JOURNAL_STREAM))
            state = (await js.stream_info(JOURNAL_STREAM)).state
            if (
                state.last_seq < intake.position
            ):  # The broker has lost messages, and uses their numbers again.
                intake.position = 0
            if state.messages and state.last_seq > intake.position:
                async with aclosing(collect(js, intake)) as turns:
                    async for drained in turns:
                        progress(intake.added)
                        if drained or intake.position >= state.last_seq:
                            break
            MeterKeeper(desk, intake).book()
            new = (alert for number, alert in desk.table.alerts.items() if number not in earlier)
            rules = desk.table.rules
            raised = [
                alert_text(alert, rules) if alert.amount else alert_detail(alert, lambda: rules)
                for alert in new
            ]
            return Synced(intake.added, raised)


def _runner(store: Store, table_id: str) -> Runner:
    return Runner(Recorder(store, table_id), Surroundings().now_ms)
