"""The crew of an emulated table: a dealer who knows only the kiosk's screen and the felt."""

from collections import Counter
from collections.abc import Callable, Mapping
from random import Random

from dealer_assist.api import TableView
from dealer_assist.poker import Card
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.felt_round import FeltRound
from dealer_assist.simulation.luck import rare_hands
from dealer_assist.simulation.mischief import Mischief
from dealer_assist.simulation.patrons import Patrons
from dealer_assist.simulation.players import Players, Wagers
from dealer_assist.simulation.round_driver import Bets, RoundOver, drive_round
from dealer_assist.simulation.screen import Screen
from dealer_assist.simulation.taps import (
    CommandBody,
    before_paying,
    entered_bets,
    misread,
    next_command,
    offered,
    seats_unlike_the_felt,
)
from dealer_assist.simulation.truth import Truth

GAVE_UP = "No remedy helped"  # The reason for a void.

_GLANCE_S = 0.5  # Between two looks at a screen that asks for nothing.
_PATIENCE_S = 8.0  # Before something is done about it.
_CONFIRMS, _CONFIRM_PAUSE_S = 30, 0.15
_REMEDIES_BEFORE_VOID = 12
_LONGEST_ROUND_S = 900.0
_CARD_PHASES = ("dealing", "entering", "deciding", "counting", "paying")
_BUY_IN_ANTES = 20


class Stuck(Exception):
    """The kiosk has offered no way on for longer than any round takes."""


