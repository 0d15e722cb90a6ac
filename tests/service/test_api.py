"""The table API over real HTTP."""

import json
import re

import pytest

from dealer_assist.app.serving import running
from dealer_assist.table.commands import CallSupervisor
from tests.support.http import client, send
from tests.support.tables import AUDITOR, DEALER, MANAGER, RELIEF, SUPERVISOR, hand_table, play_by_hand

BUY_IN = {"type": "buy_in", "amount": 100_00}
FILL = {"type": "fill", "count": {"500": 20}}


@pytest.fixture
def service(tmp_path):
    with hand_table(tmp_path) as service:
        yield service


@pytest.fixture
def url(service):
    with running(service) as url:
        yield url


def last_entry(service):
    with service.store.reading() as db:
        return db.execute("SELECT kind, author, approver FROM journal ORDER BY id DESC LIMIT 1").fetchone()


def test_a_retried_command_acts_once_also_after_a_restart(tmp_path):
    with hand_table(tmp_path) as service, running(service) as url, client(url, DEALER) as dealer:
        assert [send(dealer, BUY_IN, id="once").status_code for _ in range(2)] == [200, 200]
        headers = dealer.headers
    with type(service)(service.config) as service, running(service) as url, client(url) as dealer:
        dealer.headers = headers
        assert send(dealer, BUY_IN, id="once").status_code == 200
        assert service.runner.table.tray.drop == 100_00


def test_a_command_for_another_step_is_stale(url):
    with client(url, DEALER) as dealer:
        answer = send(dealer, {"type": "tap"}, version=0)
        assert (answer.status_code, answer.json()["code"]) == (409, "stale")
        assert send(dealer, {"type": "tap"}, version=None).status_code == 422


def test_an_approval_bears_both_names_and_a_wrong_pin_leaves_the_dealer_signed_in(service, url):
    with client(url, DEALER) as dealer:
        assert send(dealer, FILL).json()["approver"] == "supervisor"
        body = {"id": "a", "command": FILL, "approver": {"id": SUPERVISOR.id, "secret": "0000"}}
        answer = dealer.post("/api/commands", json=body)
        assert (answer.status_code, answer.json()["message"]) == (403, "Wrong id or PIN.")
        assert send(dealer, FILL, SUPERVISOR).status_code == 200
    assert last_entry(service) == ("tray_filled", DEALER.id, SUPERVISOR.id)


def test_the_pit_approves_from_afar_in_the_dealers_name(service, url):
    with client(url, DEALER) as dealer, client(url, SUPERVISOR) as pit:
        [ask] = send(dealer, FILL, ask_pit=True).json()["asks"]
        assert ask["text"] == "Fill: 100 (20 × 5). Fills this shift: 0 → 100"
        assert send(pit, {"type": "answer_ask", "ask": ask["id"], "approve": True}).json()["asks"] == []
    assert last_entry(service) == ("tray_filled", DEALER.id, SUPERVISOR.id)


@pytest.mark.parametrize(
    "command",
    [
        {"type": "chips_counted", "stacks": []},
        {"type": "buy_in", "amount": -5},
        {"type": "buy_in", "amount": 1.5},
        {"type": "call_supervisor", "reason": " "},
        {"type": "call_supervisor", "reason": "\ud800"},
        {"type": "enter_card", "place": "board.1", "card": "Zz"},
    ],
)
def test_a_bad_command_is_named_and_changes_nothing(service, url, command):
    with client(url, DEALER) as dealer:
        head = service.runner.recorder.head
        body = json.dumps({"id": "a", "version": service.runner.table.version, "command": command})
        answer = dealer.post("/api/commands", content=body, headers={"Content-Type": "application/json"})
    assert (answer.status_code, answer.json()["code"], service.runner.recorder.head) == (422, "invalid", head)


