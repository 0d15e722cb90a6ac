import random

import pytest
from phevaluator import evaluate_cards

from dealer_assist.core.errors import InputError
from dealer_assist.core.money import MoneyError, Odds
from dealer_assist.games import GAMES, Deal, SeatDeal, default_rules, parse_rules, settle
from dealer_assist.games.settlement import judge, wrong_sizes
from dealer_assist.poker import DECK
from dealer_assist.wording.formats import listing, printable
from dealer_assist.wording.hands import bet_reason, hand_name, seat_reason

FLUSH = ("Kd 9d 5d 3h 2c", "Ks 7c", "Qd 4d")  # Board, house, seat.


def settled(board, house, cards, bets, game="ultimate", accepted=(), **settings):
    seat = SeatDeal(seat=1, cards=cards.split() or (None, None), bets=bets, accepted=accepted)
    deal = Deal(board=board.split(), house=house.split(), seats=[seat])
    return settle(deal, parse_rules({"game": game, **settings}))


def test_a_changed_pay_table_pays_nobody_else():
    seat = SeatDeal(seat=1, cards=FLUSH[2].split(), bets={"ante": 13_00, "blind": 13_00, "play": 13_00})
    deal, changed = (
        Deal(board=FLUSH[0].split(), house=FLUSH[1].split(), seats=[seat]),
        parse_rules({"game": "ultimate"}),
    )
    assert changed == default_rules("ultimate")  # So its fingerprint is kept from here on.
    changed.pays["blind"]["flush"] = Odds(2)
    assert [settle(deal, rules).seats[0].bets[-1].net for rules in (changed, default_rules("ultimate"))] == [
        26_00,
        19_50,
    ]


def nets(*round_, **settings):
    return {bet.bet: bet.net for bet in settled(*round_, **settings).seats[0].bets}


@pytest.mark.parametrize(
    ("payouts", "net", "rounding"),
    [
        ({}, 850, 25),
        ({"rounding": "down"}, 800, -25),
        ({"smallest_chip": 1}, 900, 75),
        ({"smallest_chip": "0.25"}, 825, 0),
    ],
)
def test_three_to_two_is_rounded_as_the_house_says(payouts, net, rounding):
    blind = settled(*FLUSH, {"ante": 550, "blind": 550, "play": 550}, payouts=payouts).seats[0].bets[2]
    assert (blind.bet, blind.net, blind.rounding) == ("blind", net, rounding)


def test_the_cap_applies_to_the_winning_bets_and_stands_apart():
    bets = {"ante": 1000, "blind": 1000, "bonus": 500, "play": 4000}
    seat = settled("Kd 9c 5s 3h 2d", "9d 7c", "Ks Qh", bets, payouts={"cap": 30}).seats[0]
    assert [bet.net for bet in seat.bets] == [4000, 1000, 0, -500]
    assert (seat.cap_deduction, seat.paid, seat.taken, seat.net) == (2000, 3000, 500, 2500)
    assert settled("Kd 9c 5s 3h 2d", "9d 7c", "Ks Qh", bets, payouts={"cap": 50}).seats[0].cap_deduction == 0


def test_a_side_bet_on_a_fold_follows_the_setting():
    ultimate = (*FLUSH, {"ante": 500, "blind": 500, "bonus": 100})
    assert nets(*ultimate)["bonus"] == 700
    assert nets(*ultimate, side_bet_on_fold="take")["bonus"] == -100
    holdem = (*FLUSH, {"ante": 500, "aa": 100}, "casino-holdem")
    assert nets(*holdem)["aa"] == -100
    assert nets(*holdem, side_bet_on_fold="pay") == {"ante": -500, "aa": 2000}


def test_a_pay_table_replaces_the_whole_default():
    top = {"royal_flush": 100}
    ultimate = {"ante": 500, "blind": 500, "bonus": 100, "play": 500}
    result = nets(*FLUSH, ultimate, pays={"blind": top, "bonus": top})
    assert (result["blind"], result["bonus"]) == (0, -100)
    holdem = {"ante": 500, "aa": 100, "call": 1000}
    result = nets(*FLUSH, holdem, "casino-holdem", pays={"ante": top, "aa": top})
    assert result == {"call": 1000, "ante": 500, "aa": -100}


