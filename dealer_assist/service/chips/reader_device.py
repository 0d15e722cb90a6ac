"""One reader at work: it scans the spot that is most overdue, and heals its own link."""

from collections import Counter
from collections.abc import Iterable

from dealer_assist.api import DeviceView
from dealer_assist.service.chips.config import ReaderConfig
from dealer_assist.service.devices import Surroundings
from dealer_assist.service.runner import Runner
from dealer_assist.table.chips.lookout import Lookout
from dealer_assist.table.chips.tracker import Place, Scan
from dealer_assist.table.events import DeviceChanged
from dealer_assist.table.readings import Observe
from dealer_assist.wording import listing
from drivers.chips.reader import ReaderError
from drivers.links import LinkError

_GIVE_UP_S = 2.9  # Without a scan. A reboot takes less, and goes unnoticed.
_GIVE_UP_TRIES = 5  # In a row, of one spot.
_RETRY_S = 0.25
_SHORTEST_WORK_S = 0.01
_IDLE_PAUSE_S = 0.06

_BY_HAND = "Meanwhile, enter those bets by hand."
_TROUBLES = {
    "absent": ("is not connected", "Check its cable and its power."),
    "unplugged": ("is not connected", "Check its cable and its power."),
    "silent": ("does not answer", "Check its cable and its power."),
    "stuck": ("does not answer", "Switch it off and on again."),
    "garbled": ("has a bad connection", "Check its cable."),
}
_FOR_THE_TECHNICIAN = ("is not set up right", "Call the technician.")


class ReaderDevice:
    def __init__(
        self, config: ReaderConfig, runner: Runner, lookout: Lookout, surroundings: Surroundings
    ) -> None:
        self.name = config.name
        self._runner = runner
        self._lookout = lookout
        self._clock = surroundings.clock_for(config.name)
        self._reader = config.driver(self._clock, surroundings.usb_backend)
        self._antennas = {Place(*spot): antenna for spot, antenna in config.antennas.items()}
        self._turn = 0
        self._last_turns = dict.fromkeys(self._antennas, 0)
        self._aimed: Place | None = None
        self._failures: Counter[Place] = Counter()
        self._failing_since_s: float | None = None
        self._down: str | None = None
        self._health = DeviceView(name=self.name, kind="chips", ok=True)
        self._health_is_recorded = False

    def work(self) -> None:
        """Half a scan, so that a tap waits for no more than that."""
        began_s = self._clock.now()
        place = self._choose()
        try:
            if place == self._aimed:
                self._aimed, begun = None, self._lookout.moment
                self._report(place, Scan(*self._reader.inventory(), begun, self._clock.now()))
            else:
                self._aimed = None
                self._reader.aim(self._antennas[place])
                self._aimed = place
        except (LinkError, ReaderError) as error:
            self._fail(place, error, began_s)
        finally:
            now_s = self._clock.now()
            idle = self._aimed is None and self._lookout.is_idle(place, now_s)
            least_s = _RETRY_S if self._down else _SHORTEST_WORK_S
            if (pause_s := max(began_s + least_s - now_s, _IDLE_PAUSE_S if idle else 0)) > 0:
                self._clock.sleep(pause_s)

    @property
    def is_awaited(self) -> bool:
        """Whether the dealer is waiting for this reader."""
        return not self._lookout.awaited.isdisjoint(self._antennas)

    def health(self) -> DeviceView:
        return self._health

    def close(self) -> None:
        self._reader.close()

    def _choose(self) -> Place:
        lookout, aimed = self._lookout, self._aimed
        with self._runner.lock:
            if aimed and (aimed in lookout.awaited or not self.is_awaited):
                return aimed
            self._turn = turn = self._turn + 1
            turns = self._last_turns
            place = max(turns, key=lambda place: lookout.urgency(place) * (turn - turns[place]))
        turns[place] = turn
        return place

    def _fail(self, place: Place, error: LinkError | ReaderError, began_s: float) -> None:
        if isinstance(error, ReaderError) and error.is_local:
            self._failing_since_s = self._down = None
        else:
            self._failing_since_s = began_s if self._failing_since_s is None else self._failing_since_s
            if isinstance(error, LinkError) or self._clock.now() - self._failing_since_s >= _GIVE_UP_S:
                self._down = error.kind
        self._report(place, None)

    def _report(self, place: Place, scan: Scan | None) -> None:
        runner, lookout = self._runner, self._lookout
        if scan:
            self._failing_since_s = self._down = None
        if scan and scan.complete:
            self._failures.pop(place, None)
        else:
            self._failures[place] += not self._down  # Such a fault is not the spot's.
        with runner.lock:
            lookout.follow(runner.table)
            felt, health = lookout.felt, self._health
            if scan:
                lookout.see(place, scan)
            if self._failures or not health.ok:
                self._take_stock()
            if felt is not lookout.felt or health != self._health:
                runner.announce()
            if health != self._health or not self._health_is_recorded:
                self._health_is_recorded = False
                event = DeviceChanged(device=self.name, reads="chips", fault=self._health.problem or None)
                runner.submit(Observe(event=event))
                self._health_is_recorded = True
            for each in self._antennas if self._down else (place,):
                for reading in lookout.readings(each, self._clock.now()):
                    runner.submit(reading)

    def _take_stock(self) -> None:
        failed = [place for place, tries in self._failures.items() if tries >= _GIVE_UP_TRIES]
        for place in self._antennas:
            self._lookout.set_readable(place, not self._down and place not in failed)
        problem = remedy = ""
        if self._down:
            trouble, remedy = _TROUBLES.get(self._down, _FOR_THE_TECHNICIAN)
            problem = f"The chip reader for {seats_text(place.seat for place in self._antennas)} {trouble}."
        elif failed:
            problem = f"Chips cannot be read at {seats_text(place.seat for place in failed)}."
            remedy = "Take phones, cards and keys off the spots, or call the technician."
        remedy = remedy and f"{remedy} {_BY_HAND}"
        self._health = DeviceView(
            name=self.name, kind="chips", ok=not problem, problem=problem, remedy=remedy
        )


def seats_text(numbers: Iterable[int]) -> str:
    seats = sorted(set(numbers))
    return f"seat{'s' * (len(seats) > 1)} {listing(seats)}"
