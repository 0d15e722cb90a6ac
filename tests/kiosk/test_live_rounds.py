"""Each game, by taps on the real kiosk, through the real service, drivers and emulators."""

from contextlib import contextmanager

from dealer_assist.games import default_rules
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.lookups import past_round
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.emulated_table import EmulatedTable
from drivers.emulation.felt import Spot
from tests.support.kiosk import kiosk_at
from tests.support.tables import staff_and_open


class LiveTable:
    def __init__(self, table, kiosk):
        self.table, self.kiosk = table, kiosk
        self.croupier = Croupier(table.hands, table.feed, table.rules)

    @property
    def view(self):
        return self.kiosk.window.client.view

    def bet(self, seat, **amounts):
        for spot, amount in amounts.items():
            self.table.hands.bet(Spot(seat, spot), amount * 100)

    def deal(self, cards):
        self.table.felt.stack_deck(cards.split())
        self.kiosk.do("primary", "No more bets")
        self.kiosk.see("cue", "Deal")
        self.kiosk.until(lambda: not (self.croupier.deal(self.view) or self.croupier.owes_cards(self.view)))

    def settle(self, seat):
        self.croupier.settle(self.view.felt.seats[seat - 1])
        self.kiosk.see(f"seat{seat}", "<tick>")

    def stored_nets(self):
        with open_for_reading(self.table.config.journal) as db:
            record, _ = past_round(db, self.table.config.id, 1)
        return {seat.seat: {bet.bet: bet.net / 100 for bet in seat.bets} for seat in record.result.seats}


@contextmanager
def live_table(qtbot, folder, game):
    table = EmulatedTable(folder / "journal.db", default_rules(game), real_time=True)
    with table.service() as service:
        staff_and_open(service)
        with kiosk_at(qtbot, service) as kiosk:
            kiosk.see("devices", "<tick>")
            yield LiveTable(table, kiosk), kiosk


def test_a_round_of_ultimate(qtbot, tmp_path):
    with live_table(qtbot, tmp_path, "ultimate") as (table, kiosk):
        table.bet(1, ante=15, blind=15, side=5)
        table.bet(4, ante=10, blind=10)
        table.bet(7, ante=25, blind=25)
        kiosk.see("limits", "BETS, EUR | 105")
        table.deal("Kh 9h 5h 3s 2d  Ah 7h  8c 4d  Ks Ad  Kd Qc")

        kiosk.see("cue", "Players decide")
        assert kiosk.read("house") == "HOUSE | face down | face down"
        table.bet(1, play=60)
        kiosk.see("seat1", "Play 4x", "face down | face down")
        kiosk.do("primary")
        kiosk.see("board", "Kh | 9h | 5h | face down | face down")
        table.bet(7, play=50)
        kiosk.see("seat7", "Play 2x")
        kiosk.do("primary")
        kiosk.see("primary", "Seat 4 folds")
        assert "To decide" in kiosk.read("seat4")
        kiosk.do("primary", "Seat 4 folds")

        kiosk.see("announcement", "Pair of kings", "<tick> | QUALIFIES")
        kiosk.see(
            "payout",
            "Seat 7 wins",
            "[Ad] | DECIDES",
            "Ace kicker beats queen",
            "PUSH | Blind 25",
            "PAY | 75 | (25) | ×3",
        )
        assert "[Kd] | [Qc]" in kiosk.read("house")
        assert kiosk.read("seat4").endswith("TAKE 20")
        kiosk.tap("seat1")
        kiosk.see("payout", "Flush, ace high", "PAY | Blind 15 at 3:2 | flush | 22.50", "PAY | 132.50")
        assert "[Ah] | OWN | [Kh] | [9h] | [7h] | OWN | [5h]" in kiosk.read("payout")

        table.settle(7)
        kiosk.tap("seat7")
        kiosk.do("confirm", "Seat 7 done")
        kiosk.see("seat7", "PAID 75")
        table.settle(4)
        table.settle(1)
        kiosk.do("primary", "Confirm all")
        kiosk.see("title", "Round 2")

        assert table.stored_nets() == {
            1: {"ante": 15, "blind": 22.5, "bonus": 35, "play": 60},
            4: {"ante": -10, "blind": -10},
            7: {"ante": 25, "blind": 0, "play": 50},
        }
        assert kiosk.read("alerts") == "No alerts"


def test_a_round_of_casino_holdem_with_a_wrong_bet_and_a_wrong_payout(qtbot, tmp_path):
    with live_table(qtbot, tmp_path, "casino-holdem") as (table, kiosk):
        table.bet(2, ante=10, side=5)
        kiosk.see("limits", "BETS, EUR | 15")
        table.deal("As 9h 5c Jd 3s  Ad 7h  3d Qc")

        kiosk.see("seat2", "[Ad] | [7h]", "Pair of aces")
        table.bet(2, play=15)
        kiosk.see("cue", "Seat 2: Call is 15: make it 20")
        table.bet(2, play=5)
        kiosk.see("seat2", "Call 2x")
        kiosk.do("primary")

        kiosk.see("announcement", "Pair of threes", "<cross> | DOES NOT QUALIFY")
        kiosk.see("payout", "PUSH | Call 20", "PAY | Ante 10 at 1:1", "PAY | AA 5 at 7:1", "PAY | 45")
        table.table.hands.pay(Spot(2, "ante"), 35_00)
        table.table.hands.pay(Spot(2, "side"), 35_00)
        kiosk.do("primary", "Confirm")
        kiosk.see("payout", "Overpaid", "TAKE BACK | 25")
        assert kiosk.widget("primary") is None
        table.settle(2)
        kiosk.do("primary", "Confirm")
        kiosk.see("title", "Round 2")

        assert table.stored_nets() == {2: {"ante": 10, "aa": 35, "call": 0}}
