"""`simulate --faults --truth` over the three card sources, for every game and with every side bet."""

import json
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from benchmarks.felt_check import Document, dealer_assist, differs
from benchmarks.harness import Bench, Measure
from dealer_assist.files.rules import load_rules
from dealer_assist.games import Rules
from dealer_assist.simulation.dealer import GAVE_UP

SOURCES = ("shuffler", "shoe", "scanner")
_STUD_JACKPOT = 'game = "caribbean-stud"\nside_bets = ["jackpot"]\n'


class Trial(NamedTuple):
    rules: tuple[str, ...]  # Presets, or "stud-jackpot".
    rounds: int
    luck: int = 0  # The percentage of deals that are stacked with rare hands.


TRIALS = {
    "Ultimate and Casino Hold'em": Trial(("ultimate", "casino-holdem"), 5000),
    "Three Card Poker": Trial(("three-card-poker",), 1000, luck=20),
    "Caribbean Stud": Trial(("caribbean-stud", "stud-jackpot"), 1000, luck=20),
    "Ultimate with all side bets": Trial(("ultimate-jackpot",), 1000, luck=40),
}


class Played(NamedTuple):
    record: Document
    truth: Document
    rules: Rules


def measure(bench: Bench) -> Iterator[Measure]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = {}
        for name, (presets, rounds, luck) in TRIALS.items():
            tables = list(product(SOURCES, presets))
            each = -(-bench.scaled(rounds) // len(tables))
            runs[name] = [
                pool.submit(play, bench.scratch, cards, preset, each, seed, luck)
                for seed, (cards, preset) in enumerate(tables)
            ]
        for name, of_trial in runs.items():
            played = [round_ for run in of_trial for round_ in run.result()]
            yield from (replace(found, name=f"{name}: {found.name}") for found in judge(played))


def play(folder: Path, cards: str, preset: str, rounds: int, seed: int = 0, luck: int = 0) -> list[Played]:
    """A round that hangs ends the command with an error."""
    db, truth, rules = folder / f"{cards}-{preset}.db", folder / f"{cards}-{preset}.jsonl", preset
    if preset == "stud-jackpot":
        rules = str(db.with_suffix(".toml"))
        Path(rules).write_text(_STUD_JACKPOT)
    options = ("--rules", rules, "--cards", cards, "--seed", seed, "--rounds", rounds, "--luck", luck)
    records = dealer_assist("simulate", *options, "--db", db, "--faults", "--truth", truth, "--json")
    dealer_assist("verify", "--db", db, "--json")
    truths, loaded = map(json.loads, truth.read_text().splitlines()), load_rules(rules)
    return [Played(record, lay, loaded) for record, lay in zip(records, truths, strict=True)]


def judge(played: list[Played]) -> Iterator[Measure]:
    records = [each.record for each in played]
    settled = sum(record["status"] == "settled" for record in records)
    # Comparing cards must not hide a device's mistake: it is needed only where no device could know.
    saved = sum(
        "corrected" in record["flags"] and "cards.wrong_seats" not in truth["notes"]
        for record, truth, _ in played
    )
    yield Measure("rounds", len(played))
    yield Measure("faults injected", sum(len(each.truth["notes"]) for each in played), at_least=1)
    if any(each.rules.definition.meter_bet for each in played):
        yield Measure("rounds with a jackpot", sum("jackpot" in r["flags"] for r in records), at_least=1)
    yield Measure("settled", 100 * settled / len(played), "%", at_least=80)
    yield Measure("rounds that differ from the felt", sum(differs(*each) for each in played), at_most=0)
    yield Measure("misreads that only the dealer caught", saved, at_most=0)
    yield Measure("rounds with no way on but a void", sum(r["reason"] == GAVE_UP for r in records), at_most=0)
