"""The emulated dealer. The hands follow every cue; the taps are made only when the player asks for them."""

from collections.abc import Callable
from contextlib import suppress

from dealer_assist.api import SeatView, TableView
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.practice.player import bets_as_they_lie
from dealer_assist.simulation.practice.staff import DealersScreen
from dealer_assist.simulation.taps import next_command
from dealer_assist.table.state import Table
from drivers.emulation.felt import SPOTS, Spot

_CARD_PHASES = ("dealing", "entering", "deciding", "counting", "paying")
_DEAL_S = 0.12  # For each packet or card.
_LOOK_S = 1.5  # At newly turned cards, before a step in which the player has no say is closed.


class PracticeDealer:
    def __init__(self, croupier: Croupier, screen: DealersScreen, now: Callable[[], float]) -> None:
        self._croupier, self._screen, self._now = croupier, screen, now
        self.tapping = False
        self._owed: tuple[str, int] | None = None  # The command that the player asked for, and its step.
        self._tapped_step: int | None = None
        self._moved_s = 0.0
        self._settled: dict[int, dict[Spot, int]] = {}
        self._before_settling: dict[Spot, int] = {}

    def new_round(self, view: TableView) -> None:
        self._croupier.gather(view)
        self._croupier.hands.clear()
        self.tapping, self._settled, self._before_settling = False, {}, {}

    def move_hands(self, view: TableView) -> list[SeatView]:
        """Gives the seats that were settled just now."""
        if self._before_settling and view.step < len(view.steps) - 1:
            # The showdown was taken back.
            self._lay(self._before_settling)
            self._settled, self._before_settling = {}, {}
        if view.phase in _CARD_PHASES and self._croupier.owes_cards(view):
            if self._rested(_DEAL_S) and self._croupier.deal(view):
                self._moved_s = self._now()
            return []
        return [seat for seat in view.felt.seats if seat.payout and self._settle(seat)]

    def ask(self, view: TableView, command: str | None) -> None:
        """Send this tap or confirmation, and go on until the player has a choice or a result."""
        self.tapping, self._tapped_step = True, None
        self._owed = (command, view.step) if command else None

    def tap(self, view: TableView, table: Table, player_decides: bool) -> None:
        if not self.tapping or view.phase == "closing" or self._croupier.owes_cards(view):
            return
        command = next_command(view, self._croupier)
        kind = command["type"] if command else None
        if view.phase == "dealing":
            return
        if command is None or not self._is_routine(str(kind), view, table, player_decides):
            self.tapping = False
            return
        if kind == "tap":
            if self._owed != (kind, view.step) and not self._rested(_LOOK_S):
                return
            # The dealer sees the felt sooner than the readers do.
            command["folds"] = list(bets_as_they_lie(table, self._croupier.hands).folds)
        if self._screen.send(command, view.version):
            self._moved_s = self._now()
            if kind == "tap":
                self._tapped_step = view.step
        elif self._screen.refusal:
            self.tapping = False

    def _is_routine(self, kind: str, view: TableView, table: Table, player_decides: bool) -> bool:
        """Anything else is left for the kiosk, where it can be practised."""
        if kind in ("tap", "enter_bets"):
            held = self._tapped_step == view.step
            asked = self._owed == ("tap", view.step)
            return not held and (asked or (view.phase == "deciding" and not player_decides))
        if kind == "enter_card":
            return table.cards_by_hand
        return kind in ("count_stub", "open_table") or self._owed == (kind, view.step)

    def _settle(self, seat: SeatView) -> bool:
        dues = self._croupier.dues(seat)
        if self._settled.get(seat.seat) == dues:
            return False
        hands = self._croupier.hands
        self._before_settling = self._before_settling or {spot: hands.amount_on(spot) for spot in SPOTS}
        self._settled[seat.seat], self._moved_s = dues, self._now()
        self._lay(dues)
        return True

    def _lay(self, amounts: dict[Spot, int]) -> None:
        for spot, amount in amounts.items():
            with suppress(ValueError):  # A bet typed at the kiosk can win an amount that no chips make.
                self._croupier.bring_to(spot, amount)

    def _rested(self, seconds: float) -> bool:
        return self._now() - self._moved_s >= seconds
