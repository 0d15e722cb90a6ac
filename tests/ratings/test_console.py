"""The pages of players."""

import csv

import pytest
from playwright.sync_api import expect

from dealer_assist.pit.journal_file import journal_file
from dealer_assist.pit.source import TablePit
from dealer_assist.registries.players import Listed
from dealer_assist.table import commands as c
from tests.support.pit import chromium, served, sign_in, visitor
from tests.support.ratings import GAME, play_at
from tests.support.tables import AUDITOR, DEALER, MANAGER, SUPERVISOR, hand_table

NAME = "Jeanne <b>Dupont"


@pytest.fixture
def table(tmp_path):
    with hand_table(tmp_path, GAME) as service, served(TablePit(service)) as url:
        yield service, url


def test_from_seating_to_export(table):
    service, url = table
    with chromium() as browser:
        page = browser.new_page(base_url=url)
        page.set_default_timeout(180_000)
        page.goto("/sign-in?then=/players")
        sign_in(page, MANAGER)
        page.get_by_text("Add a player").click()
        page.get_by_label("New player's number").fill("00 1001")
        page.get_by_label("Name", exact=True).fill(NAME)
        page.get_by_role("button", name="Add").click()
        expect(page.locator("h1")).to_have_text(NAME)

        page.get_by_role("link", name="Live").click()
        play_at(service)
        service.command(c.SeatPlayer(seat=1, player="1001"), author=DEALER)
        service.command(c.GiveRounds(seat=1, from_round=1), author=DEALER, approver=SUPERVISOR)
        service.command(c.BuyIn(seat=1, amount=200_00), author=DEALER)
        play_at(service, "Jh 5d 2c")  # Best play folds this.
        page.locator("#tile-T1").get_by_role("link", name=NAME).click()
        figures = page.locator(".figures b")
        expect(figures.last).to_be_visible()
        expect(figures.filter(has_text="…")).to_have_count(0, timeout=180_000)
        assert figures.all_inner_texts()[1:] == ["2", "10", "50", "200", "0", "1.40", "1.42"]

        with page.expect_download() as download:
            page.get_by_role("link", name="Export CSV").click()
        [row] = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
        assert [row[key] for key in ("Player", "Wagered", "Result", "Cost of decisions")] == [
            "1001",
            "50.00",
            "0.00",
            "1.42",
        ]

        page.get_by_role("link", name="Their rounds").click()
        page.locator("a.row-link").last.click()
        expect(page.locator("#players")).to_contain_text(NAME)
        expect(page.locator(".moment").last).to_contain_text("Seat 1 counts for player 1001")
        assert not page.locator("#irregular, .flag.corrected").count()

        page.locator("#players a").click()
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Erase the name").click()
        expect(page.locator("h1")).to_contain_text("Player 1001")
        page.get_by_role("link", name="Live").click()
        expect(page.locator("#tile-T1 .sitter span")).to_have_text("1001", timeout=180_000)


def test_an_auditor_sees_no_name_or_reason_on_any_page(table):
    service, url = table
    service.players.add([Listed("1001", NAME, ("99",))], MANAGER)
    service.players.bar("1001", "barred", "Dupont's debts", None, MANAGER)
    service.command(c.SeatPlayer(seat=1, player="99"), author=DEALER)
    play_at(service)
    pages = ("/", "/players", "/players?barred=1", "/players/99", "/rounds/T1/1")
    for person in (SUPERVISOR, AUDITOR):
        with visitor(url, person) as session:
            answers = [*map(session.get, pages), session.post("/players/find", data={"words": "99"})]
            assert all("1001" in each.text for each in answers)
            assert "Barred</span> <span" in answers[3].text  # Not run into where they sit.
            assert {"Dupont" in each.text for each in answers} == {person == SUPERVISOR}
            by_name = session.post("/players/find", data={"words": "jeanne"}).text
            assert ("1001" in by_name) == (person == SUPERVISOR)
    with journal_file(service.store.path) as pit, served(pit) as url, visitor(url, MANAGER) as session:
        assert "/bar" not in session.get("/players/1001").text
        assert session.post("/players/1001/erase").status_code == 403


def test_the_forms_follow_the_registrys_rules(table):
    service, url = table

    def bar():
        return service.players.player("7", MANAGER).bar

    with (
        visitor(url, SUPERVISOR) as supervisor,
        visitor(url, MANAGER) as manager,
        visitor(url, AUDITOR) as auditor,
    ):
        form = {"bar": "self_excluded", "reason": "Asked for it"}
        assert auditor.post("/players/7/bar", data=form).status_code == 403
        refused = supervisor.post("/players/7/bar", data=form | {"until": "2020-01-01"})
        assert (refused.status_code, bar()) == (422, None)
        assert "Last gaming day: 2020-01-01 has passed" in refused.text and "Asked for it" in refused.text
        supervisor.post("/players/7/bar", data=form)
        for path, data in (("bar", form | {"until": "2999-01-01"}), ("lift", form), ("erase", {})):
            assert (supervisor.post(f"/players/7/{path}", data=data).status_code, bar()) == (
                403,
                "self_excluded",
            )
        manager.post("/players/7/lift", data={"reason": "A year has passed"})
        assert bar() is None
        supervisor.post("/players/7/name", data={"name": NAME, "card": "55"})
        assert "registered already" in supervisor.post("/players", data={"number": "7", "name": "Paul"}).text
        assert service.players.player("55", MANAGER).name == NAME
        assert auditor.get("/players/Jeanne").status_code == 422
