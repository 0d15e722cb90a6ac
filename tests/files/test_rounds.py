import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealer_assist.core.errors import InputError
from dealer_assist.files.documents import json_values
from dealer_assist.files.rounds import settle_round
from dealer_assist.files.rules import load_rules
from dealer_assist.view.records import result_document

LINE = (
    '{"game": "ultimate", "board": "Kd Tc 5s 3h 2d", "dealer": "Td 7c", "seats": '
    '[{"seat": 1, "cards": "Ks Qh", "bets": {"ante": "10", "blind": "10", "bonus": "5", "play": "40"}}]}'
)
NET = {"ante": "10.00", "blind": "0.00", "bonus": "-5.00", "play": "40.00"}


def nets(text, *rules):
    found = []
    for place, document in json_values(io.StringIO(text, newline=None)):
        if isinstance(document, InputError):
            raise document.within(place)
        if settled := settle_round(document, [load_rules(name) for name in rules]):
            found.append(result_document(settled.result)["seats"][0]["net"])
    return found


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"Kd Tc 5s 3h 2d"', '"k♦,10C, 5S 3h  2d "'),
        ('"Ks Qh"', '["Ks", "qh"]'),
        ('"ante": "10"', '"Ante": 10.0'),
        ('"play": "40"', '"PLAY": 40'),
        ('"bonus": "5"', '"bonus": "5,00"'),
        ('"game": "ultimate"', '"Game": "Ultimate Poker", "note": "seat 1 asks"'),
        ('"seat": 1', '"seat": "1", "player": "in the hat", "accepted": null'),
    ],
)
def test_harmless_forms_settle_alike(old, new):
    assert old in LINE
    assert nets(LINE.replace(old, new)) == [NET]


def test_lines_documents_and_arrays():
    pretty = json.dumps(json.loads(LINE), indent=2)
    for text in (f"\r\n{LINE}\r\n\r\n{LINE}", f"[{LINE}, {LINE}]", f"[\n{pretty},\n{LINE}\n]\n", pretty * 2):
        assert nets(text) == [NET, NET]
    assert nets("") == nets("[]") == []


def test_a_side_bet_of_zero_is_no_bet():
    assert list(nets(LINE.replace('"bonus": "5"', '"bonus": 0'))[0]) == ["play", "ante", "blind"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"Ks Qh"', '"Kd Qh"', "duplicate card Kd"),
        ('"Ks Qh"', '"Ks Qx"', "seat 1: cards: 'Qx' is not a card"),
        ('"Ks Qh"', "null", "seat 1: needs 2 cards"),
        ('"Ks Qh"', "7", "write cards like"),
        (" 3h 2d", "", "board: needs 5 cards, not 3"),
        ('"bets"', '"bet"', "bet: unknown key"),
        (', "play": "40"}', '}, "play": "40"', "play: unknown key"),
        ('"game"', '"cap": 5, "game"', "cap: unknown key"),
        ('"play"', '"call"', "unknown bet 'call'"),
        ('"play": "40"', '"play": "40", "Play": "10"', "'play' is given twice"),
        ('"40"', "true", "seat 1: bets.play: 'True' is not an amount"),
        ('"40"', "NaN", "not an amount"),
        ('"40"', "null", "not an amount"),
        ('"40"', "-40", "not an amount"),
        ('"40"', "0", "play must be above zero"),
        ('"40"', '"50"', "play is 50, but must be 10 or 20 or 30 or 40"),
        ('"5"', '"1.000"', "thousands or decimals"),
        ('"5"', "9" * 5000, "line 1: "),
        ('"ante": "10", ', "", "ante is required"),
        ('"blind": "10", ', "", "blind is 0, but must be 10"),
        ('"seat": 1', '"seat": true', "not a seat number"),
        ('"seat": 1', '"seat": 8', "numbered 1 to 7"),
        ('"ultimate"', '"poker"', "is not a game"),
        ('"game"', '"status": "open", "game"', "status: "),
        ("}]}", "}]", "line 1: is not JSON"),
        (LINE, "[" * 100_000, "nested more than"),
        (LINE, '"ultimate"', "is not a round"),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_that_could_change_a_payout_is_refused(old, new, message):
    assert old in LINE
    with pytest.raises(InputError, match=message):
        nets(LINE.replace(old, new))


def test_a_record_needs_the_rules_of_its_fingerprint():
    record = json.dumps(json.loads(LINE) | {"rules": load_rules("ultimate-bonus-a").fingerprint})
    assert nets(record, "ultimate", "ultimate-bonus-a") == [NET]
    for rules in ([], ["ultimate-bonus-b"]):
        with pytest.raises(InputError, match="fingerprint"):
            nets(record, *rules)


def test_given_rules_are_never_guessed_at():
    with pytest.raises(InputError, match="rules given are for casino-holdem"):
        nets(LINE, "casino-holdem")
    with pytest.raises(InputError, match="several are given"):
        nets(LINE, "ultimate", "ultimate-bonus-a")


def test_a_void_record_is_passed_over():
    assert nets('{"table": "T1", "round": 3, "status": "void"}\n' + LINE) == [NET]


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@given(st.sampled_from(["board", "dealer", "game", "seats", "seat", "cards", "bets"]), ANY_JSON)
def test_any_value_anywhere_is_settled_or_refused(key, value):
    document = json.loads(LINE)
    (document if key in document else document["seats"][0])[key] = value
    try:
        assert nets(json.dumps(document)) == [NET]
    except InputError as error:
        assert error.faults
