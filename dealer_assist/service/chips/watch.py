"""The readers' shared picture of the felt, bound to the table."""

from collections.abc import Iterable, Sequence

from dealer_assist.service.chips.config import ReaderConfig
from dealer_assist.service.chips.reader_device import ReaderDevice, seats_text
from dealer_assist.service.chips.registry import ChipRegistry
from dealer_assist.service.devices import Device, Surroundings
from dealer_assist.service.runner import Runner
from dealer_assist.table.chips.lookout import Lookout
from dealer_assist.table.chips.tracker import Place
from dealer_assist.table.decision import Refusal
from dealer_assist.table.readings import PayoutsSeen
from dealer_assist.table.stacks import Stack


class StillChecking(Refusal):
    """The confirm came before the readers had seen the seat. The same confirm gets a verdict in a moment."""

    code = "checking"


class ChipWatch:
    """The lookout is touched under the runner's lock only, so it and the table are always in step."""

    def __init__(
        self,
        readers: Sequence[ReaderConfig],
        runner: Runner,
        registry: ChipRegistry,
        surroundings: Surroundings,
    ) -> None:
        self._runner = runner
        places = [Place(*spot) for reader in readers for spot in reader.antennas]
        with runner.lock:
            self._lookout = lookout = Lookout(places, registry.chip, runner.table)
            self.devices: list[Device] = [
                ReaderDevice(reader, runner, lookout, surroundings) for reader in readers
            ]
            if readers:
                runner.listeners.append(lambda events: lookout.follow(runner.table))
                registry.listeners.append(lookout.revalue)

    def felt(self) -> tuple[Stack, ...]:
        """The live picture: empty spots are included, and unread ones left out."""
        return self._lookout.felt if self.devices else ()

    def judge(self, seats: Iterable[int]) -> None:
        """Put the seats' payout checks on the record, just before they are confirmed. Never blocks."""
        with self._runner.lock:
            checks, waiting = self._lookout.judge(seats) if self.devices else ([], [])
            if waiting:
                raise StillChecking(f"The readers are still checking {seats_text(waiting)}. Confirm again.")
            if checks:
                self._runner.submit(PayoutsSeen(checks=tuple(checks)))
