import logging
import uuid
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from dealer_assist.audit.story import story_of
from dealer_assist.service.badges.touches import FRESH_S, LEASE_S
from dealer_assist.table import commands as c
from dealer_assist.table.badges import moves_money
from dealer_assist.table.format.events import SignedByBadge
from dealer_assist.table.format.registries import BadgeUse
from dealer_assist.table.refusals import NeedsApproval
from dealer_assist.view.alerts import alert_views
from dealer_assist.view.events import detail_of
from tests.support.badges import NUMBERS, Pad, Signing, badge_table, served
from tests.support.commands import run
from tests.support.floors import faults
from tests.support.http import client, send
from tests.support.tables import DEALER, MANAGER, OPENING_COUNT, PIN, RELIEF, SUPERVISOR, Engine

FILL = {"type": "fill", "count": {"2500": 4}}


def opened(folder, **settings):
    pad = Pad()
    with (
        badge_table(folder, pad, **settings) as service,
        served(service) as url,
        client(url, DEALER) as kiosk,
    ):
        events = []
        service.runner.listeners.append(events.extend)
        yield SimpleNamespace(pad=pad, service=service, url=url, kiosk=kiosk, events=events, folder=folder)


@pytest.fixture
def t(tmp_path):
    yield from opened(tmp_path)


@pytest.fixture
def lenient(tmp_path):
    yield from opened(tmp_path, controls={"pin_with_badge": []})


def an_alert(t):
    t.service.command(c.CallSupervisor(reason="A dispute"), author=DEALER)
    return Signing(t.kiosk, {"type": "acknowledge", "alert": max(t.service.runner.table.alerts)})


def by_badge(t):
    return [event.badge.alone for event in t.events if isinstance(event, SignedByBadge)]


def sign_in(t, person, pin=None):
    with client(t.url) as stranger:
        wait = {"wait": uuid.uuid4().hex}
        t.pad.wait(LEASE_S)
        stranger.post("/api/sign-in/wait", json=wait)
        t.pad.touch(NUMBERS[person])
        news = stranger.post("/api/sign-in/wait", json=wait).json()
        first, second = (
            stranger.post("/api/sign-in/badge", json=wait | {"secret": pin}).json() for _ in "12"
        )
    assert "token" not in second
    return news, first


def test_one_touch_acknowledges_an_alert_and_money_needs_the_pin_too(t):
    alert = an_alert(t)
    news = alert.touched(t.pad, SUPERVISOR)
    assert (news["name"], news["needs_pin"]) == (SUPERVISOR.name, False)
    assert (alert.send(), t.service.runner.table.alerts) == (None, {})

    fill = Signing(t.kiosk, FILL)
    assert fill.touched(t.pad, SUPERVISOR)["needs_pin"]
    assert fill.send() == "pin_needed"
    fill.touched(t.pad, SUPERVISOR)
    assert [fill.send("0000"), fill.send(PIN)] == ["wrong_pin", None]
    assert by_badge(t) == [True, False]


def test_a_touch_signs_only_what_waited_for_it_and_only_once(lenient):
    t, other = lenient, {"type": "fill", "count": {"2500": 5}}
    fill = Signing(t.kiosk, FILL)
    t.pad.touch(NUMBERS[SUPERVISOR])  # Before anything waits.
    assert (fill.news()["state"], fill.send()) == ("waiting", "touch_again")

    fill.touched(t.pad, SUPERVISOR)
    assert fill.send(command=other, seen=Signing(t.kiosk, other).seen) == "touch_again"
    assert fill.send(seen="") == "touch_again"
    with client(t.url, DEALER) as program:
        rival = Signing(program, FILL)
        assert rival.news()["state"] == "unavailable"
        rival.wait = fill.wait
        assert rival.send() == "touch_again"
    assert [fill.send(id="once"), fill.send(id="once"), fill.send()] == [None, None, "touch_again"]
    assert by_badge(t) == [True]


