"""A round of Ultimate at seat 1, brought as far as a test needs it."""

from dealer_assist.table import commands as c
from tests.support.tables import MANAGER, Engine

# The board, the seat, the house.
WIN = ("Kd 9c 5s 3h 2d", "Ks Qh", "9d 7c")
ROYAL = ("Qs Js Ts 3h 3d", "As Ks", "8d 7c")
LOSS = ("Kd 9c 5s 3h 2d", "Js 8h", "9d 7c")


def dealt(packets=WIN, ante=10, bonus=0, **settings):
    engine = Engine(**settings)
    engine.bet(1, ante=ante, blind=ante, bonus=bonus)
    engine.tap()
    engine.draw(*packets)
    return engine


def at_showdown(packets=WIN, ante=10, **settings):
    engine = dealt(packets, ante, **settings)
    engine.bet(1, play=4 * ante)
    for _ in range(3):
        engine.tap()
    return engine


def play_again(engine, packets=WIN, ante=10, confirm=True):
    engine.chips.clear()
    engine.bet(1, ante=ante, blind=ante)
    engine.tap()
    engine.draw(*packets)
    engine.bet(1, play=4 * ante)
    for _ in range(3):
        engine.tap()
    engine.chips.clear()
    if confirm:
        engine.approved(c.Confirm(), MANAGER)


def two_seats(**settings):
    """At the showdown. Seat 1 has a royal flush that is paid 25,250, and seat 2 is paid 50."""
    engine = Engine(**settings)
    engine.bet(1, ante=50, blind=50)
    engine.bet(2, ante=10, blind=10)
    engine.tap()
    engine.draw(ROYAL[0], ROYAL[1], "Qd 2c", ROYAL[2])
    engine.bet(1, play=200)
    engine.bet(2, play=40)
    for _ in range(3):
        engine.tap()
    engine.chips.clear()
    return engine


def settled(packets=WIN, ante=10, **settings):
    engine = at_showdown(packets, ante, **settings)
    engine.approved(c.Confirm(), MANAGER)
    engine.chips.clear()
    return engine
