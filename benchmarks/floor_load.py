"""200 tables at ten times live pace, through a real broker into one collector."""

import asyncio
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from statistics import mean

from benchmarks.harness import Bench, Measure
from dealer_assist.app.desk import Desk, collecting
from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.files.floor_section import FloorLink
from dealer_assist.floor.uplink import Uplink
from dealer_assist.games import default_rules
from dealer_assist.runtime.background import in_background
from dealer_assist.service.config import TableConfig
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.broker import LocalBroker
from dealer_assist.simulation.history import History
from dealer_assist.table.readings import Configure, Offer
from dealer_assist.table.settings import Settings

ROUND_S = 3600 / 400
_CATCH_UP_S = 60

_Progress = list[tuple[float, int]]  # Moments, and the entries so far.


def measure(bench: Bench) -> Iterator[Measure]:
    tables, seconds = bench.scaled(200, at_least=2), bench.scaled(120, at_least=30)
    with (
        LocalBroker(bench.scratch / "broker") as broker,
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
    ):
        config = FloorConfig(
            journal=bench.scratch / "floor.db", port=0, floor=FloorLink(servers=(broker.url,))
        )
        with Desk(config) as desk, collecting(desk):
            playing = pool.submit(_play, bench.scratch, config.floor, tables, seconds)
            held: _Progress = []
            while not playing.done():
                held.append((time.time(), desk.collector.intake.added))
                time.sleep(0.05)
            made, rounds = playing.result()
            time.sleep(1)
            held.append((time.time(), desk.collector.intake.added))
            cpu_s = time.process_time()
        stream_bytes = sum(path.stat().st_size for path in broker.folder.rglob("JOURNAL/msgs/*.blk"))

    lags = [
        next((at for at, count in held if count >= entries), float("inf")) - then for then, entries in made
    ]
    third = len(lags) // 3
    yield Measure(
        "rounds an hour at each table", rounds / tables / (made[-1][0] - made[0][0]) * 3600, at_least=390
    )
    yield Measure("lag, first third", mean(lags[:third]), "s")
    yield Measure("lag, last third", mean(lags[-third:]), "s")
    yield Measure("growth of the lag", mean(lags[-third:]) - mean(lags[:third]), "s", at_most=0.5)
    yield Measure("entries that never arrived", made[-1][1] - held[-1][1], at_most=0)
    yield Measure("collector's CPU", 100 * cpu_s / seconds, "% of a core")
    yield Measure("floor journal per round", config.journal.stat().st_size / rounds / 1000, "kB")
    yield Measure("stream per round", stream_bytes / rounds / 1000, "kB")


def _play(folder: Path, link: FloorLink, count: int, seconds: int) -> tuple[_Progress, int]:
    """Each table has its own journal, connection and heartbeat. Its rounds come from the engine alone."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    rules, settings = default_rules("ultimate"), Settings()
    with ExitStack() as opened:
        configs = (
            TableConfig(f"T{n}", folder / f"T{n}.db", {"rules": rules}, settings) for n in range(count)
        )
        services = [opened.enter_context(TableService(config)) for config in configs]
        configure = Configure(offer=Offer(rules=rules), settings=settings)
        plays = [History(each.runner.recorder, configure, seed) for seed, each in enumerate(services)]
        uplinks = [Uplink(service, link) for service in services]

        async def run_all() -> None:
            await asyncio.gather(*(uplink.run() for uplink in uplinks))

        def wait_for_uplinks() -> None:
            deadline = time.monotonic() + _CATCH_UP_S
            while time.monotonic() < deadline and not all(uplink.health().ok for uplink in uplinks):
                time.sleep(0.1)
            time.sleep(3)

        opened.enter_context(in_background(run_all))
        wait_for_uplinks()
        made: _Progress = []
        start, rounds = time.monotonic(), int(seconds / ROUND_S * count)
        for turn in range(rounds):
            time.sleep(max(start + turn * ROUND_S / count - time.monotonic(), 0))
            plays[turn % count].play(1)
            services[turn % count].runner.announce()
            made.append((time.time(), sum(each.runner.recorder.head.sequence for each in services)))
        wait_for_uplinks()
    return made, rounds
