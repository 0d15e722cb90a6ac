"""From starting `serve` to its first view, with a small and a large journal."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from benchmarks.harness import Bench, Measure, median_seconds
from benchmarks.journals import TABLE, journal_pair
from benchmarks.served_table import ServedTable, served_table
from dealer_assist.service.table_service import TableService


def measure(bench: Bench) -> Iterator[Measure]:
    copies = [Path(shutil.copy(journal, bench.scratch)) for journal in journal_pair(bench)]
    with ExitStack() as opened:
        tables = [opened.enter_context(served_table(copy, table_id=TABLE)) for copy in copies]
        small_s, large_s = median_seconds(*(partial(_restart, served) for served in tables))
        opening_s = median_seconds(*(partial(_open, served) for served in tables))
    yield Measure("restart, small journal", small_s, "s")
    yield Measure("restart, ten times the rounds", large_s, "s")
    yield Measure("large to small", large_s / small_s, "x", at_most=1.5)
    # It depends on how many entries follow the last checkpoint, which is up to 200 in either.
    yield Measure("of which opening the small journal", 1000 * opening_s[0], "ms")
    yield Measure("of which opening the large journal", 1000 * opening_s[1], "ms")


def _restart(served: ServedTable) -> None:
    served.start()
    served.view()
    served.stop()


def _open(served: ServedTable) -> None:
    TableService(served.table.config).close()
