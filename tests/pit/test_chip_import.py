"""A list of chips, uploaded or pasted."""

import html
from pathlib import Path

import pytest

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


def test_a_file_is_checked_and_then_imported(table, session):
    files = {"file": ("lot.csv", (CASES / "windows-french.csv").read_bytes())}
    status, page = sent(session, files, check=True)
    assert (status, "Passed over the column 'Remarque'" in page) == (200, True)
    assert table.service.chips.chip(FIRST).status == "unknown"
    assert "Enrolled: 2. Known already: 0. Newly blocked: 1." in sent(session, files)[1]
    chips = [table.service.chips.chip(uid) for uid in (FIRST, SECOND)]
    assert [(chip.value, chip.status) for chip in chips] == [(50, "valid"), (500_00, "blocked")]


def test_refused_rows_come_back_with_the_field_that_settles_them(session):
    pasted = "UID\tValue\t<b>\r\nE004015012340009\t2,50\tx\r\n"
    refused = session.post("/chips/import", data={"pasted": pasted}, files=NO_FILE)
    assert (refused.status_code, "<b>\r" in refused.text, "'<b>'" in refused.text) == (422, False, False)
    assert "use “Columns to pass over” for '<b>'" in html.unescape(refused.text)
    assert pasted in html.unescape(refused.text)
    assert "Enrolled: 1." in sent(session, pasted=pasted, ignored="<b>")[1]
    assert sent(session)[0] == 422


def test_a_list_past_the_consoles_limit_enrols_nothing(table, session):
    rows = "uid,value\n" + "E004015012340008,5\n" * 4000
    status, _ = sent(session, {"file": ("lot.csv", rows.encode())})
    assert (status, table.service.chips.chip("E004015012340008").status) == (413, "unknown")
