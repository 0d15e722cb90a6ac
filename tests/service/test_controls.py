"""The controls on a served table: accounts, chips, ids, the config and the clock."""

import pytest

from dealer_assist.app.serving import running
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.service.caretaker import Caretaker
from dealer_assist.service.devices import Surroundings
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format.stacks import Chip, Stack
from dealer_assist.table.refusals import Refusal, SignedOut
from tests.support.http import client, send
from tests.support.refusals import refused
from tests.support.tables import (
    DEALER,
    MANAGER,
    NOON_MS,
    OPENING_COUNT,
    RELIEF,
    SUPERVISOR,
    hand_table,
    hand_table_config,
    play_by_hand,
    staff_and_open,
)

HOUR_MS = 3_600_000
BUY_IN = {"type": "buy_in", "amount": 100_00}
FILL = c.Fill(count={25_00: 4})


@pytest.fixture
def service(tmp_path):
    with hand_table(tmp_path) as service:
        yield service


@pytest.fixture
def dealer(service):
    with running(service) as url, client(url, DEALER) as dealer:
        yield dealer


@pytest.fixture
def timed(tmp_path):
    """A table, and its clock."""
    clock = [NOON_MS]
    with TableService(hand_table_config(tmp_path), Surroundings(now_ms=lambda: clock[0])) as service:
        staff_and_open(service)
        yield service, clock


def test_a_mistyped_pin_still_asks_for_the_manager_and_shows_the_terms(dealer):
    fill = {"type": "fill", "count": {"100000": 25}}
    asked = send(dealer, fill).json()
    body = {"id": "x", "command": fill, "approver": {"id": MANAGER.id, "secret": "0000"}}
    slip = dealer.post("/api/commands", json=body).json()
    assert (slip["why"], slip["approver"], slip["terms"]) == ("wrong_pin", "manager", asked["terms"])
    assert send(dealer, fill, MANAGER, seen="other").json()["why"] == "terms_changed"
    assert send(dealer, fill, MANAGER, seen=slip["seen"]).status_code == 200
    assert [item["text"] for item in dealer.get("/api/tray").json()] == ["Fill of 25,000"]


def test_a_recount_is_blind_and_a_client_that_cannot_read_back_is_not_asked_to(dealer):
    close = {"type": "close_table", "count": {"10000": 159}}
    again = send(dealer, close, read_back=True)
    assert (again.status_code, again.json()["code"], "terms" in again.json()) == (409, "read_back", False)
    assert send(dealer, close, seen=again.json()["seen"], read_back=True).json()["code"] == "needs_approval"
    mended = send(dealer, {"type": "close_table", "count": {"10000": 160}}).json()
    assert [line["text"] for line in mended["terms"] if line["urgent"]] == ["An earlier count was 100 short."]
    assert send(dealer, close, SUPERVISOR).json()["report"]["urgent"] == ["Variance"]


def test_a_restore_ends_the_requests_and_begins_a_new_series_of_slips(tmp_path):
    with hand_table(tmp_path) as service:
        service.command(FILL, author=DEALER, ask_pit=True)
    back_up(service.config.journal, tmp_path / "backup.db")
    restore(tmp_path / "backup.db", service.config.journal, "T1", NOON_MS)
    with TableService(service.config) as service:
        assert service.view().news[0].text.startswith("Lapsed: the journal was restored")
        service.command(FILL, author=DEALER, approver=SUPERVISOR)
        assert (service.runner.table.asks, service.runner.table.last_serial) == ({}, 1_000_001)


def test_the_signer_is_told_that_a_chip_is_stolen(tmp_path):
    uid = "E004000000000001"
    with hand_table(tmp_path, chip_readers=True) as service:
        service.chips.enrol({uid: 25_00}, SUPERVISOR)
        service.chips.block([uid], "Reported stolen", SUPERVISOR)
        stack = Stack(seat=2, bet="ante", amount=25_00, chips=(Chip(uid=uid, value=25_00, status="blocked"),))
        service.runner.felt = lambda: (stack,)
        for command in (c.AcceptBet(seat=2, bet="ante", amount=25_00, reason="Regular"), c.BetsByHand()):
            service.command(command, author=DEALER, ask_pit=True)
        warning = f"Seat 2: Ante has a blocked chip of 25, {uid}: Reported stolen"
        assert [[(line.text, line.urgent) for line in ask.terms] for ask in service.view().asks] == [
            [(warning, True)]
        ] * 2


def test_a_request_lapses_when_the_floor_disables_its_author(service):
    service.command(FILL, author=DEALER, ask_pit=True)
    with service.store.transaction() as db:
        db.execute("UPDATE staff SET active = 0 WHERE id = ?", (DEALER.id,))
    Caretaker(service.runner).look_round()
    view = service.view()
    assert (view.asks, view.news[0].text) == (
        (),
        "Lapsed: Test Dealer's account was disabled. Fill: 100 (4 × 25)",
    )


def test_an_id_acts_once_however_late_and_is_refused_with_another_command(service, dealer):
    assert send(dealer, BUY_IN, id="once").status_code == 200
    assert send(dealer, {"type": "take_table"}, id="idle").status_code == 200
    with service.store.transaction():
        for number in range(1100):
            service.command(c.ChangeDeck(reason="Routine"), author=DEALER, id=str(number))
    assert send(dealer, BUY_IN | {"seat": None}, id="once").status_code == 200
    other = send(dealer, BUY_IN | {"amount": 200_00}, id="once")
    assert (other.status_code, other.json()["why"], service.runner.table.tray.drop) == (
        409,
        "id_reused",
        100_00,
    )
    service.command(c.TakeTable(), author=RELIEF)
    assert send(dealer, {"type": "take_table"}, id="idle").json()["dealer"]["id"] == RELIEF.id


def test_a_changed_currency_takes_effect_with_the_closing(tmp_path):
    with hand_table(tmp_path) as service:
        service.command(c.BuyIn(amount=100_00), author=DEALER)
    with TableService(hand_table_config(tmp_path, currency="JPY")) as service:
        play_by_hand(service)
        assert (service.view().game.currency, service.runner.table.last_record.currency) == ("EUR", "EUR")
        service.command(c.CloseTable(count=OPENING_COUNT), author=DEALER, approver=SUPERVISOR)
        assert service.view().game.currency == "JPY"


def test_a_date_that_was_a_day_ahead_is_put_right_on_a_supervisors_word(timed):
    service, clock = timed
    clock[0] += 24 * HOUR_MS
    play_by_hand(service)
    clock[0] -= 24 * HOUR_MS - 1000
    play_by_hand(service)
    view = service.view(DEALER)
    assert view.news[0].text == "Play is booked to 2026-06-16, but the clock says 2026-06-15."
    assert view.menus[-1].actions[-1].id == "follow_clock"
    service.command(c.FollowClock(), author=DEALER, approver=SUPERVISOR)
    play_by_hand(service)
    assert (str(service.runner.table.last_record.day), service.view().news) == ("2026-06-15", ())
    with refused(Refusal, "the clock's already"):
        service.command(c.FollowClock(), author=SUPERVISOR)


def test_a_sign_in_made_under_a_wrong_date_expires_for_good(timed):
    service, clock = timed
    clock[0] += 24 * HOUR_MS
    token, caretaker = service.staff.sign_in(DEALER), Caretaker(service.runner)
    clock[0] -= HOUR_MS
    assert service.staff.person_for(token) == DEALER
    for clock[0] in (NOON_MS, NOON_MS + 24 * HOUR_MS):
        with refused(SignedOut, "Sign in first"):
            service.staff.person_for(token)
        caretaker.look_round()
