"""The emulated dealer. The hands follow every cue; the taps are made only when the player asks for them."""

from collections.abc import Callable
from contextlib import suppress

from dealer_assist.api import SeatView, TableView
from dealer_assist.practice.jackpot import awaits_signature
from dealer_assist.practice.player import bets_as_they_lie
from dealer_assist.practice.staff import DealersScreen
from dealer_assist.simulation.card_feed import CardFeed
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.taps import next_command
from dealer_assist.table.state import Table
from drivers.emulation.felt import Spot

_CARD_PHASES = ("dealing", "entering", "deciding", "counting", "paying")
_DEAL_S = 0.12  # For each packet or card.
_ANNOUNCE_S, _PAY_S = 4.0, 1.5  # Before the first seat is settled, and each later one.
_LOOK_S = 1.5  # At newly turned cards, before a step in which the player has no say is closed.


class PracticeDealer:
    def __init__(self, croupier: Croupier, screen: DealersScreen, now: Callable[[], float]) -> None:
        self._croupier, self._screen, self._now = croupier, screen, now
        self._feed = croupier.feed
        self.tapping = False
        self._owed: tuple[str, int] | None = None  # The command that the player asked for, and its step.
        self._tapped_step: int | None = None
        self._moved_s = 0.0
        self._settled: dict[int, dict[Spot, int]] = {}
        self._before_settling: dict[Spot, int] = {}

    def new_round(self, view: TableView) -> None:
        self._croupier.gather(view)
        self._croupier.feed = self._feed
        self._croupier.hands.clear()
        self.tapping, self._settled, self._before_settling = False, {}, {}

    def deal(self, view: TableView, table: Table) -> bool:
        """Whether a card came out."""
        croupier = self._croupier
        if view.phase not in _CARD_PHASES or not croupier.owes_cards(view) or not self._rested(_DEAL_S):
            return False
        if table.round.cards_by_hand and not croupier.cards:
            croupier.feed = CardFeed(croupier.hands.felt, None)  # The device may hand out nothing.
        if dealt := croupier.deal(view):
            self._moved_s = self._now()
        return dealt

    def pay(self, view: TableView, at_once: bool) -> list[SeatView]:
        """Seat by seat, slowly enough for the kiosk to be read. Gives the seats settled just now."""
        hands = self._croupier.hands
        if self._before_settling and view.step < len(view.steps) - 1:
            self._lay(self._before_settling)  # The showdown was taken back.
            self._settled, self._before_settling = {}, {}
        if view.felt.paying_order and not self._before_settling:
            self._before_settling, self._moved_s = (
                {spot: hands.amount_on(spot) for spot in hands.felt.spots},
                self._now(),
            )
        seats = (view.felt.seats[number - 1] for number in view.felt.paying_order)
        due = [seat for seat in seats if self._settled.get(seat.seat) != self._croupier.dues(seat)]
        due = [seat for seat in due if (p := seat.payout) and (not p.signer or (at_once and not p.jackpot))]
        if not at_once:
            due = due[:1] if self._rested(_PAY_S if self._settled else _ANNOUNCE_S) else []
        for seat in due:
            self._settled[seat.seat], self._moved_s = self._croupier.dues(seat), self._now()
            self._lay(self._settled[seat.seat])
        return due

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
        if awaits_signature(view):
            return False
        asked_for = "confirm" if kind == "sign_payout" else kind
        return kind in ("count_stub", "open_table") or self._owed == (asked_for, view.step)

    def _lay(self, amounts: dict[Spot, int]) -> None:
        for spot, amount in amounts.items():
            with suppress(ValueError):  # A bet typed at the kiosk can win an amount that no chips make.
                self._croupier.bring_to(spot, amount)

    def _rested(self, seconds: float) -> bool:
        return self._now() - self._moved_s >= seconds
