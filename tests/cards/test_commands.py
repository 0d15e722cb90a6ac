"""The technician's commands."""

import subprocess
import time
from contextlib import contextmanager

import pytest

from dealer_assist.files.decks import load_deck
from dealer_assist.service.cards.fitting import BOX_ORDER, check_cards
from drivers.cards.scanner.emulator import EmulatedScanner
from drivers.cards.shoe.emulator import EmulatedShoe
from drivers.cards.shuffler.emulator import EmulatedShuffler
from drivers.clock import ManualClock
from drivers.emulation.felt import Felt
from drivers.emulation.ports import socket_port
from drivers.emulation.usb_bus import UsbBus, UsbDevice
from drivers.emulation.wire import Wire
from drivers.links.discovery import usb_devices
from tests.support.card_tables import SOURCES, fitted, table_file
from tests.support.commands import PROGRAM, json_lines, run

SCAN = "02 04 5D 43 30 31 30 31 30" + " 00" * 52 + " 6A 00 00"
TWO_TAGS = "02 00 1D 00 B0 00 02 03 00 E0 04 01 50 00 00 00 01 03 00 E0 04 01 50 00 00 00 02 9E FC"


@pytest.mark.parametrize(
    ("protocol", "words", "key", "values"),
    [
        ("feig", TWO_TAGS.split(), "uids", [["E004015000000001", "E004015000000002"]]),
        ("beetek", [b"[Game]<Card:10H>\r\n[Game]<Game>".hex(":")], "card", ["Th", None]),
        ("hidpos", ["0x" + SCAN.replace(" ", ", 0x")], "card", ["As"]),
        ("shuffler", [b"$ACK,5F3A9C01,31*2F05027B\n".hex()], "sequence", [31]),
    ],
)
def test_decode(protocol, words, key, values):
    assert [line.get(key) for line in json_lines(run("decode", protocol, *words, "--json").stdout)] == values


def test_decode_for_people_keeps_control_characters_from_the_terminal():
    shown = run("decode", "hidpos", SCAN, SCAN.replace("31 30 31", "1B 5B 48")).stdout
    assert "As" in shown and "unknown" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("protocol", "text", "cause"),
    [
        ("feig", TWO_TAGS[:-1] + "D", "CRC"),
        ("beetek", b"[Game]<Card:4S>[Game]<Card:4".hex(), "message 2"),
        ("beetek", "0D 0A", "no message"),
        ("hidpos", SCAN[:26], "64 bytes, not 9"),
        ("shuffler", b"$ACK,5F3A9C01,32*2F05027B\n".hex(), "CRC"),
        ("feig", "02 0G", "'0G' is not hex"),
    ],
)
def test_decode_refuses_a_bad_frame(protocol, text, cause):
    done = run("decode", protocol, text)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


@pytest.mark.parametrize("kind", SOURCES)
def test_the_check_finds_each_source_and_misses_it_when_unplugged(kind):
    hands, config, surroundings = fitted(kind, Wire(ManualClock()))
    assert [finding.ok for finding in check_cards(config, surroundings)] == [True]
    assert not hands.wire.connected
    hands.inject("unplug")
    [finding] = check_cards(config, surroundings)
    assert not finding.ok and "cable" in finding.remedy


def test_the_check_leaves_a_shufflers_packets_for_the_round(fit):
    table = fit("shuffler")
    table.bet()
    with table.service_down():
        table.hands.draw()
        assert [finding.ok for finding in check_cards(table.config.cards, table.surroundings)] == [True]
    assert table.table.round.packets == (5,)


def test_the_check_tells_a_silent_line_from_a_missing_port():
    hands, config, surroundings = fitted("shuffler", Wire(ManualClock()))
    hands.wire.rates["corrupt"] = 1
    [finding] = check_cards(config, surroundings)
    assert not finding.ok and "baud rate" in finding.remedy


def test_usb_devices_of_known_vendors_show_their_serial_number_or_the_remedy():
    bus = UsbBus(*(UsbDevice(Wire(), vendor, 7, "S", permitted=vendor != 2) for vendor in (1, 2, 3)))
    found = usb_devices({1, 2}, bus)
    assert [(each.serial_number, "udev" in each.problem) for each in found] == [
        ("S", False),
        (None, True),
        (None, False),
    ]


def test_devices_exits_1_on_a_fault(tmp_path):
    machine = EmulatedShuffler(Felt(), Wire())
    with socket_port(machine.wire) as port:
        config = table_file(tmp_path, f'source = "shuffler"\nport = "{port}"')
        good = run("devices", "--config", config)
        machine.inject("sort_mode")
        bad = run("devices", "--config", config, "--json")
    assert good.returncode == 0 and "Emulated shuffler, serial number E-0001" in good.stdout
    assert bad.returncode == 1 and "Switch it to shuffle" in json_lines(bad.stdout)[-1]["remedy"]


@contextmanager
def at_the_device(folder, hands, source, *arguments):
    """Gives the command's output, once it has asked for the first card."""
    with socket_port(hands.wire) as port:
        config = table_file(folder, f'source = "{source}"\nport = "{port}"')
        command = [*PROGRAM, "deck", *arguments, "--config", config]
        with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
            try:
                assert process.stdout.readline()
                while not hands.wire.connected:
                    time.sleep(0.01)
                yield process.stdout
                assert process.wait(60) == 0
            finally:
                process.kill()


def test_a_deck_is_enrolled_despite_cards_scanned_twice(tmp_path):
    scanner, codes = EmulatedScanner(Felt(), Wire()), [f"00{number}" for number in range(52)]
    with at_the_device(tmp_path, scanner, "scanner", "enrol", tmp_path / "deck.csv") as output:
        for code in (*codes[:3], codes[2], codes[0], *codes[3:]):
            scanner.scan(code)
        said = output.read()
    assert said.count("That was") == 1 and "That was A♠" in said
    assert load_deck(tmp_path / "deck.csv") == dict(zip(codes, BOX_ORDER, strict=True))
    again = run("deck", "enrol", tmp_path / "deck.csv", "--config", tmp_path / "table.toml")
    assert again.returncode == 2 and "exists already" in again.stderr
    assert run("deck", "check", tmp_path / "deck.csv").stdout.startswith("As  000\n2s  001\n")


def test_trying_a_whole_deck_in_the_shoe(tmp_path):
    shoe = EmulatedShoe(Felt(), Wire())
    shoe.felt.stack_deck(["Th"])
    shoe.shuffle()
    shoe.inject("warning")
    with at_the_device(tmp_path, shoe, "shoe", "try") as output:
        while shoe.draw():
            pass
        lines = output.read().splitlines()
    assert lines[0].startswith("Not read") and (lines[3], lines[-1]) == ("10♥", "52 of 52 cards were read.")
