"""The service's share of a core while it waits for a tap, with four readers scanning in real time."""

import time
from collections.abc import Iterator

import psutil

from benchmarks.harness import Bench, Measure
from benchmarks.served_table import served_table
from dealer_assist.simulation.dealer import Dealer
from dealer_assist.simulation.mischief import make_readers_unsure
from drivers.emulation.felt import Felt

_SETTLING_S = 5


def measure(bench: Bench) -> Iterator[Measure]:
    with served_table(bench.scratch / "idle.db") as served:
        service, table = psutil.Process(served.start().pid), served.table
        make_readers_unsure(table)
        Dealer(table, served).open_table()
        served.start_kiosk()
        yield Measure("with no bets", _percent_of_a_core(service, bench), "%", at_most=5)
        for spot in Felt().spots:
            table.hands.bet(spot, 0 if spot.name == "play" else 15_00)
        yield Measure("with bets at seven seats", _percent_of_a_core(service, bench), "%", at_most=5)
        working = sum(device.ok for device in served.view().devices if device.kind == "chips")
        yield Measure("readers at work", working, at_least=len(table.readers))


def _percent_of_a_core(process: psutil.Process, bench: Bench) -> float:
    time.sleep(_SETTLING_S)
    return float(process.cpu_percent(bench.scaled(30, at_least=3)))
