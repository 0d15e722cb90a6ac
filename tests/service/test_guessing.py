"""Guessing a PIN is slow, is seen, and gets in nobody else's way."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dealer_assist.app.serving import running
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.registries import guessing
from dealer_assist.registries.guessing import ENTRY_BURST, ENTRY_EVERY_MS, MANY
from dealer_assist.registries.lock_outs import FORGIVEN_AFTER_MS, MAX_FAILURES
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import PinSource
from dealer_assist.table.refusals import SignedOut
from dealer_assist.view.alerts import alert_views
from tests.support.http import client, send
from tests.support.journals import entries_of, faults_in
from tests.support.pit import visitor
from tests.support.tables import AUDITOR, DEALER, MANAGER, NOON_MS, PIN, RELIEF, SUPERVISOR, hand_table

KIOSK, CONSOLE = PinSource(door="api", user=DEALER.id), PinSource(door="console")
FILL = {"type": "fill", "count": {"500": 20}}


@pytest.fixture
def service(tmp_path):
    """Its clock stands still."""
    with hand_table(tmp_path) as service:
        service.staff.authenticate(DEALER.id, PIN)
        let_pass(service, 0)
        yield service


def let_pass(service, ms):
    then = service.runner.now_ms() + ms
    service.runner.now_ms = lambda: then


def guess(service, staff_id=SUPERVISOR.id, source=KIOSK, pin="0000"):
    """The minutes to wait, or 0 if it was taken as wrong."""
    with pytest.raises(SignedOut) as refusal:
        service.staff.authenticate(staff_id, pin, source)
    return refusal.value.facts.get("count", 0)


def recorded(service):
    entries = entries_of(service.store.path, "WHERE kind = 'registry_changed' ORDER BY id")
    return [guesses for entry in entries if (guesses := entry.event().guesses)]


def alerts(service):
    return [alert.text for alert in alert_views(service.runner.table)]


def test_wrong_pins_between_real_approvals_are_recorded_and_add_up(service):
    for _ in range(MAX_FAILURES):
        assert service.staff.authenticate(SUPERVISOR.id, PIN, KIOSK) == SUPERVISOR and not alerts(service)
        assert guess(service) == 0
    assert guess(service, pin=PIN) == 5
    assert alerts(service) == [
        "Somebody may be guessing PINs: wrong ones locked out Test Supervisor (201) "
        "at the kiosk or program of Test Dealer"
    ]
    assert not service.view(DEALER).alerts  # Who may be the guesser.
    with service.store.reading() as db:
        rows = [row.cells for row in report(db, "exceptions", Scope()).rows]
    assert [row["detail"] for row in rows if row["kind"] == "wrong_pins"] == [
        "1 for 201 (locked out), at the kiosk or program of 101",
        *["1 for 201, at the kiosk or program of 101"] * 4,
    ]
    assert faults_in(service.store.path) == []


def test_lock_outs_grow_outlast_a_restart_and_end_with_a_new_pin(service):
    for _ in range(MAX_FAILURES - 1):
        guess(service)
    for minutes in (5, 10, 20, 40, 60, 60):
        let_pass(service, 3_600_000)
        if minutes == 60:  # By now the first is forgiven.
            guess(service)
            let_pass(service, 3_600_000)
        assert (guess(service), guess(service)) == (0, minutes)
    assert len(alerts(service)) == 1
    service.close()
    with TableService(service.config) as again:
        again.runner.now_ms = service.runner.now_ms
        assert guess(again, pin=PIN) == 60
        again.staff.set_secret(SUPERVISOR.id, "9999", MANAGER)
        assert again.staff.lock_outs() == {} and again.staff.authenticate(SUPERVISOR.id, "9999", KIOSK)


def test_a_slip_now_and_then_locks_nobody_out(service):
    for _ in range(12):
        assert (guess(service), guess(service)) == (0, 0)
        let_pass(service, 2 * FORGIVEN_AFTER_MS)
    assert alerts(service) == []


def test_a_clock_that_is_set_back_lengthens_no_lock_out(service):
    for _ in range(MAX_FAILURES):
        guess(service)
    service.runner.now_ms = lambda: NOON_MS - 10**11
    assert service.staff.lock_outs() == {} and service.staff.authenticate(SUPERVISOR.id, PIN, KIOSK)


def test_guesses_side_by_side_do_not_outrun_the_lock_out(service):
    with ThreadPoolExecutor(12) as threads:
        assert list(threads.map(lambda _: guess(service), range(24))).count(0) == MAX_FAILURES


def test_a_flood_is_counted_in_full_in_a_few_entries_and_one_alert(service):
    crowd = [Person(id=f"d{number}", name="Dealer", role="dealer") for number in range(15)]
    for person in crowd:
        service.staff.add(person, PIN)
    for person in crowd * 8:
        guess(service, person.id, CONSOLE)
        guess(service, "a-pin-as-id", CONSOLE)
    assert len(recorded(service)) == ENTRY_BURST
    let_pass(service, ENTRY_EVERY_MS)
    service.staff.guessing.record()
    entries = recorded(service)
    assert (len(entries), len(alerts(service))) == (ENTRY_BURST + 1, 1)
    assert sum(wrong.count for each in entries for wrong in each.wrong) == 15 * MAX_FAILURES
    assert sum(each.unchecked for each in entries) == 15 * (16 - MAX_FAILURES)
    assert not entries_of(service.store.path, "WHERE instr(body, 'a-pin-as-id')")


def test_unknown_ids_raise_an_alert_that_does_not_come_straight_back(service):
    for _ in range(MANY + 1):
        guess(service, "nobody", CONSOLE)
    assert alerts(service) == [
        "Somebody may be guessing PINs: 20 failed attempts at the console, on an unknown device"
    ]
    service.command(c.Acknowledge(alert=max(service.runner.table.alerts)), author=SUPERVISOR)
    with running(service):
        for _ in range(2 * MANY):
            guess(service, "nobody", CONSOLE)
        assert len(recorded(service)) == 2
    assert [each.unchecked for each in recorded(service)] == [1, MANY, 2 * MANY] and not alerts(service)


def test_guesses_from_elsewhere_stop_nobody_at_the_kiosk_or_a_known_browser(service):
    wrong, right = ({"id": SUPERVISOR.id, "secret": secret} for secret in ("0000", PIN))
    with (
        running(service) as url,
        client(url, DEALER) as kiosk,
        client(url, AUDITOR) as insider,
        client(url) as stranger,
        visitor(url, MANAGER) as tablet,
        visitor(url) as browser,
    ):
        stranger.cookies["known"] = f"{DEALER.id}:{'0' * 64}"
        for _ in range(MAX_FAILURES):
            stranger.post("/api/sign-in", json=wrong)
            browser.post("/sign-in", data=wrong)
            insider.post("/api/commands", json={"id": "x", "command": FILL, "approver": wrong})
        assert stranger.post("/api/sign-in", json=right).json()["why"] == "locked_out"
        assert browser.post("/pit/api/sign-in", json=right).json()["why"] == "locked_out"
        assert send(insider, FILL, SUPERVISOR).json()["why"] == "locked_out"
        assert tablet.get("/staff").text.count("Locked out until") == len(alerts(service)) == 3

        assert send(kiosk, FILL, SUPERVISOR).status_code == 200
        assert kiosk.post("/api/sign-in", json=right).status_code == 200
        assert tablet.post("/sign-in", data=right).status_code == 303


def test_a_guesser_at_the_kiosk_leaves_the_dealer_the_pit_and_other_signers(service):
    for _ in range(MAX_FAILURES):
        guess(service)
    with running(service) as url, client(url, DEALER) as kiosk, visitor(url, SUPERVISOR) as pit:
        assert "Too many wrong PINs here" in send(kiosk, FILL, SUPERVISOR).json()["message"]
        [ask] = send(kiosk, FILL, ask_pit=True).json()["asks"]
        answer = {"id": "a", "command": {"type": "answer_ask", "ask": ask["id"], "approve": True}}
        assert pit.post("/pit/api/tables/T1/commands", json=answer).status_code == 204
        assert send(kiosk, FILL, MANAGER).status_code == 200


@pytest.mark.parametrize("path", ["/api/sign-in", "/api/commands"])
def test_more_guesses_than_the_server_has_threads_hold_up_no_tap(service, monkeypatch, path):
    wrong, crowd = {"id": "nobody", "secret": "0000"}, 45
    body = wrong if "sign-in" in path else {"id": "x", "command": FILL, "approver": wrong}
    sent, release = threading.Semaphore(0), threading.Event()
    monkeypatch.setattr(guessing.Guessing, "_pass_over", lambda *_: release.wait(60))

    def note_sent(name, info):
        if name == "http11.send_request_body.complete":
            sent.release()

    with (
        running(service) as url,
        client(url, DEALER) as kiosk,
        client(url, RELIEF) as guesser,
        ThreadPoolExecutor(crowd) as threads,
    ):
        try:
            for _ in range(crowd):
                threads.submit(guesser.post, path, json=body, extensions={"trace": note_sent})
            assert all(sent.acquire(timeout=60) for _ in range(crowd))
            kiosk.timeout = 20
            assert send(kiosk, FILL, SUPERVISOR).status_code == 200
        finally:
            release.set()
