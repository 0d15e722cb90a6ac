"""Rounds of Ultimate with the jackpot, on an `Engine`."""

from dealer_assist.games import parse_rules
from dealer_assist.table import commands as c
from tests.support.tables import MANAGER

SEED = 50_000_00
ALL_SIDE_BETS = ["bonus", "bad_beat", "hole_cards", "jackpot"]
BOARD, HOUSE = "Qs Js Ts 3h 2d", "7c 4d"
ROYAL, STRAIGHT_FLUSH, STRAIGHT, NOTHING, ALSO_NOTHING = "As Ks", "9s 8s", "Ah Kd", "6c 5d", "6h 5h"


def jackpot_rules(game="ultimate", side_bets=ALL_SIDE_BETS, **more):
    return parse_rules({"game": game, "side_bets": side_bets, **more})


def show_down(engine, hands):
    """Every seat of `hands` has the jackpot and raises at once."""
    engine.chips = {}
    for seat in hands:
        engine.bet(seat, ante=5, blind=5, jackpot=5)
    engine.tap()
    engine.draw(BOARD, *(hands[seat] for seat in sorted(hands)), HOUSE)
    for seat in hands:
        engine.bet(seat, play=20)
    while engine.table.phase == "deciding":
        engine.tap()


def finish(engine):
    if engine.table.deck_count_is_due:
        engine.do(c.CountStub(cards=52 - len(engine.table.plan)))
    engine.approved(c.Confirm(), MANAGER)


def play(engine, hands):
    show_down(engine, hands)
    finish(engine)
    return engine.table.last_record


def enter_showdown(engine, seats):
    for seat in seats:
        engine.bet(seat, ante=5, blind=5, jackpot=5)
    engine.tap()
    for seat in seats:
        engine.bet(seat, play=20)
    for cards in (BOARD[:8], BOARD[9:], HOUSE):
        engine.tap()
        engine.enter(cards)
