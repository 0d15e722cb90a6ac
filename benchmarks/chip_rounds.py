"""Rounds at live pace over four readers that miss 2% of the chips and cross-read 1%, in modelled time.

Then the same with one chip in 50 weak, and a brisk dealer who never compares the screen with the felt.
Then the first again with every side bet: seven antennas a seat, seven readers, and frequent jackpots.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import mean

from benchmarks.harness import Bench, Measure
from dealer_assist.files.rules import load_rules
from dealer_assist.registries.weak_chips import weak_chips
from dealer_assist.service.chips import ReaderDevice
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.dealer import Dealer
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.faults import Fault, Scene, Undo
from dealer_assist.simulation.mischief import LINGERS_S, Mischief, catalogue, make_readers_unsure, wear_chips
from dealer_assist.simulation.screen import LocalScreen
from dealer_assist.table.format.events import (
    AlertRaised,
    Event,
    RoundEnded,
    SeatsConfirmed,
    StepClosing,
    StepHeld,
)
from drivers.chips.emulator import modelled_scan_s
from drivers.emulation.felt import Spot

_ROUND_S, _BEAT_S, _BRISK_BEAT_S = 90.0, 1.0, 0.4
_FOUR_SPOTS, _SEVEN_SPOTS = ("ultimate", "casino-holdem"), ("ultimate-jackpot",)
_LUCK = 0.2
_LASTING, _LASTING_S = "lasting-cheats", 6.0
_IN_THE_AIR = ("bets.bleed", "readers.hand")  # The group "air". They are nobody's fault.
_ALERT_FOR = {
    "cheats.chip_added": "chips_added",
    "cheats.chip_removed": "chips_removed",
    "cheats.chip_swapped": "chips_swapped",
    "cheats.chip_moved": "chips_moved",
    "cheats.play_raised": "chips_added",
    "cheats.late_jackpot": "chips_added",
    "cheats.cloned_chip": "cloned_chip",
}
_NOT_FROM_READERS = ("tax_form", "jackpot_won")


@dataclass
class Tally:
    rounds_s: list[float] = field(default_factory=list)
    waits: dict[bool, list[tuple[float, float]]] = field(
        default_factory=dict
    )  # Taken and allowed; first step?
    false_alerts: list[str] = field(default_factory=list)
    injected: int = 0
    missed: Counter[str] = field(default_factory=Counter)
    misnamed: int = 0  # Such as a silent chip that was moved, and is reported as removed.
    emptied: int = 0
    questions: int = 0
    wrong_locks: list[str] = field(default_factory=list)
    listed: Counter[bool] = field(default_factory=Counter)  # By whether the chip is truly weak.


def measure(bench: Bench) -> Iterator[Measure]:
    yield from with_sound_chips(bench)
    yield from with_weak_chips(bench)
    yield from with_seven_antennas(bench)


def with_seven_antennas(bench: Bench) -> Iterator[Measure]:
    measures = with_sound_chips(bench, _SEVEN_SPOTS)
    return (replace(each, name=f"seven antennas a seat: {each.name}") for each in measures)


def with_sound_chips(bench: Bench, games: tuple[str, ...] = _FOUR_SPOTS) -> Iterator[Measure]:
    honest, cheats, payouts = _play_each(bench, {None: 500, "cheats": 100, "payouts": 100}, False, games)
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
    yield Measure("questions to the dealer", sum(tally.questions for tally in honest), at_most=0)
    yield from _caught("cheats that lay for three seconds", cheats, misnamed_at_most=0)
    yield from _wrong_payouts("", payouts)


def with_weak_chips(bench: Bench) -> Iterator[Measure]:
    honest, air, brief, lasting, payouts = _play_each(
        bench, {None: 1000, "air": 100, "cheats": 300, _LASTING: 300, "payouts": 100}, weak=True
    )
    for name, tallies in (("weak chips", honest), ("with a hand and a bleed too", air)):
        yield from judge(name, tallies)
    listed = sum((tally.listed for tally in honest), Counter[bool]())
    yield Measure("weak chips listed", listed[True], at_least=1)
    yield Measure("sound chips listed", listed[False], at_most=0)
    # One reader has too few scans in three seconds to prove a faint chip gone and watch its other spots too.
    yield from _caught("weak chips: cheats that lay for three seconds", brief, at_most=None)
    yield from _caught("weak chips: cheats that lay for six seconds", lasting)
    yield from _wrong_payouts("weak chips: ", payouts)


def judge(name: str, tallies: list[Tally]) -> Iterator[Measure]:
    rounds = sum(len(tally.rounds_s) for tally in tallies)
    alerts, questions = sum(len(t.false_alerts) for t in tallies), sum(t.questions for t in tallies)
    yield Measure(f"{name}: rounds", rounds)
    yield Measure(f"{name}: wrong locks", sum(len(tally.wrong_locks) for tally in tallies), at_most=0)
    yield Measure(f"{name}: false alerts per 1,000 rounds", 1000 * alerts / rounds, at_most=4.999)
    yield Measure(f"{name}: questions per 1,000 rounds", 1000 * questions / rounds)
    waits = (taken_s for tally in tallies for taken_s, _ in tally.waits[True])
    yield Measure(f"{name}: mean wait at no more bets", mean(waits), "s")


def _caught(
    name: str, tallies: list[Tally], at_most: int | None = 0, misnamed_at_most: int | None = None
) -> Iterator[Measure]:
    yield Measure(name, sum(tally.injected for tally in tallies), at_least=1)
    yield Measure(f"{name}: no alert", sum(tally.missed.total() for tally in tallies), at_most=at_most)
    if misnamed := sum(tally.misnamed for tally in tallies):
        yield Measure(f"{name}: an alert of another kind", misnamed, at_most=misnamed_at_most)


def _wrong_payouts(prefix: str, payouts: list[Tally]) -> Iterator[Measure]:
    yield from _caught(f"{prefix}wrong payouts that lay for three seconds", payouts)
    emptied = sum(tally.emptied for tally in payouts)
    yield Measure(f"{prefix}wrong payouts that left the seat empty, recorded as unverified", emptied)


def _play_each(
    bench: Bench, rounds: dict[str | None, int], weak: bool, games: tuple[str, ...] = _FOUR_SPOTS
) -> list[list[Tally]]:
    """For each group, a tally of each game."""
    with ProcessPoolExecutor() as pool:
        runs = [
            [pool.submit(play, bench.scratch, game, group, bench.scaled(count, 3), weak) for game in games]
            for group, count in rounds.items()
        ]
        return [[run.result() for run in each] for each in runs]


def play(folder: Path, game: str, group: str | None, rounds: int, weak: bool = False, seed: int = 0) -> Tally:
    """With one fault of `group` in each round, or with none."""
    run = f"{game}-{group}-{seed}" + "-weak" * weak
    table, tally = EmulatedTable(folder / f"{run}.db", load_rules(game), seed=run), Tally()
    group, lingers_s = ("cheats", _LASTING_S) if group == _LASTING else (group, LINGERS_S)
    events: list[Event] = []
    make_readers_unsure(table)
    if weak:
        wear_chips(table)
    emptied: list[int] = []
    faults = [_noting_emptied(fault, emptied) for fault in catalogue(table).values() if fault.group == group]
    faults += (catalogue(table)[name] for name in _IN_THE_AIR if group == "air")
    mischief = Mischief(faults, run, chance=1, lingers_s=lingers_s)
    with table.service() as service:
        service.runner.listeners += [events.extend, _Stopwatch(table, service, tally).hear]
        beat_s = _BRISK_BEAT_S if weak else _BEAT_S
        screen, luck = LocalScreen(service), _LUCK if table.rules.definition.meter_bet else 0
        dealer = Dealer(table, screen, run, mischief=mischief, beat_s=beat_s, trusting=weak, luck=luck)
        dealer.open_table()
        for _ in range(rounds):
            began_s = table.now()
            truth = dealer.play_round()
            table.wait(0 if group or weak else max(began_s + _ROUND_S - table.now(), 0))
            tally.rounds_s.append(table.now() - began_s)
            alerts = [event.alert for event in events if isinstance(event, AlertRaised)]
            unverified = {seat for e in events if isinstance(e, SeatsConfirmed) for seat in e.unverified}
            shown_as_unverified = unverified.intersection(emptied)
            tally.questions += sum(map(_is_question, events))
            [record] = (event.record for event in events if isinstance(event, RoundEnded))
            if (locked := {seat.seat: seat.bets for seat in record.deal.seats}) != truth.bets:
                tally.wrong_locks.append(f"round {truth.number}: {locked}, not {truth.bets}")
            events.clear()
            emptied.clear()
            tally.emptied += len(shown_as_unverified)
            if group == "air" or not truth.faults:
                tally.false_alerts += (repr(alert) for alert in alerts if alert.kind not in _NOT_FROM_READERS)
            for fault in () if shown_as_unverified or group == "air" else truth.faults:
                tally.injected += 1
                kinds = {alert.kind for alert in alerts}
                if _ALERT_FOR.get(fault, "wrong_payout") not in kinds:
                    otherwise = fault in _ALERT_FOR and not kinds.isdisjoint(_ALERT_FOR.values())
                    tally.misnamed += otherwise
                    tally.missed[fault] += not otherwise
        with service.store.reading() as db:
            tally.listed.update(chip.uid in table.felt.weak for chip in weak_chips(db))
    return tally


def _is_question(event: Event) -> bool:
    return isinstance(event, StepHeld) and any(problem.kind == "chip_in_doubt" for problem in event.problems)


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
