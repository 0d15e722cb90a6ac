"""One reader at work: it scans the spot that is most overdue, and heals its own link."""

from collections import Counter
from collections.abc import Callable
from itertools import filterfalse

from dealer_assist.api import DeviceView
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.chips.config import ReaderConfig
from dealer_assist.service.devices import Surroundings, health_of
from dealer_assist.table.format.causes import DeviceFault, FaultCode
from dealer_assist.table.format.events import DeviceChanged
from dealer_assist.table.readings import Observe
from dealer_assist.tracking.lookout import Lookout
from dealer_assist.tracking.tracker import Scan, Spot
from drivers.chips.reader import Inventory, ReaderError
from drivers.errors import DriverError, LinkError

_GIVE_UP_S = 2.9  # Without a scan. A reboot takes less, and goes unnoticed.
_GIVE_UP_TRIES = 5  # In a row, of one spot.
_LASTING_WARNINGS = 3
_RETRY_S = 0.25
_SHORTEST_WORK_S = 0.01
_IDLE_PAUSE_S = 0.06

_FAULTS: dict[str, FaultCode] = {
    "absent": "not_connected",
    "unplugged": "not_connected",
    "silent": "silent",
    "stuck": "stuck",
    "garbled": "garbled",
}


class ReaderDevice:
    def __init__(
        self,
        config: ReaderConfig,
        runner: Runner,
        lookout: Lookout,
        surroundings: Surroundings,
        is_badge: Callable[[str], bool],
    ) -> None:
        self._is_badge = is_badge
        self.name = config.name
        self._runner = runner
        self._lookout = lookout
        self._clock = surroundings.clock_for(config.name)
        self._reader = config.driver(self._clock, surroundings.usb_backend)
        self._antennas = {Spot(*spot): antenna for spot, antenna in config.antennas.items()}
        self._turn = 0
        self._last_turns = dict.fromkeys(self._antennas, 0)
        self._aimed: Spot | None = None
        self._failures: Counter[Spot] = Counter()
        self._warnings: Counter[Spot] = Counter()  # In a row.
        self._failing_since_s: float | None = None
        self._down: str | None = None
        self._fault: DeviceFault | None = None
        self._fault_is_recorded = False

    def work(self) -> None:
        """Half a scan, so that a tap waits for no more than that."""
        began_s = self._clock.now()
        spot = self._choose()
        try:
            if spot == self._aimed:
                self._aimed, begun = None, self._lookout.moment
                self._report(spot, self._scan_of(spot, self._reader.inventory(), begun))
            else:
                self._aimed = None
                self._reader.aim(self._antennas[spot])
                self._aimed = spot
        except DriverError as error:
            self._fail(spot, error, began_s)
        finally:
            now_s = self._clock.now()
            idle = self._aimed is None and self._lookout.is_idle(spot, now_s)
            least_s = _RETRY_S if self._down else _SHORTEST_WORK_S
            if (pause_s := max(began_s + least_s - now_s, _IDLE_PAUSE_S if idle else 0)) > 0:
                self._clock.sleep(pause_s)

    @property
    def is_awaited(self) -> bool:
        """Whether the dealer is waiting for this reader."""
        return not self._lookout.awaited.isdisjoint(self._antennas)

    def health(self) -> DeviceView:
        return health_of(self.name, "chips", self._fault)

    def close(self) -> None:
        self._reader.close()

    def _choose(self) -> Spot:
        lookout, aimed = self._lookout, self._aimed
        with self._runner.lock:
            if aimed and (aimed in lookout.awaited or not self.is_awaited):
                return aimed
            self._turn = turn = self._turn + 1
            turns = self._last_turns
            spot = max(turns, key=lambda spot: lookout.urgency(spot) * (turn - turns[spot]))
        turns[spot] = turn
        return spot

    def _scan_of(self, spot: Spot, found: Inventory, begun: int) -> Scan:
        """A poor antenna's list is partial, so it must remove no chip. One that lacks none can do no harm."""
        if found.warned:
            self._warnings[spot] += 1
        elif found.complete:
            self._warnings.pop(spot, None)
        poor = self._warnings[spot] >= _LASTING_WARNINGS
        complete = found.complete or (poor and found.warned and self._lookout.chips_on(spot) <= found.uids)
        return Scan(
            frozenset(filterfalse(self._is_badge, found.uids)), complete, begun, self._clock.now(), poor
        )

    def _fail(self, spot: Spot, error: DriverError, began_s: float) -> None:
        if isinstance(error, ReaderError) and error.is_local:
            self._failing_since_s = self._down = None
        else:
            self._failing_since_s = began_s if self._failing_since_s is None else self._failing_since_s
            if isinstance(error, LinkError) or self._clock.now() - self._failing_since_s >= _GIVE_UP_S:
                self._down = error.kind
        self._report(spot, None)

    def _report(self, spot: Spot, scan: Scan | None) -> None:
        runner, lookout = self._runner, self._lookout
        if scan:
            self._failing_since_s = self._down = None
        if scan and scan.complete:
            self._failures.pop(spot, None)
        else:
            self._failures[spot] += not self._down  # Such a fault is not the spot's.
        with runner.lock:
            lookout.follow(runner.table)
            felt, fault = lookout.felt, self._fault
            if scan:
                lookout.see(spot, scan)
            if self._failures or self._warnings or fault:
                self._take_stock()
            if felt is not lookout.felt or fault != self._fault:
                runner.announce()
            if fault != self._fault or not self._fault_is_recorded:
                self._fault_is_recorded = False
                event = DeviceChanged(device=self.name, reads="chips", fault=self._fault)
                runner.submit(Observe(event=event))
                self._fault_is_recorded = True
            for each in self._antennas if self._down else (spot,):
                for reading in lookout.readings(each, self._clock.now()):
                    runner.submit(reading)

    def _take_stock(self) -> None:
        played = self._lookout.is_played
        failed = [spot for spot, tries in self._failures.items() if tries >= _GIVE_UP_TRIES and played(spot)]
        for spot in self._antennas:
            self._lookout.set_readable(spot, not self._down and spot not in failed)
        code: FaultCode = _FAULTS.get(self._down, "misconfigured") if self._down else "unread_spots"
        seats = tuple(sorted({spot.seat for spot in (self._antennas if self._down else failed)}))
        if not seats:
            poor = (
                spot for spot, count in self._warnings.items() if count >= _LASTING_WARNINGS and played(spot)
            )
            code, seats = "poor_antenna", tuple(sorted({spot.seat for spot in poor}))
        self._fault = DeviceFault(code=code, seats=seats) if seats else None
