"""SIGKILL at random moments of play. This tests a process crash, not a power cut."""

import signal
import threading
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.felt_check import dealer_assist, differs
from benchmarks.harness import Bench, Measure
from benchmarks.served_table import ServedTable, served_table
from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import open_for_reading
from dealer_assist.simulation.dealer import GAVE_UP, Dealer
from dealer_assist.table.settings import CardSourceKind
from dealer_assist.table.state import Table

_TABLES: tuple[tuple[str, CardSourceKind], ...] = (
    ("ultimate", "shuffler"),
    ("casino-holdem", "shoe"),
    ("ultimate", "scanner"),
    ("casino-holdem", "shuffler"),
)
_LONGEST_LIFE_S = 7.0
_KIOSK_TOO, _WHILE_STARTING = 0.2, 0.1  # Shares of the kills.
_MUST_NOT_HAPPEN = (
    "steps shown but not stored",
    "restarts at another step",
    "face-down cards shown",
    "processes that died by themselves",
    "rounds missing or doubled",
    "rounds that differ from the felt",
    "rounds with no way on but a void",
    "trays that do not balance",
)


def measure(bench: Bench) -> Iterator[Measure]:
    tally: Counter[str] = Counter()
    for number, (game, cards) in enumerate(_TABLES):
        tally.update(survive(bench.scratch / f"{number}.db", game, cards, bench.scaled(200 // len(_TABLES))))
    yield from judge(tally)


def judge(tally: Counter[str]) -> Iterator[Measure]:
    yield from (Measure(name, tally[name]) for name in sorted(tally) if name not in _MUST_NOT_HAPPEN)
    yield from (Measure(name, tally[name], at_most=0) for name in _MUST_NOT_HAPPEN)


def survive(journal: Path, game: str, cards: CardSourceKind, kills: int) -> Counter[str]:
    """Play until the service has been killed this often, and then one round in peace."""
    with served_table(journal, game, cards) as served:
        served.start()
        served.start_kiosk()
        dealer = Dealer(served.table, served, cards, beat_s=0.05)
        dealer.open_table()
        killer = _Killer(served, kills, Random(f"{game}/{cards}"))
        try:
            truths = []
            while killer.tally["kills"] < kills:
                truths.append(dealer.play_round())
            truths.append(dealer.play_round())
        finally:
            killer.timer.cancel()
        dealer.close_table()

    tally, records = killer.tally, dealer_assist("export", "--db", journal)
    dealer_assist("verify", "--db", journal, "--json")
    closing = _stored(served).last_closing
    tally["rounds missing or doubled"] += [r["round"] for r in records] != [truth.number for truth in truths]
    tally["trays that do not balance"] += closing is None or closing.variance != 0
    for record, truth in zip(records, truths, strict=False):
        tally[f"rounds {record['status']}"] += 1
        tally["rounds that differ from the felt"] += differs(record, truth.document(record["table"]))
        tally["rounds with no way on but a void"] += record["reason"] == GAVE_UP
    return tally


class _Killer:
    def __init__(self, served: ServedTable, kills: int, random: Random) -> None:
        self._served, self._kills, self._random = served, kills, random
        self.tally: Counter[str] = Counter()
        served.on_death = self._restart
        self._arm()

    def _arm(self) -> None:
        service = self._served.service
        if service and self.tally["kills"] < self._kills:
            self.timer = threading.Timer(self._random.uniform(0, _LONGEST_LIFE_S), service.kill)
            self.timer.start()

    def _restart(self) -> None:
        served, tally, random = self._served, self.tally, self._random
        died = served.service is None or served.service.wait(60) != -signal.SIGKILL
        tally["processes that died by themselves"] += (
            died or not served.kiosk or served.kiosk.poll() is not None
        )
        stored, shown = _stored(served), served.last_shown
        tally.update(("kills", f"kills while {stored.phase}"))
        tally["steps shown but not stored"] += shown is not None and shown.version > stored.version
        if random.random() < _WHILE_STARTING:
            tally["further kills while starting"] += 1
            served.start(kill_after_s=random.uniform(0.5, 2))
        if random.random() < _KIOSK_TOO:
            tally["kills of the kiosk too"] += 1
            served.start_kiosk()

        served.start()
        view = served.view()
        # A tap that was stored may have locked its bets by now.
        steps = (stored.round.stage, stored.round.stage + stored.round.closing)
        tally["restarts at another step"] += view.round != stored.round.number or view.step not in steps
        too_soon = view.step < len(view.steps) - 1 and any(card.card for card in view.felt.house.cards)
        tally["face-down cards shown"] += too_soon
        self._arm()


def _stored(served: ServedTable) -> Table:
    with open_for_reading(served.table.config.journal) as db:
        return recover(db, served.table.config.id)[0]
