"""A list of chips, uploaded or pasted."""

import html
import re
from pathlib import Path

import pytest

from dealer_assist.pit.web.gate import MAX_LIST_BYTES
from tests.support.pit import visitor
from tests.support.tables import SUPERVISOR

CASES = Path(__file__).parents[1] / "files" / "chip-lists"
FIRST, SECOND = "E004015012340001", "E004015012340002"
NO_FILE = {"file": ("", b"")}


@pytest.fixture(scope="module")
def session(table):
    with visitor(table.url, SUPERVISOR) as session:
        yield session


def sent(session, files=NO_FILE, **fields):
    answer = session.post("/chips/import", data=fields, files=files)
    return answer.status_code, html.unescape(answer.text)


def hidden(page):
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page))


def test_a_file_is_checked_and_then_imported(table, session):
    files = {"file": ("lot.csv", (CASES / "windows-french.csv").read_bytes())}
    status, page = sent(session, files, check=True)
    assert (status, "Passed over the column 'Remarque'" in page) == (200, True)
    assert table.service.chips.chip(FIRST).status == "unknown"
    _, page = sent(session, **hidden(page))
    assert "Enrolled: 2. Known already: 0. Newly blocked: 1." in page and "kept" not in hidden(page)
    chips = [table.service.chips.chip(uid) for uid in (FIRST, SECOND)]
    assert [(chip.value, chip.status) for chip in chips] == [(50, "valid"), (500_00, "blocked")]


def test_refused_rows_come_back_with_the_field_that_settles_them(session):
    pasted = "UID\tValue\t<b>\r\nE004015012340009\t2,50\tx\r\n"
    refused = session.post("/chips/import", data={"pasted": pasted}, files=NO_FILE)
    assert (refused.status_code, "<b>\r" in refused.text, "'<b>'" in refused.text) == (422, False, False)
    assert "use “Columns to pass over” for '<b>'" in html.unescape(refused.text)
    assert pasted in html.unescape(refused.text)
    _, page = sent(session, pasted=pasted, ignored="<b>")
    assert "Enrolled: 1." in sent(session, pasted=pasted, ignored="<b>", **hidden(page))[1]
    assert sent(session)[0] == 422


def test_what_is_passed_over_is_shown_first_and_again_for_another_file(session):
    rows = "UID;Valeur;Statut;Remarque\n" + "E004015012340007;500 €;valide;série été\n" * 2000
    _, page = sent(session, {"file": ("lot.csv", rows.encode())})
    assert "Nothing is enrolled yet" in page and "'série été' (line 2)" in page
    other = {"file": ("lot.csv", rows.replace("série", "gestohlen").encode())}
    assert "Nothing is enrolled yet" in sent(session, other, **hidden(page))[1]
    assert "Enrolled: 1." in sent(session, **hidden(page))[1]


@pytest.mark.parametrize("size", [MAX_LIST_BYTES, 3 * MAX_LIST_BYTES])
def test_a_list_past_the_consoles_limit_gets_a_page_and_enrols_nothing(table, session, size):
    files = {"file": ("lot.csv", b"uid,value\nE004015012340008,5" + b"\n" * size)}
    answer = session.post("/chips/import", files=files, headers={"Accept": "text/html"})
    assert (answer.status_code, table.service.chips.chip("E004015012340008").status) == (413, "unknown")
    assert "<h1>" in answer.text and "lists of up to 750 KB, so nothing was enrolled" in answer.text
