"""A demo floor: a broker on loopback, the floor's console, and tables that play by themselves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dealer_assist.app.desk import Desk, collecting
from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.app.serving import running
from dealer_assist.core.errors import ExplainedError
from dealer_assist.files.floor_section import FloorLink
from dealer_assist.games import GAMES
from dealer_assist.practice.demo import DemoTable, demo_rules, on_floor, write_history
from dealer_assist.practice.patrons import enrol_players
from dealer_assist.practice.staff import SUPERVISOR, open_accounts
from dealer_assist.runtime.background import repeating
from dealer_assist.simulation.broker import LocalBroker
from dealer_assist.simulation.dealer import Dealer
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.patrons import REGULARS, Patrons
from dealer_assist.simulation.screen import LocalScreen
from dealer_assist.table.format.people import Person
from dealer_assist.wording.language import PLAIN, Voice

_PAST_ROUNDS = 30
_LIVE_BEAT_S = 1.5
_ARRIVAL_S = 60


def table_id(number: int) -> str:
    return f"demo-{number:02}"


@dataclass(frozen=True)
class DemoFloor:
    desk: Desk
    url: str  # Of its console.

    @property
    def link(self) -> FloorLink:
        return self.desk.config.floor

    def admit(self, table: DemoTable) -> None:
        """Enrol a served table's chips, and wait until it has them and the accounts from the floor."""
        bank, service = table.emulated.hands.bank, table.service
        self.desk.chips.enrol(bank.values | {bank.stolen: bank.denominations[0]})
        self.desk.chips.block([bank.stolen], "Reported stolen", SUPERVISOR)

        def arrived() -> bool:
            last_chip = service.chips.chip(bank.stolen)
            return last_chip.status == "blocked" and bool(service.staff.people())

        if not table.emulated.wait(_ARRIVAL_S, until=arrived):
            raise ExplainedError("The demo table did not get its chips and accounts from the floor.")

    @contextmanager
    def neighbour(self, number: int, seed: int, all_bets: bool = False) -> Iterator[None]:
        """It has no chip readers, since emulating a whole floor's would take all of a small machine."""
        rules = demo_rules(list(GAMES)[(number - 1) % len(GAMES)], all_bets)
        journal = self.desk.journal.with_name(f"{table_id(number)}.db")
        table = _Neighbour(
            journal, rules, readers=False, table_id=table_id(number), seed=seed + number, real_time=True
        )
        table.config = replace(on_floor(table.config, self.link), voice=self.desk.config.voice)
        person = Person(id=f"sim-dealer-{number}", name=f"Simulated Dealer {number}", role="dealer")
        regulars = [f"{number}{each}" for each in REGULARS]  # Or they would sit at two tables at once.
        write_history(table.config, _PAST_ROUNDS, seed + number, dealers=(person,), regulars=regulars)
        with table.service() as service, running(service):
            dealer = Dealer(
                table,
                LocalScreen(service, person),
                seed + number,
                beat_s=_LIVE_BEAT_S,
                patrons=Patrons(f"live/{seed + number}", regulars),
            )

            def play_round() -> None:
                with suppress(_Closing):
                    dealer.play_round()

            with repeating(table.config.id, play_round):
                try:
                    yield
                finally:
                    table.closing = True


@contextmanager
def demo_floor(folder: Path, voice: Voice = PLAIN) -> Iterator[DemoFloor]:
    with LocalBroker(folder / "broker") as broker:
        config = FloorConfig(
            journal=folder / "floor.db",
            port=0,
            floor=FloorLink(servers=(broker.url,)),
            language=voice.language,
            card_indices=voice.indices,
        )
        with Desk(config) as desk:
            open_accounts(desk.staff)
            enrol_players(desk.players)
            with collecting(desk) as url:
                yield DemoFloor(desk, url)


class _Closing(Exception):
    pass


class _Neighbour(EmulatedTable):
    """A round at live pace takes too long to wait for, so its dealer is stopped at the next pause."""

    closing = False

    def wait(
        self, seconds: float, until: Callable[[], bool] = lambda: False, idle_scans: bool = True
    ) -> bool:
        came_true = super().wait(seconds, lambda: self.closing or until(), idle_scans)
        if self.closing:
            raise _Closing
        return came_true