def test_a_touch_lapses_with_time_with_its_screen_and_with_the_table(t):
    alert = an_alert(t)
    alert.touched(t.pad, SUPERVISOR)
    for _ in range(int(FRESH_S / 3)):
        alert.news()
        t.pad.clock.sleep(3)
    assert (alert.news()["state"], alert.send()) == ("waiting", "touch_again")
    alert.touched(t.pad, SUPERVISOR)
    t.pad.clock.sleep(LEASE_S)
    assert alert.send() == "touch_again"
    alert.touched(t.pad, SUPERVISOR)
    send(t.kiosk, {"type": "enter_bets", "seat": 1, "amounts": {"ante": 1000, "blind": 1000}})
    assert (alert.send(), by_badge(t)) == ("touch_again", [])


def test_a_refused_request_cannot_come_again_once_the_table_has_moved_on(t):
    alert = an_alert(t)
    alert.touched(t.pad, SUPERVISOR)
    assert alert.send(id="late", version=0) == "moved_on"
    send(t.kiosk, {"type": "enter_bets", "seat": 1, "amounts": {"ante": 1000, "blind": 1000}})
    assert (alert.send(id="late"), by_badge(t)) == ("touch_again", [])


def test_a_refused_touch_leaves_the_reader_with_its_form(t):
    alert = an_alert(t)
    alert.touched(t.pad, DEALER)
    assert alert.send() == "own_act"
    with client(t.url, DEALER) as program:
        assert Signing(program, FILL).news()["state"] == "unavailable"


def test_rank_lock_outs_and_disabled_accounts_hold(t):
    alert = an_alert(t)
    alert.touched(t.pad, DEALER)
    assert alert.send() == "own_act"
    alert.touched(t.pad, SUPERVISOR)
    assert [alert.send("0000") for _ in range(5)] == ["wrong_pin"] * 5
    assert [alert.send(PIN), alert.send()] == ["locked_out"] * 2
    t.service.staff.set_secret(SUPERVISOR.id, PIN)
    t.service.staff.disable(SUPERVISOR.id)  # After the touch.
    assert alert.send() == "wrong_pin"
    assert alert.touched(t.pad, SUPERVISOR)["message"] == "That is no valid staff badge."


def test_trying_numbers_ends_signatures_by_badge_alone(t):
    alert, seated = an_alert(t), []
    t.service.on_card.append(lambda number: number == "700123" and not seated.append(number))
    for number in ["700123"] * 5 + ["5551", "5552", "5553", "5554"]:
        alert.news()
        t.pad.touch(number)
    assert (alert.touched(t.pad, SUPERVISOR)["needs_pin"], len(seated)) == (False, 5)
    t.pad.touch("5555")
    assert alert.touched(t.pad, SUPERVISOR)["needs_pin"]
    assert [alert.send(), alert.send(PIN)] == ["pin_needed", None]


def test_a_blocked_badge_signs_nothing_and_alerts_the_pit_alone(t):
    alert, cards = an_alert(t), []
    t.service.on_card.append(cards.append)
    alert.touched(t.pad, SUPERVISOR)
    [badge] = t.service.staff.badges.block(SUPERVISOR.id, "Lost", MANAGER)
    assert alert.send() == "wrong_pin"
    assert alert.touched(t.pad, SUPERVISOR)["message"] == "That badge is blocked."
    assert next(alert_views(t.service.runner.table)).text == (
        f"A blocked badge touched the reader: badge {badge.id} of Test Supervisor (201), "
        "blocked for this reason: Lost"
    )
    for person in (DEALER, MANAGER):
        assert ([each.kind for each in t.service.view(person).alerts], cards) == (["supervisor_called"], [])
    assert send(t.kiosk, alert.command, SUPERVISOR).is_success


def test_a_sign_in_needs_the_pin_by_default(t):
    news, answer = sign_in(t, DEALER)
    assert (news["needs_pin"], answer["why"]) == (True, "pin_needed")
    assert sign_in(t, DEALER, PIN)[1]["person"]["id"] == DEALER.id


def test_a_badge_alone_signs_in_no_more_than_a_dealer_and_only_until_it_is_blocked(lenient):
    t = lenient
    assert sign_in(t, MANAGER)[1]["why"] == "pin_needed"
    token = {"Authorization": f"Bearer {sign_in(t, DEALER)[1]['token']}"}
    assert t.kiosk.get("/api/me", headers=token).is_success
    t.service.staff.badges.block(DEALER.id, "Lost", SUPERVISOR)
    assert [t.kiosk.get("/api/me", headers=each).status_code for each in (token, None)] == [401, 200]


