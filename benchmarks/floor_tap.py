"""The dealer's tap with no floor, with the broker up, and with it down: three `serve` processes in turns."""

import subprocess
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import mean, median

import httpx

from benchmarks.felt_check import COMMAND
from benchmarks.hand_taps import timed_taps
from benchmarks.harness import Bench, Measure
from dealer_assist.app.desk import Desk, collecting
from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.app.table_config import load_config
from dealer_assist.files.floor_section import FloorLink
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.broker import LocalBroker, free_port
from dealer_assist.simulation.crew import DEALERS
from dealer_assist.table.commands import TakeTable


def measure(bench: Bench) -> Iterator[Measure]:
    with ExitStack() as opened:
        broker = opened.enter_context(LocalBroker(bench.scratch / "broker"))
        config = FloorConfig(
            journal=bench.scratch / "floor.db", port=0, floor=FloorLink(servers=(broker.url,))
        )
        opened.enter_context(collecting(opened.enter_context(Desk(config))))
        brokers = {"alone": None, "up": broker.url, "down": f"nats://127.0.0.1:{free_port()}"}
        dealers = {
            name: opened.enter_context(_served(bench.scratch, name, url)) for name, url in brokers.items()
        }
        times: dict[str, list[float]] = {name: [] for name in dealers}
        for _ in range(bench.scaled(40, at_least=3)):
            for name, dealer in dealers.items():
                times[name] += timed_taps(dealer, 1)
    yield Measure("tap without a floor", 1000 * median(times["alone"]), "ms")
    for name in ("up", "down"):
        yield Measure(
            f"broker {name}, median", median(times[name]) / median(times["alone"]), "x", at_most=1.2
        )
        yield Measure(f"broker {name}, mean", mean(times[name]) / mean(times["alone"]), "x")


@contextmanager
def _served(folder: Path, name: str, broker: str | None) -> Iterator[httpx.Client]:
    path = folder / f"{name}.toml"
    text = f'table = "{name}"\njournal = "{name}.db"\nrules = "ultimate"\nport = 0\n'
    text += "[controls]\ncount_tray = false\nstub_count_rounds = 0\n"
    path.write_text(text)
    with TableService(load_config(path)) as service:
        service.staff.add(DEALERS[0], uuid.uuid4().hex)
        service.command(TakeTable(), author=DEALERS[0])
        headers = {"Authorization": f"Bearer {service.staff.sign_in(DEALERS[0])}"}
    path.write_text(text + (f'[floor]\nservers = "{broker}"\n' if broker else ""))
    with subprocess.Popen(
        [*COMMAND, "serve", "--config", path], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            url = next(iter(process.stdout or ())).split()[-1]
            with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
                yield client
        finally:
            process.kill()
