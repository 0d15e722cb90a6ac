"""Five tables on one meter through a real broker, with SIGKILLs, cut links and wins in the same instant."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random

from benchmarks.harness import Bench, Measure
from dealer_assist.app.desk import Desk
from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.audit.verification import verify
from dealer_assist.files.floor_section import DESK, FloorLink
from dealer_assist.floor.uplink import Uplink
from dealer_assist.games import parse_rules
from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import head_of, table_ids
from dealer_assist.journal.epochs import all_records
from dealer_assist.journal.meter_reports import win_of
from dealer_assist.journal.reading import all_entries, record_in
from dealer_assist.poker import DECK, Card, parse_cards
from dealer_assist.runtime.background import in_background
from dealer_assist.service.config import TableConfig
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.broker import LocalBroker
from dealer_assist.simulation.crew import DEALERS, MANAGER
from dealer_assist.simulation.round_driver import next_draw
from dealer_assist.table import commands as c
from dealer_assist.table.format import events as e
from dealer_assist.table.format.sealing import SALT_BYTES, Sealed
from dealer_assist.table.readings import CardsDrawn
from dealer_assist.table.refusals import NeedsApproval
from dealer_assist.table.settings import Settings
from dealer_assist.table.state import Table

GAMES = {
    "T1": "ultimate",
    "T2": "casino-holdem",
    "T3": "caribbean-stud",
    "T4": "ultimate",
    "T5": "caribbean-stud",
}
MUST_NOT_HAPPEN = (
    "cents by which the meter is off",
    "cents by which the meter and reserve are off",
    "records whose prize is not the keeper's",
    "prizes that no record has",
    "faults that verify finds",
)
ROYAL, STRAIGHT_FLUSH = "As Ks Qs Js Ts", "9h 8h 7h 6h 5h"
_ROUND_S, _KILL_EVERY_S, _CALM_S = 1.0, 5.0, 120


def linked_table(folder: Path, name: str, link: FloorLink) -> TableConfig:
    rules = parse_rules({"game": GAMES[name], "side_bets": ["jackpot"]})
    settings = Settings(chip_readers=False, shared_meter=True)
    return TableConfig(name, folder / f"{name}.db", {"rules": rules}, settings, port=0, floor=link)


def do(service: TableService, command: c.Command) -> None:
    try:
        service.command(command, author=DEALERS[0])
    except NeedsApproval:
        service.command(command, author=DEALERS[0], approver=MANAGER)


def deal_out(service: TableService, hand: str = "", seats: Sequence[int] = (1,)) -> None:
    """Up to the payout, from wherever a kill has left the round. The first seat's five cards are `hand`."""
    runner = service.runner
    if not runner.table.tray:
        do(service, c.TakeTable())
        do(service, c.OpenTable(count={100_00: 500, 1_000_00: 500}))
    game, random = runner.table.game, Random(f"{service.config.id}/{runner.table.round.number}")
    places = (*game.layout.seat_places(seats[0]), *game.layout.board_places)
    cards = dict(zip(places, parse_cards(hand), strict=False))
    rest = [card for card in random.sample(DECK, len(DECK)) if card not in cards.values()]
    stakes = {bet.name: 5_00 for bet in game.bets if bet.role != "play"}
    while (table := runner.table).phase != "paying":
        if table.phase == "dealing":
            _draw(service, {slot.place: card for slot, card in zip(table.plan, rest, strict=False)} | cards)
            continue
        for seat in seats if table.phase == "betting" else ():
            do(service, c.EnterBets(seat=seat, amounts=stakes))
        # All fold in the end, which the jackpot outlasts.
        do(service, c.Tap(folds=tuple(seat for seat, _ in table.open_spots if table.last_street)))


def _draw(service: TableService, cards: dict[str, Card]) -> None:
    table = service.runner.table
    out = {slot.place for slot in table.plan[: len(table.round.drawn)]}
    packet = next_draw(table.plan, True, table.round.stage, out)
    sealed = (Sealed(card=cards[place], salt=Random().randbytes(SALT_BYTES).hex()) for place in packet)
    service.runner.submit(CardsDrawn(cards=tuple(sealed)))


def pay(service: TableService) -> None:
    """The floor's answer can come at any moment, and put the seat back."""
    runner = service.runner
    with runner.lock:
        if runner.table.deck_count_is_due:
            do(service, c.CountStub(cards=len(DECK) - len(runner.table.plan)))
        do(service, c.Confirm())


def play_at_random(service: TableService, pause: Callable[[], object] = lambda: None) -> None:
    """Every table wins in each fourth round. Some rounds are void, and some lose their bet afterwards."""
    number = service.runner.table.round.number
    random = Random(f"{service.config.id}/{number}/script")
    hand = "" if number % 4 else random.choice((ROYAL, STRAIGHT_FLUSH, STRAIGHT_FLUSH))
    seats = random.sample(range(1, 8), random.randint(1, 3))
    deal_out(service, hand, seats)
    pause()
    if random.random() < 0.1:
        do(service, c.VoidRound(reason="Misdeal"))
        return
    pay(service)
    if random.random() < 0.15:
        do(service, c.CorrectRound(round=number, seat=seats[0], amounts={"jackpot": 0}, reason="No such bet"))


def is_at_rest(floor: Path, tables: Sequence[Path]) -> bool:
    """Every claim has its answer, and the floor has every entry."""
    with open_for_reading(floor) as collected:
        for path in tables:
            with open_for_reading(path) as db:
                table, head = recover(db, path.stem)
            if table.open_claims or head != head_of(collected, path.stem):
                return False
    return True


