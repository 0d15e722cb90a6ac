"""Requests, corrections, slips and the count room, in a browser."""

import pytest
from playwright.sync_api import expect

from dealer_assist.pit.source import TablePit
from dealer_assist.table import commands as c
from tests.support.journals import faults_in
from tests.support.pit import chromium, served, sign_in, visitor
from tests.support.tables import AUDITOR, DEALER, MANAGER, OPENING_COUNT, SUPERVISOR, hand_table, play_by_hand

PATIENCE = {"timeout": 60_000}


@pytest.fixture
def service(tmp_path):
    with hand_table(tmp_path) as service:
        yield service


@pytest.fixture
def url(service):
    with served(TablePit(service)) as url:
        yield url


def page_of(browser, url, person):
    page = browser.new_context(base_url=url).new_page()
    page.goto("/")
    sign_in(page, person)
    return page


def test_an_old_round_is_corrected_from_the_console_and_its_debt_written_off(service, url):
    for _ in range(12):
        play_by_hand(service)
    with chromium() as browser:
        asker, signer = page_of(browser, url, SUPERVISOR), page_of(browser, url, MANAGER)
        asker.goto("/rounds/T1/1")
        asker.get_by_text("Correct this round").click()
        cards = asker.locator("#correct form").first
        cards.get_by_label("Seat 1, first card").fill("4S")
        cards.get_by_label("Reason").fill("Seen on <camera>")
        cards.get_by_role("button").click()
        expect(asker.locator(".ask")).to_contain_text("Take 110 back from seat 1.", **PATIENCE)
        expect(asker.locator(".ask button")).to_have_text(["Withdraw"])
        expect(signer.locator(".ask")).to_contain_text(
            "Seat 1, first card: K of spades → 4 of spades", **PATIENCE
        )
        signer.get_by_role("button", name="Approve").click()
        expect(asker.locator(".news")).to_contain_text("Approved by Test Manager", **PATIENCE)

        for ending in ("Withdraw", "Refuse", "Approve"):
            asker.get_by_label("Why, if it is written off").fill("The player has left")
            asker.get_by_role("button", name="Ask to write off").click()
            expect(signer.locator(".ask")).to_contain_text("seat 1 owes 110 EUR", **PATIENCE)
            signer.get_by_label("Why, if you refuse").fill("Look for them")
            (asker if ending == "Withdraw" else signer).get_by_role("button", name=ending).click()
            expect(signer.locator(".ask")).to_have_count(0, **PATIENCE)
        expect(asker.locator(".news.refused")).to_contain_text("Test Manager: Look for them", **PATIENCE)
        expect(asker.locator(".debt")).to_have_count(0, **PATIENCE)
        asker.goto("/rounds/T1/1")
        expect(asker.locator("#irregular")).to_contain_text("Seat 1 owed 110: written off")
    assert faults_in(service.config.journal) == []


def test_a_shifts_papers_print_and_its_drop_is_reconciled(service, url):
    fill = c.Fill(count={25_00: 4}, cashier="<b>Cage</b>", runner="Test Runner")
    closing = c.CloseTable(count=OPENING_COUNT | {100_00: 98}, tips=35_00)
    buy_ins = (c.BuyIn(amount=300_00), c.BuyIn(amount=900_00), c.ReversePaper(paper=2, reason="Mistyped"))
    for command in (*buy_ins, fill, closing, c.OpenTable(count=OPENING_COUNT), c.BuyIn(amount=7_00)):
        service.command(command, author=DEALER, approver=SUPERVISOR)
    with chromium() as browser:
        page = page_of(browser, url, SUPERVISOR)
        page.goto("/reports/drop")
        page.locator("td.for-shift a").click()
        paper = page.locator(".paper")
        for text in ("Closing report", "The tray balances.", "Reversed: Mistyped", "Not counted yet", "Tips"):
            expect(paper).to_contain_text(text)
        for typed in ("280", "300,00"):
            page.get_by_label("Counted in the drop box").fill(typed)
            page.get_by_role("button", name="count").click()
        expect(paper).to_contain_text("a difference of −20")
        expect(paper).to_contain_text("they agree")
        page.get_by_role("link", name="Fill, slip 1").click()
        for text in ("Fill slip no. 1", "<b>Cage</b>", "Test Runner", "Test Dealer", "Test Supervisor"):
            expect(paper).to_contain_text(text)
    with visitor(url, AUDITOR) as auditor:
        [row] = auditor.get("/pit/api/reports/drop").json()["rows"]
        figures = [
            row["cells"][key] for key in ("recorded", "counted", "difference", "tips", "counts", "counted_by")
        ]
        assert figures == [300_00, 300_00, 0, 35_00, 2, SUPERVISOR.id]
        shifts = auditor.get("/pit/api/reports/shifts").json()["rows"]
        assert [row["cells"]["drop"] for row in shifts] == [300_00, 7_00]
        kinds = [row["cells"]["kind"] for row in auditor.get("/pit/api/reports/exceptions").json()["rows"]]
        assert sorted(kinds) == ["buy_in_reversed", "drop_variance"]
        assert "The shift so far" in auditor.get("/shifts/T1/2").text
        assert auditor.post("/shifts/T1/1/drop", data={"amount": "1"}).status_code == 403
        missing = ("/shifts/T1/3", "/shifts/T9/1", "/shifts/T1/0", "/shifts/T1/1/slips/1")
        assert {auditor.get(path).status_code for path in missing} == {404}
    assert faults_in(service.config.journal) == []
