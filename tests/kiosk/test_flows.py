"""Signing in, approvals, and the tray."""

from dealer_assist.journal.database import open_for_reading
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from tests.support.kiosk import kiosk_at
from tests.support.tables import (
    DEALER,
    PIN,
    RELIEF,
    STAFF,
    SUPERVISOR,
    hand_table,
    hand_table_config,
    play_by_hand,
)


def signatures(service, kind):
    with open_for_reading(service.config.journal) as db:
        return db.execute("SELECT author, approver FROM journal WHERE kind = ?", [kind]).fetchall()


def test_a_void_needs_a_reason_and_the_right_pin(kiosk, service):
    play_by_hand(service, confirm=False)
    kiosk.see("payout")
    kiosk.tap("menu")
    kiosk.tap("void_round")
    assert not kiosk.widget("primary").isEnabled()
    kiosk.tap("choice:Misdeal")
    kiosk.tap("primary", "Get approval")
    kiosk.see("summary", "Reason: Misdeal")

    kiosk.sign(SUPERVISOR, pin="9999")
    kiosk.see("message")
    assert kiosk.read("field:secret") == "PIN or password"
    kiosk.sign(DEALER)
    kiosk.see("message", "Nobody approves their own act")
    kiosk.approve()

    kiosk.see("cue", "Round 1 is void")
    assert signatures(service, "round_ended") == [(DEALER.id, SUPERVISOR.id)]


def test_a_misread_card_is_corrected_before_and_after_confirming(kiosk, service):
    def correct(place, card):
        kiosk.tap(f"field:cards.{place}")
        kiosk.pick(card)
        kiosk.tap("primary", "Next")
        kiosk.type("seen")
        kiosk.tap("primary", "Get approval")
        kiosk.see("summary", f"→ {card[0]} of spades", "Seat 1's result")
        kiosk.approve()

    play_by_hand(service, confirm=False)
    kiosk.see("payout", "PAY | 50")
    kiosk.tap("menu")
    kiosk.do("cards_differ")
    kiosk.see("cue", "The cards differ")
    assert kiosk.widget("payout") is None
    kiosk.tap("primary", "Correct cards")
    correct("seat1.1", "Js")
    kiosk.see("payout", "Seat 1 loses", "TAKE | 60")
    kiosk.do("primary", "Confirm")

    kiosk.tap("recall")
    kiosk.tap("correct")
    kiosk.tap("correct_round:1:cards")
    correct("seat1.1", "Ks")
    kiosk.see("cue", "Round 1 is corrected", "Pay seat 1 another 110")


def test_a_form_outlives_changes_until_its_action_is_gone(kiosk, service):
    kiosk.tap("menu")
    kiosk.tap("buy_in")
    kiosk.type("12")
    play_by_hand(service)
    kiosk.see("title", "Round 2")
    kiosk.type("0")
    kiosk.do("primary", "Buy-in")
    assert service.runner.table.tray.drop == 120_00

    kiosk.tap("menu")
    kiosk.tap("change_deck")
    play_by_hand(service, confirm=False)
    kiosk.see("message", "The table has moved on", "Change the deck")


def test_the_pit_is_asked_and_answers(kiosk, service):
    kiosk.tap("menu")
    kiosk.tap("fill")
    kiosk.type("3")
    for name in ("cashier", "runner"):
        kiosk.tap("primary", "Next")
        kiosk.type(name)
    kiosk.tap("primary")
    kiosk.do("ask_pit")
    kiosk.see("cue", "Waiting for a supervisor", "3,000")

    [ask] = service.view().asks
    service.command(c.AnswerAsk(ask=ask.id, approve=True), author=SUPERVISOR)
    kiosk.until(lambda: "Waiting" not in kiosk.read("cue"))
    assert service.runner.table.tray.fills == 3_000_00


