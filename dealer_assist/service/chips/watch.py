"""The readers' shared picture of the felt, bound to the table."""

from collections.abc import Callable, Iterable, Sequence

from dealer_assist.registries.chips import ChipRegistry
from dealer_assist.registries.weak_chips import weak_chips
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.chips.config import ReaderConfig
from dealer_assist.service.chips.reader_device import ReaderDevice
from dealer_assist.service.devices import Device, Surroundings
from dealer_assist.table.format.stacks import PayoutCheck, Stack
from dealer_assist.table.refusals import StillChecking
from dealer_assist.tracking.lookout import Lookout
from dealer_assist.tracking.tracker import Spot


class ChipWatch:
    """The lookout is touched under the runner's lock only, so it and the table are always in step."""

    def __init__(
        self,
        readers: Sequence[ReaderConfig],
        runner: Runner,
        registry: ChipRegistry,
        surroundings: Surroundings,
        is_badge: Callable[[str], bool],
    ) -> None:
        self._runner = runner
        spots = [Spot(*spot) for reader in readers for spot in reader.antennas]
        with runner.lock, runner.recorder.store.reading() as db:
            weak = {chip.uid: chip.rating for chip in weak_chips(db)} if readers else {}
            self._lookout = lookout = Lookout(spots, registry.chip, runner.table, weak)
            self.devices: list[Device] = [
                ReaderDevice(reader, runner, lookout, surroundings, is_badge) for reader in readers
            ]
            if readers:
                runner.listeners.append(lambda events: lookout.follow(runner.table))
                registry.listeners.append(lookout.revalue)

    def felt(self) -> tuple[Stack, ...]:
        """The live picture: empty spots are included, and unread ones left out."""
        return self._lookout.felt if self.devices else ()

    def judge(self, seats: Iterable[int]) -> tuple[PayoutCheck, ...]:
        """The seats' payout checks, just before they are confirmed. Never blocks."""
        with self._runner.lock:
            checks, waiting = self._lookout.judge(seats) if self.devices else ([], [])
        if waiting:
            raise StillChecking("still_checking", seats=sorted(waiting))
        return tuple(checks)
