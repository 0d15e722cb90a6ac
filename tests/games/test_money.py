from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealer_assist.core.money import (
    MAX_AMOUNT,
    Odds,
    cut_chips,
    display_amount,
    format_amount,
    parse_amount,
    parse_odds,
    winnings,
)


@pytest.mark.parametrize(
    ("written", "amount"),
    [
        (10, 1000),
        (7.5, 750),
        (0.29, 29),
        (" 7.50 ", 750),
        ("7,5", 750),
        ("1,250.00", 125000),
        ("1.250,50", 125050),
        ("1 250", 125000),
        ("1'250.5", 125050),
        ("1,000,000", 100000000),
    ],
)
def test_amounts_as_people_write_them(written, amount):
    assert parse_amount(written) == amount


@pytest.mark.parametrize(
    "written",
    [
        True,
        None,
        float("nan"),
        float("inf"),
        -5,
        "",
        "1.005",
        1.005,
        "1,250",
        "1.250",
        "1e3",
        "٣",
        10**11,
        [5],
    ],
)
def test_what_is_no_amount_or_could_be_two(written):
    with pytest.raises(ValueError, match=r"amount|thousands or decimals"):
        parse_amount(written)


@pytest.mark.parametrize(
    ("text", "why"), [("1,000", "ambiguous"), ("ten", "unreadable"), ("9" * 13, "too_large")]
)
def test_a_refused_amount_has_a_code_for_other_languages(text, why):
    with pytest.raises(ValueError) as caught:
        parse_amount(text)
    assert caught.value.why == why


@given(st.integers(0, MAX_AMOUNT))
def test_a_formatted_amount_reads_back(amount):
    assert parse_amount(format_amount(amount)) == amount


def test_amounts_for_programs_and_for_people():
    assert [format_amount(amount) for amount in (0, -5, -125000)] == ["0.00", "-0.05", "-1250.00"]
    assert [display_amount(amount) for amount in (0, -750, 125000)] == ["0", "-7.50", "1,250"]


@pytest.mark.parametrize("written", ["3:2", "3 to 2", "3/2", "6 : 4", "3 TO 2"])
def test_odds_as_people_write_them(written):
    assert parse_odds(written) == Odds(3, 2)


@pytest.mark.parametrize("written", ["0:1", "1:0", "-1", "3 for 2", 1.5, True, ""])
def test_what_is_no_odds(written):
    with pytest.raises(ValueError, match="is not odds"):
        parse_odds(written)


@pytest.mark.parametrize(
    ("written", "odds"),
    [(50, Odds(50, 1)), (" 7 ", Odds(7, 1)), ("10:4", Odds(5, 2)), ("9999999:9998", Odds(9999999, 9998))],
)
def test_odds_are_whole_numbers_in_their_lowest_terms(written, odds):
    assert repr(parse_odds(written)) == repr(odds)


@pytest.mark.parametrize(
    ("parse", "advice"),
    [
        (parse_amount, "is not an amount: write it like 10 or 7.50, with at most two decimals"),
        (parse_odds, 'is not odds: write them like "3:2" or "50:1"'),
    ],
)
def test_a_fault_quotes_only_the_start_of_a_long_text(parse, advice):
    with pytest.raises(ValueError) as refused:
        parse("x" * 100)
    assert str(refused.value) == f"'{'x' * 40}' {advice}"


def test_odds_are_compared_as_ratios():
    rising = [Odds(1, 2), Odds(1), Odds(6, 5), Odds(3, 2), Odds(2), Odds(7, 3)]
    for place, odds in enumerate(rising):
        assert [other for other in rising if odds.beats(other)] == rising[:place]


@given(st.integers(1, 10**6), st.sampled_from([Odds(3, 2), Odds(6, 5), Odds(7, 3)]), st.integers(1, 500))
def test_rounding_goes_to_the_next_chip_and_is_recorded(stake, odds, chip):
    exact = Fraction(stake * odds.win, odds.stake)
    (up, added), (down, withheld) = (winnings(stake, odds, chip, way) for way in ("up", "down"))
    assert up % chip == down % chip == 0
    assert exact - chip < down <= exact <= up < exact + chip
    assert up - added == down - withheld == int(exact)


def test_whole_odds_are_never_rounded():
    assert winnings(125, Odds(3), 100, "up") == (375, 0)


def test_chips_are_cut_largest_first_unless_that_strands_a_rest():
    assert cut_chips(13750, [50, 100, 500, 2500, 10000]) == ({10000: 1, 2500: 1, 500: 2, 100: 2, 50: 1}, 0)
    assert cut_chips(300, [250, 100]) == ({100: 3}, 0)
    assert cut_chips(775, [100, 500]) == ({500: 1, 100: 2}, 75)


@given(st.integers(0, 10**9), st.sets(st.sampled_from([25, 50, 100, 200, 250, 500, 2000, 2500, 10000])))
def test_cut_chips_add_up(amount, values):
    chips, rest = cut_chips(amount, values)
    assert sum(value * count for value, count in chips.items()) + rest == amount
    assert 0 <= rest < min(values, default=amount + 1)
