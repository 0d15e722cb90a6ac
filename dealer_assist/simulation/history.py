"""Believable play written straight into a journal by the engine alone, for demos and large benchmarks."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from random import Random

from dealer_assist.core.money import cut_chips
from dealer_assist.journal.recorder import Recorder
from dealer_assist.simulation.crew import DEALERS, MANAGER, SUPERVISOR
from dealer_assist.simulation.instant_crew import InstantCrew, Scribe
from dealer_assist.simulation.patrons import Patrons
from dealer_assist.simulation.players import Players, Wagers
from dealer_assist.simulation.round_driver import drive_round
from dealer_assist.table import commands as c
from dealer_assist.table.format.causes import DeviceFault
from dealer_assist.table.format.events import DeviceChanged
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.records import value_of
from dealer_assist.table.readings import Configure, Observe
from dealer_assist.table.refusals import Refusal

ROUND_MS = 90_000  # On average.
_FIRST_DAY_MS = int(datetime(2025, 1, 1, 6, tzinfo=UTC).timestamp() * 1000)
_ROUNDS_PER_DEALER, _ROUNDS_PER_SHIFT, _ROUNDS_PER_COMMIT = 30, 320, 200
_TRAY_CHIPS = 60  # Of each value.
_FAULTS = (
    DeviceChanged(device="Shuffler", reads="cards", fault=DeviceFault(code="jam")),
    DeviceChanged(device="Shuffler", reads="cards", fault=DeviceFault(code="door_open")),
    DeviceChanged(device="Reader 2", reads="chips", fault=DeviceFault(code="not_connected", seats=(3, 4))),
)


class History:
    """Goes on from wherever the recorder's table stands between two rounds.

    Time runs on from `start_ms` at `ROUND_MS` a round, or is read from `now_ms`. `mishaps` scales how often
    things go wrong: with 1 about one round in twenty is irregular, with 0 none.
    `luck` is the share of the deals that are stacked with rare hands.
    """

    def __init__(
        self,
        recorder: Recorder,
        configure: Configure,
        seed: int = 0,
        *,
        start_ms: int | None = None,
        now_ms: Callable[[], int] | None = None,
        dealers: Sequence[Person] = DEALERS,
        supervisor: Person = SUPERVISOR,
        manager: Person = MANAGER,
        players: Players | None = None,
        mishaps: float = 1.0,
        luck: float = 0.0,
        patrons: Patrons | None = None,
    ) -> None:
        self._recorder, self._dealers = recorder, dealers
        self._random = Random(f"{seed}/{recorder.table.round.number}")
        if start_ms is None:
            start_ms = _FIRST_DAY_MS + (recorder.table.round.number - 1) * ROUND_MS
        self._scribe = Scribe(recorder, self._random, start_ms, now_ms, supervisor, manager, mishaps)
        self._due_ms = start_ms
        self._players = players or Players(self._random)
        self._patrons = patrons
        self._scribe.read(configure)
        self._crew = InstantCrew(self._scribe, luck)

    def play(self, rounds: int) -> None:
        """Many rounds go into one transaction. The table is left open."""
        for done in range(0, rounds, _ROUNDS_PER_COMMIT):
            with self._recorder.store.transaction():
                for _ in range(min(_ROUNDS_PER_COMMIT, rounds - done)):
                    self._play_round()

    def close_table(self) -> None:
        if tray := self._recorder.table.tray:
            smallest = min(self._recorder.table.settings.denominations)
            short = smallest * self._random.choice((-10, 2, 10, 50)) if self._scribe.happens(0.1) else 0
            self._scribe.command(c.CloseTable(count=self._count_of(tray.expected - short)))

    def _play_round(self) -> None:
        scribe, table = self._scribe, self._recorder.table
        played = table.round.number - 1
        if played % _ROUNDS_PER_SHIFT == 0:
            self.close_table()
        if played % _ROUNDS_PER_DEALER == 0 or table.dealer not in self._dealers:
            scribe.command(c.TakeTable(), self._dealers[played // _ROUNDS_PER_DEALER % len(self._dealers)])
        if self._recorder.table.tray is None:
            scribe.command(c.OpenTable(count=dict.fromkeys(table.settings.denominations, _TRAY_CHIPS)))
        if scribe.happens(0.005):
            fault = self._random.choice(_FAULTS)
            scribe.read(Observe(event=fault))
            scribe.read(Observe(event=fault.model_copy(update={"fault": None})), after_s=20)

        wagers = self._players.wagers(table.game, table.settings.limits)
        if self._patrons:
            self._rate(self._patrons, wagers)
        for seat in self._players.newcomers:
            if seat in wagers:
                stakes = self._random.choice((20, 40, 50))
                scribe.command(c.BuyIn(amount=wagers[seat]["ante"] * stakes, seat=seat))
        drive_round(self._crew, table.game, self._players, wagers)
        self._mind_the_table()
        self._due_ms += ROUND_MS
        scribe.at_ms = max(scribe.at_ms, self._due_ms)

    def _rate(self, patrons: Patrons, wagers: Wagers) -> None:
        rated = {seat: sitting.player for seat, sitting in self._recorder.table.sittings.items()}
        for command in patrons.commands(self._players, wagers, rated):
            with suppress(Refusal):  # That sitting has just closed by itself.
                self._scribe.command(command, after_s=1)

    def _mind_the_table(self) -> None:
        scribe, table = self._scribe, self._recorder.table
        for alert in table.alerts:
            if self._random.random() < 0.3:
                scribe.command(c.Acknowledge(alert=alert), scribe.supervisor)
        if table.tray and table.tray.expected < table.tray.opening * 0.9:
            scribe.command(c.Fill(count=self._count_of(table.tray.opening - table.tray.expected)))
        elif table.tray and table.tray.expected > table.tray.opening * 1.1:
            scribe.command(c.Credit(count=self._count_of(table.tray.expected - table.tray.opening)))

    def _count_of(self, amount: int) -> dict[int, int]:
        """About as many chips of each value, as in a real tray."""
        values = self._recorder.table.settings.denominations
        even = dict.fromkeys(values, amount // sum(values))
        rest, _ = cut_chips(amount - value_of(even), values)
        return {value: chips + rest.get(value, 0) for value, chips in even.items()}
