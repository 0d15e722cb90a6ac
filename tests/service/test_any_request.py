"""Every route of the table API and the console, driven from their own schemas."""

import json
import os
import uuid
from random import Random

import pytest
from fastapi.openapi.utils import get_openapi

from dealer_assist.app.serving import running
from dealer_assist.files.pit_section import PitConfig
from dealer_assist.pit.app import pit_app
from dealer_assist.pit.source import TablePit
from dealer_assist.pit.web import gate
from tests.support.journals import faults_in
from tests.support.pit import visitor, write_history
from tests.support.schemas import Requests
from tests.support.tables import AUDITOR, DEALER, MANAGER, PIN, hand_table, play_by_hand

# Each field always gets a lone surrogate or a huge number. With AWKWARD=1 it gets every awkward value.
AWKWARD = float(os.environ.get("AWKWARD", 0.02))
KNOWN = {
    "table": "T1",
    "staff_id": AUDITOR.id,
    "id": AUDITOR.id,
    "secret": PIN,
    "uid": "E004010000000001",
    "uids": ["E004010000000001"],
    "values": {"E004010000000001": 500},
    "once": "0" * 32,
    "seen": "",
    "name": "exceptions",
    "approver": None,
    "badge": None,
    "wait": "0" * 32,
    "holder": AUDITOR.id,
    "ask_pit": True,
    "card": "Ks",
    "place": "board.1",
    "amounts": {"ante": 10_00},
    "amount": 500,
}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("requests")
    write_history(folder / "journal.db", 3)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gate.Allowance, "take", lambda self, client: True)
        with hand_table(folder) as service, running(service) as url:
            play_by_hand(service)
            yield service, url


def documents(service, url):
    with visitor(url) as session:
        pages = get_openapi(title="Pages", version="", routes=pit_app(TablePit(service), PitConfig()).routes)
        api, console = (session.get(path).json() for path in ("/openapi.json", "/pit/api/openapi.json"))
    return {"table": ("", api), "console": ("/pit", console), "pages": ("", pages)}


def as_a_new_command(content, service):
    body = json.loads(content)
    body["id"] = uuid.uuid4().hex if body["id"] == KNOWN["id"] else body["id"]
    if body.get("version") == 1:
        body["version"] = service.runner.table.version
    return json.dumps(body)


@pytest.mark.parametrize("app", ["table", "console", "pages"])
def test_no_request_is_answered_with_a_fault_of_the_program(table, app):
    service, url = table
    prefix, document = documents(service, url)[app]
    requests, taken = Requests(document, KNOWN, Random(app), AWKWARD), 0
    with visitor(url, MANAGER) as manager, visitor(url, DEALER) as dealer, visitor(url, MANAGER) as leaver:
        for method, path, operation in requests.operations():
            if path.endswith("/stream"):  # It never ends, and takes nothing.
                continue
            session = dealer if path == "/api/commands" else leaver if "sign-" in path else manager
            for arguments in requests.variants(prefix + path, operation):
                if path.endswith("/commands"):
                    arguments["content"] = as_a_new_command(arguments["content"], service)
                answer = session.request(method, **arguments)
                assert answer.status_code < 500, (method, arguments)
                taken += answer.status_code < 400
    assert taken > len(document["paths"])
    with visitor(url, MANAGER) as session:
        assert [session.get(page).status_code for page in ("/", "/proof", "/api/view")] == [200] * 3
    assert faults_in(service.config.journal) == []


def test_half_a_character_is_refused_however_it_is_spelt(table):
    signed = {"id": "a", "command": {"type": "fill", "count": {"500": 1}}}
    signed["approver"] = {"id": MANAGER.id, "secret": "\ud800"}
    part = '--b\r\nContent-Disposition: form-data; name="heads"\r\n\r\n+2AA-\r\n--b--\r\n'
    with visitor(table[1], MANAGER) as session:
        for path, media_type, content in (
            ("/api/commands", "application/json", json.dumps(signed)),
            ("/pit/api/proof", "application/json", '{"heads": ["\ud800"]}'.encode("utf-16", "surrogatepass")),
        ):
            answer = session.post(path, content=content, headers={"Content-Type": media_type})
            assert (answer.status_code, "half a character" in answer.text) == (422, True), path
        form = {"Content-Type": "multipart/form-data; boundary=b; charset=utf-7"}
        assert session.post("/proof", content=part, headers=form, follow_redirects=True).status_code == 200
