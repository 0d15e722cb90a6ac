"""Serial scanners, however they are set to wrap a code, and what the technician is told of the rest."""

from itertools import islice

import pytest

from dealer_assist.service.cards import fitting
from drivers.cards.scanner.barcodes import SUIT_AND_RANK
from drivers.cards.scanner.codec import ReportParser, encode_reports
from drivers.cards.scanner.driver import ScannerDriver
from drivers.cards.source import Card, Garbled
from drivers.clock import ManualClock
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.wire import Wire
from drivers.links import SerialLink

WRAPPINGS = [("", "\t"), ("", ""), ("\x02", "\x03"), ("\x02", "\r\n\x03"), ("\x02", "\x03\r\n")]


def scanner_sending(*chunks, apart_s=0.3, barcodes=SUIT_AND_RANK):
    wire = Wire(ManualClock())
    driver = ScannerDriver(SerialLink(serial_url(wire)), wire.clock, barcodes)
    driver.poll(0)
    for number, chunk in enumerate(chunks, 1):
        wire.send(chunk, number * apart_s)
    return driver


def reports_of(driver):
    return [report for _ in range(20) for report in driver.poll(0.25)]


@pytest.mark.parametrize(("prefix", "suffix"), WRAPPINGS)
def test_a_round_is_dealt_and_a_code_cut_short_stops_the_next(fit, prefix, suffix):
    table = fit("serial scanner")
    table.hands.prefix, table.hands.suffix = prefix, suffix
    table.bet()
    table.settles_as_it_lies()
    table.next_round()
    table.bet()
    table.hands.inject("cut_short")
    assert table.play_on() == "missed_card"


@pytest.mark.parametrize(("prefix", "suffix"), WRAPPINGS)
def test_a_hid_report_may_be_wrapped_too(prefix, suffix):
    [scan] = ReportParser().feed(*encode_reports(f"{prefix}1010{suffix}", "honeywell"))
    assert scan.code == "1010"


def test_cards_in_quick_succession_need_no_ending():
    assert reports_of(scanner_sending(b"1010", b"4130", apart_s=0.15)) == [Card("As"), Card("Kd")]


def test_a_scanner_that_ends_its_codes_may_pause_within_one():
    assert reports_of(scanner_sending(b"1010\r", b"41", b"30\r")) == [Card("As"), Card("Kd")]


@pytest.mark.parametrize("data", [b"10104130", b"101", b"\x0210\x024130\x03"])
def test_codes_that_ran_together_or_broke_off_are_any_number_of_cards(data):
    assert reports_of(scanner_sending(data)) == [Garbled()]


def test_a_code_that_could_be_part_of_another_needs_an_ending():
    deck = {"1": "As", "12": "Qs", "3": "3s"}
    driver = scanner_sending(b"1", b"12", b"3", b"1\t", barcodes=deck)
    assert reports_of(driver) == [Garbled(), Garbled(), Card("3s"), Card("As")]


def test_trying_shows_the_bytes_of_what_is_not_read():
    said = []
    driver = scanner_sending(b"j1010\r", b"\xf8\x1b", b"77", b"4130\t", apart_s=1)
    assert list(islice(fitting.try_cards(driver, said.append), 1)) == ["Kd"]
    assert [text.splitlines()[1:] for text in said] == [
        ["  Bytes: 6A 31 30 31 30 0D", "  Text:  j1010."],
        ["  Bytes: F8 1B", "  Text:  .."],
        ["  Bytes: 37 37", "  Text:  77"],
    ]
    for text, cause in zip(said, ("another deck", "baud rate", "no ending"), strict=True):
        assert cause in text


def test_enrolment_tells_of_silence_of_noise_and_of_codes_that_need_an_ending(monkeypatch):
    monkeypatch.setattr(fitting, "SILENCE_S", 0)
    said, codes = [], [str(number) for number in range(1, 53)]
    driver = scanner_sending(b"\xf8\xe6", *map(str.encode, codes))
    assert list(fitting.learn_deck(driver, str, pytest.fail, said.append)) == codes
    for text, cause in zip(said, ("Nothing has come", "F8 E6", "suffix to CR"), strict=True):
        assert cause in text
