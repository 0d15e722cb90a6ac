"""Staff and Chips, as people fill them in."""

import html
import re

import pytest

from dealer_assist.registries.lock_outs import MAX_FAILURES
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import SignedOut
from tests.support.pit import visitor
from tests.support.tables import MANAGER, PIN, RELIEF, SUPERVISOR

UID = "E0040150000000A7"


@pytest.fixture(scope="module")
def session(table):
    table.service.chips.enrol({UID: 25_00})
    with visitor(table.url, MANAGER) as session:
        yield session


def text(answer):
    return html.unescape(re.sub(r"<[^>]+>", "", answer.text))


def test_a_double_click_adds_once_and_a_taken_id_comes_back_filled_in(session):
    once = re.search(r'name="once" value="(\w+)"', session.get("/staff").text)[1]
    form = {"id": "77", "name": "Ada <b>", "role": "auditor", "secret": "secret-7", "once": once}
    assert [session.post("/staff", data=form).status_code for _ in range(2)] == [303, 303]
    for other in ({"once": "0" * 32}, {"role": "manager"}):
        answer = session.post("/staff", data=form | other)
        assert "77 is taken by Ada <b>" in text(answer) and "secret-7" not in answer.text
        assert 'name="id" value="77"' in answer.text


def test_pasted_spaces_are_spaces_and_an_empty_field_is_named(table, session):
    form = {"id": "\u00a079\u200b", "name": "Jo\u00a0Lee\u00a0", "role": "dealer", "secret": PIN}
    refused = session.post("/staff", data=form | {"name": "\u00a0"})
    assert "Name: use 1 to 60" in text(refused) and 'name="id" value="79"' in refused.text
    assert session.post("/staff", data=form).is_redirect
    assert (Person(id="79", name="Jo Lee", role="dealer"), True) in table.service.staff.people()
    refused = session.post("/chips", data={"uid": f"{UID}\u00a0", "reason": "\u00a0", "block": True})
    assert "Reason: use 1 to 200" in text(refused) and "Worth 25" in text(refused)


def test_a_page_left_open_gives_back_no_role(table, session):
    table.service.staff.add(Person(id="78", name="Old", role="supervisor"), PIN)
    table.service.staff.change("78", role="dealer")
    form = {"name": "New", "was_name": "Old", "role": "supervisor", "was_role": "supervisor"}
    assert session.post("/staff/78/change", data=form).is_redirect
    assert (Person(id="78", name="New", role="dealer"), True) in table.service.staff.people()


def test_the_only_manager_is_told_why_not(session):
    answer = session.post(f"/staff/{MANAGER.id}/change", data={"name": "Kept as typed", "role": "dealer"})
    [row] = re.findall(r"<details open>.*?</details>", answer.text, re.DOTALL)
    assert "is the only manager" in row and 'value="Kept as typed"' in row


def test_a_lock_out_shows_until_it_is_lifted(table, session):
    for _ in range(MAX_FAILURES):
        with pytest.raises(SignedOut):
            table.service.staff.authenticate(RELIEF.id, "0000")
    assert re.search("Locked out until [0-9:]+, at an unknown kiosk or program", session.get("/staff").text)
    assert [each["id"] for each in session.get("/pit/api/staff").json() if each["locked_out"]] == [RELIEF.id]
    session.post(f"/staff/{RELIEF.id}/secret", data={"secret": PIN})
    assert "Locked out until" not in session.get("/staff").text


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (UID[:-1], "is not a chip's UID: write 16 hex digits, E0 first. This has 15"),
        (UID.replace("E00", "EO0"), "'O' is no hex digit"),
        ("A7000000500104E0", "reverse order"),
        ("E00401500000007A", f"one slip away{UID}"),
        (f"UID: 0x{UID.lower()}", "Worth 25"),
    ],
)
def test_a_mistyped_uid_is_called_that(session, typed, words):
    page = text(session.get("/chips", params={"uid": typed}))
    assert words in page and "not enrolled" not in page


def test_a_chip_says_who_blocked_and_freed_it(table, session):
    table.service.chips.block([UID], "Stolen", SUPERVISOR)
    assert "Test SupervisorStolen" in text(session.get("/chips"))
    refused = session.post("/chips", data={"uid": UID, "reason": "x" * 201, "block": False})
    assert refused.status_code == 422 and f'value="{"x" * 201}"' in refused.text
    page = text(
        session.post("/chips", data={"uid": UID, "reason": "Found", "block": False}, follow_redirects=True)
    )
    assert page.index("Unblocked by Test Manager: Found") < page.index("Blocked by Test Supervisor: Stolen")
