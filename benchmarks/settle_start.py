"""`settle` of one round, as a script calls it, against what any such program must load."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.harness import Bench, Measure, median_seconds

_SEAT = {"seat": 1, "cards": "Ks Qh", "bets": {"ante": 10, "blind": 10, "play": 40}}
_ROUND = {"game": "ultimate", "board": "Kd 9c 5s 3h 2d", "dealer": "9d 7c", "seats": [_SEAT]}


def measure(bench: Bench) -> Iterator[Measure]:
    (file := bench.scratch / "round.json").write_text(json.dumps(_ROUND))
    # With bytecode, as when it is installed.
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(bench.scratch), "PYTHONDONTWRITEBYTECODE": ""}
    programs = (
        ("from dealer_assist.cli import main; main()", "settle", str(file), "--json"),
        ("from dealer_assist.cli import main; main()", "settle", str(file), "--json", "--rules", "ultimate"),
        ("import typer, pydantic",),
    )
    run = partial(subprocess.run, env=environment, stdout=subprocess.DEVNULL, check=True)
    works = (partial(run, [sys.executable, "-c", *program]) for program in programs)
    settle, with_flags, bare = median_seconds(*works, repeats=bench.scaled(21, 5))
    yield Measure("settle", settle * 1000, "ms")
    yield Measure("against importing Typer and pydantic", settle / bare, "×", at_most=1.5)
    yield Measure("the same with --rules, which loads Typer", with_flags / bare, "×")