class Dealer:
    """`beat_s` is the time of one movement of the hands: with 1.5 a round takes as long as a real one.

    A `hurried` dealer trusts the devices, and does not wait to see each bet and card on the screen.
    A `trusting` one keeps the usual pace, but taps without comparing the screen's bets with the felt.
    `luck` is the share of the deals that are stacked with rare hands.
    """

    # Of the round in hand.
    _felt: FeltRound
    _view: TableView  # As last seen.
    _began_s: float
    _remedies: int

    def __init__(
        self,
        table: EmulatedTable,
        screen: Screen,
        seed: object = 0,
        *,
        mischief: Mischief | None = None,
        players: Players | None = None,
        patrons: Patrons | None = None,
        beat_s: float = 0.01,
        hurried: bool = False,
        trusting: bool = False,
        luck: float = 0.0,
    ) -> None:
        self._table, self._screen, self._hands, self._beat_s = table, screen, table.hands, beat_s
        self._random = Random(f"dealer/{seed}")
        self._players = players or Players(Random(f"players/{seed}"))
        self._patrons = patrons
        self._mischief = mischief or Mischief()
        self._hurried, self._trusting = hurried, trusting or hurried
        self._luck = luck
        self._done: set[tuple[str, int]] = set()  # What is done once in a step.
        self._signed_for = self._hands.tray.from_cage.copy()  # The part that is on the record.
        self.sent: Counter[str] = Counter()  # Commands that were taken, by type.

    def open_table(self) -> bool:
        """Take the table. Says whether it was closed, and has now been opened with a count of the tray."""
        self._offer("take_table")
        return self._offer("open_table", count=self._hands.tray.count)

    def close_table(self) -> None:
        self._offer("close_table", count=self._hands.tray.count)

    def play_round(self) -> Truth:
        """From the first bet until the round has ended and the felt is clear."""
        table, view = self._table, self._screen.view()
        wagers = self._players.wagers(table.rules.definition, table.settings.limits)
        rated = {seat.seat: seat.sitting.player for seat in view.felt.seats if seat.sitting}
        # With no beat, which would shift the devices' faults.
        for command in self._patrons.commands(self._players, wagers, rated) if self._patrons else ():
            self._screen.send(command.model_dump(), view.version)
        for seat in wagers.keys() & self._players.newcomers:
            cash = wagers[seat]["ante"] * _BUY_IN_ANTES
            if self._offer("buy_in", amount=cash, seat=seat):
                self._hands.sell(cash)
        felt = self._felt = FeltRound(table, view, self._mischief, self._random, self._beat)
        self._view, self._done, self._remedies, voids = view, set(), 0, self.sent["void_round"]
        self._began_s = table.now()
        if self._luck and self._random.random() < self._luck:
            felt.croupier.stack(rare_hands(table.rules.definition, list(wagers), self._random))
        drive_round(self, table.rules.definition, self._players, wagers)
        view = self._view
        felt.truth.void = self.sent["void_round"] > voids
        felt.clear(view)
        if view.debts:  # Clearing the felt after a void has settled them.
            self._offer("mark_paid")
        self._sign_for_the_tray()
        for alert in view.alerts:
            if alert.round and alert.round < felt.truth.number:  # The supervisor takes a round to come over.
                self._send(self._screen.view(), alert.acknowledge.command)
        return felt.truth

    def bet(self, stage: int, wagers: Wagers) -> Bets:
        if self._view.step == stage:  # Unless a misread card has closed the step already.
            (self._felt.decide if stage else self._felt.place_bets)(self._view, wagers)
            if not (stage and self._hurried):
                self._look()
        self._follow_screen(until=lambda view: view.step > stage)
        return self._felt.truth.bets

    def deal(self, stage: int) -> Mapping[str, Card]:
        self._follow_screen(
            until=lambda view: view.phase in ("deciding", "paying") and self._cards_agree(view)
        )
        return self._felt.croupier.cards

    def pay(self) -> None:
        while self._send(self._view, before_paying(self._view, self._felt.croupier)):
            self._look()
        self._felt.pay(self._view)
        if not self._hurried:
            self._look()
        self._follow_screen(until=lambda view: False)

    def _follow_screen(self, until: Callable[[TableView], bool]) -> None:
        felt, glances = self._felt, 0
        while not until(view := self._view):
            if self._move(view, felt) or self._tap(view, felt):
                glances = 0
            elif (glances := glances + 1) * _GLANCE_S <= _PATIENCE_S:
                self._glance(view)
            else:
                glances, self._remedies = 0, self._remedies + 1
                if self._remedies <= _REMEDIES_BEFORE_VOID or not self._offer("void_round", reason=GAVE_UP):
                    self._remedy(view, felt)
            if self._look().version != view.version:
                glances = 0

    def _look(self) -> TableView:
        view = self._view = self._screen.view()
        if view.round != self._felt.truth.number:
            raise RoundOver
        if self._table.now() - self._began_s > _LONGEST_ROUND_S:
            raise Stuck(f"round {view.round} stands at: {view.prompt.cue}")
        if view.phase in _CARD_PHASES and view.step == len(view.steps) - 1 and self._first("folds", view):
            self._felt.croupier.clear_folds(view)
        return view

    def _cards_agree(self, view: TableView) -> bool:
        croupier = self._felt.croupier
        return not croupier.owes_cards(view) and not misread(view, croupier)

    def _move(self, view: TableView, felt: FeltRound) -> bool:
        """Do on the felt what the screen asks for. Says whether it needs another look first."""
        if view.phase in _CARD_PHASES and felt.croupier.owes_cards(view):
            dealt = felt.deal(view)
            while self._hurried and felt.deal(view):
                self._beat()
            if dealt and view.phase == "dealing":
                self._glance(view)
            self._beat()
            return dealt
        must_mend = view.phase == "paying" and view.primary is None and self._cards_agree(view)
        if must_mend and self._first(view.prompt.cue, view):
            felt.pay_again(view)
            return not self._hurried
        return False

    def _tap(self, view: TableView, felt: FeltRound) -> bool:
        command, seats = next_command(view, felt.croupier), view.felt.seats
        if command and command["type"] == "tap":
            wrong = any(seat.problems for seat in seats) or any(seats_unlike_the_felt(view, self._hands))
            if wrong and "answer" not in command and not (self._trusting and self._first("tap", view)):
                return False
            felt.note_bets(view)
            if sent := self._send(view, command):
                # The tap itself is one change of the screen, and the lock is the next.
                self._wait(_PATIENCE_S, until=lambda: self._screen.version() != view.version + 1)
            return sent
        # A confirm is refused until the readers have seen every seat.
        for _ in range(_CONFIRMS if command and command["type"] == "confirm" else 0):
            if self._send(view, command):
                return True
            self._wait(_CONFIRM_PAUSE_S)
        return self._send(view, command)

    def _remedy(self, view: TableView, felt: FeltRound) -> None:
        """The screen has not moved on by itself. Try the next thing that a dealer would."""
        if self._random.random() < 0.5 and self._mischief.mend():
            return
        unread = any(bet.state == "unread" for seat in view.felt.seats for bet in seat.bets)
        unlike = list(seats_unlike_the_felt(view, self._hands))
        if view.phase in _CARD_PHASES and felt.croupier.owes_cards(view):
            if not self._mischief.mend():
                self._offer("void_round", reason="No more cards come")
        elif view.phase == "dealing" or (view.phase == "betting" and view.primary is None):
            self._offer("cards_by_hand")
        elif view.phase == "paying":
            felt.pay_again(view)
            self._offer("override_payout")
        elif view.phase == "closing" or unread:
            self._offer("bets_by_hand")
        elif unlike or not self._mischief.mend():
            for seat in unlike or [seat for seat in view.felt.seats if seat.problems]:
                self._send(self._screen.view(), entered_bets(view, seat, self._hands))

    def _sign_for_the_tray(self) -> None:
        """What the cage has brought or taken goes on the record."""
        moved = self._hands.tray.from_cage
        for kind, count in (("fill", moved - self._signed_for), ("credit", self._signed_for - moved)):
            if count:
                self._offer(kind, count=dict(count))
        self._signed_for = moved.copy()

    def _offer(self, kind: str, **answers: object) -> bool:
        """Give a command if the screen offers it."""
        view = self._screen.view()
        return self._send(view, offered(view, kind, **answers))

    def _send(self, view: TableView, command: CommandBody | None) -> bool:
        if command is None or not self._screen.send(command, view.version):
            return False
        self.sent[command["type"]] += 1
        self._beat()
        return True

    def _first(self, what: str, view: TableView) -> bool:
        first = (what, view.step) not in self._done
        self._done.add((what, view.step))
        return first

    def _glance(self, view: TableView) -> None:
        self._table.wait(_GLANCE_S, until=lambda: self._screen.version() != view.version)

    def _beat(self, beats: int = 1) -> None:
        self._wait(beats * self._beat_s)

    def _wait(self, seconds: float, until: Callable[[], bool] = lambda: False) -> None:
        self._table.wait(seconds, until, idle_scans=not self._hurried)
