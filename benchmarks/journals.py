"""The pair of large journals that benchmarks share. They are built once and kept: never write to them."""

import hashlib
import shutil
from importlib.resources import files
from pathlib import Path
from random import Random

from filelock import FileLock
from rich.progress import track

from benchmarks.harness import Bench
from dealer_assist.games import default_rules
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.simulation.history import History
from dealer_assist.simulation.players import Players
from dealer_assist.table.readings import Configure, Offer
from dealer_assist.table.settings import Settings

TABLE = "bench"
# Short rounds at two seats are quicker to build. The ratios depend on the number of rounds.
CONFIGURE = Configure(offer=Offer(rules=default_rules("casino-holdem")), settings=Settings())
_SEATS = (3, 7)
_BATCH = 200


def journal_pair(bench: Bench) -> tuple[Path, Path]:
    """Journals of 25,000 and 250,000 rounds, times the scale. The large one begins with the small one."""
    rounds = bench.scaled(25_000)
    folder = bench.cache / f"journals-{_format_digest()}"
    small, large = folder / f"{rounds}.db", folder / f"{rounds}x10.db"
    with FileLock(bench.cache / "journals.lock"):
        for stale in set(bench.cache.glob("journals-*")) - {folder}:
            shutil.rmtree(stale)
        folder.mkdir(exist_ok=True)
        _build(small, rounds)
        _build(large, 10 * rounds, small)
    return small, large


def _build(path: Path, rounds: int, beginning: Path | None = None) -> None:
    """Goes on from where an interrupted build stopped."""
    if path.exists():
        return
    partial = path.with_suffix(".partial")
    if beginning and not partial.exists():
        Path(shutil.copy(beginning, path.with_suffix(".copy"))).rename(partial)
    with Store(partial) as store:
        recorder = Recorder(store, TABLE)
        history = History(recorder, CONFIGURE, players=Players(Random(0), _SEATS))
        for played in track(range(recorder.table.round.number - 1, rounds, _BATCH), f"{rounds:,} rounds"):
            history.play(min(_BATCH, rounds - played))
    partial.rename(path)


def _format_digest() -> str:
    """Changes with the schema, since a search table that is added must be filled."""
    scripts = sorted(script.read_bytes() for script in (files("dealer_assist.journal") / "schema").iterdir())
    return hashlib.sha256(b"".join(scripts)).hexdigest()[:12]
