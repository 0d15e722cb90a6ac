"""Who gets in, and what is turned away."""

import re
from contextlib import ExitStack

import pytest
from fastapi.openapi.utils import get_openapi
from pydantic import ValidationError

from dealer_assist.files.pit_section import PitConfig
from dealer_assist.pit.app import pit_app
from dealer_assist.pit.journal_file import journal_file
from dealer_assist.pit.source import TablePit
from dealer_assist.pit.web import gate as guard
from tests.support.pit import certificate, served, visitor
from tests.support.tables import AUDITOR, DEALER, MANAGER, PIN, SUPERVISOR

DOORS = {"/sign-in", "/sign-out", "/pit/api/sign-in", "/pit/api/sign-out", "/pit/api/me"}
# Values that a route refuses only after it has admitted the caller, so that the walk changes nothing.
NOTHING = {"table": "none", "number": "1", "shift": "1", "name": "none", "id": "none", "staff_id": "none"}
NOTHING |= {"seat": "1", "keeper": "none", "meter": "none"}


def routes(table):
    pages = get_openapi(
        title="Pages", version="1", routes=pit_app(TablePit(table.service), PitConfig()).routes
    )
    with visitor(table.url) as session:
        programs = session.get("/pit/api/openapi.json").json()
    for prefix, schema in (("", pages), ("/pit", programs)):
        for path, methods in schema["paths"].items():
            yield from ((method.upper(), prefix + path) for method in methods if prefix + path not in DOORS)


def admitted(method, path, writable):
    if "/staff" in path or path.startswith("/meters/") or path.endswith(("/lift", "/erase")):
        return {"manager"} if writable else set()
    if path == "/chips/import" or (
        method == "POST" and not path.endswith(("/proof", "/players/find", "/language"))
    ):
        return {"supervisor", "manager"} if writable else set()
    return {"auditor", "supervisor", "manager"}


@pytest.mark.parametrize("writable", [True, False])
def test_every_route_with_each_role_and_with_none(table, writable):
    walked = list(routes(table))
    assert len(walked) > 35
    with ExitStack() as opened:
        journal = table.service.config.journal
        pit = TablePit(table.service) if writable else opened.enter_context(journal_file(journal))
        url = opened.enter_context(served(pit))
        for person in (None, DEALER, AUDITOR, SUPERVISOR, MANAGER):
            session = opened.enter_context(visitor(url, person))
            if person == DEALER:  # As if they had made a cookie of the token that the kiosk gets.
                session.cookies[f"pit-{session.base_url.port}"] = session.headers["Authorization"].split()[1]
            for method, path in walked:
                answer = session.request(method, path.format(**NOTHING))
                assert answer.status_code < 500, (path, answer.text)
                if person is None:
                    assert answer.status_code == 401 or answer.headers["location"].startswith("/sign-in"), (
                        path
                    )
                else:
                    assert answer.status_code != 401 and "/sign-in" not in answer.headers.get("location", "")
                    allowed = person.role in admitted(method, path, writable)
                    assert (answer.status_code != 403) == allowed, (person.role, method, path)


def test_a_dealer_and_a_wrong_pin_get_no_cookie(table):
    with visitor(table.url) as session:
        for id, secret, why in (
            (DEALER.id, PIN, "is for supervisors"),
            (AUDITOR.id, "0000", "Wrong id or PIN"),
        ):
            answer = session.post("/sign-in", data={"id": id, "secret": secret})
            assert why in answer.text and "set-cookie" not in answer.headers


@pytest.mark.parametrize("then", ["//other.invalid", "/\\other.invalid", "https://other.invalid", "/\t/x"])
def test_signing_in_leads_only_within_the_console(table, then):
    with visitor(table.url) as session:
        answer = session.post("/sign-in", data={"id": AUDITOR.id, "secret": PIN, "then": then})
        assert answer.headers["location"] == "/"


def test_requests_from_elsewhere_change_nothing(table):
    with visitor(table.url, SUPERVISOR) as session:
        head = table.service.runner.recorder.head
        del session.headers["Origin"]
        for headers in (
            {},
            {"Origin": "null"},
            {"Origin": "http://127.0.0.1:1"},
            {"Sec-Fetch-Site": "same-site"},
            {"Origin": table.url, "Sec-Fetch-Site": "cross-site"},
        ):
            assert session.post("/rounds/T1/1/review", headers=headers).status_code == 403
        embedded = {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}
        assert session.get("/", headers=embedded).status_code == 403
        assert session.get("/", headers={"Host": "other.invalid"}).status_code == 400
        assert table.service.runner.recorder.head == head

        assert session.post("/rounds/T1/1/review", headers={"Origin": table.url}).status_code == 303
        del session.headers["Authorization"]
        assert session.get("/pit/api/tables").status_code == 401  # The cookie does not open the API.


def test_answers_forbid_framing_outside_loads_and_caching(table):
    with visitor(table.url) as session:
        for path in ("/sign-in", "/no-such-page", "/pit/api/tables"):
            headers = session.get(path).headers
            assert re.fullmatch(r"([a-z-]+ '(none|self)'(; )?)+", headers["content-security-policy"])
            assert "frame-ancestors 'none'" in headers["content-security-policy"]
            assert headers["cache-control"] == "no-store"


def test_limits_of_size_and_rate(table, monkeypatch):
    monkeypatch.setattr(guard, "SIGN_INS_PER_S", 0)
    monkeypatch.setattr(guard, "REQUESTS_PER_S", 0)
    monkeypatch.setattr(guard, "REQUEST_BURST", 30)
    with served(TablePit(table.service)) as url, visitor(url) as session:
        assert session.get("/find", params={"chip": "0" * guard.MAX_URL_BYTES}).status_code == 414
        assert session.post("/sign-in", data={"id": "x" * guard.MAX_REQUEST_BYTES}).status_code == 413
        statuses = [session.post("/sign-in").status_code for _ in range(guard.SIGN_IN_BURST)]
        assert statuses == [422] * (guard.SIGN_IN_BURST - 1) + [429]
        assert [session.get("/sign-in").status_code for _ in range(10)] == [200] * 9 + [429]
        askers = {
            "text/html": {"Accept": "text/html"},
            "text/plain": {"X-Pit-Script": "1"},
            "application/json": {},
        }
        for kind, headers in askers.items():
            for path, words in (("/", "Too many requests"), ("/" * 5000, "address is too long")):
                answer = session.get(url + path, headers=headers)
                assert answer.headers["content-type"].startswith(kind)
                assert words in answer.text


def test_any_address_but_loopback_requires_tls(tmp_path):
    files = {name: path.name for name, path in certificate(tmp_path).items()}

    def config(**section):
        return PitConfig.model_validate(section, context={"folder": tmp_path})

    assert config(host="0.0.0.0", names=["Pit.Example"], **files).allowed_hosts >= {"pit.example"}
    for section, fault in (
        ({"host": "0.0.0.0", "names": ["pit"]}, "TLS is required"),
        ({"host": "192.0.2.1"}, "TLS is required"),
        ({"host": "0.0.0.0", **files}, "list the names"),
        ({"key": "pit.key"}, "go together"),
        (files | {"key": "absent"}, "no such file"),
        (files | {"key": "pit.pem"}, "PEM pair"),
    ):
        with pytest.raises(ValidationError, match=fault):
            config(**section)
