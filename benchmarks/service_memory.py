"""The service's size as a process, and its growth over a long session."""

import gc
from collections.abc import Iterator

import psutil

from benchmarks.harness import Bench, Measure
from benchmarks.served_table import served_table
from dealer_assist.games import default_rules
from dealer_assist.simulation.dealer import Dealer
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.screen import LocalScreen


def measure(bench: Bench) -> Iterator[Measure]:
    yield Measure("serve with a kiosk, after five rounds", _served_mb(bench), "MB", at_most=150)

    # 5,000 rounds take a day in real time, so here the service shares this process with its emulators.
    table, tenth = EmulatedTable(bench.scratch / "long.db", default_rules("ultimate")), bench.scaled(500)
    with table.service() as service:
        dealer, sizes_mb = Dealer(table, LocalScreen(service), hurried=True), []
        dealer.open_table()
        for _ in range(10):
            for _ in range(tenth):
                dealer.play_round()
            gc.collect()
            sizes_mb.append(_resident_mb())
    yield Measure(f"service and emulators, after {tenth:,} rounds", sizes_mb[0], "MB")
    yield Measure(f"service and emulators, after {10 * tenth:,} rounds", sizes_mb[-1], "MB", at_most=150)
    yield Measure("growth", max(sizes_mb) / sizes_mb[0], "x", at_most=1.1)


def _served_mb(bench: Bench) -> float:
    with served_table(bench.scratch / "served.db") as served:
        service = served.start()
        served.start_kiosk()
        dealer = Dealer(served.table, served)
        dealer.open_table()
        for _ in range(5):
            dealer.play_round()
        return _resident_mb(service.pid)


def _resident_mb(pid: int | None = None) -> float:
    return float(psutil.Process(pid).memory_info().rss) / 1e6
