import pytest

from dealer_assist.core.errors import InputError
from dealer_assist.files.documents import read_toml
from dealer_assist.files.rules import load_rules, presets
from dealer_assist.games import GAMES, default_rules, parse_rules

# Journals and records name rules by these. A change here would orphan them.
FINGERPRINTS = {
    "caribbean-stud": "852d849d3ecd3017",
    "caribbean-stud-france": "aed6d694903eeca3",
    "three-card-poker": "b8901c3aa2e90045",
    "three-card-poker-france": "c527da4b163c4b0e",
    "ultimate-jackpot": "1c4d50402337dd84",
    "casino-holdem": "9f75dfb7026e51ea",
    "ultimate": "df463c6a03807c80",
    "ultimate-blind-from-flush": "826e85909bd57527",
    "ultimate-bonus-a": "493705d39566ec4f",
    "ultimate-bonus-b": "61dfe6fa076d64b0",
    "ultimate-bonus-d": "0f26f967c8b14a8b",
}


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "house.toml").write_text(text, encoding=encoding)
        return load_rules("house.toml", relative_to=tmp_path)

    return load


def test_fingerprints_stay_as_they_are():
    assert {name: load_rules(name).fingerprint for name in presets()} == FINGERPRINTS


@pytest.mark.parametrize("game", GAMES)
def test_a_games_preset_spells_out_every_default(game):
    written = read_toml(presets()[game])
    written["payouts"]["cap"] = None  # It stands there as a comment.
    written["payouts"].setdefault("smallest_chip", "0.50")  # Likewise, where it follows the currency.
    defaults = default_rules(game).model_dump(mode="json", exclude={"definition"})
    assert written == {key: value for key, value in defaults.items() if value is not None}


@pytest.mark.parametrize(
    ("preset", "bet", "odds"),
    [
        ("ultimate", "bonus", "50 40 30 8 7 4 3"),
        ("ultimate-bonus-a", "bonus", "50 40 30 9 7 4 3"),
        ("ultimate-bonus-b", "bonus", "50 40 30 8 6 5 3"),
        ("ultimate-bonus-d", "bonus", "50 40 20 7 6 5 3"),
        ("ultimate-blind-from-flush", "blind", "500 50 10 3 3:2"),
        ("three-card-poker-france", "ante_bonus", "5 4 1"),
        ("three-card-poker-france", "pair_plus", "40 30 6 3 1"),
        ("caribbean-stud-france", "raise", "100 50 20 10 8 5 3 2"),
    ],
)
def test_presets_pay_the_published_odds(preset, bet, odds):
    assert [str(each).removesuffix(":1") for each in load_rules(preset).pays[bet].values()] == odds.split()


def test_every_setting_changes_the_fingerprint_and_survives_the_journal():
    settings = [
        {},
        {"side_bet_label": "Trips"},
        {"side_bet_on_fold": "take"},
        {"seat_cards": "face_up"},
        {"dealing": {"board": "first"}},
        {"dealing": {"cards": "one_at_a_time"}},
        {"dealing": {"burn": True}},
        {"dealing": {"flop_end": "last"}},
        {"dealing": {"settle_from": "left"}},
        {"payouts": {"smallest_chip": 1}},
        {"payouts": {"rounding": "down"}},
        {"payouts": {"cap": 5000}},
    ]
    variants = [parse_rules({"game": "ultimate", **setting}) for setting in settings]
    assert len({rules.fingerprint for rules in variants}) == len(settings)
    for rules in variants:
        assert type(rules).model_validate_json(rules.model_dump_json()).fingerprint == rules.fingerprint


def test_a_file_as_people_type_it_is_the_same_rules(load):
    text = """Game = "Ultimate Poker"\r
    [Pays.Blind]\r
    Flush = "3 to 2"\r
    "Full House" = 3\r
    four-of-a-kind = "10/1"\r
    straight_flush = "50"\r
    ROYAL_FLUSH = "500 : 1"\r
    [payouts]\r
    rounding = "Up"\r
    smallest_chip = 0.5"""
    assert load(text, "utf-8-sig").fingerprint == FINGERPRINTS["ultimate-blind-from-flush"]


def test_every_fault_is_listed_with_its_key(load, tmp_path):
    text = """game = "ultimate"
    side_bet_on_fold = "maybe"
    colour = "green"
    [pays.blind]
    royal_flush = "5:1"
    straight_flush = "50:1"
    full_house = "three"
    flush = "3:2"
    pair_of_aces = "1:1"
    [pays.play]
    flush = 1
    [payouts]
    cap = 0"""
    with pytest.raises(InputError) as refused:
        load(text)
    places = [fault.split(": ")[:2] for fault in refused.value.faults]
    assert {file for file, _ in places} == {str(tmp_path / "house.toml")}
    assert sorted(key for _, key in places) == [
        "colour",
        "payouts.cap",
        "pays.blind.four_of_a_kind",
        "pays.blind.full_house",
        "pays.blind.pair_of_aces",
        "pays.blind.royal_flush",
        "pays.play",
        "side_bet_on_fold",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "game: is required"),
        ('game = "blackjack"', "'blackjack' is not a game"),
        ('game = "ultimate"\nGAME = "ultimate"', "game: is given twice"),
        ('game = "ultimate"\n[pays.blind]\nflush = 3:2', "line 3.*flush = 3:2"),
        ('game = "ultimate"\npays = 3', "pays: "),
        ('game = "ultimate"\n[pays.blind]', "lists no hand"),
        ('game = "casino-holdem"\n[pays.ante]\nroyal_flush = "1:2"', "less than the 1:1"),
        ("a = " + "[" * 100_000, "nested more than"),
        ("a = " + "[" * 20 + "]" * 20, "nested more than"),
        ("a" + ".a" * 100_000 + " = 1", "nested more than"),
        ("#" * 300_000, "longer than"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_file_is_refused_with_its_cause(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_a_file_that_cannot_be_read(load, tmp_path):
    with pytest.raises(InputError, match="save it as UTF-8"):
        load('game = "ultimate"', "utf-16")
    with pytest.raises(InputError, match=r"nowhere\.toml: No such file"):
        load_rules(tmp_path / "nowhere.toml")
    with pytest.raises(InputError, match=r"one of the presets .*casino-holdem, .*ultimate"):
        load_rules("ultimat")
