import json
from dataclasses import replace

import pytest

from dealer_assist.service.badges.config import BadgesConfig
from dealer_assist.service.badges.fitting import check_badges
from dealer_assist.service.table_service import TableService
from drivers.badges.codec import CheckedParser, KeyParser, encode_checked, encode_keys
from drivers.badges.driver import number_in
from drivers.cards.scanner.codec import encode_reports
from drivers.errors import LinkError
from drivers.registry import BADGE_READERS
from tests.support.badges import Pad
from tests.support.commands import run
from tests.support.tables import hand_table_config

NUMBERS = dict.fromkeys(BADGE_READERS, "0013110988") | {"feig": "E004015000000001"}
every_kind = pytest.mark.parametrize("kind", BADGE_READERS)


def listening(kind):
    pad, heard = Pad(kind), []
    driver = pad.config.driver(pad.clock, pad.bus)
    pad.work = lambda: heard.extend(touch.number for touch in driver.poll(0.25))
    return pad, heard


def test_an_id12_frame_counts_only_with_its_checksum():
    frame = b"\x020C000621A58E\r\n\x03"
    assert encode_checked("0C000621A5") == frame
    assert list(map(number_in, CheckedParser().feed(frame))) == ["0C000621A5"]
    for at in range(1, 13):
        flipped = frame[:at] + bytes([frame[at] ^ 1]) + frame[at + 1 :]
        assert list(map(number_in, CheckedParser().feed(flipped))) == [None]


@pytest.mark.parametrize(
    ("reports", "number"),
    [
        ("00001E 00 00001E 00 000027 020004 00 000028", "110A"),
        ("000059 00005A 00005A62 00005B 000058", "1203"),  # The keypad, with keys that overlap.
        ("000033 00001E 00001F 020038 000028", ";12?"),  # A magnetic stripe.
        ("00001E 00001F 0000010101010101 000020 000021 000028", None),
        ("00001E 00001F 00003A 000020 000021 000028", None),
    ],
)
def test_keys_make_a_number(reports, number):
    for report_id in (b"", b"\x02"):
        parser = KeyParser()
        padded = (report_id + bytes.fromhex(each).ljust(8, b"\0") for each in reports.split())
        assert [number_in(message) for each in padded for message in parser.feed(each)] == [number]


@every_kind
def test_each_touch_counts_once_and_a_card_that_lies_there_never(kind):
    (pad, heard), number = listening(kind), NUMBERS[kind]
    pad.work()
    for _ in range(10):  # It lay there at the start, and is read again and again.
        pad.emulator.touch(number)
        pad.wait(0.3)
    assert heard == []
    pad.wait()
    pad.touch(number)
    pad.touch(number)
    assert heard == [number, number]


@every_kind
def test_a_reader_comes_back_after_an_unplug(kind):
    pad, heard = listening(kind)
    pad.wait()
    pad.wire.unplug()
    with pytest.raises(LinkError):
        pad.wait()
    pad.wire.replug()
    pad.wait()
    pad.touch(NUMBERS[kind])
    assert heard == [NUMBERS[kind]]


def test_the_service_hands_a_card_on_and_deals_without_its_reader(tmp_path):
    pad, cards = Pad(), []
    config = replace(hand_table_config(tmp_path), badges=pad.config)
    with TableService(config, pad.surroundings) as service:
        service.on_card.append(cards.append)
        pad.work = service.devices[-1].work
        pad.wait()
        pad.touch("700123")
        assert cards == ["700123"]
        before = service.view()
        pad.wire.unplug()
        pad.wait()
        view = service.view()
        assert [each.problem for each in view.devices] == ["The badge reader is not connected."]
        assert (view.prompt, view.primary) == (before.prompt, before.primary)
        assert list(service.runner.table.faults) == ["Badge reader"]
    with TableService(replace(config, badges=None)) as service:
        assert not service.runner.table.faults


@pytest.mark.parametrize(
    "given",
    [
        {"reader": "keyboard"},
        {"reader": "keyboard", "usb": {"vendor": 1}},
        {"reader": "keyboard", "port": "/dev/null"},
        {"reader": "feig", "port": "/dev/null", "usb": {"vendor": 1, "product": 1}},
        {"reader": "feig", "baud": 9600, "usb": {"vendor": 1, "product": 1}},
    ],
)
def test_a_reader_is_named_in_full(given):
    with pytest.raises(ValueError, match=r"needs|product|baud"):
        BadgesConfig(**given)


def test_a_technician_is_told_the_shape_of_a_number_and_no_more():
    pad = Pad("feig")
    assert [each.text for each in check_badges(pad.config, pad.surroundings, 2)] == ["No card was read."]
    captures = {
        "text": b"0013110988\r\n",
        "id12": encode_checked("0013110988"),
        "keyboard": b"".join(encode_keys("0013110988\r")),
        "hidpos": encode_reports("0013110988", "honeywell")[0],
    }
    for kind, data in captures.items():
        said = run("decode", f"badge-{kind}", data.hex(), "--json").stdout
        assert json.loads(said) == {"message": "card", "number": "10 digits"}
    said = run("decode", "badge-feig", "02001300B094010300E00401500000000176CC", "--json").stdout
    assert json.loads(said)["cards"] == 1
    assert "E004" not in said
