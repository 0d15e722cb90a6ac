"""The dealer's window."""

import time
from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent

from kiosk.client import Client
from kiosk.controller import Controller
from kiosk.intents import Type
from kiosk.screens import compose, notices
from kiosk.stage.rect import Rect
from kiosk.stage.stage import Stage
from kiosk.stage.tiles import Screen

_FAULT_MS = 2000


class KioskWindow(Stage):
    def __init__(self, client: Client, now: Callable[[], float] = time.monotonic) -> None:
        super().__init__(self._screen, now)
        self.client = client
        client.setParent(self)
        self._controller = Controller(client)
        self._fault = QTimer(self, singleShot=True, interval=_FAULT_MS)
        self._fault.timeout.connect(self._recover)
        self.chosen.connect(self._controller.handle)
        self.typed.connect(self._type)
        self._controller.changed.connect(self._follow_controller)
        self._controller.answered.connect(self.bounce.prolong)
        self.manner = self._controller.manner
        self.setWindowTitle("Dealer Assist")
        self.setMinimumSize(800, 500)
        self.resize(1280, 800)

    @property
    def busy(self) -> bool:
        return self._controller.waiting

    def show_fault(self) -> None:
        """Nothing on the screen can be trusted, so it goes, and the table is fetched afresh."""
        if not self._fault.isActive():
            self._fault.start()
            QTimer.singleShot(0, self, self.refresh)  # The fault may have come from a paint.

    def closeEvent(self, event: QCloseEvent) -> None:
        self.client.close()

    def _follow_controller(self) -> None:
        self.refresh(self._controller.manner)

    def _screen(self, area: Rect) -> Screen:
        return notices.fault(area) if self._fault.isActive() else compose(self._controller, area)

    def _recover(self) -> None:
        self._controller.reset()
        self.client.reconnect()

    def _type(self, character: str) -> None:
        if self._controller.form:
            self._controller.handle(Type(character))