def test_pins_work_while_the_reader_is_down(t):
    alert = an_alert(t)
    t.pad.wire.unplug()
    t.pad.wait()
    assert alert.news()["message"] == "The badge reader is out of order."
    assert send(t.kiosk, alert.command, SUPERVISOR).is_success


def test_no_number_is_kept_or_shown_anywhere(t, caplog):
    caplog.set_level(logging.DEBUG)
    said, new, stranger = [], "0016180339", "0014142135"
    with client(t.url, MANAGER) as manager, ThreadPoolExecutor() as pool:
        for session in (t.kiosk, manager):
            session.event_hooks["response"].append(lambda answer: said.append(answer.read()))
        enrolling = pool.submit(manager.post, "/api/badges", json={"holder": RELIEF.id, "table": "T1"})
        while not (enrolling.done() or t.service.touches._live()):
            pass
        t.pad.touch(new)
        assert enrolling.result().json()["name"] == RELIEF.name
        for holder in (DEALER.id, "nobody", 7):
            assert manager.post("/api/badges", json={"holder": holder, "number": new}).is_error
        assert manager.post("/api/badges/block", json={"id": new, "reason": "Lost"}).is_error
        manager.post("/api/badges/block", json={"id": RELIEF.id, "reason": "Lost"})
        alert = an_alert(t)
        for number in (new, stranger):
            alert.news()
            t.pad.touch(number)
        alert.touched(t.pad, SUPERVISOR)
        assert alert.send() is None
        sign_in(t, DEALER, PIN)
        for path in ("/api/badges", "/api/view", "/api/badges/reach"):
            assert manager.get(path).is_success
    journal = t.service.config.journal
    said += (run(command, "--db", journal).stdout.encode() for command in ("verify", "export"))
    files = [path.read_bytes() for path in t.folder.rglob("*") if path.is_file()]
    everything = b"".join([*said, *files, caplog.text.encode()])
    assert b"signed_by_badge" in everything
    for number in (*NUMBERS.values(), new, stranger):
        assert number.lstrip("0").encode() not in everything
    with t.service.store.reading() as db:
        entries = " ".join(body for (body,) in db.execute("SELECT body FROM journal"))
    for badge in t.service.staff.badges.all():
        assert not any(
            part in entries or part.encode() in b"".join(said) for part in badge.secret_hash.split("$")
        )


def test_what_moves_money_follows_from_rows_and_terms():
    engine = Engine()
    engine.do(c.CallSupervisor(reason="A dispute"))

    def verdict(command):
        with pytest.raises(NeedsApproval) as needed:
            engine.do(command)
        return moves_money(command, needed.value.shown.terms)

    assert not verdict(c.Acknowledge(alert=max(engine.table.alerts)))
    assert not verdict(c.ChangeLimits(ante_min=10_00, ante_max=100_00, side_min=1_00, side_max=50_00))
    assert verdict(c.Credit(count={5_00: 1}))
    assert verdict(c.BuyIn(amount=30_000_00))
    assert verdict(c.CloseTable(count=OPENING_COUNT))
    engine.bet(1, ante=10, blind=10)
    engine.tap()
    assert verdict(c.VoidRound(reason="Misdeal"))
    assert verdict(c.CardsByHand())
    with pytest.raises(NeedsApproval, match="pin_needed") as needed:
        engine.do(c.VoidRound(reason="Misdeal"), approver=SUPERVISOR, badge=BadgeUse(id="T1-1", alone=True))
    assert (needed.value.approver, needed.value.why) == ("supervisor", "pin_needed")


def test_a_round_and_a_closing_that_were_signed_by_badge_say_so_and_verify():
    engine, badge = Engine(), BadgeUse(id="T1-1", alone=False)
    engine.bet(1, ante=10, blind=10)
    engine.tap()
    engine.do(c.VoidRound(reason="Misdeal"), approver=SUPERVISOR, badge=badge)
    engine.chips = {}
    engine.do(c.CloseTable(count=OPENING_COUNT), approver=SUPERVISOR, badge=badge)
    with engine.recorder.store.reading() as db:
        [step] = (step for step in story_of(db, "T1", 1).steps if step.kind == "signed_by_badge")
    assert (step.approver, detail_of(step.event, None)) == (SUPERVISOR.id, "By badge T1-1 and PIN.")
    assert faults(engine.recorder.store.path) == []
