"""A practice session over the real service and emulators, in virtual time."""

from contextlib import contextmanager

from dealer_assist.api import practice as p
from dealer_assist.practice.demo import demo_table
from dealer_assist.practice.session import Session
from dealer_assist.practice.staff import DealersScreen
from dealer_assist.simulation.taps import answered, offered

# From a shuffler: the board, the player, the house.
ACES_UP = "Ad 9c 5s 9h 2d  As Qh  Kd 7c".split()
LOSER = "Kd 9c 5s 3h Jd  7s 2h  Ks Qc".split()
ROYAL = "Qs Js Ts 3h 3d  As Ks  8d 7c".split()


class Sitting:
    def __init__(self, table):
        self.table, self.service, self.felt = table, table.service, table.emulated.felt
        self.session = Session(table, "http://127.0.0.1:1", seed=1)

    @property
    def view(self):
        return self.session.view

    @property
    def kiosk(self):
        return self.service.view()

    @property
    def live(self):
        buttons = (*self.view.decisions, *self.view.controls, self.view.way_on)
        return {button.id for button in buttons if button and button.live}

    @property
    def ended(self):
        return self.service.runner.table.last_record

    def totals(self):
        return {stack.spot: sum(stack.chips) // 100 for stack in self.view.stacks if stack.chips}

    def wait(self, until, seconds=60):
        for _ in range(seconds * 5):
            self.session.tick()
            if until():
                return
            self.table.emulated.wait(0.2)
        raise AssertionError(f"stuck at {self.kiosk.prompt}, with {self.live}: {self.view.detail}")

    def rest(self, seconds):
        end_s = self.table.emulated.now() + seconds
        self.wait(lambda: self.table.emulated.now() >= end_s)

    def alone(self, deck=()):
        self.session.make(p.InviteOthers(play=False))
        self.felt.stack_deck(deck)

    def bet(self, **chips):
        for spot, value in chips.items():
            self.session.make(p.PlaceChip(spot=spot, value=value * 100))

    def press(self, *buttons):
        for button in buttons:
            self.wait(lambda button=button: button in self.live)
            self.session.make(p.Press(button=button))

    def switch(self, fault, on=True):
        self.session.make(p.SwitchFault(fault=fault, on=on))

    def on_kiosk(self, kind=None, **answers):
        """The main button, or another action that the kiosk offers."""

        def sent():
            view = self.kiosk
            command = offered(view, kind, **answers) if kind else view.primary and answered(view.primary)
            return command and DealersScreen(self.service).send(command, view.version)

        self.wait(sent)
        self.session.tick()

    def finish(self, number=None):
        """Press whatever leads on, until the round has ended."""
        number = number or self.view.round

        def press_on():
            for button in ("way-on", "new-game", "check", "bet-1", "bet-2", "go-on", "deal"):
                if self.view.round == number and button in self.live:
                    self.session.make(p.Press(button=button))
                    break
            return self.view.round > number

        self.wait(press_on, seconds=120)
        return self.ended


def views_of_a_round(folder, game, **options):
    """An empty felt, every bet at its limit, the first decision, the result, and the seat settled."""
    with sitting(folder, game, **options) as at:
        at.rest(1)
        if "way-on" in at.live:
            at.press("way-on")  # A manager approves a house's own game.
        views, limits = [at.view], {limit.spot: limit.max for limit in at.view.game.limits}
        for spot in (stack.spot for stack in at.view.stacks if stack.spot != "play"):
            for value, count in at.table.emulated.hands.bank.cut(limits.get(spot, limits["ante"])).items():
                for _ in range(count):
                    at.session.make(p.PlaceChip(spot=spot, value=value))
        views.append(at.view)
        at.press("deal")
        at.wait(lambda: any(button.startswith("bet-") for button in at.live))
        views.append(at.view)
        at.press(max(button for button in at.live if button.startswith("bet-")))
        at.wait(lambda: at.view.net is not None)
        views.append(at.view)
        at.wait(lambda: at.view.stacks != views[-1].stacks)
        return [*views, at.view]


@contextmanager
def sitting(folder, game="ultimate", cards="shuffler", **options):
    options.setdefault("offers", ["ultimate", "casino-holdem"])  # More games take more readers, and time.
    with demo_table(
        folder / "demo.db", game, cards, past_rounds=0, seed=1, real_time=False, **options
    ) as table:
        table.emulated.wait(2)
        yield Sitting(table)
