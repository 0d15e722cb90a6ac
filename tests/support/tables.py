"""Drives the engine by its recorder, and sets up a service with no devices."""

import itertools
import shutil
import tempfile
import weakref
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from dealer_assist.games import default_rules
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.poker import parse_cards
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.decision import Request
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.sealing import Sealed
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.refusals import NeedsApproval
from dealer_assist.table.settings import Settings
from dealer_assist.view.projection import project
from dealer_assist.wording.terms import terms_lines

DEALER = Person(id="101", name="Test Dealer", role="dealer")
RELIEF = Person(id="102", name="Test Relief", role="dealer")
SUPERVISOR = Person(id="201", name="Test Supervisor", role="supervisor")
MANAGER = Person(id="301", name="Test Manager", role="manager")
AUDITOR = Person(id="401", name="Test Auditor", role="auditor")
STAFF = (DEALER, RELIEF, SUPERVISOR, MANAGER, AUDITOR)
PIN = "2468"
NOON_MS = 1_781_524_800_000  # 2026-06-15 12:00 UTC.
OPENING_COUNT = {5_00: 200, 25_00: 200, 100_00: 100}


@cache
def _blank_bytes():
    with tempfile.TemporaryDirectory() as folder:
        Store(path := Path(folder, "journal.db")).close()
        return path.read_bytes()


def blank_journal(path):
    """Copied, since the migrations take longer than most tests. A journal that is there already stays."""
    if not path.exists():
        path.touch(mode=0o600)
        path.write_bytes(_blank_bytes())
    return path


class Engine:
    """An open table on a real journal, with perfect readers over `chips`: {(seat, bet): currency units}."""

    def __init__(self, rules="ultimate", **settings):
        self.recorder = self._recorder()
        self.events, self.chips = [], {}
        self.at_ms = NOON_MS
        self._salts = (f"{number:032x}" for number in itertools.count())
        rules = default_rules(rules) if isinstance(rules, str) else rules
        self.read(r.Configure(offer=r.Offer(rules=rules), settings=Settings.model_validate(settings)))
        self.do(c.TakeTable())
        self.approved(c.OpenTable(count=OPENING_COUNT))

    def _recorder(self):
        folder = tempfile.mkdtemp()
        store = Store(blank_journal(Path(folder, "journal.db")))
        weakref.finalize(self, lambda: (store.close(), shutil.rmtree(folder, ignore_errors=True)))
        with store.reading() as db:
            db.execute("PRAGMA synchronous = OFF")  # Nothing here outlives the test.
        return Recorder(store, "T1")

    @property
    def table(self):
        return self.recorder.table

    def request(self, request):
        events = self.recorder.record(request, self.felt())
        self.events += events
        return events

    def read(self, reading):
        return self.request(Request(reading, self.at_ms))

    def do(self, command, author=DEALER, **options):
        return self.request(Request(command, self.at_ms, author=author, **options))

    def approved(self, command, approver=SUPERVISOR):
        return self.do(command, approver=approver)

    def ask(self, command, author=DEALER):
        """Gives the request's id."""
        self.do(command, author, ask_pit=True)
        return max(self.table.asks)

    def needs(self, command, author=DEALER):
        """Who must sign it, and the lines that they are shown. Nothing is done."""
        try:
            self.recorder.rehearse(Request(command, self.at_ms, author=author), self.felt())
        except NeedsApproval as needed:
            return needed.approver, [line.text for line in terms_lines(*needed.shown)]
        return None, []

    @property
    def news(self):
        return [each.text for each in self.view().news]

    @property
    def debts(self):
        return {(debt.round, debt.seat): debt.amount for debt in self.table.debts}

    def felt(self):
        spots = itertools.product(range(1, 8), self.table.game.bet_named)
        amounts = {spot: round(self.chips.get(spot, 0) * 100) for spot in spots}
        return tuple(Stack(seat=seat, bet=bet, amount=amount) for (seat, bet), amount in amounts.items())

    def view(self, viewer=None):
        return project(self.table, "T1", self.felt(), offers=self.recorder.offers, viewer=viewer)

    def bet(self, seat, **amounts):
        self.chips |= {(seat, bet): amount for bet, amount in amounts.items()}

    def scan(self):
        if self.table.phase == "closing":
            self.read(r.ChipsCounted(stacks=self.felt()))

    def tap(self):
        """As the screen offers it."""
        self.do(c.Tap.model_validate(self.view().primary.command))
        self.scan()

    def draw(self, *packets, **options):
        """Each packet as "As Kd"; "??" is an unread card."""
        for packet in packets:
            cards = [None if word == "??" else parse_cards(word)[0] for word in packet.split()]
            sealed = tuple(Sealed(card=card, salt=next(self._salts)) for card in cards)
            self.read(r.CardsDrawn(cards=sealed, **options))

    def enter(self, cards):
        for card in cards.split():
            self.do(c.EnterCard(place=self.view().card_request.place, card=card))

    def past_round(self, number):
        return self.recorder.past_round(number)

    @property
    def alerts(self):
        return [alert.kind for alert in self.table.alerts.values()]


def hand_table_config(folder, game="ultimate", **settings):
    """A table with no hardware, on a free port, that also offers the other game."""
    from dealer_assist.service.config import TableConfig

    offers = {name: default_rules(name) for name in (game, "ultimate", "casino-holdem")}
    settings = Settings.model_validate({"card_source": "hand", "chip_readers": False} | settings)
    return TableConfig("T1", folder / "journal.db", offers, settings, port=0)


def staff_and_open(service):
    """Everyone in `STAFF` has `PIN`, `DEALER` deals, and the tray is counted."""
    for person in STAFF:
        service.staff.add(person, PIN)
    service.command(c.TakeTable(), author=DEALER)
    service.command(c.OpenTable(count=OPENING_COUNT), author=DEALER, approver=SUPERVISOR)


@contextmanager
def hand_table(folder, game="ultimate", **settings):
    from dealer_assist.service.table_service import TableService

    blank_journal(folder / "journal.db")
    with TableService(hand_table_config(folder, game, **settings)) as service:
        staff_and_open(service)
        yield service


def play_by_hand(service, confirm=True):
    """One round of Ultimate that seat 1 wins with a pair of kings: Ante 10, Blind push, Play 40."""

    def do(command):
        service.command(command, author=DEALER)

    def enter(cards):
        for card in cards.split():
            do(c.EnterCard(place=service.runner.table.places_to_enter[0], card=card))

    do(c.EnterBets(seat=1, amounts={"ante": 10_00, "blind": 10_00}))
    do(c.Tap())
    do(c.EnterBets(seat=1, amounts={"play": 40_00}))
    for cards in ("Kd 9c 5s", "3h 2d", "9d 7c Ks Qh"):
        do(c.Tap())
        enter(cards)
    if service.runner.table.phase == "counting":
        do(c.CountStub(cards=43))
    if confirm:
        do(c.Confirm())


PACKETS = (["Kd", "9c", "5s", "3h", "2d"], ["Ks", "Qh"], ["9d", "7c"])


def deal(service):
    """Seat 1 bets by hand, and a shuffler gives `PACKETS`."""
    service.command(c.EnterBets(seat=1, amounts={"ante": 10_00, "blind": 10_00}), author=DEALER)
    service.command(c.Tap(), author=DEALER)
    for packet in PACKETS:
        sealed = tuple(Sealed(card=card, salt=card.encode().hex() * 8) for card in packet)
        service.runner.submit(r.CardsDrawn(cards=sealed))
