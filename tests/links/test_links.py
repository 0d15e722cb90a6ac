"""One contract for every link, over every kind of emulated wire."""

import ctypes
import os
import socket
import struct
import sys
import time
from contextlib import ExitStack

import pytest
import usb.backend.libusb0
import usb.backend.libusb1
import usb.backend.openusb

from drivers.clock import ManualClock
from drivers.emulation.ports import pty_port, socket_port
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.usb_bus import HID, KEYBOARD, VENDOR_HID, UsbBus, UsbDevice
from drivers.emulation.wire import LINE_FAULTS, Wire
from drivers.errors import LinkError
from drivers.links import SerialLink, UsbLink, serial_link


class Echo:
    def __init__(self, wire, delay_s=0.0):
        self.wire, self.delay_s = wire, delay_s
        wire.attach(self)

    def receive(self, data):
        self.wire.send(data, self.delay_s)

    def tick(self):
        pass


def eventually(attempt):
    deadline = time.monotonic() + 30
    while not (outcome := attempt()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return outcome


def fault_of(action):
    try:
        action()
    except LinkError as error:
        assert error.remedy
        return error.kind
    return None


def echoed(link, wire, data):
    eventually(lambda: not fault_of(link.open))
    eventually(lambda: wire.connected)
    link.write(data)
    heard = bytearray()
    eventually(lambda: heard.extend(link.read(0.05)) or len(heard) >= len(data))
    return heard


def bulk_link(*devices, **more):
    return UsbLink([0x0AB1], transfers="bulk", backend=UsbBus(*devices), **more)


@pytest.fixture(params=["in process", "socket", "pty", "usb"])
def ends(request, tmp_path):
    wire = Echo(Wire()).wire
    with ExitStack() as stack:
        link = {
            "in process": lambda: SerialLink(serial_url(wire)),
            "socket": lambda: SerialLink(stack.enter_context(socket_port(wire))),
            "pty": lambda: SerialLink(stack.enter_context(pty_port(wire, tmp_path / "tty")), 38400, "E"),
            "usb": lambda: bulk_link(UsbDevice(wire, 0x0AB1, 2)),
        }[request.param]()
        yield link, wire
        link.close()


def test_every_byte_value_passes_and_silence_is_empty(ends):
    assert echoed(*ends, bytes(range(256))) == bytes(range(256))
    assert ends[0].read(0) == ends[0].read(0.01) == b""


def test_an_unplug_closes_the_link_and_a_replug_lets_it_open(ends):
    link, wire = ends
    assert echoed(link, wire, b"one") == b"one"
    wire.unplug()
    assert eventually(lambda: fault_of(lambda: link.read(0.05))) == "unplugged"
    assert not link.is_open
    assert fault_of(lambda: link.write(b"x")) == "unplugged"
    eventually(lambda: link.close() or fault_of(link.open) == "absent")
    wire.send(b"lost")
    wire.replug()
    assert echoed(link, wire, b"two") == b"two"


def test_a_manual_clock_moves_by_the_delay_or_the_timeout():
    wire = Echo(Wire(ManualClock()), delay_s=100).wire
    link = SerialLink(serial_url(wire))
    link.open()
    link.write(b"slow")
    assert (link.read(60), wire.clock.now()) == (b"", 60)
    assert (link.read(60), wire.clock.now()) == (b"slow", 100)


def heard_with(fault, seed=1):
    wire = Echo(Wire(ManualClock(), seed)).wire
    link = SerialLink(serial_url(wire))
    link.open()
    wire.inject(fault)
    link.write(b"frame")
    return list(iter(lambda: link.read(1.5), b""))


def test_line_faults():
    assert heard_with("drop") == heard_with("deaf") == heard_with("late") == []
    assert heard_with("repeat") == [b"frame", b"frame"]
    assert len(halves := heard_with("split")) == 2 and b"".join(halves) == b"frame"
    assert heard_with("noise")[1:] == [b"frame"]
    assert (int.from_bytes(heard_with("corrupt")[0]) ^ int.from_bytes(b"frame")).bit_count() == 1
    assert all(heard_with(fault, 7) == heard_with(fault, 7) for fault in LINE_FAULTS)


def test_a_second_program_cannot_open_the_port(tmp_path):
    with pty_port(Wire(), tmp_path / "tty") as port:
        first = SerialLink(port)
        first.open()
        assert fault_of(SerialLink(port).open) == "busy"
        if os.geteuid():
            with pytest.raises(OSError, match="busy"):
                os.open(port, os.O_RDONLY | os.O_NOCTTY)
        first.close()


def test_what_is_no_serial_port_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert fault_of(SerialLink(str(tmp_path / "file")).open) == "unsuitable"
    assert fault_of(SerialLink("nonsense://x").open) == "unsuitable"
    assert fault_of(SerialLink(str(tmp_path / "missing")).open) == "absent"


def test_usb_devices_are_told_apart_by_serial_number():
    devices = [UsbDevice(Echo(Wire()).wire, 0x0AB1, 2, number) for number in "AB"]
    assert fault_of(bulk_link(*devices).open) == "unsuitable"
    assert fault_of(bulk_link(*devices, serial_number="C").open) == "absent"
    link = bulk_link(*devices, serial_number="B")
    assert echoed(link, devices[1].wire, b"b") == b"b"
    assert not devices[0].wire.connected
    assert fault_of(bulk_link(*devices, serial_number="B").open) == "busy"


@pytest.mark.parametrize("serial_number", [None, "A"])
def test_usb_without_permission(serial_number):
    device = UsbDevice(Wire(), 0x0AB1, 2, "A", permitted=False)
    assert fault_of(bulk_link(device, serial_number=serial_number).open) == "permission"


def test_usb_without_libusb(monkeypatch):
    for backend in (usb.backend.libusb1, usb.backend.libusb0, usb.backend.openusb):
        monkeypatch.setattr(backend, "get_backend", lambda: None)
    assert fault_of(UsbLink([1], transfers="bulk").open) == "no_library"


def test_an_unconfigured_device_is_configured_and_stalls_are_cleared():
    device = UsbDevice(Echo(Wire(ManualClock())).wire, 0x0AB1, 2, configured=False, stalled=True)
    link = bulk_link(device)
    link.open()
    link.write(b"x")
    device.stalled = True
    assert [link.read(1), link.read(1)] == [b"", b"x"]


def test_hid_passes_over_the_keyboard_and_detaches_the_kernel():
    device = UsbDevice(Wire(ManualClock()), 5, 2, interfaces=(KEYBOARD,))
    link = UsbLink([5], transfers="hid", backend=UsbBus(device))
    assert fault_of(link.open) == "unsuitable"
    device.interfaces = (KEYBOARD, HID)
    link.open()
    link.set_feature(b"\xfe\x01")
    device.wire.send(b"report")
    assert link.read(1) == b"report"
    assert fault_of(UsbLink([5], transfers="bulk", backend=UsbBus(device)).open) == "unsuitable"


@pytest.mark.parametrize("other", [VENDOR_HID, HID._replace(report_descriptor=b"", endpoints=(0x86,))])
def test_hid_takes_only_the_interface_with_the_usage_page_of_scanners(other):
    device = UsbDevice(Wire(ManualClock()), 5, 2, interfaces=(KEYBOARD, other))
    link = UsbLink([5], transfers="hid", backend=UsbBus(device))
    with pytest.raises(LinkError, match="no HID POS interface"):
        link.open()
    assert not device.wire.connected
    device.interfaces += (HID._replace(report_descriptor=bytes.fromhex("05 01 A1 01 C0 06 8C 00")),)
    link.open()
    device.wire.send(b"report")
    assert link.read(1) == b"report"


@pytest.mark.skipif(sys.platform != "linux", reason="It needs a socket filter.")
def test_a_device_server_that_falls_silent_is_a_lost_link(monkeypatch):
    monkeypatch.setitem(serial_link._KEEPALIVE, "TCP_KEEPIDLE", 1)
    monkeypatch.setitem(serial_link._KEEPALIVE, "TCP_KEEPCNT", 1)
    drop_all, attach_filter = ctypes.create_string_buffer(struct.pack("HBBI", 6, 0, 0, 0)), 26
    with socket.create_server(("127.0.0.1", 0)) as server:
        link = SerialLink(f"socket://127.0.0.1:{server.getsockname()[1]}")
        link.open()
        with server.accept()[0] as dead:
            dead.setsockopt(
                socket.SOL_SOCKET, attach_filter, struct.pack("HP", 1, ctypes.addressof(drop_all))
            )
            assert fault_of(lambda: link.read(30)) == "unplugged"
