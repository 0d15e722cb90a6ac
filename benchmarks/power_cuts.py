"""Power cuts beneath SQLite, while a table starts, deals and stops.

A table plays in a process whose writes are traced. Each cut is the disk at one moment of that trace, with
the writes that were not yet flushed dropped or torn. The next life starts from one of those disks.
"""

import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.disks import Call, Disk, calls_in
from benchmarks.harness import Bench, Measure
from dealer_assist.audit.verification import verify
from dealer_assist.games import default_rules
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import hash_at
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.simulation.crew import MANAGER, SUPERVISOR
from dealer_assist.simulation.dealer import Dealer
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.screen import LocalScreen
from dealer_assist.table.commands import VoidRound

_TABLE, _JOURNAL = "sim", "journal.db"
_FILES = (_JOURNAL, f"{_JOURNAL}-wal", f"{_JOURNAL}-journal")  # SQLite rebuilds the -shm file.
_CUTS_PER_LIFE, _ROUNDS_PER_LIFE = 20, 8
LOST = "cuts that lost a step that was shown"
MUST_NOT_HAPPEN = (
    LOST,
    "cuts after which the table did not start",
    "cuts that lost a face-down card",
    "cuts after which verify failed",
)


def measure(bench: Bench) -> Iterator[Measure]:
    lives = bench.scaled(200 // _CUTS_PER_LIFE)
    tally = survive(bench.scratch / "flushing", lives)
    yield from (Measure(name, tally[name]) for name in sorted(tally) if name not in MUST_NOT_HAPPEN)
    yield from (Measure(name, tally[name], at_most=0) for name in MUST_NOT_HAPPEN)
    careless = survive(bench.scratch / "careless", 1, flushing=False)
    yield Measure(f"with synchronous = OFF, of {careless['cuts']}: {LOST}", careless[LOST], at_least=1)


def survive(
    scratch: Path,
    lives: int,
    cuts: int = _CUTS_PER_LIFE,
    rounds: int = _ROUNDS_PER_LIFE,
    flushing: bool = True,
) -> Counter[str]:
    """`cuts` and `rounds` are of each life."""
    folder, trace, shim = (scratch.resolve() / name for name in ("table", "trace", "disk_trace.so"))
    folder.mkdir(parents=True)
    source = Path(__file__).with_name("disk_trace.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, source, "-ldl"], check=True)
    traced = os.environ | {"LD_PRELOAD": str(shim), "TRACED_FOLDER": str(folder), "TRACE": str(trace)}
    tally, random, files, shown = Counter[str](), Random(0), dict[str, bytes](), ""
    for life in range(lives):
        trace.write_bytes(b"")
        arguments = [folder / _JOURNAL, str(life), str(rounds), "flushing" * flushing]
        command = [sys.executable, "-m", __spec__.name, *arguments]
        subprocess.run(command, env=traced, cwd=source.parents[1], check=True)
        calls = [call for call in calls_in(trace) if call.name in ("", *_FILES)]
        disks = list(_cut(Disk(files), calls, shown, cuts, random, tally))
        for files, shown in disks:
            _lay(folder, files)
            tally.update(_troubles(folder / _JOURNAL, shown))
        files, shown = random.choice(disks[len(disks) // 2 :])
        _lay(folder, files)
    return tally


def _cut(
    disk: Disk, calls: list[Call], shown: str, cuts: int, random: Random, tally: Counter[str]
) -> Iterator[tuple[dict[str, bytes], str]]:
    """The files after each cut, with the head of the last step that had been shown."""
    # Most calls write the log, so a share of the cuts is kept for the rarer moments.
    kinds: dict[str, list[int]] = {}
    for moment, call in enumerate(calls):
        kinds.setdefault(_kind_of(call), []).append(moment)
    moments = Counter(random.choice(kinds[sorted(kinds)[cut % len(kinds)]]) for cut in range(cuts))
    for moment, call in enumerate(calls):
        if call.action == b"s":
            shown = call.data.decode()
        else:
            disk.take(call)
        for _ in range(moments[moment]):
            tally.update(["cuts", f"cuts {_kind_of(call)}"])
            tally["cuts with writes not yet flushed"] += disk.unflushed
            yield disk.after_cut(random), shown


def _kind_of(call: Call) -> str:
    if call.action == b"s":
        return "as a step is shown"
    if call.action == b"w":
        return "in a checkpoint" if call.name == _JOURNAL else "in a commit"
    return "after a flush or a deletion"


def _lay(folder: Path, files: dict[str, bytes]) -> None:
    for name in (*_FILES, f"{_JOURNAL}-shm"):
        (folder / name).unlink(missing_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def _troubles(journal: Path, shown: str) -> Iterator[str]:
    try:
        with Store(journal) as store, store.reading() as db:
            recorder = Recorder(store, _TABLE)
            if shown:
                epoch, sequence, hash_ = shown.split(":")
                if hash_at(db, _TABLE, int(epoch), int(sequence)) != hash_:
                    yield LOST
            if len(recorder._vault) < len(recorder.table.round.drawn):
                yield "cuts that lost a face-down card"
    except StorageError:
        yield "cuts after which the table did not start"
        return
    if verify(journal, lambda fault: None).faults:
        yield "cuts after which verify failed"


def _live(journal: Path, seed: str, rounds: int, flushing: bool) -> None:
    table = EmulatedTable(journal, default_rules("ultimate"), table_id=_TABLE, seed=seed)
    with Path(os.environ["TRACE"]).open("ab", buffering=0) as trace, table.service() as service:
        runner = service.runner
        if not flushing:
            with service.store.reading() as db:
                db.execute("PRAGMA synchronous = OFF")
        # Where the kiosk's stream listens.
        runner.listeners.append(
            lambda _: trace.write(Call(b"s", "", 0, str(runner.recorder.head).encode()).packed())
        )
        if runner.table.round.begun:  # Its felt is gone.
            service.command(VoidRound(reason="Power cut"), author=SUPERVISOR, approver=MANAGER)
        dealer = Dealer(table, LocalScreen(service), seed, hurried=True)
        dealer.open_table()
        for _ in range(rounds):
            dealer.play_round()


if __name__ == "__main__":
    _live(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), bool(sys.argv[4]))