def test_an_accepted_bet_plays_for_its_own_amount():
    bets = {"ante": 1000, "blind": 600, "play": 2500}
    assert nets(*FLUSH, bets, accepted=("blind", "play")) == {"play": 2500, "ante": 1000, "blind": 900}
    with pytest.raises(InputError) as refused:
        nets(*FLUSH, bets)
    assert refused.value.faults == (
        "seat 1: blind is 6, but must be 10 for this ante",
        "seat 1: play is 25, but must be 10 or 20 or 30 or 40 for this ante",
    )


def test_unknown_cards_do_only_where_nothing_can_be_won():
    assert settled(*FLUSH[:2], "", {"ante": 500, "blind": 500}).seats[0].net == -1000
    with pytest.raises(InputError, match="needs 2 cards"):
        settled(*FLUSH[:2], "", {"ante": 500, "blind": 500, "bonus": 100})


def test_a_bet_that_can_win_is_never_judged_without_cards():
    bonus = GAMES["ultimate"].bet_named["bonus"]
    with pytest.raises(MoneyError, match="the Bonus bet cannot be judged without the seat's cards"):
        judge(bonus, "fold", True, None, default_rules("ultimate"))


def test_only_a_bet_on_other_cards_has_a_hand_of_its_own():
    seat = settled(*FLUSH, {"ante": 500, "aa": 100, "call": 1000}, "casino-holdem").seats[0]
    assert [bet.bet for bet in seat.bets if bet.hand] == ["aa"]
    folded = settled(*FLUSH[:2], "", {"ante": 500, "aa": 100}, "casino-holdem").seats[0]
    assert [(bet.net, bet.hand) for bet in folded.bets] == [(-500, None), (-100, None)]


def test_a_bet_that_is_pushed_or_taken_has_no_rounding():
    bets = {"ante": 550, "blind": 550, "bonus": 550, "play": 550}
    seat = settled("Kd 9c 5s 3h 2d", "9d 7c", "Ks Qh", bets).seats[0]
    assert [(bet.action, bet.rounding) for bet in seat.bets[2:]] == [("push", 0), ("take", 0)]


def test_the_smallest_win_counts_towards_the_cap():
    bets = {"ante": 1, "blind": 1, "play": 4}
    seat = settled("Kd 9c 5s 3h 2d", "9d 7c", "Ks Qh", bets, payouts={"cap": "0.03"}).seats[0]
    assert (seat.cap_deduction, seat.paid) == (2, 3)


@pytest.mark.parametrize(
    ("bets", "wrong"),
    [
        ({}, {}),
        ({"ante": 5, "blind": 5}, {}),
        ({"ante": 5, "blind": 5, "play": 15, "bonus": 7}, {}),
        ({"ante": 1}, {"blind": (1,)}),
        ({"blind": 1}, {"blind": (0,)}),
        ({"ante": 5, "blind": 6, "play": 25}, {"blind": (5,), "play": (5, 10, 15, 20)}),
    ],
)
def test_wrong_sizes_come_with_the_right_ones(bets, wrong):
    assert wrong_sizes(bets, GAMES["ultimate"]) == wrong


def seat_of(seat=1, cards=("Qd", "4d"), accepted=(), **bets):
    return SeatDeal(seat=seat, cards=cards, bets=bets or {"ante": 500, "blind": 500}, accepted=accepted)


