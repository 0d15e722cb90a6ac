"""What the display is told: only what lies face up, and no win that does not stand."""

import pytest

from dealer_assist.games import GAMES
from dealer_assist.games.layout import seat_at
from dealer_assist.poker import DECK
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format.records import Alert
from dealer_assist.view.display import display_view
from tests.support import jackpots as j
from tests.support.displays import FOLDS_BARE, from_a_deck, full_rules, round_of, shown, sign_for
from tests.support.tables import MANAGER, Engine

SEATS = (2, FOLDS_BARE, 5)


def is_face_up(place, table):
    """By the game's rules alone, and not by the deal plan."""
    game, stage = table.game, table.round.stage
    holder, number = place.split(".")
    if holder == "burn" or not stage:
        return False
    if table.showdown:
        return seat_at(place) != FOLDS_BARE
    if holder == "board":
        return int(number) <= game.streets[stage - 1].board_cards
    return int(number) <= game.layout.house_open if holder == "house" else game.seat_cards == "face_up"


@pytest.mark.parametrize("source", ["shuffler", "shoe"])
@pytest.mark.parametrize("game", GAMES)
def test_a_twin_table_with_other_face_down_cards_shows_the_same(game, source):
    engine, cards = Engine(full_rules(game), card_source=source), from_a_deck()
    moments = {}  # By what is face up.
    for step, _ in enumerate(round_of(engine, cards, SEATS)):
        face_up = frozenset(slot.place for slot in engine.table.plan if is_face_up(slot.place, engine.table))
        moments.setdefault(face_up, {})[step] = shown(engine)
    spare = [card for card in DECK if card not in {cards(slot.place) for slot in engine.table.plan}]
    for face_up, views in moments.items():
        others = dict(zip((slot.place for slot in engine.table.plan), spare, strict=False))
        others |= {place: cards(place) for place in face_up}
        twin = Engine(full_rules(game), card_source=source)
        for step, _ in enumerate(round_of(twin, others.get, SEATS)):
            assert step not in views or shown(twin) == views[step]
            if step == max(views):
                break
    last = shown(engine)
    seen = (*last.board, *last.house.cards, *(card for seat in last.seats for card in seat.cards))
    assert {card.place: card.card for card in seen} == {place: cards(place) for place in face_up}


@pytest.fixture
def royal():
    engine = Engine(j.jackpot_rules())
    j.show_down(engine, {2: j.NOTHING, 4: j.ROYAL})
    return engine


def test_the_houses_business_changes_nothing(royal):
    j.finish(royal)
    before = shown(royal)
    royal.read(r.RaiseAlert(alert=Alert(kind="chips_added", round=1, seat=4, bet="ante", amount=25_00)))
    royal.approved(c.BuyIn(amount=500_00, seat=3), MANAGER)
    royal.ask(c.CorrectRound(round=1, cards={"board.1": "2h"}, reason="Dispute"))
    royal.bet(1, ante=9_999)
    assert shown(royal) == before


def test_a_jackpot_has_no_amount_until_it_is_counted_and_signed_for(royal):
    assert shown(royal).celebration.kind == "jackpot_hand"
    royal.do(c.CountStub(cards=52 - len(royal.table.plan)))
    view = shown(royal)
    assert (view.celebration.kind, view.celebration.wins[0].amount) == ("jackpot_hand", None)
    assert not any(seat.paid or seat.paid_bets for seat in view.seats)
    royal.approved(c.SignPayout(seat=4), MANAGER)
    assert (shown(royal).seats[1].paid, shown(royal).seats[1].paid_bets) == (5_000_00, ("Envy",))
    signed = shown(royal).celebration
    assert (signed.kind, signed.wins[0].seat, signed.wins[0].amount) == ("jackpot", 4, j.SEED + 2_00)
    royal.approved(c.Confirm(), MANAGER)
    assert (shown(royal).celebration, shown(royal).in_play) == (signed, False)


def test_a_round_in_doubt_shows_nothing_and_a_void_takes_the_win_back(royal):
    sign_for(royal, 4)
    assert display_view(royal.table, {}, halted=True).celebration is None
    royal.do(c.CardsDiffer())
    assert (shown(royal).celebration, shown(royal).seats) == (None, ())
    royal.approved(c.VoidRound(reason="Misdeal"), MANAGER)
    assert (shown(royal).celebration, shown(royal).meter.amount) == (None, j.SEED)


def test_a_correction_takes_the_win_back(royal):
    j.finish(royal)
    royal.approved(c.CorrectRound(round=1, cards={"seat4.1": "2h"}, reason="Misread"), MANAGER)
    assert shown(royal).celebration is None


def test_an_old_jackpot_is_not_cheered_again_when_its_round_is_corrected(royal):
    j.finish(royal)
    j.play(royal, {2: j.NOTHING})
    royal.approved(c.CorrectRound(round=1, cards={"seat2.1": "2h"}, reason="Misread"), MANAGER)
    assert royal.table.last_record.prizes
    assert shown(royal).celebration is None


def test_a_win_that_the_floor_has_not_answered_has_no_amount_and_no_meter():
    engine = Engine(j.jackpot_rules(), shared_meter=True)
    heard = {engine.table.meter_terms.id: 61_000_00}
    assert (shown(engine).meter.amount, shown(engine, heard).meter.amount) == (None, 61_000_00)
    j.play(engine, {4: j.ROYAL})
    view = shown(engine, heard)
    assert (view.meter.amount, view.celebration.wins[0].amount) == (None, None)
    (claim,) = engine.table.open_claims
    engine.read(r.MeterTold(claim=claim, amount=61_001_00))
    assert shown(engine).celebration.wins[0].amount == 61_001_00


def test_only_long_odds_or_a_rare_hand_are_cheered():
    engine = Engine(j.jackpot_rules())
    j.show_down(engine, {2: "Qh Qd", 4: j.STRAIGHT})
    assert [(win.seat, win.prize) for win in shown(engine).celebration.wins] == [(4, "Jackpot pays 30 for 1")]
    j.finish(engine)
    j.show_down(engine, {2: "Qh Qd"})
    assert shown(engine).celebration is None


def test_by_hand_no_seat_has_an_amount_while_a_later_one_could_bring_it_envy():
    engine = Engine(j.jackpot_rules(), card_source="hand")
    for seat in (2, 4):
        engine.bet(seat, ante=5, blind=5, jackpot=5)
    engine.tap()
    for seat in (2, 4):
        engine.bet(seat, play=20)
    for cards in ("Qs Js Ts", "3h 2d", f"{j.HOUSE} Qh Qd"):
        engine.tap()
        engine.enter(cards)
    assert [(seat.status, seat.paid) for seat in shown(engine).seats if seat.outcome] == [("Wins", 0)]
    engine.enter(j.NOTHING)
    if engine.table.phase == "counting":
        engine.do(c.CountStub(cards=52 - len(engine.table.plan)))
    assert max(seat.paid for seat in shown(engine).seats) == 65_00
