"""From a tap that needs no scan to its painted result, against what no design could avoid."""

import socket
import sqlite3
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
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
            times: defaultdict[str, list[float]] = defaultdict(list)
            last = rig.view.round + bench.scaled(30, at_least=3)
            while rig.view.round < last:
                name = "confirm" if rig.view.phase == "paying" else "primary"
                if card := rig.prepare():
                    rig.tap(f"rank:{card[0]}")
                    rig.until(lambda: True)
                    name = f"suit:{card[1]}"
                taken = _ms(partial(rig.command, name))
                times["tap"].append(taken)
                if card and rig.view.phase == "paying":
                    times["showdown"].append(taken)
                rig.until(lambda: not rig.window.busy)
                for part, work in floors.items():
                    times[part].append(_ms(work))
            yield from _results(f"{width}x{height}", times, floors)


def _results(size: str, times: dict[str, list[float]], floors: Collection[str]) -> Iterator[Measure]:
    floor = sum(median(times[part]) for part in floors)
    yield from (Measure(f"{size}: floor, {part}", median(times[part]), "ms") for part in floors)
    yield Measure(f"{size}: tap to painted result", median(times["tap"]), "ms")
    yield Measure(f"{size}: tap that paints a seven-seat showdown", median(times["showdown"]), "ms")
    yield Measure(f"{size}: tap over floor", median(times["tap"]) / floor, "x", at_most=3)
    yield Measure(f"{size}: showdown tap over floor", median(times["showdown"]) / floor, "x", at_most=3)


def _ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000
