"""Journals with every side bet, both further games, and all that can befall a prize."""

from dealer_assist.games import default_rules
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from tests.support.jackpots import (
    BOARD,
    HOUSE,
    NOTHING,
    ROYAL,
    STRAIGHT,
    STRAIGHT_FLUSH,
    finish,
    jackpot_rules,
    play,
    show_down,
)
from tests.support.tables import MANAGER, Engine

DAY_MS = 24 * 3_600_000
FULL_TABLE = {1: ROYAL, 2: "Ad Ac", 3: STRAIGHT, 4: NOTHING, 5: "Qh Qd", 6: "4c 2h", 7: STRAIGHT_FLUSH}
STUD_HANDS = (
    "Ah Kh Qh Jh Th", "9c 9d 9h 4s 4c", "2c 3d 5h 7s 8c", "Ks Kd 2d 6h 8d",
    "Js Jd Tc Td 3c", "As Ad 6s 7c 8h", "Qs Qd Qc 2h 5s",
)  # fmt: skip


class EngineAt(Engine):
    """On a journal that outlives it."""

    def __init__(self, path, rules, table="T1", **settings):
        self._place = path, table
        super().__init__(rules, **settings)

    def _recorder(self):
        store = Store(self._place[0])
        with store.reading() as db:
            db.execute("PRAGMA synchronous = OFF")
        return Recorder(store, self._place[1])


def correct_cards(engine, number, seat, hand, reason="The camera shows other cards"):
    cards = {f"seat{seat}.{n}": card for n, card in enumerate(hand.split(), 1)}
    engine.approved(c.CorrectRound(round=number, cards=cards, reason=reason), MANAGER)


def deal(engine, packets, bets, decisions):
    engine.chips = {}
    for seat in decisions:
        engine.bet(seat, **bets)
    engine.tap()
    engine.draw(*packets)
    for seat, decision in decisions.items():
        engine.bet(seat, **decision)
    while engine.table.phase == "deciding":
        engine.tap()
    finish(engine)


def switch(engine, rules):
    engine.read(r.Configure(offer=r.Offer(rules=rules), settings=engine.table.settings))


def write_nights(path):
    """At T1, which keeps its own meter. Gives that meter as the table has it in the end.

    15 June: an adjustment; 1, seven seats of seven bets, a royal and a straight flush; 2, a straight on the
    flop; 3, a royal that is voided; 4, a royal. 16 June: 4 is corrected to a straight flush, and then to
    nothing; 5, Caribbean Stud with a royal; 6, Three Card Poker with an Ante that loses and has a bonus.
    """
    engine = EngineAt(path, jackpot_rules())
    engine.do(c.AdjustMeter(amount=30_000_00 - 7_00, reserve=1_000_00, reason="From the old system"), MANAGER)
    bets = dict.fromkeys(("ante", "blind", "bonus", "bad_beat", "hole_cards", "jackpot"), 5)
    deal(engine, (BOARD, *FULL_TABLE.values(), HOUSE), bets, {n: {"play": 20} for n in FULL_TABLE})
    play(engine, {1: NOTHING, 2: STRAIGHT})
    show_down(engine, {3: ROYAL})
    engine.approved(c.VoidRound(reason="A card was found on the floor"), MANAGER)
    play(engine, {2: ROYAL})
    engine.at_ms += DAY_MS
    correct_cards(engine, 4, 2, STRAIGHT_FLUSH)
    correct_cards(engine, 4, 2, NOTHING, "Wrong round")
    switch(engine, jackpot_rules("caribbean-stud", ["jackpot"]))
    raises = {seat: {} if seat == 3 else {"raise": 20} for seat in range(1, 8)}
    deal(engine, (*STUD_HANDS, "Ac Kc 3s 4d 6d"), {"ante": 10, "jackpot": 5}, raises)
    meter = engine.table.own_meter
    switch(engine, default_rules("three-card-poker"))
    plays = {1: {"play": 10}, 2: {"play": 10}, 3: {}}
    hands = ("4c 5d 6h", "Kh Kd 2c", "2h 3h 9h", "Jh Th Qh")
    deal(engine, hands, {"ante": 10, "pair_plus": 5, "six_card": 5}, plays)
    engine.recorder.store.close()
    return meter


def write_cut_off(path):
    """T1 plays for a floor's meter. The amount of round 1 comes in round 2, whose own never does."""
    engine = EngineAt(path, jackpot_rules(), shared_meter=True)
    play(engine, {1: STRAIGHT_FLUSH})
    [claim] = engine.table.open_claims
    show_down(engine, {1: ROYAL})
    engine.at_ms += 1000
    engine.read(r.MeterTold(claim=claim, amount=61_000_09))
    finish(engine)
    engine.recorder.store.close()
    return path
