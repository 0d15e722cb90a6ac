"""`export` and `verify` as commands: linear in time and flat in memory, from 25,000 to 250,000 rounds."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.harness import Bench, Measure
from benchmarks.journals import journal_pair
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.epochs import count_rounds


def measure(bench: Bench) -> Iterator[Measure]:
    small, large = journal_pair(bench)
    with open_for_reading(large) as db:
        yield Measure("journal size per round", large.stat().st_size / count_rounds(db) / 1000, "kB")
    for command in ("export", "verify"):
        (few_s, few_bytes), (many_s, many_bytes) = _run(command, small), _run(command, large)
        yield Measure(f"{command}: CPU time per round", many_s * 1000, "ms")
        yield Measure(f"{command}: that, over the small journal's", many_s / few_s, "x", at_most=1.5)
        yield Measure(f"{command}: peak memory", many_bytes / 1e6, "MB")
        yield Measure(f"{command}: that, over the small journal's", many_bytes / few_bytes, "x", at_most=1.25)


def _run(command: str, path: Path) -> tuple[float, int]:
    """Processor seconds per round, and the largest resident size seen, of all its processes."""
    program = [sys.executable, "-c", "from dealer_assist.cli import main; main()", command, "--db", str(path)]
    start, peak = _children_seconds(), 0
    with subprocess.Popen(program, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(each.memory_info().rss for each in (parent, *parent.children())))
            time.sleep(0.05)
    seconds = _children_seconds() - start
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, program)
    with open_for_reading(path) as db:
        return seconds / count_rounds(db), peak


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
