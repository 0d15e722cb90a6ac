"""The kiosk's memory at 1920x1080, over a long run of seven-seat rounds.

It paints and confirms every showdown. Every tenth round it taps each step, and then opens its pages.
"""

from collections.abc import Iterator

import psutil

from benchmarks.harness import Bench, Measure
from benchmarks.kiosk_rig import Rig, kiosk_rig

_IN_FULL_EVERY = 10


def measure(bench: Bench) -> Iterator[Measure]:
    rounds, megabytes = bench.scaled(5_000, at_least=20), []
    with kiosk_rig(bench.scratch, "casino-holdem") as rig:
        rig.window.resize(1920, 1080)
        for number in range(1, rounds + 1):
            in_full = number % _IN_FULL_EVERY == 0
            while rig.view.round == number:
                card = rig.prepare(to_showdown=not in_full)
                rig.command(f"card:{card}" if card else "primary")
            if in_full:
                _look_around(rig)
            megabytes.append(psutil.Process().memory_info().rss / 1e6)
    fifth = rounds // 5
    yield Measure(f"kiosk, largest over {rounds:,} rounds", max(megabytes), "MB", at_most=250)
    # The first fifth fills the caches.
    growth = max(megabytes[-fifth:]) / max(megabytes[fifth : 2 * fifth])
    yield Measure("kiosk, last fifth over second fifth", growth, "x", at_most=1.03)


def _look_around(rig: Rig) -> None:
    rig.until(lambda: not rig.window.busy)
    rig.tap("recall")
    rig.until(lambda: any(tile.name == "payout" for tile in rig.window.shown.tiles))
    for name in ("primary", "rules", "menu", "call_supervisor", "key:a", "back", "primary"):
        rig.tap(name)
        rig.until(lambda: True)
