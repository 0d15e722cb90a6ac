"""A table whose cards come from an emulated source, through the real link, driver, engine and journal."""

from contextlib import contextmanager

from dealer_assist.games import default_rules
from dealer_assist.games.rules import Dealing
from dealer_assist.service.cards import CardsConfig
from dealer_assist.service.config import TableConfig
from dealer_assist.service.devices import Surroundings
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.settings import Settings
from drivers.cards.scanner.emulator import EmulatedScanner
from drivers.cards.shoe.emulator import EmulatedShoe
from drivers.cards.shuffler.emulator import EmulatedShuffler
from drivers.clock import ManualClock
from drivers.emulation.felt import Felt
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.usb_bus import UsbBus
from drivers.emulation.wire import Wire
from tests.support.tables import DEALER, SUPERVISOR, blank_journal

LAYOUTS = ("honeywell", "shifted", "newland")
ONE_WAY = ("shoe", "serial scanner", *LAYOUTS)
SOURCES = ("shuffler", *ONE_WAY)


def fitted(kind, wire, port_for=serial_url, seed=1):
    """The emulator, its config, and surroundings on the wire's clock."""
    felt, bus = Felt(seed), UsbBus()
    if kind in LAYOUTS:
        hands, config = EmulatedScanner(felt, wire, kind), CardsConfig(source="scanner")
        bus.devices.append(hands.usb_device)
    else:
        emulator = {"shuffler": EmulatedShuffler, "shoe": EmulatedShoe, "serial scanner": EmulatedScanner}[
            kind
        ]
        hands, config = emulator(felt, wire), CardsConfig(source=kind.split()[-1], port=port_for(wire))
    return hands, config, Surroundings(clock_for=lambda name: wire.clock, usb_backend=bus)


class CardTable:
    """Bets are entered by hand, and every seat plays to the end."""

    def __init__(self, folder, kind, game="ultimate", seed=1, wire=None, port_for=serial_url, **dealing):
        self.wire = wire or Wire(ManualClock(), seed)
        self.hands, cards, self.surroundings = fitted(kind, self.wire, port_for, seed)
        self.felt = self.hands.felt
        rules = default_rules(game).model_copy(update={"dealing": Dealing(**dealing)})
        controls = {"count_tray": False, "stub_count_rounds": 0}
        settings = Settings(card_source=cards.source, chip_readers=False, controls=controls)
        self.config = TableConfig(
            "T1", blank_journal(folder / "journal.db"), {game: rules}, settings, cards, port=0
        )
        self.service = TableService(self.config, self.surroundings)
        self.do(c.TakeTable())
        self.hands.shuffle()
        self.listen()

    @property
    def table(self):
        return self.service.runner.table

    @property
    def device(self):
        return self.service.devices[0]

    def do(self, command, approved=False):
        return self.service.command(command, author=DEALER, approver=SUPERVISOR if approved else None)

    def listen(self, seconds=0.0):
        """For that long, and until the device has nothing more to say."""
        until = self.wire.clock.now() + seconds
        for _ in range(10_000):
            self.device.work()
            if not self.hands.busy and self.wire.clock.now() >= until:
                return
        raise AssertionError("The device never fell quiet.")

    def bet(self, seats=(2, 5)):
        bets = ("ante", "blind") if self.table.rules.game == "ultimate" else ("ante",)
        for seat in seats:
            self.do(c.EnterBets(seat=seat, amounts=dict.fromkeys(bets, 10_00)))
        self.do(c.Tap())

    def draw(self, times=1):
        for _ in range(times):
            self.hands.draw()
            self.listen()

    @contextmanager
    def service_down(self):
        self.service.close()
        yield
        self.service = TableService(self.config, self.surroundings)
        self.listen(1)

    def lying(self):
        """By place, as the cards really lie."""
        return dict(zip((slot.place for slot in self.table.plan), self.felt.drawn, strict=False))

    def play_on(self):
        """As a dealer who follows the screen and sees the felt, until the round is paid or stopped."""
        for _ in range(200):
            table = self.table
            if table.phase == "dealing":
                self.hands.draw()
                self.listen(0.6)
            elif table.phase == "doubt":
                self.do(c.AnswerDoubt(was_card=len(self.felt.drawn) >= len(table.round.drawn)))
            elif table.phase == "entering":
                while len(self.felt.drawn) < len(table.plan) and table.cards_by_hand:
                    self.hands.draw()
                place = table.places_to_enter[0]
                self.do(c.EnterCard(place=place, card=self.lying()[place]))
            elif table.phase == "deciding":
                for seat, bet in table.open_spots:
                    self.do(c.EnterBets(seat=seat, amounts={bet: 10_00 * max(table.street.multiples)}))
                self.do(c.Tap())
            else:
                return table.round.trouble or table.phase
        raise AssertionError(f"The round hangs in {self.table.phase}.")

    def settles_as_it_lies(self):
        assert self.play_on() == "paying"
        in_play = {place: card for place, card in self.lying().items() if not place.startswith("burn")}
        assert self.table.round.cards == in_play
        assert len(self.felt.drawn) == len(self.table.plan)

    def next_round(self):
        self.hands.unload()
        self.listen()
        if self.table.phase == "paying":
            self.do(c.Confirm())
        else:
            self.do(c.VoidRound(reason="Test"), approved=True)
        self.hands.clear()
        self.hands.shuffle()
        self.listen(1.5)


def table_file(folder, cards_section):
    path = folder / "table.toml"
    path.write_text(f'table = "T1"\njournal = "t.db"\nrules = "ultimate"\n[cards]\n{cards_section}\n')
    return path
