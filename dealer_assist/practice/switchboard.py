"""The faults that the player has switched on. Each waits for its moment, and stands until it is put right."""

from collections.abc import Iterable
from contextlib import suppress
from random import Random

from dealer_assist.api import SeatView
from dealer_assist.api import practice as practice_api
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.faults import Group, Moment, Scene, Undo, passes
from dealer_assist.simulation.mischief import catalogue
from dealer_assist.table.refusals import require
from dealer_assist.wording.language import N_, say

_ORDER = ("bets", "cheats", "payouts", "cards", "readers")  # Devices last, since their faults are many.
_SOURCES = {"shuffler": N_("Shuffler"), "shoe": N_("Shoe"), "scanner": N_("Scanner")}


class Switchboard:
    def __init__(self, table: EmulatedTable, croupier: Croupier, random: Random) -> None:
        self._table, self._croupier, self._random = table, croupier, random
        self._faults = dict(sorted(catalogue(table).items(), key=lambda item: _ORDER.index(item[1].group)))
        self._waiting: set[str] = set()
        self._standing: dict[str, Undo] = {}
        self._headings: dict[Group, str] = {
            "cards": _SOURCES.get(table.settings.card_source, ""),
            "readers": N_("The chip reader at your seat"),
            "bets": N_("Your bets, once an Ante is down"),
            "cheats": N_("Cheats at your seat, once bets are locked"),
            "payouts": N_("Wrong payouts, at the next seat that they fit"),
        }

    def switch(self, name: str, on: bool) -> None:
        require(name in self._faults, "no_such_fault")
        if on and name not in self._standing:
            self._waiting.add(name)
        elif not on:
            self._waiting.discard(name)
            self._standing.pop(name, passes)()

    def strike(self, moment: Moment, seats: Iterable[SeatView]) -> None:
        """Each waiting fault befalls the first of these seats that it fits."""
        for seat in seats:
            for name in sorted(self._waiting):
                fault, undo = self._faults[name], None
                if moment in fault.moments:
                    with suppress(ValueError):  # Limits typed at the kiosk can be amounts that no chips make.
                        undo = fault.inject(Scene(self._table, self._croupier, seat, self._random))
                if undo:
                    self._waiting.remove(name)
                    if undo is not passes:
                        self._standing[name] = undo

    def stand_in(self, group: Group) -> bool:
        return any(self._faults[name].group == group for name in self._standing)

    def mend(self, *groups: Group) -> None:
        for name in reversed(list(self._standing)):
            if self._faults[name].group in groups:
                self.switch(name, on=False)

    def switches(self) -> tuple[practice_api.Fault, ...]:
        return tuple(
            practice_api.Fault(
                id=name,
                group=say(self._headings[fault.group]),
                title=say(fault.title),
                state="standing" if name in self._standing else "waiting" if name in self._waiting else "off",
            )
            for name, fault in self._faults.items()
        )