def test_oversized_deep_and_misaddressed_requests_are_refused(url):
    with client(url, DEALER) as dealer:
        as_json = {"Content-Type": "application/json"}
        assert dealer.post("/api/commands", content=b" " * 300_000, headers=as_json).status_code == 413
        assert dealer.post("/api/commands", content=b"[" * 100_000, headers=as_json).status_code in (400, 422)
        assert dealer.get("/api/view", headers={"Host": "casino.example"}).status_code == 400


def test_the_stream_follows_the_table_and_ends_with_the_sign_in(service, url):
    with client(url, DEALER) as dealer, dealer.stream("GET", "/api/stream") as stream:
        views = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))
        assert next(views)["alerts"] == []
        service.command(CallSupervisor(reason="<b>Dispute</b>"), author=DEALER)
        assert next(views)["alerts"][0]["text"] == "The dealer calls the supervisor: <b>Dispute</b>"
        dealer.post("/api/sign-out")
        assert list(views) == []


def test_the_last_rounds_can_be_recalled(service, url):
    play_by_hand(service)
    play_by_hand(service)
    with client(url, DEALER) as dealer:
        rounds = dealer.get("/api/rounds/recent").json()
    assert [(each["number"], each["felt"]["seats"][0]["payout"]["net"]) for each in rounds] == [
        (2, 50_00),
        (1, 50_00),
    ]


# The lowest role that each route lets in. A route that is not listed here fails the walk.
ROUTES = {
    "POST /api/sign-in": None,
    "POST /api/sign-in/wait": None,
    "POST /api/sign-in/badge": None,
    "GET /api/welcome": None,
    "GET /api/display": None,
    "GET /api/display/stream": None,
    "GET /api/me": "auditor",
    "POST /api/me/language": "auditor",
    "GET /api/view": "auditor",
    "GET /api/stream": "auditor",
    "GET /api/rounds/recent": "auditor",
    "GET /api/tray": "auditor",
    "POST /api/commands": "dealer",
    "GET /api/staff": "manager",
    "POST /api/staff": "manager",
    "POST /api/staff/{staff_id}/secret": "manager",
    "POST /api/staff/{staff_id}/disable": "manager",
    "POST /api/staff/{staff_id}/enable": "manager",
    "POST /api/staff/{staff_id}/change": "manager",
    "GET /api/staff/reach": "manager",
    "POST /api/commands/wait": "auditor",
    "GET /api/badges": "manager",
    "POST /api/badges": "manager",
    "POST /api/badges/unblock": "manager",
    "POST /api/badges/block": "supervisor",
    "GET /api/badges/reach": "supervisor",
    "GET /api/chips/reach": "supervisor",
    "GET /api/chips/felt": "supervisor",
    "POST /api/chips": "supervisor",
    "POST /api/chips/block": "supervisor",
    "POST /api/chips/unblock": "supervisor",
    "POST /api/players/find": "auditor",
    "GET /api/players/reach": "auditor",
    "GET /api/players/{number}": "auditor",
    "POST /api/players": "supervisor",
    "POST /api/players/{number}/bar": "supervisor",
    "POST /api/players/{number}/lift": "manager",
    "POST /api/players/{number}/erase": "manager",
    "POST /api/sign-out": "auditor",
}


@pytest.mark.parametrize("person", [None, AUDITOR, RELIEF, SUPERVISOR, MANAGER], ids=lambda p: p and p.role)
def test_every_route_with_each_role_and_with_none(url, person):
    body = {"id": "walk", "command": {"type": "call_supervisor", "reason": "Walk"}}
    with client(url, person) as caller:
        paths = caller.get("/openapi.json").json()["paths"]
        assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == ROUTES.keys()
        for route, role in ROUTES.items():
            method, path = re.sub(r"\{.*\}", "none", route).split()
            with caller.stream(method, path, json=body) as answer:
                refusal = answer.status_code if answer.status_code in (401, 403) else None
            # A dealer is not told who is barred.
            hidden = path.startswith("/api/players") and person == RELIEF
            allowed = person and role and person.at_least(role) and not hidden
            assert refusal == (None if allowed or not role else 403 if person else 401), route
