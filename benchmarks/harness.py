"""What a benchmark is given, and what it gives back."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from statistics import median


@dataclass(frozen=True)
class Bench:
    scale: float
    scratch: Path  # Empty, on the same disk as `cache`, and removed afterwards.
    cache: Path  # Kept between runs, for large journals.

    def scaled(self, count: int, at_least: int = 1) -> int:
        return max(round(count * self.scale), at_least)


@dataclass(frozen=True)
class Measure:
    """Without a bound it only informs, as the two times behind a ratio do."""

    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def target(self) -> str:
        bounds = (("≥", self.at_least), ("≤", self.at_most))
        return ", ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)

    @property
    def met(self) -> bool:
        high_enough = self.at_least is None or self.value >= self.at_least
        return high_enough and (self.at_most is None or self.value <= self.at_most)


def median_seconds(*works: Callable[[], object], repeats: int = 5) -> list[float]:
    """One median per work. They take turns, so that a change of load meets all of them alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [median(taken) for taken in times]


def run(name: str, bench: Bench) -> list[Measure]:
    """A benchmark that fails counts as a miss, and the others still run."""
    measures: list[Measure] = []
    try:
        measures.extend(import_module(f"benchmarks.{name}").measure(bench))
    except Exception:
        traceback.print_exc()
        measures.append(Measure("errors", 1, at_most=0))
    return measures
