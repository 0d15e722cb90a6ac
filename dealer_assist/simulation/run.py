"""Rounds through emulators, drivers, engine and journal, in virtual time."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from time import time_ns
from typing import NamedTuple

from dealer_assist.games import Rules
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.simulation.crew import MANAGER, SUPERVISOR
from dealer_assist.simulation.dealer import Dealer
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.mischief import Mischief, catalogue, make_readers_unsure, wear_chips
from dealer_assist.simulation.patrons import Patrons
from dealer_assist.simulation.screen import LocalScreen
from dealer_assist.simulation.truth import Truth
from dealer_assist.table.commands import ChangeGame, VoidRound
from dealer_assist.table.decision import Request
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.settings import CardSourceKind


class Played(NamedTuple):
    record: EndedRound
    epoch: int
    truth: Truth


def simulate(
    journal: Path,
    rules: Rules,
    rounds: int,
    seed: int,
    table_id: str = "sim",
    cards: CardSourceKind = "shuffler",
    faults: bool = False,
    luck: float = 0.0,
    rated: bool = True,
) -> Iterator[Played]:
    """Gives each round once it is durable. One that the journal left unfinished is the first, as a void."""
    with Store(journal) as store:
        recorder = Recorder(store, table_id)
        first = recorder.table.round.number
        # Its felt is gone, so it cannot be played out.
        if rounds and recorder.table.round.begun:
            truth = Truth(first, recorder.table.game, void=True)
            void = VoidRound(reason="The simulation was interrupted")
            recorder.record(Request(void, time_ns() // 1_000_000, author=SUPERVISOR, approver=MANAGER))
            yield _played(recorder, truth)
            rounds -= 1
    if not rounds:
        return

    # With the round's number, so that going on with the same seed does not deal the same cards again.
    run = f"{seed}/{first}"
    table = EmulatedTable(journal, rules, cards, table_id=table_id, seed=run)
    if faults:
        make_readers_unsure(table)
        wear_chips(table)
    mischief = Mischief(list(catalogue(table).values()) if faults else (), run)
    with table.service() as service:
        if service.runner.table.rules != rules:
            service.command(ChangeGame(offer=rules.game), author=SUPERVISOR)
        table.settings = service.runner.table.settings  # Limits that were changed at the table stand.
        patrons = Patrons(run) if rated else None
        dealer = Dealer(
            table,
            LocalScreen(service),
            run,
            mischief=mischief,
            patrons=patrons,
            hurried=not faults,
            luck=luck,
        )
        opened = dealer.open_table()
        # The truth keeps its own meter from here on.
        meter = kept.amount if (kept := service.runner.table.own_meter) else 0
        for _ in range(rounds):
            # Nobody watches the steps, and a commit for each would take longer than the round itself.
            # With faults each is kept, so that a round that hangs can be looked into.
            with nullcontext() if faults else service.store.transaction():
                truth = dealer.play_round()
            meter = truth.move_meter(meter, rules)
            yield _played(service.runner.recorder, truth)
        # The chips of a shift that was open before are not here to be counted.
        if opened:
            dealer.close_table()


def _played(recorder: Recorder, truth: Truth) -> Played:
    past = recorder.past_round(truth.number)
    if past is None:
        raise LookupError(f"round {truth.number} has ended, but is not in the journal")
    return Played(past[0], recorder.head.epoch, truth)