def reconcile(floor: Path, tables: Sequence[Path]) -> Counter[str]:
    """The tables' own last records of their rounds, against the floor's meter."""
    with open_for_reading(floor) as db:
        desk: Table = recover(db, DESK)[0]
        moves = [entry.event() for entry in all_entries(db, [e.MeterMoved.KIND])]
    [meter], tally = desk.meters.values(), Counter[str]()
    for path in tables:
        with open_for_reading(path) as db:
            [name], records = table_ids(db), {entry.round: record_in(entry) for entry in all_records(db)}
        for record in (each for each in records.values() if each.result):
            prize = sum(each or 0 for each in record.prizes.values())
            win = win_of(desk.meters, name, record.claim)
            tally.update(rounds=1, wins=bool(record.prizes), prizes=prize)
            tally["stakes"] += sum(seat.bets.get("jackpot", 0) for seat in record.deal.seats)
            is_the_keepers = prize == (win.paid if win else 0) and None not in record.prizes.values()
            tally["records whose prize is not the keeper's"] += not is_the_keepers
    stakes, prizes = tally.pop("stakes"), tally.pop("prizes")
    seeds = [
        move
        for move in moves
        if isinstance(move, e.MeterMoved) and move.reason in ("seed", "reseed", "adjustment")
    ]
    amount = stakes * 20 // 100 - prizes + sum(move.amount for move in seeds)
    reserve = stakes * 5 // 100 + sum(move.reserve for move in seeds)
    tally["cents by which the meter is off"] = abs(meter.amount - amount)
    tally["cents by which the meter and reserve are off"] = abs(meter.liability - amount - reserve)
    tally["prizes that no record has"] = abs(len(meter.wins) - tally["wins"])
    tally["faults that verify finds"] = sum(verify(path, print).faults for path in (floor, *tables))
    return tally


def measure(bench: Bench) -> Iterator[Measure]:
    rounds, random, tally = bench.scaled(400, at_least=12), Random(16), Counter[str]()
    with LocalBroker(bench.scratch / "broker") as broker, ExitStack() as started:
        link, floor = FloorLink(servers=(broker.url,)), bench.scratch / "floor.db"
        start_s = time.time() + 10
        works = {name: partial(_deal, bench.scratch, name, link, rounds, start_s) for name in GAMES}
        stations = {name: _Process(work) for name, work in works.items()}
        stations["the collector"] = _Process(partial(_collect, floor, link))
        for station in stations.values():
            started.callback(station.kill)
        time.sleep(start_s - time.time())
        while time.time() < start_s + rounds * _ROUND_S:
            time.sleep(random.uniform(0, 2 * _KILL_EVERY_S))
            name = random.choice((*stations, "the collector", "the broker"))
            victim = broker if name == "the broker" else stations[name]
            victim.kill()
            victim.start()
            tally[f"kills of {'a table' if name in GAMES else name}"] += 1
        tables, deadline_s = [bench.scratch / f"{name}.db" for name in GAMES], time.time() + _CALM_S + rounds
        while not (all(_next_round(path) > rounds for path in tables) and is_at_rest(floor, tables)):
            if time.time() > deadline_s:
                raise TimeoutError("the floor did not come to rest")
            time.sleep(1)
        time.sleep(6)  # A collector that has just started books nothing at first.
        tally["processes that died by themselves"] = sum(each.deaths for each in stations.values())
    tally.update(reconcile(floor, tables))
    never = (*MUST_NOT_HAPPEN, "processes that died by themselves")
    yield from (Measure(name, tally[name]) for name in sorted(tally) if name not in never)
    yield from (Measure(name, tally[name], at_most=0) for name in never)


class _Process:
    def __init__(self, work: Callable[[], None]) -> None:
        self._work, self._deaths = work, 0
        self.start()

    @property
    def deaths(self) -> int:
        return self._deaths + (not self._process.is_alive())

    def start(self) -> None:
        self._process = get_context("spawn").Process(target=self._work)
        self._process.start()

    def kill(self) -> None:
        self._deaths = self.deaths
        self._process.kill()
        self._process.join()


def _next_round(path: Path) -> int:
    with open_for_reading(path) as db:
        return recover(db, path.stem)[0].round.number


def _collect(journal: Path, link: FloorLink) -> None:
    with Desk(FloorConfig(journal=journal, floor=link)) as desk, in_background(desk.collector.run):
        while True:
            time.sleep(60)


def _deal(folder: Path, name: str, link: FloorLink, rounds: int, start_s: float) -> None:
    """By the clock, so that the tables' wins coincide. The link is cut for one stretch in four."""
    random = Random()
    with TableService(linked_table(folder, name, link)) as service:
        uplink, runner = Uplink(service, link), service.runner

        def wait_for_its_turn() -> None:
            time.sleep(max(start_s + runner.table.round.number * _ROUND_S - time.time(), 0))

        while runner.table.round.number <= rounds:
            with nullcontext() if random.random() < 0.25 else in_background(uplink.run):
                for _ in range(min(random.randint(4, 16), rounds + 1 - runner.table.round.number)):
                    wait_for_its_turn()
                    play_at_random(service, lambda: time.sleep(random.uniform(0, _ROUND_S)))
        with in_background(uplink.run):
            while True:
                time.sleep(60)
