"""A real service over four emulated readers, in virtual time. Cards are entered by hand."""

from collections import Counter
from contextlib import ExitStack

from dealer_assist.games import default_rules
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.table import commands as c
from dealer_assist.table.refusals import StillChecking
from dealer_assist.table.settings import Settings
from drivers.emulation.felt import Spot
from tests.support.tables import DEALER, SUPERVISOR, blank_journal

STRANGER = "E0FFFFFFFFFFFF01"
# The house has a pair of nines. Seats 1 and 3 beat it, seat 2 loses, and seat 4 ties.
BOARD, HOUSE = "Kd 9c 5s Jh 2d", "9d 7c"
HANDS = {1: "Ks Qh", 2: "4c 3h", 3: "Kh Tc", 4: "9h 7d", 5: "Ac Ad", 6: "8c 4d", 7: "Js Jc"}


class ChipTable:
    """Amounts are in currency units, and spots go by their physical names."""

    def __init__(self, folder, game="ultimate", *, seed=0, rates=None, house=HOUSE, **controls):
        settings = Settings(controls={"count_tray": False, "stub_count_rounds": 0} | controls)
        rules = default_rules(game) if isinstance(game, str) else game
        self.emulated = EmulatedTable(
            blank_journal(folder / "journal.db"), rules, "hand", seed=seed, settings=settings
        )
        self.hands, self.felt, self.wait = self.emulated.hands, self.emulated.felt, self.emulated.wait
        self.readers = list(self.emulated.readers.values())
        for reader in self.readers:
            reader.rates |= rates or {}
        self.events = []
        self.cards = {"board": BOARD, "house": house} | {f"seat{n}": hand for n, hand in HANDS.items()}
        self._opened = ExitStack()
        self.restart()
        self.do(c.TakeTable())
        self.wait(2)

    def restart(self):
        self.close()
        self.service = self._opened.enter_context(self.emulated.service())
        self.service.runner.listeners.append(self.events.extend)

    def close(self):
        self._opened.close()

    @property
    def table(self):
        return self.service.runner.table

    def do(self, command):
        return self.service.command(command, author=DEALER, approver=SUPERVISOR)

    def bet(self, seat, **amounts):
        for name, amount in amounts.items():
            self.hands.bet(Spot(seat, name), round(amount * 100))

    def pay(self, seat, **amounts):
        for name, amount in amounts.items():
            self.hands.pay(Spot(seat, name), round(amount * 100))

    def take(self, seat, *names):
        for name in names or ("ante", "blind", "side", "play"):
            self.hands.collect(Spot(seat, name))

    def move(self, source, target, chips=1):
        source, target = Spot(*source), Spot(*target)
        self.felt.put(target, self.felt.take(source, self.felt.chips_on(source)[:chips]))

    def tap(self, folds=()):
        """Gives the modelled seconds until the step has locked or is held."""
        began_s = self.emulated.now()
        self.do(c.Tap(folds=folds))
        assert self.wait(30, until=lambda: self.table.phase != "closing")
        return self.emulated.now() - began_s

    def enter_cards(self):
        while self.table.phase == "entering":
            place = self.table.places_to_enter[0]
            holder, number = place.split(".")
            self.do(c.EnterCard(place=place, card=self.cards[holder].split()[int(number) - 1]))

    def deal(self, *seats, **side):
        """An Ante of 10 at each seat, locked."""
        for seat in seats:
            self.bet(
                seat, **{name: 10 for name in ("ante", "blind") if name in self.table.game.bet_on}, **side
            )
        self.wait(2)
        self.tap()
        self.enter_cards()

    def to_last_street(self):
        while not self.table.last_street:
            self.tap()
            self.enter_cards()

    def to_showdown(self, *seats, **side):
        """Each seat makes the first street's largest Play bet."""
        self.deal(*seats, **side)
        for seat in seats:
            self.bet(seat, play=10 * max(self.table.street.multiples))
        self.wait(2)
        self.to_last_street()
        self.tap()
        self.enter_cards()
        self.wait(1.5)

    def confirm(self, seat=None):
        """Again and again while the readers are still checking, as the API does."""
        for _ in range(200):
            try:
                return self.do(c.Confirm(seat=seat))
            except StillChecking:
                self.wait(0.05)
        raise AssertionError("the readers never gave a verdict")

    def seen(self):
        return {(s.seat, s.bet): s.amount / 100 for s in self.service.runner.felt() if s.amount}

    def locked(self):
        return {(s.seat, s.bet): s.amount / 100 for s in self.table.round.locked}

    def held_for(self):
        return [(problem.kind, problem.seat, problem.bet) for problem in self.table.round.held_for]

    def alerts(self):
        return [(a.kind, a.seat, a.bet, a.amount / 100) for a in self.table.alerts.values()]

    def checks(self):
        return {seat: (c.verdict, c.difference / 100) for seat, c in self.table.round.checks.items()}

    def recorded(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def problems(self):
        return [health.problem for device in self.service.devices if not (health := device.health()).ok]

    def injected(self):
        return sum((reader.injected + reader.wire.injected for reader in self.readers), Counter())
