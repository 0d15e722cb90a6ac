"""The driver and the emulator, each against literal transcripts, and then against each other."""

from contextlib import suppress

import pytest

from dealer_assist.service.chips import ReaderConfig
from drivers.chips.emulator import EmulatedReader, modelled_scan_s
from drivers.chips.frames import Frame
from drivers.chips.reader import ReaderError
from drivers.clock import ManualClock, RealClock
from drivers.emulation.felt import Felt, Spot
from drivers.emulation.ports import pty_port, socket_port
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.usb_bus import UsbBus
from drivers.emulation.wire import LINE_FAULTS, Wire

ONE, TWO = "E004015000000001", "E004015000000002"
VERSION = "02 00 07 FF 65 6E 61", Frame(0, 0x65, bytes.fromhex("00 02 06 00 00 4D 00 08")).encode().hex()
SELECT, SELECTED = (
    "02 00 12 FF BF 01 00 20 02 1F 02 DD FE 01 04 00 2A 62",
    "02 00 0C 00 BF 00 00 00 47 0F C9 F3",
)
RESET = "02 00 07 FF 69 02 AB", "02 00 08 00 69 00 B3 57"
INVENTORY, NEXT_PAGE = "02 00 09 FF B0 01 00 18 43", "02 00 09 FF B0 01 80 10 C7"
NO_TAG = "02 00 08 00 B0 01 19 CE"
TWO_TAGS = "02 00 1D 00 B0 00 02 03 00 E0 04 01 50 00 00 00 01 03 00 E0 04 01 50 00 00 00 02 9E FC"
MORE_WAIT = "02 00 13 00 B0 94 01 03 00 E0 04 01 50 00 00 00 01 76 CC"
AIMED = [VERSION, (SELECT, SELECTED), RESET]
SPOTS = {Spot(1, "ante"): (4,), Spot(3, "ante"): (8, 1), Spot(5, "ante"): (8, 2, 3)}


class Transcript:
    """A device that expects these requests in order, each after 5 ms of quiet."""

    def __init__(self, *exchanges):
        self.left, self.wire, self._spoke_at = list(exchanges), Wire(ManualClock()), -1
        self.wire.attach(self)
        self.reader = ReaderConfig(name="R", port=serial_url(self.wire)).driver(self.wire.clock)

    def receive(self, data):
        request, reply = self.left.pop(0)
        assert data == bytes.fromhex(request)
        assert self.wire.clock.now() - self._spoke_at > 0.0049
        self._spoke_at = self.wire.clock.now()
        self.wire.send(bytes.fromhex(reply))

    def tick(self):
        pass


def scan(reader, antenna=(4,)):
    reader.aim(antenna)
    found = reader.inventory()
    return found.uids, found.complete


@pytest.mark.parametrize(
    ("pages", "uids", "complete"),
    [
        ([TWO_TAGS], {ONE, TWO}, True),
        ([NO_TAG], set(), True),
        ([MORE_WAIT, Frame(0, 0xB0, bytes.fromhex("00 01 03 00" + TWO)).encode().hex()], {ONE, TWO}, True),
        ([MORE_WAIT, NO_TAG], {ONE}, False),
        (["02 00 08 00 B0 83 03 69"], set(), False),
        ([RESET[1] + "FF 13" + TWO_TAGS], {ONE, TWO}, True),
    ],
    ids=["tags", "no tag", "pages", "lost page", "partial", "after a repeat and noise"],
)
def test_the_driver_follows_a_transcript(pages, uids, complete):
    device = Transcript(*AIMED, *zip([INVENTORY, NEXT_PAGE], pages, strict=False))
    assert scan(device.reader) == (uids, complete)
    assert device.left == []


@pytest.mark.parametrize(
    ("exchanges", "kind"),
    [
        ([VERSION, (SELECT, "02 00 0C 00 BF 00 00 11 4F 0E C9 F3")], "multiplexer"),
        ([*AIMED, (INVENTORY, "02 00 08 00 B0 84 BC 1D")], "antenna"),
        ([*AIMED, (INVENTORY, Frame(0, 0xB0, b"\x82").encode().hex())], "wrong_mode"),
        ([*AIMED, (INVENTORY, TWO_TAGS[:-2] + "00")], "garbled"),
        ([*AIMED, (INVENTORY, MORE_WAIT), (NEXT_PAGE, MORE_WAIT)], "garbled"),
        ([*AIMED, (INVENTORY, "")], "silent"),
    ],
)
def test_a_failed_scan_says_why_and_asks_no_more(exchanges, kind):
    device = Transcript(*exchanges)
    with pytest.raises(ReaderError) as failure:
        scan(device.reader)
    assert (failure.value.kind, device.left) == (kind, [])


