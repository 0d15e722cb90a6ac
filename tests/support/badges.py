"""A table by hand with an emulated badge reader, whose time passes only in `touch` and `wait`."""

import uuid
from contextlib import contextmanager
from dataclasses import replace

from dealer_assist.registries.http.app import registries_app
from dealer_assist.runtime.listener import listening
from dealer_assist.service.badges.config import LINKS, BadgesConfig
from dealer_assist.service.devices import Surroundings
from dealer_assist.service.http.badge_routes import badge_routes
from dealer_assist.service.http.live import LiveView
from dealer_assist.service.http.table_routes import table_routes
from dealer_assist.service.table_service import TableService
from drivers.badges.driver import AWAY_S
from drivers.clock import ManualClock
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.usb_bus import UsbBus
from drivers.emulation.wire import Wire
from drivers.registry import BADGE_READERS
from tests.support.http import send
from tests.support.tables import DEALER, MANAGER, SUPERVISOR, hand_table_config, staff_and_open


class Pad:
    def __init__(self, kind="keyboard", clock=None):
        self.clock, self.bus = clock or ManualClock(), UsbBus()
        self.wire = Wire(self.clock, seed=1)
        self.emulator = BADGE_READERS[kind].emulator(self.wire)
        if "usb" in LINKS[kind]:
            self.bus.devices.append(device := self.emulator.usb_device("B-1"))
            link = {"usb": {"vendor": device.vendor, "product": device.product}}
        else:
            link = {"port": serial_url(self.wire)}
        self.config = BadgesConfig(reader=kind, **link)
        self.surroundings = Surroundings(clock_for=lambda name: self.clock, usb_backend=self.bus)
        self.work = None  # Of the device or the driver that listens.

    def wait(self, seconds=AWAY_S + 0.8):
        until_s = self.clock.now() + seconds
        while self.clock.now() < until_s:
            self.work()

    def touch(self, number):
        self.emulator.touch(number)
        self.wait()


NUMBERS = {DEALER: "0048151623", SUPERVISOR: "0031415926", MANAGER: "0027182818"}


@contextmanager
def badge_table(folder, pad, **settings):
    """Open, and with the badges of `NUMBERS`."""
    config = replace(hand_table_config(folder, **settings), badges=pad.config)
    with TableService(config, pad.surroundings) as service:
        staff_and_open(service)
        for person, number in NUMBERS.items():
            service.staff.badges.enrol(person.id, number, MANAGER)
        pad.work = service.touches.device.work
        pad.wait()
        yield service


@contextmanager
def served(service):
    """The API alone, with no thread for the reader."""
    app = registries_app("Table", service.runner, service.staff, service.chips, service.players)
    app.include_router(table_routes(service, LiveView(service)))
    app.include_router(badge_routes(service))
    with listening(app, 0) as port:
        yield f"http://127.0.0.1:{port}"


class Signing:
    """A screen that shows a command's terms, and waits for a badge."""

    def __init__(self, session, command):
        self.session, self.command, self.wait = session, command, uuid.uuid4().hex
        self.seen = send(session, command).json()["seen"]

    def news(self):
        body = {"wait": self.wait, "command": self.command, "seen": self.seen}
        return self.session.post("/api/commands/wait", json=body).json()

    def send(self, pin=None, command=None, **options):
        """Gives why it was refused, or None."""
        options = {"badge": {"wait": self.wait, "secret": pin}, "seen": self.seen} | options
        return send(self.session, command or self.command, **options).json().get("why")

    def touched(self, pad, person):
        self.news()
        pad.touch(NUMBERS[person])
        return self.news()
