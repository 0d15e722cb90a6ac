"""`verify` against the release of commit 0919709, each on its own journal of the same 25,000 rounds."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Bench, Measure

_TREE = Path(__file__).parents[1]
_BASELINE = "0919709"
_REPEATS = 3
_BUILD = (
    "import sys, pathlib, benchmarks.journals as j; j._build(pathlib.Path(sys.argv[1]), int(sys.argv[2]))"
)
_VERIFY = """import atexit, os, sys
atexit.register(lambda: print([sum(os.times()[:2]), sum(os.times()[2:4])]))
from dealer_assist.cli import main; main()"""


class _Run(NamedTuple):
    wall_s: float
    own_s: float  # Processor time.
    helper_s: float


def measure(bench: Bench) -> Iterator[Measure]:
    rounds, baseline = bench.scaled(25_000), bench.scratch / _BASELINE
    baseline.mkdir()
    source = subprocess.run(["git", "archive", _BASELINE], cwd=_TREE, capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x"], cwd=baseline, input=source, check=True)
    journals = {baseline: bench.scratch / "old.db", _TREE: bench.scratch / "new.db"}
    for tree, journal in journals.items():
        _python(bench, tree, _BUILD, str(journal), str(rounds))
    turns = [[_verify(bench, *each) for each in journals.items()] for _ in range(_REPEATS)]
    old, new = (_Run(*map(min, zip(*runs, strict=True))) for runs in zip(*turns, strict=True))

    yield Measure(f"{_BASELINE}: time per round", old.wall_s / rounds * 1000, "ms")
    yield Measure("now: time per round", new.wall_s / rounds * 1000, "ms")
    yield Measure("times as fast, on two idle cores", old.wall_s / new.wall_s, "x", at_least=3)
    yield Measure("that, by the busier process's CPU time", old.own_s / max(new.own_s, new.helper_s), "x")
    yield Measure("the second process's share of the CPU time", 100 * new.helper_s / sum(new[1:]), "%")


def _verify(bench: Bench, tree: Path, journal: Path) -> _Run:
    start = time.perf_counter()
    printed = _python(bench, tree, _VERIFY, "verify", "--db", str(journal))
    return _Run(time.perf_counter() - start, *json.loads(printed.splitlines()[-1]))


def _python(bench: Bench, tree: Path, program: str, *arguments: str) -> str:
    # Both with compiled modules, as when they are installed.
    compiled = {"PYTHONPYCACHEPREFIX": str(bench.scratch / "compiled"), "PYTHONDONTWRITEBYTECODE": ""}
    environment = os.environ | compiled | {"PYTHONPATH": str(tree)}
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(
        command, cwd=tree, env=environment, stdout=subprocess.PIPE, text=True, check=True
    ).stdout
