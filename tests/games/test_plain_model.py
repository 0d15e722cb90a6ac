"""Settlement against a plain model, on decks so narrow that rare hands and two winners are common."""

import random
from collections import Counter

import pytest

from dealer_assist.games import Deal, SeatDeal, default_rules, settle
from dealer_assist.poker import DECK
from tests.games import plain_model as plain
from tests.support.jackpots import jackpot_rules


def deck_of(ranks, suits):
    return [rank + suit for rank in ranks for suit in suits]


def deals(rules, decks, rounds, stacked=()):
    """Now and then one of the `stacked` runs lies on top. The board is dealt first, and then the house."""
    dice, game = random.Random(rules.game), rules.definition
    layout = game.layout
    for _ in range(rounds):
        deck = dice.choice(decks)
        front = dice.choice(stacked).split() if stacked and dice.random() < 0.15 else []
        cards = front + [card for card in dice.sample(deck, len(deck)) if card not in front]
        shared = len(layout.board) + layout.house
        board, house, cards = cards[: len(layout.board)], cards[len(layout.board) : shared], cards[shared:]
        seats = []
        for seat in dice.sample(range(1, 8), min(len(cards) // layout.seat, 7)):
            ante = dice.choice((5_00, 10_00))
            bets = {bet.name: ante for bet in game.bets if bet.role in ("ante", "blind")}
            bets |= {bet.name: plain.STAKE for bet in game.side_bets if dice.random() < 0.85}
            if dice.random() < 0.7:
                bets[game.play] = ante * game.streets[0].multiples[0]
            seats.append(SeatDeal(seat=seat, cards=cards[: layout.seat], bets=bets))
            cards = cards[layout.seat :]
        meter = plain.SEED + dice.choice((0, 1, 2_340_15, 777_777_77))
        deal = Deal(board=board, house=house, seats=seats, meter=meter)
        yield deal, settle(deal, rules)


def nets_of(seat):
    return {bet.bet: bet.net for bet in seat.bets}


def check_jackpot(deal, result, from_right=True):
    """Gives the lines that won a share."""
    hands = {seat.seat: seat.cards + deal.board[:3] for seat in deal.seats if "jackpot" in seat.bets}
    settled = {s.seat: (b.net, b.from_meter) for s in result.seats for b in s.bets if b.bet == "jackpot"}
    assert settled == plain.jackpot(hands, deal.meter, sorted(hands, reverse=from_right))
    return tuple(sorted(str(seat.jackpot.prize) for seat in result.seats if seat.jackpot))


@pytest.mark.parametrize(("game", "end"), [("ultimate", "right"), ("casino-holdem", "left")])
def test_bad_beat_hole_cards_and_the_jackpot(game, end):
    rules = jackpot_rules(game, ["bad_beat", "hole_cards", "jackpot"], dealing={"settle_from": end})
    decks = [deck_of("56789TJQKA", "s"), deck_of("QKA", "shdc"), deck_of("9TJQKA", "shd"), DECK]
    stacked = ["Qs Js Ts 3h 2d 7c 4d As Ks 9s 8s", "Qs Js Ts 3h 2d Ah Ad As Ac"]
    paid, winners = set(), Counter()
    for deal, result in deals(rules, decks, 600, stacked):
        house = plain.best(deal.board + deal.house)
        for dealt, seat in zip(deal.seats, result.seats, strict=True):
            odds = {
                "bad_beat": plain.bad_beat(plain.best(deal.board + dealt.cards), house),
                "hole_cards": plain.hole_cards(dealt.cards, deal.house),
            }
            for bet in odds.keys() & dealt.bets.keys():
                assert nets_of(seat)[bet] == plain.at_odds(plain.STAKE, odds[bet]), deal
                paid.add((bet, odds[bet] or 0))
        winners[check_jackpot(deal, result, end == "right")] += 1
    assert {odds for bet, odds in paid if bet == "bad_beat"} == {0, 9, 20, 30, 50, 500, 7500}
    assert {odds for bet, odds in paid if bet == "hole_cards"} == {0, 3, 5, 10, 15, 20, 25, 30, 1000}
    assert {("10%",), ("100%",)} <= winners.keys() and any(len(each) == 2 for each in winners)


def test_three_card_poker():
    decks, bonuses = [DECK, deck_of("A234", "shd"), deck_of("TJQKA", "sh"), deck_of("QK", "shdc")], set()
    for deal, result in deals(default_rules("three-card-poker"), decks, 900):
        for dealt, seat in zip(deal.seats, result.seats, strict=True):
            assert nets_of(seat) == plain.three_card_poker(dealt.cards, deal.house, dealt.bets), deal
            assert seat.paid - seat.taken == seat.net
            bonuses |= {(bet.action, bet.extra // bet.stake) for bet in seat.bets if bet.extra}
    assert bonuses >= {("take", 1), ("take", 4), ("push", 1), ("pay", 1), ("pay", 4), ("pay", 5)}


def test_caribbean_stud_with_the_jackpot():
    house, royals, low = "2c 2d 7c 8c Jd", "As Ks Qs Js Ts Ah Kh Qh Jh Th", "9d 8d 7d 6d 5d"
    stacked = [f"{house} {royals}", f"{house} {low} {royals}", f"{house} {low} {royals[:14]}"]
    decks = [DECK, DECK, deck_of("QKA", "shdc"), deck_of("A23456789K", "sh")]
    odds, winners = set(), set()
    for deal, result in deals(jackpot_rules("caribbean-stud", ["jackpot"]), decks, 900, stacked):
        for dealt, seat in zip(deal.seats, result.seats, strict=True):
            main = {bet: net for bet, net in nets_of(seat).items() if bet != "jackpot"}
            assert main == plain.caribbean_stud(dealt.cards, deal.house, dealt.bets), deal
            odds |= {bet.odds.win for bet in seat.bets if bet.bet == "raise" and bet.odds}
        winners.add(check_jackpot(deal, result))
    assert odds == {1, 2, 3, 4, 5, 7, 20, 50, 100}
    assert winners >= {("100%", "100%"), ("10%", "100%"), ("10%", "100%", "100%")}
