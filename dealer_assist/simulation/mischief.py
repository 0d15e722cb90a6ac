"""Chooses what goes wrong in each round, and when."""

from collections.abc import Sequence
from random import Random

from dealer_assist.api import SeatView, TableView
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.faults import Fault, Moment, Scene, Undo
from dealer_assist.simulation.faults.chips import chip_faults
from dealer_assist.simulation.faults.devices import device_faults
from drivers.emulation.felt import Fading, Faint, Spot

MISSED_READS, CROSS_READS = 0.02, 0.01  # Of each chip in each scan.
WEAK_ONE_IN = 50
LINGERS_S = 3.0  # A cheat or a wrong payout stays on the felt this long.
_CHANCE_OF = {"cards": 0.3, "readers": 0.15, "bets": 0.06, "cheats": 0.05, "payouts": 0.05}  # In a round.


def catalogue(table: EmulatedTable) -> dict[str, Fault]:
    """All that can befall this table, by name."""
    of_chips = (
        chip_faults([rules.definition for rules in table.config.offers.values()]) if table.readers else ()
    )
    return {fault.name: fault for fault in (*device_faults(table), *of_chips)}


def make_readers_unsure(table: EmulatedTable) -> None:
    for reader in table.readers.values():
        reader.rates |= {"missed_read": MISSED_READS, "cross_read": CROSS_READS}


def wear_chips(table: EmulatedTable) -> None:
    """Some of the bank's chips are weak for good, half of them in each way."""
    for index, uid in enumerate(list(table.hands.bank.values)[WEAK_ONE_IN // 2 :: WEAK_ONE_IN]):
        table.felt.weak[uid] = Fading() if index % 2 else Faint()


class Mischief:
    """At most one of `faults` from each group in a round: with `chance`, or at rates far above real life."""

    def __init__(
        self,
        faults: Sequence[Fault] = (),
        seed: object = 0,
        chance: float | None = None,
        lingers_s: float = LINGERS_S,
    ) -> None:
        self._lingers_s = lingers_s
        self._random = Random(f"mischief/{seed}")
        self._groups = [
            (usual if chance is None else chance, members)
            for group, usual in _CHANCE_OF.items()
            if (members := [fault for fault in faults if fault.group == group])
        ]
        self._planned: list[tuple[Fault, Moment]] = []
        self._standing: list[Undo] = []
        self.struck: list[str] = []  # In this round.

    def new_round(self) -> None:
        random = self._random
        faults = [random.choice(members) for chance, members in self._groups if random.random() < chance]
        self._planned, self.struck = [(fault, random.choice(fault.moments)) for fault in faults], []

    def strike(
        self,
        moment: Moment,
        table: EmulatedTable,
        croupier: Croupier,
        view: TableView,
        seat: SeatView | None = None,
    ) -> bool:
        """Says whether anything went wrong."""
        due = [fault for fault, at in self._planned if at == moment]
        # A card fault is as likely late in the deal as early.
        if not due or (
            moment == "dealing" and self._random.random() < (0.7 if table.feed.in_packets else 0.85)
        ):
            return False
        seats = [each for each in view.felt.seats if table.hands.amount_on(Spot(each.seat, "ante"))]
        before = len(self.struck)
        for fault in due:
            scene = Scene(
                table, croupier, seat or self._random.choice(seats or view.felt.seats), self._random
            )
            if (undo := fault.inject(scene)) is None:
                continue
            self._planned.remove((fault, moment))
            self.struck.append(fault.name)
            if fault.group in ("cheats", "payouts"):
                table.wait(self._lingers_s)
            if fault.group == "cheats":
                undo()
            elif fault.group != "payouts":  # The dealer mends a payout only when the screen asks.
                self._standing.append(undo)
        return len(self.struck) > before

    def mend(self) -> bool:
        """Put right all that still stands. Says whether there was anything."""
        standing, self._standing = self._standing, []
        for undo in standing:
            undo()
        return bool(standing)
