"""The screen says what is true now."""

import pytest

from dealer_assist.games import parse_rules
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.stacks import PayoutCheck
from kiosk.stage.marks import Icon
from kiosk.stage.text import Text
from tests.support.kiosk import discard
from tests.support.rounds import LOSS, at_showdown, dealt, two_seats
from tests.support.scenes import opened
from tests.support.tables import DEALER, Engine

pytestmark = pytest.mark.usefixtures("qapp")


def tiles(engine, *taps):
    window = opened(engine.view(DEALER), engine, taps)
    shown = {tile.name: tile for tile in window.shown.tiles}
    discard(window)
    return shown


def screen(engine, *taps):
    return {name: tile.spoken for name, tile in tiles(engine, *taps).items()}


def see(engine, seat, verdict, difference=0, **more):
    engine.read(
        r.PayoutsSeen(checks=(PayoutCheck(seat=seat, verdict=verdict, difference=difference, **more),))
    )


def add_a_chip(engine, seat=1):
    engine.bet(seat, ante=35)
    engine.read(r.RaiseAlert(alert=Alert(kind="chips_added", round=1, seat=seat, bet="ante", amount=25_00)))


def test_a_mended_seat_is_no_longer_called_underpaid():
    engine = at_showdown()
    see(engine, 1, "underpaid", -5_00)
    assert "Underpaid: pay 5" in screen(engine)["cue"]
    see(engine, 1, "right")
    assert "PAID 50" in screen(engine)["seat1"]
    assert "nderpaid" not in " ".join(screen(engine).values())
    assert "(since put right)" in screen(engine, "alerts")["alert:1"]


def test_a_bet_that_was_taken_is_no_longer_ordered_taken():
    engine = at_showdown(LOSS)

    def words():
        return {mark.text for mark in tiles(engine)["seat1"].marks if isinstance(mark, Text)}

    assert "TAKE" in words()
    see(engine, 1, "right")
    assert words() & {"TAKE", "LOST"} == {"LOST"}


def test_an_overridden_seat_orders_nothing():
    engine = at_showdown()
    see(engine, 1, "overpaid", 50_00)
    engine.approved(c.OverridePayout(seat=1, reason="The player has left"))
    shown = screen(engine)
    assert "OVERRIDDEN" in shown["seat1"]
    assert not any(order in shown[tile] for order in ("TAKE BACK", "PAY") for tile in ("seat1", "payout"))


def test_the_override_is_for_the_seat_that_is_shown():
    engine = two_seats(controls={"supervisor_payout": 30_000, "manager_payout": 30_000})
    see(engine, 1, "loser_left", 5_00, bets=("bonus",))
    see(engine, 2, "overpaid", 5_00)
    assert [name for name in screen(engine) if name.startswith("override")] == ["override_payout:2"]
    chosen = screen(engine, "seat1")
    assert [name for name in chosen if name.startswith("override")] == ["override_payout:1"]
    assert "Bonus lost, and still on the felt: take back 5" in chosen["payout"]


@pytest.mark.parametrize("change", ["cleared", "another amount", "another seat"])
def test_return_every_bet_does_not_stand_over_the_next_rounds_bets(change):
    engine = dealt()
    engine.approved(c.VoidRound(reason="Misdeal"))
    assert "return every bet" in screen(engine)["cue"]
    seat, amount = {"cleared": (1, 0), "another amount": (1, 25), "another seat": (2, 10)}[change]
    engine.bet(seat, ante=amount, blind=amount)
    assert screen(engine)["cue"] == "Place your bets"


def test_nor_over_bets_that_are_entered_by_hand():
    engine = Engine(chip_readers=False)
    engine.do(c.EnterBets(seat=1, amounts={"ante": 5_00, "blind": 5_00}))
    engine.tap()
    engine.approved(c.VoidRound(reason="Misdeal"))
    assert "return every bet" in screen(engine)["cue"]
    engine.do(c.RepeatBets())
    assert "return" not in screen(engine)["cue"]


def test_a_chip_added_after_the_lock_is_an_alarm_until_it_is_gone():
    engine = dealt()
    add_a_chip(engine)
    shown = screen(engine)
    assert (
        "Chips changed at seat 1: call the supervisor | Seat 1: Ante was locked at 10: have 25 taken off"
        in shown["cue"]
    )
    assert "<stop> | Ante | 10" in shown["seat1"]
    engine.bet(1, ante=10, play=40)
    assert "<stop>" not in " ".join(screen(engine).values())
    assert "added" not in screen(engine)["cue"]
    for _ in range(3):
        engine.tap()
    assert "Ante counts as locked, at 10" in screen(engine)["payout"]


def test_alarm_warning_fold_and_next_differ_without_colour():
    engine = Engine(card_source="hand")
    for seat in (1, 2, 3):
        engine.bet(seat, ante=10, blind=10)
    engine.tap()
    for cards in ("Kd 9c 5s", "3h 2d"):
        engine.tap()
        engine.enter(cards)
    assert "To decide" in screen(engine)["seat3"]
    add_a_chip(engine)
    engine.bet(2, play=15)
    engine.do(c.EnterBets(seat=3, amounts={"play": 0}))
    seats = [tiles(engine)[f"seat{seat}"] for seat in (1, 2, 3)]
    engine.bet(1, ante=10, play=10)
    engine.bet(2, play=10)
    engine.tap()
    engine.enter("9d 7c")
    seats.append(tiles(engine)["seat2"])
    edges = {(seat.marks[0].thickness, seat.marks[0].dashed) for seat in seats}
    signs = [{mark.name for mark in seat.marks if isinstance(mark, Icon)} for seat in seats]
    assert (len(edges), signs) == (4, [{"stop"}, {"alert"}, {"cross"}, {"next"}])


@pytest.mark.parametrize(("seat_cards", "named"), [("face_up", True), ("face_down", False)])
def test_face_up_hands_are_named_at_the_flop(seat_cards, named):
    engine = Engine(parse_rules({"game": "casino-holdem", "seat_cards": seat_cards}))
    engine.bet(1, ante=10)
    engine.tap()
    engine.draw("Kd 9c 5s Kh Kc", "Ks Qh", "9d 7c")
    assert ("Pair of kings" in screen(engine)["seat1"]) == named
