"""Literal bytes, since a driver and an emulator that share a codec can be wrong together."""

import re
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drivers.cards.scanner import codec as scanner
from drivers.cards.scanner.barcodes import SUIT_AND_RANK
from drivers.cards.scanner.codec import Damaged, LineParser, NoScan, ReportParser, Scan
from drivers.cards.shoe import codec as shoe
from drivers.cards.shoe.codec import Message, MessageParser
from drivers.cards.shuffler import codec as shuffler
from drivers.cards.shuffler.codec import FrameParser
from drivers.cards.shuffler.driver import ShufflerDriver
from drivers.cards.source import CaughtUp, Mishap, Packet
from drivers.clock import ManualClock
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.wire import Wire
from drivers.links import SerialLink

RUN = "5F3A9C01"
SHUFFLER = {
    b"$HELLO*C1446436\n": shuffler.Hello(),
    b"$STATUS,1,Example,A1234,5F3A9C01,ready,ok,7,0,0*1622FC8B\n": shuffler.Status(
        1, "Example", "A1234", RUN, "ready", "ok", 7, 0, 0
    ),
    b"$TAKEN,5F3A9C01,31,7,1,Kd 9c 5s 3h 2d*D4C01F63\n": shuffler.Taken(RUN, 31, 7, 1, "Kd 9c 5s 3h 2d"),
    b"$ACK,5F3A9C01,31*2F05027B\n": shuffler.Ack(RUN, 31),
    b"$UNLOADED,5F3A9C01,33*6F5FC287\n": shuffler.Unloaded(RUN, 33),
    b"$ABORTED,5F3A9C01,33*9509DA2D\n": shuffler.Aborted(RUN, 33),
}
SHOE = {
    b"[Manual Burn Cards]<Card:4S>": Message("card", "4s", "Manual Burn Cards"),
    b" [Game]<Card:10h>\r\n": Message("card", "Th", "Game"),
    b"\r\n[Game]<Card:tD> ": Message("card", "Td", "Game"),
    b"[Game]<Game>": Message("failed_read", mode="Game"),
    b"[Manual Burn Cards]<Game>": Message("failed_read", mode="Manual Burn Cards"),
    b"[GameAlarm]<Alarm:E3 Card Not Read>": Message("alarm", "E3 Card Not Read", "GameAlarm"),
    b"<W0x01>": Message("warning", "W0x01"),
    b"[Game]<Card:1S>": Message("garbled", "[Game]<Card:1S>"),
    b"[Game]<Card:4SS>": Message("garbled", "[Game]<Card:4SS>"),
    b"[Other]<Card:4S>": Message("garbled", "[Other]<Card:4S>"),
    b"<Card:4S>": Message("garbled", "<Card:4S>"),
}
LINES = {b"1010\r": Scan("1010"), b"4130\n": Scan("4130"), b"]C02050\r\n": Scan("2050", "]C0")}
STREAMS = {FrameParser: SHUFFLER, MessageParser: SHOE, LineParser: LINES}


