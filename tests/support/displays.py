"""Rounds of every shipped game with every side bet, for the players' display."""

from dealer_assist.games import GAMES, parse_rules
from dealer_assist.games.deal_plan import draws_of
from dealer_assist.table import commands as c
from dealer_assist.view.display import display_view
from tests.support import jackpots
from tests.support.large_games import shuffled
from tests.support.tables import MANAGER, Engine

SIDE_BETS = {
    "ultimate": jackpots.ALL_SIDE_BETS,
    "casino-holdem": [GAMES["casino-holdem"].side_bets[0].name, "bad_beat", "hole_cards", "jackpot"],
    "three-card-poker": ["pair_plus", "six_card"],
    "caribbean-stud": ["bad_beat", "jackpot"],
}
FOLDS_BARE, FOLDS_WITH_SIDE_BETS = 3, 5


def full_rules(game):
    return parse_rules({"game": game, "side_bets": SIDE_BETS[game]})


def shown(engine, floor_meters=None):
    return display_view(engine.table, floor_meters or {})


def round_of(engine, cards, seats=range(1, 8), ante=25):
    """Yields after each step up to the result. `cards` gives the card for a place."""
    game = engine.table.game
    for seat in seats:
        engine.bet(seat, **{bet.name: ante for bet in game.bets if bet.role in ("ante", "blind")})
        engine.bet(seat, **{bet.name: 5 for bet in game.side_bets if seat != FOLDS_BARE})
    yield
    engine.tap()
    draws = draws_of(engine.table.plan, engine.table.settings.in_packets)
    for seat in set(seats) - {FOLDS_BARE, FOLDS_WITH_SIDE_BETS}:
        engine.bet(seat, **{game.play: ante * game.streets[0].multiples[0]})
    draws = iter(draws)
    while (phase := engine.table.phase) != "paying":
        yield
        if phase == "dealing":
            engine.draw(" ".join(cards(slot.place) for slot in next(draws)))
        elif phase == "counting":
            engine.do(c.CountStub(cards=52 - len(engine.table.plan)))
        else:
            engine.tap()
    yield


def from_a_deck():
    deck, dealt = shuffled(), {}
    return lambda place: dealt.get(place) or dealt.setdefault(place, next(deck))


def sign_for(engine, *seats):
    engine.do(c.CountStub(cards=52 - len(engine.table.plan)))
    for seat in (seat for seat in seats if seat not in engine.table.round.signed):
        engine.approved(c.SignPayout(seat=seat), MANAGER)


def scenes():
    """Yields a name and a view."""
    yield "lost", None
    for game in GAMES:
        engine = Engine(full_rules(game))
        yield f"{game}-betting", shown(engine)
        for _ in round_of(engine, from_a_deck()):
            if engine.table.phase == "deciding" and engine.table.last_street:
                yield f"{game}-deciding", shown(engine)
        yield f"{game}-showdown", shown(engine)
    yield "plain", shown(Engine("casino-holdem"))
    engine = Engine(jackpots.jackpot_rules())
    jackpots.show_down(engine, {2: "Qh Qd", 4: jackpots.STRAIGHT, 6: "Ac Ad"})
    yield "rare", shown(engine)
    jackpots.finish(engine)
    jackpots.show_down(engine, {2: jackpots.NOTHING, 4: jackpots.ROYAL})
    yield "unverified", shown(engine)
    sign_for(engine, 4)
    yield "jackpot", shown(engine)
    jackpots.finish(engine)
    yield "after", shown(engine)
    jackpots.show_down(engine, {2: jackpots.STRAIGHT_FLUSH, 4: jackpots.ROYAL})
    sign_for(engine, 2, 4)
    yield "two", shown(engine)
    yield "unheard", shown(Engine(jackpots.jackpot_rules(), shared_meter=True))