@pytest.mark.parametrize(
    ("changes", "faults"),
    [
        ({"board": ["Kd", "9d", "5d", "3h"]}, ["board: needs 5 cards, not 4"]),
        ({"house": ["Ks", None]}, ["dealer: needs 2 cards, not 1"]),
        ({"house": ["Kd", "Qd"]}, ["duplicate card Kd", "duplicate card Qd"]),
        ({"seats": []}, ["seats: a round needs at least one seat"]),
        ({"seats": [seat_of(), seat_of(cards=["2h", "2s"])]}, ["seat 1: is given twice"]),
        ({"seats": [seat_of(8)]}, ["seat 8: seats are numbered 1 to 7"]),
        ({"seats": [seat_of(cards=["Qd"])]}, ["seat 1: needs 2 cards, not 1"]),
        ({"seats": [seat_of(cards=["Qd", None], ante=1, blind=1, play=1)]}, ["seat 1: needs 2 cards, not 1"]),
        (
            {"seats": [seat_of(accepted=["x" * 30], ante=1, blind=1, aa=1)]},
            [
                f"seat 1: unknown bet '{name}': Ultimate Poker has play, ante, blind, bonus"
                for name in ("aa", "x" * 20)
            ],
        ),
        ({"seats": [seat_of(ante=1, blind=1, bonus=0)]}, ["seat 1: bonus must be above zero"]),
        ({"seats": [seat_of(blind=500)]}, ["seat 1: ante is required: no other bet stands alone"]),
        ({"seats": [seat_of(ante=500)]}, ["seat 1: blind is 0, but must be 5 for this ante"]),
    ],
)
def test_a_deal_that_cannot_have_happened(changes, faults):
    deal = Deal(**{"board": FLUSH[0].split(), "house": FLUSH[1].split(), "seats": [seat_of()]} | changes)
    with pytest.raises(InputError) as refused:
        settle(deal, default_rules("ultimate"))
    assert list(refused.value.faults) == faults


def pays(rank, *odds):
    """The odds for one of phevaluator's ranks, from the royal flush down to a pair of aces."""
    worst = (1, 10, 166, 322, 1599, 1609, 2467, 3325, 3545)
    return next((each for each, limit in zip(odds, worst, strict=False) if rank <= limit), None)


def by_the_book(game, board, house, cards, bets):
    """The printed rules once more, on another evaluator."""
    mine, theirs = evaluate_cards(*board, *cards), evaluate_cards(*board, *house)
    sign = (mine < theirs) - (mine > theirs)
    if game == "ultimate":
        bonus = pays(mine, 50, 40, 30, 8, 7, 4, 3) or -1
        blind = (pays(mine, 500, 50, 10, 3, 1.5, 1) or 0) if sign > 0 else sign
        times = {"play": sign, "ante": sign * (theirs <= 6185), "blind": blind, "bonus": bonus}
        times |= {} if "play" in bets else {"ante": -1, "blind": -1}
    else:
        qualifies = theirs <= 5745  # The worst pair of fours.
        ante = (pays(mine, 100, 20, 10, 3, 2) or 1) if sign > 0 or not qualifies else sign
        aa = pays(evaluate_cards(*board[:3], *cards), 100, 50, 40, 30, 20, 7, 7, 7, 7) or -1
        times = (
            {"call": sign * qualifies, "ante": ante, "aa": aa} if "call" in bets else {"ante": -1, "aa": -1}
        )
    return {bet: stake * times[bet] for bet, stake in bets.items()}


@pytest.mark.parametrize(
    ("game", "opening", "decision"),
    [
        ("ultimate", {"ante": 1000, "blind": 1000, "bonus": 300}, {"play": 4000}),
        ("casino-holdem", {"ante": 1000, "aa": 300}, {"call": 2000}),
    ],
)
def test_full_tables_settle_by_the_book(game, opening, decision):
    chance, rules = random.Random(3), parse_rules({"game": game})
    for number in range(1500):
        cards = chance.sample(DECK if number % 3 else DECK[-24:], 21)
        seats = [
            SeatDeal(seat=n, cards=cards[5 + 2 * n :][:2], bets=opening | (decision if n % 4 else {}))
            for n in range(1, 8)
        ]
        result = settle(Deal(board=cards[:5], house=cards[5:7], seats=seats), rules)
        for seat, outcome in zip(seats, result.seats, strict=True):
            expected = by_the_book(game, cards[:5], cards[5:7], seat.cards, seat.bets)
            assert {bet.bet: bet.net for bet in outcome.bets} == expected, cards


