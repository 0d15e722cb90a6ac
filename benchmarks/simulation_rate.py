"""The whole `simulate` command, its start included."""

import time
from collections.abc import Iterator

from benchmarks.felt_check import dealer_assist
from benchmarks.harness import Bench, Measure


def measure(bench: Bench) -> Iterator[Measure]:
    for cards, game in (("shuffler", "ultimate"), ("shoe", "ultimate"), ("scanner", "casino-holdem")):
        options = ("--game", game, "--cards", cards, "--rounds", bench.scaled(100))
        began_s = time.perf_counter()
        records = dealer_assist("simulate", *options, "--db", bench.scratch / f"{cards}.db", "--json")
        yield Measure(
            f"{game}, {cards}", len(records) / (time.perf_counter() - began_s), "rounds/s", at_least=5
        )
