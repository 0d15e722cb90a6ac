"""From a tap that needs no scan to its painted result, against what no design could avoid."""

import socket
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from statistics import median

from benchmarks.harness import Bench, Measure
from benchmarks.kiosk_rig import kiosk_rig

_SIZES = ((1280, 800), (1920, 1080))


def measure(bench: Bench) -> Iterator[Measure]:
    with (
        kiosk_rig(bench.scratch, "ultimate") as rig,
        closing(sqlite3.connect(bench.scratch / "bare.db", isolation_level=None)) as bare,
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.create_connection(listener.getsockname()) as near,
        listener.accept()[0] as far,
    ):
        bare.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE t (x)")

        def round_trip() -> None:
            near.send(b"?")
            far.send(far.recv(1))
            near.recv(1)

        floors: dict[str, Callable[[], object]] = {
            "durable commit": partial(bare.execute, "INSERT INTO t VALUES (1)"),
            "loopback round trip": round_trip,
            "repaint": rig.window.repaint,
        }
        for width, height in _SIZES:
            rig.window.resize(width, height)
            taps: list[dict[str, float]] = []
            showdowns: list[dict[str, float]] = []  # The heaviest screen there is.
            last = rig.view.round + bench.scaled(30, at_least=3)
            while rig.view.round < last:
                name = "confirm" if rig.view.phase == "paying" else "primary"
                if card := rig.prepare():
                    name = f"card:{card}"
                times = {"to painted result": _ms(partial(rig.command, name))}
                rig.until(lambda: not rig.window.busy)
                # Each tap has its own floor, with a repaint of the screen that it led to.
                taps.append(times | {f"floor, {part}": _ms(work) for part, work in floors.items()})
                if card and rig.view.phase == "paying":
                    showdowns.append(taps[-1])
            yield from _results(f"{width}x{height}, any tap", taps)
            yield from _results(f"{width}x{height}, seven-seat showdown", showdowns)


def _results(kind: str, taps: list[dict[str, float]]) -> Iterator[Measure]:
    medians = {part: median(tap[part] for tap in taps) for part in taps[0]}
    yield from (Measure(f"{kind}: {part}", taken, "ms") for part, taken in medians.items())
    taken, *floor = medians.values()
    yield Measure(f"{kind}: over the floor", taken / sum(floor), "x", at_most=2)


def _ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000
