"""The floor put together: its journal, its registries, and what the pit console asks of it."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.app.serving import serving
from dealer_assist.files.floor_section import DESK
from dealer_assist.floor.collector import Collector
from dealer_assist.floor.messages import LAGGING_ENTRIES, Order
from dealer_assist.journal.custody import JournalLost
from dealer_assist.journal.database import JournalDamaged
from dealer_assist.journal.entries import Head
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.pit.source import Tile
from dealer_assist.registries.chips import ChipRegistry
from dealer_assist.registries.http.app import registries_app
from dealer_assist.registries.staff import Staff
from dealer_assist.runtime.background import in_background, repeating
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.devices import Surroundings
from dealer_assist.table.commands import Acknowledge, Command
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import Forbidden, Refusal
from dealer_assist.table.rows import row_of
from dealer_assist.view.alerts import alert_views
from dealer_assist.wording.refusals import REFUSALS

OFFLINE_AFTER_S = 6.0


class Desk:
    """Its own alerts and registry changes are entries of the floor journal, under the id `DESK`."""

    writable = True

    def __init__(self, config: FloorConfig) -> None:
        self.config, self.journal = config, config.journal
        with ExitStack() as opened:
            self.store = opened.enter_context(Store(config.journal))
            self.runner = Runner(Recorder(self.store, DESK), Surroundings().now_ms)
            self.staff, self.chips = Staff(self.runner), ChipRegistry(self.runner)
            self.collector = Collector(self.runner, self.chips, config.floor, config.collector)
            opened.pop_all()

    def tiles(self) -> list[Tile]:
        collector, halted = self.collector, self.runner.halted
        own = Tile(
            table=DESK,
            alerts=tuple(alert_views(self.runner.table)),
            link="offline" if collector.fault else "online",
            seen_ms=None if collector.fault else self.runner.now_ms(),
            journal_fault=str(halted) if isinstance(halted, JournalLost | JournalDamaged) else "",
        )
        return [own, *map(self._tile, sorted({*collector.intake.chains, *tuple(collector.heartbeats)}))]

    def command(self, table_id: str, command: Command, author: Person, id: str) -> None:
        if table_id == DESK and isinstance(command, Acknowledge):
            self.runner.submit(command, author=author, id=id)
            return
        if not row_of(command).from_console:
            raise Forbidden("only_at_table")
        beat, answer = self.collector.heartbeats.get(table_id), None
        if beat:
            order = Order(id=id, origin=beat.status.origin, author=author.id, command=command)
            answer = self.collector.order(table_id, order)
        if answer is None:
            raise Refusal("table_silent", name=table_id)
        if refused := answer.refused:
            kind = Forbidden if refused.code == Forbidden.code else Refusal
            if refused.why in REFUSALS:
                raise kind(refused.why, **refused.facts)
            raise kind("relayed", text=refused.message)

    def _tile(self, table_id: str) -> Tile:
        beat, sent = self.collector.heartbeats.get(table_id), self.collector.views.get(table_id)
        if beat is None:
            return Tile(table=table_id, link="offline")
        _, held = self.collector.intake.chains.get(table_id, ("", Head()))
        head, view = beat.status.head, sent.view if sent else None
        behind = max(head.sequence - held.sequence, 0) if head.epoch == held.epoch else head.sequence
        offline = time.monotonic() - beat.at_s > OFFLINE_AFTER_S
        lagging = behind > LAGGING_ENTRIES or head.epoch != held.epoch
        return Tile(
            table=table_id,
            view=view,
            alerts=view.alerts if view else (),
            asks=view.asks if view and not offline else (),
            link="offline" if offline else "lagging" if lagging else "online",
            behind=behind,
            seen_ms=beat.at_ms,
        )

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def collecting(desk: Desk) -> Iterator[str]:
    """Runs the collector and serves the console. Gives its address on loopback."""
    app = registries_app("Dealer Assist floor", desk.runner, desk.staff, desk.chips)
    with (
        in_background(desk.collector.run),
        repeating("journal", desk.runner.check_journal, pause_s=1),
        serving(app, desk, desk.config.port, desk.config.pit) as url,
    ):
        yield url
