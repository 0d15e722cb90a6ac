"""Requests, debts and the tray's papers at the real kiosk."""

from dealer_assist.table import commands as c
from tests.support.kiosk import kiosk_at
from tests.support.tables import DEALER, MANAGER, RELIEF, SUPERVISOR, hand_table, play_by_hand


def test_an_unlikely_buy_in_is_read_back_booked_listed_and_reversed(kiosk, service):
    kiosk.tap("menu")
    kiosk.tap("buy_in")
    kiosk.type("5000")
    kiosk.do("primary")
    kiosk.see("read_back", "unusual amount", "Buy-in of 5,000")
    kiosk.do("primary", "Change it")
    kiosk.see("field:amount", "5000")
    assert service.runner.table.tray.drop == 0
    kiosk.do("primary")
    kiosk.do("stands")
    kiosk.see("cue", "Buy-in of 5,000 is booked")

    kiosk.tap("menu")
    kiosk.tap("tray")
    kiosk.tap("reverse_paper:1")
    kiosk.tap("choice:Mistyped")
    kiosk.do("primary")
    kiosk.see("summary", "Buy-in of 5,000 is reversed", "5,000 → 0", "Mistyped")
    kiosk.approve()
    kiosk.see("cue", "Buy-in of 5,000 is reversed")
    assert service.runner.table.tray.drop == 0


def test_a_wrong_closing_count_is_made_again_from_nothing(kiosk, service):
    kiosk.tap("menu")
    kiosk.tap("close_table")
    kiosk.tap("field:tips")
    kiosk.type("85")
    for answer in ("primary", "stands"):
        kiosk.see("total", "Total")
        assert "15" not in kiosk.read("total")
        kiosk.tap("field:count.100000")
        kiosk.type("15")
        kiosk.do("primary")
        kiosk.see("read_back", "Count the tray again")
        assert not any(secret in kiosk.read("read_back") for secret in ("16,000", "short"))
        kiosk.do(answer)
    kiosk.see("summary", "The tray is 1,000 short", "Tips: 85")
    kiosk.approve()
    kiosk.see("report", "Variance", "-1,000")


def test_a_refusal_is_shown_and_a_request_can_be_withdrawn(kiosk, service):
    fill = c.Fill(count={25_00: 4})
    service.command(fill, author=DEALER, ask_pit=True)
    service.command(c.AnswerAsk(ask=1, approve=False, reason="The cage is shut"), author=SUPERVISOR)
    kiosk.see("cue", "Refused by Test Supervisor: The cage is shut")
    service.command(fill, author=DEALER, ask_pit=True)
    kiosk.tap("menu")
    kiosk.tap("requests", "1")
    kiosk.do("withdraw_ask:2")
    kiosk.see("cue", "Withdrawn by Test Dealer")


def test_at_the_showdown_a_waiting_request_comes_before_old_news(kiosk, service):
    service.command(c.Fill(count={25_00: 4}), author=DEALER, ask_pit=True)
    service.command(c.AnswerAsk(ask=1, approve=False), author=SUPERVISOR)
    play_by_hand(service, confirm=False)
    service.command(c.VoidRound(reason="Misdeal"), author=DEALER, ask_pit=True)
    kiosk.see("cue", "Waiting for a supervisor: Void round")


def test_a_relief_takes_over_a_large_win_records_it_as_owed_and_pays_it_later(qtbot, tmp_path):
    with hand_table(tmp_path, controls={"supervisor_payout": 10, "manager_payout": 50}) as service:
        play_by_hand(service, confirm=False)
        service.staff.disable(DEALER.id)
        with kiosk_at(qtbot, service, RELIEF) as kiosk:
            kiosk.do("take_table")
            kiosk.see("summary", "Test Dealer → Test Relief")
            kiosk.approve()
            kiosk.tap("defer_wins")
            kiosk.tap("choice:Nobody here may sign")
            kiosk.do("primary")
            kiosk.see("cue", "Round 1 is not paid yet")
            kiosk.tap("menu")
            kiosk.tap("debts", "1")
            kiosk.do("mark_paid:1:1")
            kiosk.see("summary", "A manager approves", "seat 1 is owed 50 EUR")
            kiosk.sign(MANAGER)
            kiosk.see("cue", "Place your bets")
        assert (service.runner.table.debts, service.runner.table.tray.players_net) == ((), 50_00)