def test_a_large_payout_is_signed_before_it_says_pay(qtbot, tmp_path):
    with (
        hand_table(tmp_path, controls={"supervisor_payout": 50}) as service,
        kiosk_at(qtbot, service) as kiosk,
    ):
        play_by_hand(service, confirm=False)
        kiosk.see("cue", "Do not pay: call the supervisor")
        shown = " ".join(tile.spoken for tile in kiosk.window.shown.tiles)
        assert "PAY" not in shown.replace("DO NOT PAY", "")
        assert kiosk.widget("confirm") is None
        kiosk.tap("primary", "Signature for seat 1")
        kiosk.see("summary", "Seat 1 is paid 50", "pair of kings | Ks | Qh", "Board | Kd | 9c | 5s | 3h | 2d")
        kiosk.approve()
        kiosk.see("payout", "PAY | 50")
        kiosk.do("primary", "Confirm")
        kiosk.see("title", "Round 2")
        assert signatures(service, "payout_signed") == [(DEALER.id, SUPERVISOR.id)]
        assert signatures(service, "seats_confirmed") == [(DEALER.id, None)]


def test_an_alert_stays_until_acknowledged_and_its_text_is_only_text(kiosk):
    kiosk.tap("menu")
    kiosk.tap("call_supervisor")
    kiosk.qtbot.keyClicks(kiosk.window, "<b>Seat 2</b> &amp")
    kiosk.do("primary")
    kiosk.tap("alerts", "1 alert")
    kiosk.see("alert:1", "<b>Seat 2</b> &amp")
    kiosk.tap("acknowledge:1")
    kiosk.approve()
    kiosk.see("alerts", "No alerts")


def test_one_signature_acknowledges_all_alerts(kiosk, service):
    for reason in ("Dispute", "Relief", "Fill needed"):
        service.command(c.CallSupervisor(reason=reason), author=DEALER)
    kiosk.tap("alerts", "3 alerts")
    kiosk.do("acknowledge:all")
    kiosk.see("summary", "Dispute", "Relief", "Fill needed")
    kiosk.approve()
    kiosk.see("alerts", "No alerts")


def test_menu_items_keep_their_places_and_keys(kiosk, service):
    def items():
        return {tile.name: (tile.rect, tile.keys) for tile in kiosk.window.shown.tiles if tile.keys}

    kiosk.tap("menu")
    between_rounds = items()
    assert not kiosk.widget("call_misdeal").isEnabled()
    play_by_hand(service, confirm=False)
    kiosk.until(lambda: kiosk.window.client.view.phase == "paying")
    assert items() == between_rounds
    kiosk.do("call_misdeal", "Misdeal")
    kiosk.see("cue", "misdeal")
    kiosk.do("take_back_stop")
    kiosk.see("payout", "PAY | 50")
    kiosk.see("alerts", "No alerts")


def test_a_relief_signs_in_with_a_password_and_takes_the_table(kiosk, service):
    service.staff.set_secret(RELIEF.id, "Relief#9", by=None)
    kiosk.tap("menu")
    kiosk.tap("sign_out")
    kiosk.type(RELIEF.id)
    for name in ("primary", "key:extra", "key:shift"):
        kiosk.tap(name)
    kiosk.type("Relief")
    kiosk.tap("key:symbols")
    kiosk.type("#")
    kiosk.tap("key:symbols")
    kiosk.type("9")
    assert kiosk.read("field:secret") == "PIN or password | ••••••••"
    kiosk.do("primary", "Sign in")
    kiosk.do("primary", "Take the table")
    kiosk.see("primary", "No more bets")
    assert service.runner.table.dealer == RELIEF


def test_a_shift_from_opening_to_the_closing_report(qtbot, tmp_path):
    def count(hundreds, fives):
        for chip, number in ((100_00, hundreds), (5_00, fives)):
            kiosk.tap(f"field:count.{chip}")
            kiosk.type(number)

    with TableService(hand_table_config(tmp_path)) as service:
        for person in STAFF:
            service.staff.add(person, PIN)
        with kiosk_at(qtbot, service) as kiosk:
            kiosk.do("primary", "Take the table")
            kiosk.tap("primary", "Open the table")
            count("20", "100")
            assert kiosk.read("total") == "Total chips | 2,500"
            kiosk.tap("primary")
            kiosk.approve()
            play_by_hand(service)
            kiosk.see("title", "Round 2")
            kiosk.tap("menu")
            kiosk.tap("close_table")
            count("20", "89")
            kiosk.tap("primary")
            kiosk.do("stands")
            kiosk.approve()
            kiosk.see("report", "Expected chips | 2,450", "Counted chips | 2,445", "Variance | -5")
