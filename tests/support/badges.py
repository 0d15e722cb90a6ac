"""A table by hand with an emulated badge reader, whose time passes only in `touch` and `wait`."""

from dealer_assist.service.badges.config import LINKS, BadgesConfig
from dealer_assist.service.devices import Surroundings
from drivers.badges.driver import AWAY_S
from drivers.clock import ManualClock
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.usb_bus import UsbBus
from drivers.emulation.wire import Wire
from drivers.registry import BADGE_READERS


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
