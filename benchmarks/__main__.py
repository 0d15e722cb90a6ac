"""python -m benchmarks [NAME...] [--quick] [--scale F]"""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from platformdirs import user_cache_path
from rich.console import Console
from rich.table import Table
from rich.text import Text

from benchmarks import BENCHMARKS
from benchmarks.harness import Bench, run

_CACHE = user_cache_path("dealer-assist") / "benchmarks"


def main(
    names: Annotated[list[str] | None, typer.Argument(help=f"From {', '.join(BENCHMARKS)}.")] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Leave out the long ones.")] = False,
    scale: Annotated[float, typer.Option(min=0, help="Multiplies the sizes. Targets are set for 1.")] = 1.0,
    cache: Annotated[Path, typer.Option(help="Where large journals are kept between runs.")] = _CACHE,
) -> None:
    """Measure speed and memory. Exits 1 if a target is missed."""
    if unknown := set(names or ()) - BENCHMARKS.keys():
        raise typer.BadParameter(f"no benchmark is called {', '.join(sorted(unknown))}")
    cache.mkdir(parents=True, exist_ok=True)
    console, all_met = Console(), True
    table = Table("Benchmark", "Measure", "Value", "Target", "", title=f"At scale {scale:g}")
    for name in names or [name for name, length in BENCHMARKS.items() if not quick or length == "quick"]:
        console.print(f"Running {name}")
        # A process each, so that no benchmark meets the memory, caches or threads of another.
        with TemporaryDirectory(dir=cache) as scratch, ProcessPoolExecutor(1, get_context("spawn")) as pool:
            measures = pool.submit(run, name, Bench(scale, Path(scratch), cache)).result()
        for measure in measures:
            digits = 0 if abs(measure.value) >= 100 else 2
            verdict = "[green]met" if measure.met else "[bold red]MISSED"
            value = f"{measure.value:,.{digits}f} {measure.unit}"
            table.add_row(name, Text(measure.name), value, measure.target, verdict if measure.target else "")
            all_met &= measure.met
        table.add_section()
    console.print(table)
    raise typer.Exit(0 if all_met else 1)


if __name__ == "__main__":
    typer.run(main)
