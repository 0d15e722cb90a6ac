"""The codec against literal bytes, computed from FEIG's rules and not by this code."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drivers.chips import messages as m
from drivers.chips.explain import explain
from drivers.chips.frames import MAX_FRAME_BYTES, Frame, FrameParser
from drivers.errors import BadFrame

ONE, TWO = "E004015000000001", "E004015000000002"
TWO_TAGS = bytes.fromhex("02001D00B00002 0300E004015000000001 0300E004015000000002 9EFC")
REPLIES = {
    "02 00 08 00 69 00 B3 57": {"command": "RF reset", "meaning": "complete"},
    "02 00 08 00 B0 01 19 CE": {"meaning": "no tag", "uids": []},
    TWO_TAGS.hex(): {"meaning": "complete", "uids": [ONE, TWO]},
    "02 00 13 00 B0 94 01 03 00 E0 04 01 50 00 00 00 01 76 CC": {"meaning": "more tags wait", "uids": [ONE]},
    "02 00 08 00 B0 83 03 69": {"meaning": "partial list", "uids": []},
    "02 00 08 00 B0 84 BC 1D": {"meaning": "RF warning: check the antenna"},
    "02 00 0C 00 BF 00 00 00 47 0F C9 F3": {"selected": True},
    "02 00 0C 00 BF 00 00 11 4F 0E C9 F3": {"selected": False},
}


def bitwise_crc(data):
    crc = 0xFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x8408 if crc & 1 else 0)
    return crc.to_bytes(2, "little")


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (m.request(m.VERSION), "02 00 07 FF 65 6E 61"),
        (m.request(m.RF_RESET), "02 00 07 FF 69 02 AB"),
        (m.request(m.INVENTORY, m.FIRST_PAGE), "02 00 09 FF B0 01 00 18 43"),
        (m.request(m.INVENTORY, m.NEXT_PAGE), "02 00 09 FF B0 01 80 10 C7"),
        (m.request(m.SELECT, m.selection(1, 4)), "02 00 12 FF BF 01 00 20 02 1F 02 DD FE 01 04 00 2A 62"),
    ],
)
def test_requests(frame, expected):
    assert frame == bytes.fromhex(expected)


@pytest.mark.parametrize("text", REPLIES)
def test_a_reply_whole_byte_by_byte_and_with_trailing_bytes(text):
    data = bytes.fromhex(text)
    [meaning] = explain(data)
    assert REPLIES[text].items() <= meaning.items()
    parser = FrameParser(m.COMMANDS)
    [frame] = [frame for byte in data for frame in parser.feed(bytes([byte]))]
    assert frame.encode() == data
    assert (parser.feed(data + b"\x02\x00"), parser.pending) == ((frame,), b"\x02\x00")


def test_a_standard_frame_reads_like_an_advanced_one():
    assert bitwise_crc(b"123456789") == b"\x91\x6f"
    head = bytes.fromhex("11 00 B0 00 01 03 00" + ONE)
    standard = head + bitwise_crc(head)
    assert [reply["uids"] for reply in explain(standard + TWO_TAGS)] == [[ONE], [ONE, TWO]]
    assert [m.uids_in(frame) for frame in FrameParser(m.COMMANDS).feed(standard)] == [[ONE]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "too short"),
        (TWO_TAGS[:-1], "cut short"),
        (TWO_TAGS + b"\x00", "too short"),
        (TWO_TAGS[:-1] + b"\x00", "CRC is 9E 00, but should be 9E FC"),
        (m.request(m.INVENTORY, m.FIRST_PAGE), "a request"),
        (Frame(0, m.INVENTORY).encode(), "no status"),
        (Frame(0, m.INVENTORY, b"\x00").encode(), "list is missing"),
        (Frame(0, m.INVENTORY, bytes.fromhex("00 02 03 00" + ONE)).encode(), "2 tags need 20 bytes"),
        (Frame(0, m.INVENTORY, bytes.fromhex("00 01 04 00" + ONE)).encode(), "not of type 03"),
    ],
)
def test_a_bad_frame_is_refused_with_its_cause(data, cause):
    with pytest.raises(BadFrame, match=cause):
        explain(data)


@given(st.lists(st.binary(max_size=300), max_size=20), st.integers(0, len(TWO_TAGS)))
def test_the_parser_recovers_from_any_bytes_in_any_split(chunks, cut):
    parser = FrameParser(m.COMMANDS)
    for chunk in chunks:
        parser.feed(chunk)
    frames = parser.feed(TWO_TAGS[:cut]) + parser.feed(TWO_TAGS[cut:])
    assert frames[-1].encode() == TWO_TAGS


@given(st.binary(min_size=1, max_size=8))
def test_endless_noise_never_grows_the_buffer(noise):
    parser = FrameParser(m.COMMANDS)
    for _ in range(3):
        parser.feed(noise * (MAX_FRAME_BYTES // len(noise)))
    assert len(parser.pending) <= MAX_FRAME_BYTES


@given(st.sampled_from(m.COMMANDS), st.binary(max_size=40))
def test_any_payload_is_explained_or_refused(command, payload):
    try:
        [meaning] = explain(Frame(0, command, payload).encode())
    except BadFrame:
        return
    assert meaning["status"] == payload[:1].hex().upper()


def test_no_flipped_bit_passes():
    for bit in range(len(TWO_TAGS) * 8):
        damaged = (int.from_bytes(TWO_TAGS) ^ 1 << bit).to_bytes(len(TWO_TAGS))
        assert FrameParser(m.COMMANDS).feed(damaged) == ()
