"""Rounds at live pace over four readers that miss 2% of the chips and cross-read 1%, in modelled time."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import mean

from benchmarks.harness import Bench, Measure
from dealer_assist.games import GAMES, default_rules
from dealer_assist.service.chips import ReaderDevice
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.dealer import Dealer
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.faults import Fault, Scene, Undo
from dealer_assist.simulation.mischief import Mischief, catalogue, make_readers_unsure
from dealer_assist.simulation.screen import LocalScreen
from dealer_assist.table.format.events import AlertRaised, Event, SeatsConfirmed, StepClosing
from drivers.chips.emulator import modelled_scan_s
from drivers.emulation.felt import Spot

_ROUND_S, _BEAT_S = 90.0, 1.0
_ALERT_FOR = {
    "cheats.chip_added": "chips_added",
    "cheats.chip_removed": "chips_removed",
    "cheats.chip_swapped": "chips_swapped",
    "cheats.chip_moved": "chips_moved",
    "cheats.play_raised": "chips_added",
    "cheats.cloned_chip": "cloned_chip",
}
_NOT_FROM_READERS = ("tax_form",)


@dataclass
class Tally:
    rounds_s: list[float] = field(default_factory=list)
    waits: dict[bool, list[tuple[float, float]]] = field(
        default_factory=dict
    )  # Taken and allowed; first step?
    false_alerts: list[str] = field(default_factory=list)
    injected: Counter[str] = field(default_factory=Counter)
    missed: Counter[str] = field(default_factory=Counter)
    emptied: int = 0


def measure(bench: Bench) -> Iterator[Measure]:
    runs: list[tuple[Path, str, str | None, int]] = [
        (bench.scratch, game, None, bench.scaled(500)) for game in GAMES
    ]
    runs += [
        (bench.scratch, game, group, bench.scaled(100, 3))
        for group in ("cheats", "payouts")
        for game in GAMES
    ]
    with ProcessPoolExecutor() as pool:
        tallies = list(pool.map(play, *zip(*runs, strict=True)))
    honest, crooked = tallies[: len(GAMES)], tallies[len(GAMES) :]

    for first, step in ((True, "no more bets"), (False, "later taps")):
        waits = [wait for tally in honest for wait in tally.waits.get(first, ())]
        ratios = [taken_s / two_scans_s for taken_s, two_scans_s in waits]
        yield Measure(f"{step}: mean wait", mean(taken_s for taken_s, _ in waits), "s")
        yield Measure(f"{step}: wait against two scans, mean", mean(ratios), "x", at_most=1.2)
        yield Measure(f"{step}: closes above 1.2x", 100 * mean(ratio > 1.2 for ratio in ratios), "%")
        yield Measure(f"{step}: longest excess", max(taken_s - 1.2 * two_s for taken_s, two_s in waits), "s")
    rounds_s = [seconds for tally in honest for seconds in tally.rounds_s]
    false_alerts = sum(len(tally.false_alerts) for tally in honest)
    yield Measure("honest rounds", len(rounds_s))
    yield Measure("modelled length of a round", round(mean(rounds_s), 1), "s", at_least=_ROUND_S)
    yield Measure("false alerts per 1,000 honest rounds", 1000 * false_alerts / len(rounds_s), at_most=0.999)
    for group, name in (("cheats", "cheats"), ("payouts", "wrong payouts")):
        injected = sum(tally.injected[group] for tally in crooked)
        missed = sum(count for tally in crooked for fault, count in tally.missed.items() if group in fault)
        yield Measure(f"{name} that lay for three seconds", injected, at_least=1)
        yield Measure(f"{name} not caught", missed, at_most=0)
    yield Measure(
        "wrong payouts that left the seat empty, recorded as unverified", sum(t.emptied for t in crooked)
    )


def play(folder: Path, game: str, group: str | None, rounds: int, seed: int = 0) -> Tally:
    """With one fault of `group` in each round, or with none."""
    run = f"{game}-{group}-{seed}"
    table, tally = EmulatedTable(folder / f"{run}.db", default_rules(game), seed=run), Tally()
    events: list[Event] = []
    make_readers_unsure(table)
    emptied: list[int] = []
    faults = [_noting_emptied(fault, emptied) for fault in catalogue(table).values() if fault.group == group]
    mischief = Mischief(faults, run, chance=1)
    with table.service() as service:
        service.runner.listeners += [events.extend, _Stopwatch(table, service, tally).hear]
        dealer = Dealer(table, LocalScreen(service), run, mischief=mischief, beat_s=_BEAT_S)
        dealer.open_table()
        for _ in range(rounds):
            began_s = table.now()
            truth = dealer.play_round()
            table.wait(0 if group else max(began_s + _ROUND_S - table.now(), 0))
            tally.rounds_s.append(table.now() - began_s)
            alerts = [event.alert for event in events if isinstance(event, AlertRaised)]
            unverified = {seat for e in events if isinstance(e, SeatsConfirmed) for seat in e.unverified}
            shown_as_unverified = unverified.intersection(emptied)
            events.clear()
            emptied.clear()
            tally.emptied += len(shown_as_unverified)
            if not truth.faults:
                tally.false_alerts += (repr(alert) for alert in alerts if alert.kind not in _NOT_FROM_READERS)
            for fault in () if shown_as_unverified else truth.faults:
                tally.injected[fault.split(".")[0]] += 1
                tally.missed[fault] += _ALERT_FOR.get(fault, "wrong_payout") not in {a.kind for a in alerts}
    return tally


def _noting_emptied(fault: Fault, emptied: list[int]) -> Fault:
    """Taking a seat's only winning bet leaves nothing on the felt, just as a quick pick-up does."""

    def inject(scene: Scene) -> Undo | None:
        undo = fault.inject(scene)
        if undo and not any(scene.hands.amount_on(scene.spot(bet.spot)) for bet in scene.seat.bets):
            emptied.append(scene.seat.seat)
        return undo

    return replace(fault, inject=inject)


class _Stopwatch:
    """A close ends when the last scan that it waited for does, on that reader's own clock."""

    def __init__(self, table: EmulatedTable, service: TableService, tally: Tally) -> None:
        self._table, self._service, self._tally = table, service, tally
        self._tapped_s = self._scanned_s = self._two_scans_s = 0.0
        for device in service.devices:
            if isinstance(device, ReaderDevice):
                device.work = self._timed(device)  # type: ignore[method-assign]

    def hear(self, events: list[Event]) -> None:
        table = self._service.runner.table
        if table.phase == "closing" and any(isinstance(event, StepClosing) for event in events):
            spots = {Spot(seat, table.game.bet_named[bet].spot) for seat, bet in table.open_spots}
            chips = {spot: len(self._table.felt.chips_on(spot)) for spot in spots}
            self._tapped_s = self._table.now()
            self._two_scans_s = 2 * max(
                sum(modelled_scan_s(chips[spot]) for spot in spots & reader.antennas.keys())
                for reader in self._table.config.readers
            )

    def _timed(self, device: ReaderDevice) -> Callable[[], None]:
        work, clock = device.work, self._table.surroundings.clock_for(device.name)
        runner = self._service.runner

        def timed() -> None:
            awaited, stage = device.is_awaited, runner.table.round.stage
            work()
            if awaited or runner.table.round.stage > stage:
                self._scanned_s = max(self._scanned_s, clock.now())
            if runner.table.round.stage > stage:
                wait = self._scanned_s - self._tapped_s, self._two_scans_s
                self._tally.waits.setdefault(not stage, []).append(wait)

        return timed
