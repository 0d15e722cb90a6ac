import tomllib

import pytest
from pydantic import ValidationError

from dealer_assist.app.table_config import load_config
from dealer_assist.core.errors import faults_of
from dealer_assist.games import GAMES
from dealer_assist.games.catalogue import PRESETS
from dealer_assist.service.chips import ReaderConfig, reader_faults
from dealer_assist.table.state import Table
from dealer_assist.tracking.lookout import Lookout
from dealer_assist.tracking.tracker import Spot

SEAT = {"ante": 1, "side": 2, "play": 3}


def reader(name="A", **given):
    return ReaderConfig(**{"name": name, "port": name, "seats": {1: SEAT}} | given)


def test_a_section_in_any_case_with_a_cascade():
    text = 'Name = "A"\nUSB = { Serial-Number = 17, product = 0x0002 }\nSeats.3 = { Ante = 1, PLAY = [8, 2] }'
    config = ReaderConfig.model_validate(tomllib.loads(text))
    assert (config.usb.serial_number, config.antennas) == ("17", {(3, "ante"): (1,), (3, "play"): (8, 2)})


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ({"usb": {}}, "needs either port or usb"),
        ({"port": None, "usb": {}, "baud": 9600}, "baud: does not apply"),
        ({"seats": {8: SEAT}}, "seats.8: "),
        ({"seats": {1: {"ante": 9}}}, "seats.1.ante"),
    ],
)
def test_a_bad_section_names_its_key(given, fault):
    with pytest.raises(ValidationError) as refused:
        reader(**given)
    assert faults_of(refused.value)[0].startswith(fault)


@pytest.mark.parametrize(
    ("readers", "fault"),
    [
        ([reader(), reader("B", seats={1: {"ante": 1}})], "seat 1 ante is mapped twice, on A and B"),
        ([reader(seats={2: {"ante": 1}})], "seat 2 has no antenna for play"),
        ([reader(seats={1: SEAT | {"bonus": 4}})], "seat 1 bonus is no spot of these games"),
        ([reader(), reader("B", seats={2: SEAT | {"blind": 4}})], "seat 1 has no antenna for blind"),
        ([reader(seats={1: SEAT | {"play": [2, 1]}})], "A: seat 1 side and seat 1 play share output 2"),
        ([reader(seats={1: SEAT | {"ante": []}})], "A: seat 1 ante and seat 1 side share the reader's one"),
        ([reader(), reader(port="B", seats={2: SEAT})], "two are named A"),
        ([reader(), reader("B", port="A", seats={2: SEAT})], "A and B are the same device"),
        ([reader(seats={})], "A has no seats"),
    ],
)
def test_faults_across_readers(readers, fault):
    [found] = reader_faults(readers)
    assert found.startswith(f"readers: {fault}")


def test_only_ultimate_needs_blind_antennas():
    assert reader_faults([reader()], [GAMES["casino-holdem"]]) == []
    assert reader_faults([reader()], [GAMES["ultimate"]]) == ["readers: seat 1 has no antenna for blind"]


def test_a_further_side_bet_shares_an_antenna_only_with_a_bet_of_another_game():
    games = [GAMES["ultimate"], GAMES["three-card-poker"]]
    seat = SEAT | {"blind": 4, "jackpot": 5}
    assert reader_faults([reader(seats={1: seat})], games) == ["readers: seat 1 has no antenna for six_card"]
    assert reader_faults([reader(seats={1: seat | {"six_card": 4}})], games) == []
    [fault] = reader_faults([reader(seats={1: seat | {"six_card": 2}})], games)
    assert fault == "readers: A: seat 1 side and seat 1 six_card share output 2"


def test_the_preset_for_four_games_has_every_antenna():
    config = load_config(PRESETS / "tables" / "four-games.toml")
    assert [rules.game for rules in config.offers.values()] == list(GAMES)
    assert [len(set(reader.antennas.values())) for reader in config.readers] == [7] * 7


def test_seats_without_antennas_read_as_empty_and_the_others_as_unread_at_first():
    felt = Lookout([Spot(*spot) for spot in reader().antennas], None, Table()).felt
    assert (len(felt), {stack.seat for stack in felt}) == (24, {2, 3, 4, 5, 6, 7})
