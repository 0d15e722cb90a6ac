"""The kiosk's screens with rated players, as in `scenes`."""

from dealer_assist.table import commands as c
from dealer_assist.view.projection import project
from tests.support.scenes import BOARD, DEVICES, HANDS, HOUSE
from tests.support.tables import DEALER, Engine


def player_scenes():
    table = Engine()

    def scene(name, *taps, card=None):
        view = project(table.table, "T1", table.felt(), DEVICES, viewer=DEALER, card=card)
        return name, view, table, taps

    def bet():
        for seat in (1, 2, 3, 5, 6):
            table.bet(seat, ante=25, blind=25)

    bet()
    table.tap()
    table.approved(c.VoidRound(reason="Misdeal"))
    yield scene("nobody", "players")
    for seat, player in {1: "100482", 2: None, 4: "7731", 6: "60412233445566778899"}.items():
        table.do(c.SeatPlayer(seat=seat, player=player))
    table.do(c.PauseSitting(seat=4))
    yield scene("marks", card="20417")
    yield scene("card", "players", card="20417")
    yield scene("typed", "players", "key:7", "key:7", "key:3", "key:1")
    yield scene("chosen", "players", "player1")
    for action in ("move_sitting", "give_rounds", "seat_player"):
        yield scene(action, "players", "player1", action)
    yield scene("letters", "players", "key:extra")
    yield scene("buy-in", "menu", "buy_in", "choice:10000")
    table.tap()
    table.draw(BOARD, *HANDS[:5], HOUSE)
    while table.table.phase != "paying":
        table.bet(1, play=100)
        table.tap()
    yield scene("paying")