@pytest.mark.parametrize(
    ("board", "house", "cards", "name", "reason"),
    [
        ("Kd 9c 5s 3h 2d", "Kh Qc", "Ks Ah", "pair of kings", "ace kicker beats queen"),
        ("Kd 9c 6s 3h 2d", "9h Qc", "6d Ah", "pair of sixes", "sixes lose to nines"),
        ("Kd Kc 6s 3h 2d", "3d Qc", "6d 7h", "two pair, kings and sixes", "sixes beat threes"),
        ("Kd Kc 6s 6h 2d", "Ad Qc", "Ks 7h", "full house, kings over sixes", "full house beats two pair"),
        ("2d 3c 4s 5h Kd", "6d Qc", "As 9h", "straight, five high", "five high loses to six high"),
        ("Ad 9d 4d 5h Kc", "Jd 2d", "Qd 3d", "flush, ace high", "second card queen beats jack"),
        ("Ad Ac Ks Qh Jd", "4d 3c", "9s 8h", "pair of aces", "same five ranks as the house"),
    ],
)
def test_reasons_in_words(board, house, cards, name, reason):
    result = settled(board, house, cards, {"ante": 500, "blind": 500, "play": 500})
    assert (hand_name(result.seats[0].hand), seat_reason(result.seats[0], result.house)) == (name, reason)


def test_aa_gives_the_flop_hand_as_its_reason():
    bets = {"ante": 500, "aa": 100, "call": 1000}
    seat = settled("Ad 9c 5s Ah 9d", "3d 2c", "As 7h", bets, "casino-holdem").seats[0]
    assert [bet_reason(bet, seat) for bet in seat.bets] == ["higher hand", "full house", "pair of aces"]


def test_small_words():
    assert [listing(words) for words in ([1], [1, 2], [1, 2, 5])] == ["1", "1 and 2", "1, 2 and 5"]
    assert printable("Zoë\x1b[2J\n") == "Zoë [2J "


def test_a_fault_names_no_ante_for_a_fixed_stake_and_no_count_for_a_missing_board():
    rules = parse_rules({"game": "caribbean-stud", "side_bets": ["jackpot"]})
    seat = SeatDeal(seat=1, cards="As Ks Qs Js Ts".split(), bets={"ante": 5_00, "jackpot": 1})
    with pytest.raises(InputError) as refused:
        settle(Deal(board=["2c"], house="4d 9c Qd Jh 6h".split(), seats=[seat]), rules)
    assert refused.value.faults == ("board: this game has none", "seat 1: jackpot is 0.01, but must be 5")


@pytest.mark.parametrize(("way", "extra", "rounding"), [("up", 8_50, 25), ("down", 8_00, -25)])
def test_an_ante_bonus_at_uneven_odds_is_rounded_as_the_house_says(way, extra, rounding):
    house = {
        "pays": {"ante_bonus": {"straight": "3:2", "three_of_a_kind": 4, "straight_flush": 5}},
        "payouts": {"rounding": way},
    }
    bets = {"ante": 5_50, "play": 5_50}
    [seat] = settled("", "Kd 7c 2h", "9s 8d 7h", bets, "three-card-poker", **house).seats
    [ante] = (bet for bet in seat.bets if bet.bet == "ante")
    assert (ante.extra, ante.rounding, ante.net) == (extra, rounding, 5_50 + extra)


def test_a_fold_comes_before_a_tie_and_only_a_bet_that_needs_them_names_a_line_or_a_prize():
    bets = {"ante": 5_00, "blind": 5_00, "bad_beat": 5_00, "hole_cards": 5_00}
    house = {"side_bets": ["bad_beat", "hole_cards"], "bets": {"bad_beat": {"on_fold": "take"}}}
    deal = Deal(
        board="Ks 9c 4s 4c 2d".split(),
        house=["Qd", "Qc"],
        seats=[SeatDeal(seat=1, cards=["Qh", "Qs"], bets=bets)],
    )
    [seat] = settle(deal, parse_rules({"game": "ultimate", **house})).seats
    assert {bet.bet: (bet.because, bet.line, bet.prize) for bet in seat.bets} == {
        "ante": ("fold", "", None),
        "blind": ("fold", "", None),
        "bad_beat": ("fold", "", None),
        "hole_cards": ("pay_table", "pair_of_queens", None),
    }
    assert [
        bet.line for bet in settled(*FLUSH, {"ante": 5_00, "blind": 5_00, "play": 5_00}).seats[0].bets
    ] == [""] * 3
