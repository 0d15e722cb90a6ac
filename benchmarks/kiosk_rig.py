"""The real kiosk in this process, at a full table whose service runs in another."""

import multiprocessing
import os
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from dealer_assist.api import TableView
from kiosk import application
from kiosk.client import Client
from kiosk.window import KioskWindow

_PATIENCE_MS = 60_000


class Rig:
    def __init__(self, window: KioskWindow, service: Connection) -> None:
        self.window, self._service = window, service
        self._patience = QTimer(window, singleShot=True, interval=_PATIENCE_MS)

    @property
    def view(self) -> TableView:
        self.until(lambda: self.window.client.view)
        return self.window.client.view or self.view

    def until(self, condition: Callable[[], object]) -> None:
        """And until all that has changed is painted."""
        self._patience.start()
        while not condition():
            if not self._patience.isActive():
                raise TimeoutError("the kiosk stands still")
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def prepare(self, to_showdown: bool = False) -> str | None:
        """Bets and cards are entered up to the next tap or the showdown. Gives a card left to pick."""
        self._service.send(to_showdown)
        view, card = self._service.recv()
        self.until(
            lambda: not self.window.busy and (self.view.version, self.view.felt) == (view.version, view.felt)
        )
        return str(card) if card else None

    def tap(self, name: str) -> None:
        button = self.window.findChild(QAbstractButton, name)
        if button is None or not button.isEnabled():
            raise LookupError(f"the kiosk offers no {name}")
        self.window.bounce.forget()
        QTest.mouseClick(self.window, Qt.MouseButton.LeftButton, pos=button.geometry().center())

    def command(self, name: str) -> None:
        """A tap that goes to the service, up to its painted result."""
        before = self.view
        self.tap(name)
        self.until(lambda: self.window.client.view is not before)


@contextmanager
def kiosk_rig(folder: Path, game: str) -> Iterator[Rig]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application.start("Benchmark")
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=(folder, game, theirs))
    process.start()
    theirs.close()
    try:
        url, token = ours.recv()
        window = KioskWindow(Client(url, token))
        window.show()
        yield Rig(window, ours)
        window.close()
    finally:
        ours.close()
        process.join()


def _serve(folder: Path, game: str, kiosk: Connection) -> None:
    # Imported here, so that the kiosk's process holds no more than a real kiosk does.
    from dealer_assist.app.serving import running
    from dealer_assist.games import default_rules
    from dealer_assist.service.config import TableConfig
    from dealer_assist.service.table_service import TableService
    from dealer_assist.table import commands as c
    from dealer_assist.table.format.people import Person
    from dealer_assist.table.settings import Controls, Settings

    never = 10**9
    controls = Controls(count_tray=False, stub_count_rounds=0, supervisor_payout=never, manager_payout=never)
    settings = Settings(card_source="hand", chip_readers=False, controls=controls)
    config = TableConfig("bench", folder / "kiosk.db", {game: default_rules(game)}, settings, port=0)
    dealer, chance = Person(id="1", name="Bench Dealer", role="dealer"), random.Random(0)
    deck = [rank + suit for rank in "23456789TJQKA" for suit in "shdc"]

    def prepare(to_showdown: bool) -> str | None:
        table = service.runner.table
        if table.phase == "betting":
            for seat in range(1, 8):
                stakes = dict.fromkeys(("ante", "blind"), chance.randint(1, 40) * 5_00)
                stakes["side"] = chance.randint(1, 25) * 1_00
                amounts = {bet.name: stakes.get(bet.spot, 0) for bet in table.game.bets}
                service.command(c.EnterBets(seat=seat, amounts=amounts), author=dealer)
        elif table.phase == "deciding" and table.round.stage == 1 and table.street:
            for seat in table.round.seats:
                play = table.round.bets(seat)[table.game.ante] * table.street.multiples[-1]
                service.command(c.EnterBets(seat=seat, amounts={table.game.play: play}), author=dealer)
        while (table := service.runner.table).phase == "entering":
            card = chance.choice([card for card in deck if card not in table.round.cards.values()])
            if len(table.places_to_enter) == 1 and not to_showdown:
                return card
            service.command(c.EnterCard(place=table.places_to_enter[0], card=card), author=dealer)
        if to_showdown and table.phase != "paying":
            service.command(c.Tap(), author=dealer)
            return prepare(to_showdown)
        return None

    with TableService(config) as service, running(service) as url:
        service.staff.add(dealer, "bench-pin")
        service.command(c.TakeTable(), author=dealer)
        kiosk.send((url, service.staff.sign_in(dealer)))
        with suppress(EOFError):
            while True:
                to_showdown = kiosk.recv()
                with service.runner.lock:
                    card = prepare(to_showdown)
                kiosk.send((service.view(), card))