def test_a_selection_serves_two_scans_in_a_row_but_not_three():
    empty = (INVENTORY, NO_TAG)
    device = Transcript(*AIMED, empty, RESET, empty, *AIMED[1:], empty)
    for _ in range(3):
        scan(device.reader)
    assert device.left == []


def test_an_rf_warning_does_not_cost_the_tags_that_come_with_it():
    def warning(command, data):
        return Frame(0, command, bytes.fromhex("84" + data)).encode().hex()

    device = Transcript(
        VERSION,
        (SELECT, warning(0xBF, "00 00 47 0F")),
        (RESET[0], warning(0x69, "")),
        (INVENTORY, warning(0xB0, "01 03 00" + ONE)),
    )
    device.reader.aim((4,))
    assert device.reader.inventory() == ({ONE}, False, True)


def test_a_late_reply_is_not_credited_to_the_next_spot():
    late = (VERSION[0], TWO_TAGS + VERSION[1])
    device = Transcript(*AIMED, (INVENTORY, ""), late, *AIMED[1:], (INVENTORY, NO_TAG))
    with pytest.raises(ReaderError):
        scan(device.reader)
    assert scan(device.reader) == (set(), True)


def test_the_emulator_follows_a_transcript_and_silences_the_tags_it_has_found():
    felt, wire = Felt(), Wire(ManualClock())
    felt.put(Spot(1, "ante"), [ONE, TWO])
    EmulatedReader(felt, wire, SPOTS)
    host = wire.connect()
    for request, reply in [*AIMED, (INVENTORY, TWO_TAGS), (INVENTORY, NO_TAG), RESET, (INVENTORY, TWO_TAGS)]:
        host.write(bytes.fromhex(request))
        assert host.read(999, 1) == bytes.fromhex(reply)
    host.write(bytes.fromhex(INVENTORY[:-2] + "00"))
    assert host.read(999, 1) == b""


def fitted(link, clock, seed=0):
    felt, wire = Felt(), Wire(clock, seed)
    emulator = EmulatedReader(felt, wire, SPOTS, seed)
    stacks = {}
    for (spot, antenna), count in zip(SPOTS.items(), (3, 0, 20), strict=True):
        stacks[antenna] = {f"E0040150{spot.seat:04}{number:04}" for number in range(count)}
        felt.put(spot, sorted(stacks[antenna]))
    config = ReaderConfig(
        name="R", **{"usb": {"serial_number": "R1"}} if link == "usb" else {"port": serial_url(wire)}
    )
    return emulator, config.driver(clock, UsbBus(emulator.usb_device("R1"))), stacks


@pytest.mark.parametrize("link", ["usb", "serial"])
def test_a_scan_takes_the_modelled_time_unless_that_is_off(link):
    clock = ManualClock()
    emulator, reader, stacks = fitted(link, clock)
    reader.identify()
    began = clock.now()
    assert scan(reader) == (stacks[4,], True)
    assert clock.now() - began == pytest.approx(0.055 + 3 * 0.015) == modelled_scan_s(3)
    emulator.timed, began = False, clock.now()
    scan(reader)
    assert clock.now() - began < 0.016


@pytest.mark.parametrize("link", ["usb", "serial"])
def test_no_fault_of_the_line_gives_a_wrong_scan(link):
    emulator, reader, stacks = fitted(link, ManualClock())
    emulator.wire.rates = dict.fromkeys(LINE_FAULTS, 0.02)
    emulator.rates = {"reboot": 0.01, "failed_selection": 0.02}
    results = []
    for antenna in list(stacks) * 300:
        with suppress(ReaderError):
            results.append(scan(reader, antenna) == (stacks[antenna], True))
    assert len(results) > 300
    assert all(results)
    assert emulator.wire.injected.keys() == set(LINE_FAULTS)


@pytest.mark.parametrize("kind", ["pty", "socket"])
def test_through_a_real_port(kind, tmp_path):
    emulator, _, stacks = fitted("usb", RealClock())
    emulator.timed = False
    with pty_port(emulator.wire, tmp_path / "tty") if kind == "pty" else socket_port(emulator.wire) as port:
        reader, found = ReaderConfig(name="R", port=port).driver(RealClock()), None
        for _ in range(20):  # A loaded machine can make a reply late.
            with suppress(ReaderError):
                found = found or scan(reader, (8, 2, 3))
        reader.close()
    assert found == (stacks[8, 2, 3], True)
