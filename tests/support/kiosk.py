"""A person at the real kiosk: reads its widgets, and taps them."""

from contextlib import contextmanager
from functools import cache

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from dealer_assist.app.serving import running
from kiosk.client import Client
from kiosk.window import KioskWindow
from tests.support.tables import DEALER, PIN, SUPERVISOR

PATIENCE_MS = 30_000


@cache
def _screen():
    return QTest.createTouchDevice()


def discard(qt_object):
    """At once. Left to Python's collector, it could be destroyed on one of the service's threads."""
    qt_object.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class AtKiosk:
    """The kiosk's clock stands still, but for two seconds before each tap that is not `hasty`."""

    def __init__(self, qtbot, url):
        self.qtbot, self.seconds, self.taps = qtbot, 0.0, 0
        self.window = KioskWindow(Client(url), now=lambda: self.seconds)
        self.window.show()
        self._touches = QTest.touchEvent(self.window.windowHandle(), _screen(), False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.window.close()
        discard(self.window)

    def widget(self, name):
        return self.window.findChild(QAbstractButton, name)

    def read(self, name):
        widget = self.widget(name)
        return widget.accessibleName() if widget else None

    def until(self, condition):
        try:
            self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)
        except self.qtbot.TimeoutError:
            tiles = (tile for tile in self.window.shown.tiles if not tile.name.startswith(("card:", "key:")))
            shown = "\n".join(f"{tile.name}: {tile.spoken}" for tile in tiles)
            raise AssertionError(f"The screen stayed at:\n{shown}") from None

    def see(self, name, *texts):
        self.until(lambda: self.widget(name) and all(text in self.read(name) for text in texts))

    def tap(self, name, label="", hasty=False):
        self.until(lambda: self.widget(name) and self.widget(name).isEnabled() and label in self.read(name))
        self.seconds += 2 * (not hasty)
        self.taps += 1
        spot = self.widget(name).geometry().center()
        self.touch(press={0: spot})
        self.touch(release={0: spot})

    def touch(self, **points):
        """One touch event: fingers by their number, under press, move or release."""
        event = self._touches
        for state, fingers in points.items():
            for finger, spot in fingers.items():
                getattr(event, state)(finger, spot)
        event.commit()

    def do(self, name, label=""):
        """Tap, and wait for the service's answer."""
        self.tap(name, label)
        self.until(lambda: not self.window.busy)

    def press(self, key, hasty=False):
        self.seconds += 2 * (not hasty)
        self.qtbot.keyClick(self.window, key)
        self.until(lambda: not self.window.busy)

    def type(self, text):
        for character in text:
            self.tap(f"key:{character}", hasty=True)

    def sign(self, person, pin=PIN):
        self.tap("field:id")
        self.type(person.id)
        self.tap("field:secret")
        self.type(pin)
        self.do("primary")

    def approve(self):
        self.see("summary", "supervisor")
        self.sign(SUPERVISOR)

    def pick(self, cards):
        for card in cards.split():
            self.do(f"card:{card}")


@contextmanager
def kiosk_at(qtbot, service, person=DEALER):
    """With the service running, and `person` signed in."""
    with running(service) as url, AtKiosk(qtbot, url) as kiosk:
        kiosk.sign(person)
        kiosk.see("title", person.name)
        yield kiosk
