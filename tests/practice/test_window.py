"""The real window, by clicks and drags, against the real service and emulators in real time."""

import httpx
import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QLabel, QPushButton

from dealer_assist.app.serving import running
from dealer_assist.practice.demo import demo_table
from dealer_assist.practice.server import playing
from dealer_assist.practice.session import Session
from drivers.emulation.felt import Spot
from kiosk.practice.client import PracticeClient
from kiosk.practice.layout import ERASER
from kiosk.practice.placement import places_on
from kiosk.practice.shapes import opened
from kiosk.stage.rect import Rect
from tests.support.practice import ACES_UP

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 90_000
UPRIGHT_ULTIMATE, SMALL_HOLDEM = ("ultimate", (1920, 1080)), ("casino-holdem", (1024, 768))


class User:
    def __init__(self, qtbot, window, table, door):
        self.qtbot, self.window, self.felt, self.table, self.door = qtbot, window, window.felt, table, door

    def point(self, thing):
        """A spot by its name, a chip of the rack by its value, or any place on the felt."""
        rect = thing if isinstance(thing, Rect) else (self.places.spots | self.places.rack)[thing]
        return (rect.qt().center() * self.felt.scale).toPoint()

    @property
    def places(self):
        return self.felt.places(self.felt.view)

    def click(self, *things, keys=Qt.KeyboardModifier.NoModifier):
        for thing in things:
            self.qtbot.mouseClick(self.felt, LEFT, keys, self.point(thing))

    def drag(self, source, target):
        self.qtbot.mousePress(self.felt, LEFT, pos=self.point(source))
        self.qtbot.mouseMove(self.felt, self.point(target))
        self.qtbot.mouseRelease(self.felt, LEFT, pos=self.point(target))

    def button(self, name):
        return self.window.findChild(QPushButton, name)

    def press(self, *names):
        for name in names:
            self.until(lambda name=name: self.button(name).isEnabled())
            self.qtbot.mouseClick(self.button(name), LEFT)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(self.felt.view and condition()), timeout=PATIENCE_MS)

    def sees(self, **chips):
        self.until(lambda: {s.spot: list(s.chips) for s in self.felt.view.stacks if s.chips} == chips)


@pytest.fixture
def user(request, qtbot, tmp_path):
    game, screen = getattr(request, "param", UPRIGHT_ULTIMATE)
    with (
        demo_table(tmp_path / "demo.db", game, past_rounds=0, seed=1) as table,
        running(table.service) as url,
        playing(Session(table, url, seed=1)) as door,
    ):
        client = PracticeClient(*door)
        window = opened(client.send, *places_on(QRect(0, 0, *screen))[1:])
        client.changed.connect(window.show_view)
        qtbot.addWidget(window)
        user = User(qtbot, window, table, door)
        user.until(lambda: True)
        yield user
        client.close()


def test_chips_are_placed_and_taken_off_in_every_way(user):
    user.click(25_00, "ante", 5_00, "ante", "ante")
    user.drag(1_00, "side")
    user.sees(ante=[25_00, 5_00, 5_00], side=[1_00])
    assert user.table.emulated.hands.amount_on(Spot(4, "ante")) == 35_00

    user.drag("ante", "blind")
    user.sees(ante=[25_00, 5_00], blind=[5_00], side=[1_00])
    user.click("ante", keys=Qt.KeyboardModifier.ControlModifier)
    user.drag("side", user.places.banner)
    user.sees(ante=[25_00], blind=[5_00])
    user.click(1_00, "blind", 25_00, "blind", ERASER, "blind")
    user.sees(ante=[25_00], blind=[5_00, 1_00])
    user.drag(ERASER, "blind")
    user.sees(ante=[25_00], blind=[5_00])
    user.click("blind", "blind")  # The second finds nothing.
    user.sees(ante=[25_00])

    user.click(user.places.seats[2])
    user.until(lambda: user.felt.view.seat == 2)
    assert not user.button("repeat").isEnabled()
    assert not user.button("deal").isEnabled()
    user.press("clear")
    user.sees()


@pytest.mark.parametrize(
    ("user", "spots", "button", "label", "net"),
    [
        (UPRIGHT_ULTIMATE, ("ante", "blind"), "bet-3", "Bet 3x", 20_00),
        (SMALL_HOLDEM, ("ante",), "bet-2", "Call 2x", 15_00),
    ],
    indirect=["user"],
)
def test_a_round_is_played_and_stored(user, spots, button, label, net):
    user.table.emulated.felt.stack_deck(ACES_UP)
    user.press("others")
    user.click(5_00, *spots)
    user.sees(**{spot: [5_00] for spot in spots})
    user.press("deal", button)
    assert user.button(button).text() == label
    assert [card.card for card in user.felt.view.cards] == ["As", "Qh"]
    user.press("new-game")
    user.until(lambda: user.felt.view.round == 2)
    assert user.table.service.recent()[0].felt.seats[3].payout.net == user.felt.view.winnings == net


def test_a_fault_is_switched_from_the_panel(user):
    user.press("show-faults", "readers.unplug")
    user.until(lambda: not all(device.ok for device in user.table.service.view().devices))
    user.until(lambda: user.button("show-faults").text() == "Faults (1)")
    user.press("readers.unplug")
    user.until(lambda: all(device.ok for device in user.table.service.view().devices))

    user.press("show-accounts")
    accounts = user.window.findChild(QLabel, "accounts")
    assert accounts.isVisible()
    assert "3333" in accounts.text()
    assert not user.button("show-faults").isChecked()
    user.press("show-accounts")
    assert user.felt.isVisible()


def test_the_session_serves_its_own_window_alone(user):
    with httpx.Client(base_url=user.door.url, trust_env=False) as http:
        move = {"type": "place", "spot": "ante", "value": 7}
        assert http.get("/stream").status_code == 401
        assert http.post("/moves", json=move, headers={"Authorization": "Bearer no"}).status_code == 401
        answer = http.post("/moves", json=move, headers={"Authorization": f"Bearer {user.door.token}"})
    assert (answer.status_code, answer.json()["message"]) == (409, "This table has no 0.07 chip.")
