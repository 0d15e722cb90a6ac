"""`simulate --faults --truth` over the three card sources and both games."""

import json
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from benchmarks.felt_check import Document, dealer_assist, differs
from benchmarks.harness import Bench, Measure
from dealer_assist.games import GAMES
from dealer_assist.simulation.dealer import GAVE_UP

TABLES = tuple(product(("shuffler", "shoe", "scanner"), GAMES))


def measure(bench: Bench) -> Iterator[Measure]:
    rounds = -(-bench.scaled(5000) // len(TABLES))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = pool.map(lambda table: play(bench.scratch, table[0], table[1], rounds), TABLES)
        yield from judge([pair for run in runs for pair in run])


def play(folder: Path, cards: str, game: str, rounds: int) -> list[tuple[Document, Document]]:
    """Each record with its truth. A round that hangs ends the command with an error."""
    db, truth = folder / f"{cards}-{game}.db", folder / f"{cards}-{game}.jsonl"
    options = ("--game", game, "--cards", cards, "--seed", TABLES.index((cards, game)), "--rounds", rounds)
    records = dealer_assist("simulate", *options, "--db", db, "--faults", "--truth", truth, "--json")
    dealer_assist("verify", "--db", db, "--json")
    return list(zip(records, map(json.loads, truth.read_text().splitlines()), strict=True))


def judge(pairs: list[tuple[Document, Document]]) -> Iterator[Measure]:
    settled = sum(record["status"] == "settled" for record, _ in pairs)
    # Comparing cards must not hide a device's mistake: it is needed only where no device could know.
    saved = sum(
        "corrected" in record["flags"] and "cards.wrong_seats" not in truth["notes"]
        for record, truth in pairs
    )
    yield Measure("rounds", len(pairs))
    yield Measure("faults injected", sum(len(truth["notes"]) for _, truth in pairs), at_least=1)
    yield Measure("settled", 100 * settled / len(pairs), "%", at_least=80)
    yield Measure("rounds that differ from the felt", sum(differs(*pair) for pair in pairs), at_most=0)
    yield Measure("misreads that only the dealer caught", saved, at_most=0)
    yield Measure(
        "rounds with no way on but a void", sum(r["reason"] == GAVE_UP for r, _ in pairs), at_most=0
    )