def report(head, tail="00"):
    return bytes.fromhex(head).ljust(64 - len(tail) // 2, b"\0") + bytes.fromhex(tail)


HONEYWELL = bytes.fromhex("02 04 5D 43 30 31 30 31 30") + bytes(52) + bytes.fromhex("6A 00 00")
REPORTS = {
    "honeywell": HONEYWELL,
    "shifted": report("02 04 00 5D 43 30 31 30 31 30"),
    "newland": report("02 04 31 30 31 30"),
}


def fed(parser, chunks):
    return [message for chunk in chunks for message in parser.feed(chunk)]


def framed(body):
    return b"$%s*%08X\n" % (body, zlib.crc32(body))


@pytest.mark.parametrize(
    ("parser", "data"), [(parser, data) for parser in STREAMS for data in STREAMS[parser]]
)
def test_a_frame_whole_byte_by_byte_and_with_trailing_bytes(parser, data):
    expected = [STREAMS[parser][data]]
    assert fed(parser(), [data]) == expected
    assert fed(parser(), [bytes([byte]) for byte in data]) == expected
    assert fed(parser(), [data + b"[$1"]) == expected


def test_the_emulators_write_these_bytes():
    assert [shuffler.encode(message) for message in SHUFFLER.values()] == list(SHUFFLER)
    assert shoe.encode(Message("card", "4s")) == b"[Manual Burn Cards]<Card:4S>\r\n"
    assert scanner.encode_line("2050") == b"]C02050\r\n"
    for layout, data in REPORTS.items():
        assert [each[:61] for each in scanner.encode_reports("1010", layout)] == [data[:61]]


def test_the_driver_holds_the_conversation_in_the_protocol_page():
    page = (Path(__file__).parents[2] / "docs" / "shuffler-protocol.md").read_text()
    lines = re.findall(r"^    (host|machine) +(\$.*)", page, re.MULTILINE)

    class Listener(bytearray):
        receive = bytearray.extend

        def tick(self):
            pass

    wire, heard, reports = Wire(ManualClock()), Listener(), []
    wire.attach(heard)
    driver = ShufflerDriver(SerialLink(serial_url(wire)), wire.clock)
    driver.poll(0.1)
    for who, line in lines:
        if who == "machine":
            wire.send(line.encode() + b"\r\n")
            reports += driver.poll(0.1)
        else:
            driver.acknowledge()
    assert heard.decode().splitlines() == [line for who, line in lines if who == "host"]
    assert reports == [
        CaughtUp(None),
        Packet(("Kd", "9c", "5s", "3h", "2d"), f"{RUN}.7.1", None, delayed=False),
        Packet(("Ks", None), f"{RUN}.7.2", f"{RUN}.7.1", delayed=False),
        Mishap("unloaded"),
    ]
    assert (driver.fault, driver.identity) == ("jam", "Example, serial number A1234")


def test_no_flipped_bit_passes_the_shufflers_crc():
    frame = b"$TAKEN,5F3A9C01,31,7,1,Kd 9c 5s 3h 2d*D4C01F63\n"
    for bit in range(len(frame) * 8):
        assert FrameParser().feed((int.from_bytes(frame) ^ 1 << bit).to_bytes(len(frame))) == ()


def test_the_shuffler_may_add_fields_and_types_but_not_break_them():
    assert FrameParser().feed(framed(b"ACK,5F3A9C01,3,new")) == (shuffler.Ack(RUN, 3),)
    for body in (b"NEW,1", b"ACK,5F3A9C01", b"ACK,5F3A9C01,-1", b"TAKEN,5F3A9C01,1,1,1,Kx 9c"):
        assert FrameParser().feed(framed(body)) == ()


@pytest.mark.parametrize("head", [b"[Game]<Card:4S", b"[Game]<Alarm:E3 Card", b"\x00"])
def test_what_is_left_of_a_shoe_message_is_not_hidden_by_the_next(head):
    messages = MessageParser().feed(head + b"[Game]<Card:5S>")
    assert [message.kind for message in messages] == ["garbled", "card"]


@pytest.mark.parametrize("layout", REPORTS)
@pytest.mark.parametrize("told", [True, False])
def test_hid_reports_in_each_layout(layout, told):
    parser = ReportParser(layout if told else None)
    assert parser.feed(REPORTS[layout]) == (Scan("1010", "" if layout == "newland" else "]C0", layout),)
    assert [scan.code for scan in fed(parser, scanner.encode_reports("7" * 130, layout))] == ["7" * 130]


def test_hid_reports_that_are_no_clean_scan():
    def kinds(*reports):
        return [type(message) for message in fed(ReportParser(), reports)]

    assert ReportParser().feed(report("02 05 5D 43 30 31 30 31 30 0D"))[0].code == "1010"
    assert kinds(report("04 04"), report("02 01 5D 58 30 06"), report("02 01 5D 5A 36 06")) == [NoScan] * 3
    assert kinds(report("02 39"), HONEYWELL[:9]) == [Damaged] * 2
    parser = ReportParser()
    assert parser.feed(report("02 02 5D 43 30 31 30", "01")) == ()
    assert [type(message) for message in parser.flush()] == [Damaged]


def test_the_usual_numbering():
    assert [SUIT_AND_RANK[code] for code in ("1010", "2100", "3020", "4130")] == ["As", "Th", "2c", "Kd"]
    assert len(set(SUIT_AND_RANK.values())) == 52


GOOD = [data for stream in STREAMS.values() for data in stream]
pieces = st.one_of(
    st.binary(max_size=80),
    st.sampled_from(GOOD),
    st.builds(lambda data, cut: data[:cut], st.sampled_from(GOOD), st.integers(0, 40)),
    st.builds(lambda byte, times: byte * times, st.binary(min_size=1, max_size=1), st.integers(100, 600)),
)


@pytest.mark.parametrize("kind", STREAMS)
@given(chunks=st.lists(pieces, max_size=12))
def test_any_bytes_in_any_split_leave_a_small_buffer_and_good_frames_are_read_again(kind, chunks):
    parser, messages = kind(), []
    for chunk in chunks:
        messages += parser.feed(chunk)
        assert len(parser._buffer) <= 257
    assert messages == list(kind().feed(b"".join(chunks)))
    good, meaning = next(iter(STREAMS[kind].items()))
    assert parser.feed(good * 2)[-1] == meaning


@given(chunks=st.lists(pieces, max_size=12))
def test_the_shoe_drops_nothing_but_white_space(chunks):
    parser, data = MessageParser(), b"".join(chunks)
    messages = fed(parser, chunks) + list(parser.flush())
    assert len(messages) >= data.count(b">") and bool(messages) == bool(data.strip(b" \t\r\n"))


@given(
    reports=st.lists(
        st.one_of(
            st.binary(max_size=130),
            st.binary(min_size=63, max_size=63).map(lambda rest: b"\x02" + rest),
            st.just(report("02 38", "01") * 4),
        )
    )
)
def test_any_hid_reports_leave_a_small_buffer_and_good_ones_are_read_again(reports):
    parser = ReportParser()
    for each in reports:
        parser.feed(each)
        assert not parser._begun or len(parser._begun.code) <= 256
    assert parser.feed(HONEYWELL * 2)[-1].code == "1010"
