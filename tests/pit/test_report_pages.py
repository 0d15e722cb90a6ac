"""Periods, exports and warnings, and the reports on small screens."""

import csv
import html
import io
import re
from datetime import UTC, date, datetime, time, timedelta
from time import sleep
from zoneinfo import ZoneInfo

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from dealer_assist.analysis import theory
from dealer_assist.analysis.cache import main_game
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import TITLES
from dealer_assist.games import default_rules
from dealer_assist.journal.search.days import Recorded
from dealer_assist.pit.pages import report_files, reports
from dealer_assist.pit.pages.rendering import Frame
from dealer_assist.pit.pages.report_periods import Choice, hours_of, presets, with_days
from dealer_assist.pit.queries import Unanswered
from dealer_assist.pit.source import TablePit
from dealer_assist.table import commands as c
from dealer_assist.table.format.people import Person
from dealer_assist.table.settings import GamingDay
from tests.support.journals import forging
from tests.support.pit import LAYOUT_FAULTS, ZONE, chromium, served, sign_in, visitor, write_history
from tests.support.rounds import settled
from tests.support.tables import (
    AUDITOR,
    DEALER,
    OPENING_COUNT,
    PIN,
    SUPERVISOR,
    Engine,
    hand_table,
    play_by_hand,
)

BOND = Person(id="007", name="Anastasia Konstantinopoulou-Weatherby", role="supervisor")
FRAME = Frame(AUDITOR, writable=False)
# Whatever sticks out of the window, or out of a box that would clip or scroll it.


@pytest.fixture(scope="module")
def pit(tmp_path_factory):
    """A closed shift of simulated rounds, and one by hand with awkward words and amounts."""
    main_game(default_rules("ultimate"))
    folder = tmp_path_factory.mktemp("reports")
    write_history(folder / "journal.db", 22, mishaps=20)
    with hand_table(folder, gaming_day=ZONE) as service, served(TablePit(service)) as url:
        service.staff.add(BOND, PIN)
        service.command(c.SeatPlayer(seat=1), author=DEALER)
        play_by_hand(service)
        service.command(c.AddNote(round=23, text="=1+1 " + "x" * 200), author=BOND)
        service.command(c.CallSupervisor(reason="3/4"), author=DEALER)
        for order in (
            c.Acknowledge(alert=max(service.runner.table.alerts)),
            c.BuyIn(amount=900_00),
            c.ReversePaper(paper=1, reason="wrong_seat"),
            c.Fill(count={25_00: 4}, cashier=BOND.name, runner=BOND.name),
            c.BuyIn(seat=1, amount=3_000_00),
            c.CloseTable(count=OPENING_COUNT),
        ):
            service.command(order, author=DEALER, approver=BOND)
        yield url


@pytest.fixture(scope="module")
def session(pit):
    with visitor(pit, AUDITOR) as session:
        yield session


@pytest.fixture(scope="module")
def page(pit):
    with chromium() as browser:
        page, faults = browser.new_page(base_url=pit), []
        page.set_default_timeout(180_000)
        page.on("pageerror", faults.append)
        page.goto("/proof")
        sign_in(page, SUPERVISOR)
        yield page
    assert not faults


def records_of(sheet):
    labels, *rows = sheet.values
    return [dict(zip(labels, row, strict=True)) for row in rows]


# Periods


@pytest.mark.parametrize("with_a_round", [True, False])
def test_a_tray_counted_on_a_day_with_no_round_is_in_the_presets(with_a_round):
    engine = settled() if with_a_round else Engine()
    engine.at_ms = int(datetime(2026, 6, 16, 6, 5, tzinfo=UTC).timestamp() * 1000)
    engine.approved(c.CloseTable(count=OPENING_COUNT))
    path = engine.recorder.store.path
    usual = reports.page(path, FRAME, "closings", Choice.of({}))
    assert "16 Jun, 06:05:00" in usual and '<option value="T1">' in usual
    for label in ("Last day", "All"):
        query = html.unescape(re.search(rf'\?([^"]+)"[^>]*>{label}</a>', usual)[1])
        choice = Choice.of(dict(pair.split("=") for pair in query.split("&")))
        assert "16 Jun, 06:05:00" in reports.page(path, FRAME, "closings", choice)


def test_yesterday_goes_by_the_clock_and_the_usual_week_by_the_journal():
    def june(*days):
        return tuple(date(2026, 6, day) for day in days)

    [today], running, still = june(20), Recorded(*june(1, 19, 20)), Recorded(*june(1, 10, 10))
    assert presets(running, today)["Yesterday"] == presets(still, today)["Yesterday"] == june(19, 19)
    assert ("Last day" in presets(running, today), presets(still, today)["Last day"]) == (False, june(10, 10))
    for recorded, query, days in (
        (running, {}, june(14, 20)),
        (still, {}, june(4, 10)),
        (still, {"first_day": "", "last_day": ""}, june(1, 20)),
        (still, {"shift": "1"}, june(1, 20)),
    ):
        scope = with_days(Choice.of(query), recorded, today).scope
        assert (scope.first_day, scope.last_day) == days


@pytest.mark.parametrize(("day", "hours"), [("2026-06-15", 24), ("2026-10-24", 25), ("2026-03-28", 23)])
def test_three_shifts_by_their_hours_make_up_the_gaming_day(day, hours):
    clock, reached = GamingDay(time_zone="Europe/Berlin"), []
    for typed in (("06:00", "14:00"), ("14:00", "02:30"), ("02:30", "06:00")):
        query = {"first_day": day, "last_day": day, "from_time": typed[0], "until_time": typed[1]}
        scope = Choice.of(query).resolved(clock)
        reached += [scope.since, scope.until + timedelta(milliseconds=1)]
        assert hours_of(scope, clock) == typed or hours == 23  # That night has no 02:30.
    assert reached[0] == datetime.combine(date.fromisoformat(day), time(6), clock.zone)
    assert (reached[1], reached[3], reached[5] - reached[0]) == (
        reached[2],
        reached[4],
        timedelta(hours=hours),
    )


@pytest.mark.parametrize(
    "query",
    [
        "days?first_day=soon",
        "days?sort=nothing",
        "days?kind=void",
        "days?last_day=9999-12-31&until_time=05:00",
        "days?first_day=0001-01-01&since=0001-01-01T00:00:00%2B14:00",
        "days/csv?from_time=10:00",
        "days/xlsx?first_day=2026-06-02&last_day=2026-06-01",
    ],
)
def test_a_choice_that_makes_no_sense_is_refused(session, query):
    assert session.get(f"/reports/{query}").status_code == 422


# Exports


def test_a_workbook_has_typed_cells_and_names_beside_ids(session):
    book = load_workbook(io.BytesIO(session.get("/reports/exceptions/xlsx").content))
    call = next(row for row in records_of(book["Exceptions"]) if row["Kind"] == "Supervisor called")
    assert (call["Detail"], call["Acknowledged by"], call["Acknowledged by (name)"]) == (
        "3/4",
        "007",
        BOND.name,
    )
    on_the_clock = call["Time"].replace(tzinfo=ZoneInfo(call["Time zone"]))
    at_ms = session.get("/pit/api/reports/exceptions?kind=supervisor_called").json()["rows"][0]["cells"][
        "at_ms"
    ]
    assert (call["Time zone"], on_the_clock.timestamp()) == ("Asia/Tokyo", at_ms // 1000)
    reversal = next(row for row in records_of(book["Exceptions"]) if row["Kind"] == "Buy-in reversed")
    assert (reversal["Amount"], reversal["Detail"]) == (-900, "wrong_seat")

    [row] = records_of(load_workbook(io.BytesIO(session.get("/pit/api/reports/tables/xlsx").content)).active)
    assert row["Hold %"] == pytest.approx(row["Win"] / row["Drop"], abs=1e-4)
    closing = next(
        csv.DictReader(session.get("/reports/closings/csv").content.decode("utf-8-sig").splitlines())
    )
    assert [closing[key] for key in ("By", "By (name)", "Approved by (name)")] == [
        "101",
        DEALER.name,
        BOND.name,
    ]


@pytest.mark.parametrize("name", TITLES)
def test_every_report_is_a_workbook_with_every_row(session, name):
    sheet = load_workbook(io.BytesIO(session.get(f"/reports/{name}/xlsx").content))[TITLES[name]]
    assert sheet.max_row == len(session.get(f"/pit/api/reports/{name}").json()["rows"]) + 1


def test_an_export_waits_for_the_theory_and_is_refused_without_it(tmp_path, monkeypatch):
    engine, target, main = settled(), tmp_path / "tables.csv", main_game(default_rules("ultimate"))
    needs_s = [10**6]

    def enumeration(job, rules, wait_s):
        needs_s[0] -= wait_s
        return ("computing", None) if needs_s[0] > 0 else ("ready", main)

    monkeypatch.setattr(theory, "cached", lambda kind, rules: None)
    monkeypatch.setattr(theory, "ask", enumeration)
    with pytest.raises(Unanswered, match=r"Nothing was exported.*still being computed"):
        report_files.save(engine.recorder.store.path, "tables", Choice(scope=Scope()), target)
    needs_s[0] = 1
    report_files.save(engine.recorder.store.path, "tables", Choice(scope=Scope()), target)
    assert next(csv.DictReader(target.read_text("utf-8-sig").splitlines()))["Theoretical win"] == "0.22"


def test_reports_warn_from_a_failed_proof_until_one_passes(tmp_path):
    def prove(*heads):
        session.post("/pit/api/proof", json={"heads": heads})
        while session.get("/pit/api/proof").json()["state"] == "running":
            sleep(0.05)

    def set_win(change):
        with forging(service.config.journal) as connection:
            connection.execute("UPDATE rounds SET win = win + ?", (change,))

    def warnings():
        book = session.get("/reports/dealers/xlsx")
        texts = (
            *(
                session.get(path).text
                for path in (
                    "/reports/dealers",
                    "/shifts/T1/1",
                    "/rounds/T1/1/sheet",
                    "/pit/api/reports/drop",
                )
            ),
            str(list(load_workbook(io.BytesIO(book.content)).active.values)),
        )
        named = "PROOF-FAILED" in session.get("/reports/drop/csv").headers["content-disposition"]
        return {named, *("The proof has failed" in text for text in texts)}

    with hand_table(tmp_path) as service, served(TablePit(service)) as url, visitor(url, AUDITOR) as session:
        play_by_hand(service)
        prove("mistyped")
        assert warnings() == {False}
        set_win(1)
        assert warnings() == {False}
        prove()
        assert warnings() == {True}
        prove("mistyped")
        assert warnings() == {True}
        set_win(-1)
        prove()
        assert warnings() == {False}
        prove(f"1:5:{'a' * 16}")
        prove()
        assert warnings() == {True}
        prove(str(service.runner.recorder.head))
        assert warnings() == {False}


# In a browser


def test_exports_and_tabs_take_the_dates_that_were_chosen_without_show(page):
    page.goto("/reports/dealers")
    page.get_by_label("First gaming day").fill("2001-02-03")
    page.get_by_label("Last gaming day").fill("2001-02-02")
    page.get_by_role("link", name="Export Excel").click()
    expect(page.locator("#toast")).to_have_text("The period ends before it begins.", timeout=180_000)
    page.get_by_label("Last gaming day").fill("2001-02-04")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export Excel").click()
    assert download.value.suggested_filename == "dealers-2001-02-03-2001-02-04.xlsx"
    assert records_of(load_workbook(io.BytesIO(download.value.path().read_bytes())).active) == []
    page.get_by_label("From").fill("22:00")
    page.get_by_role("link", name="Closings").click()
    page.wait_for_url("**/closings?*")
    assert "2001-02-03 22:00 to 2001-02-04" in page.inner_text(".heading")


def test_a_figure_opens_its_rows_and_a_heading_sorts_them(page):
    page.goto("/reports/tables")
    drop = page.locator("tbody .for-drop").inner_text()
    page.locator("tbody .for-drop a").click()
    page.wait_for_url("**/buy-ins?*")
    assert page.locator("tfoot .for-drop").inner_text() == drop
    for sort, order in (("-drop", "descending"), ("drop", "ascending")):
        page.locator("th").get_by_role("link", name="Drop").click()
        page.wait_for_url(f"**sort={sort}#rows")
        texts = page.locator("tbody .for-drop").all_inner_texts()
        amounts = [float(text.replace(",", "").replace("−", "-")) for text in texts]
        assert amounts == sorted(amounts, reverse=order == "descending") and len(amounts) > 2
        assert page.locator("[aria-sort]").get_attribute("aria-sort") == order


def test_nothing_is_cut_off_on_a_tablet_or_a_phone(page):
    names = (name for name in TITLES if not name.startswith("meter"))  # test_jackpot_pages.py has a meter.
    for path in (*(f"/reports/{name}" for name in names), "/shifts/T1/2", "/shifts/T1/2/slips/2"):
        assert page.goto(path).ok and not page.locator(".empty").count(), path
        for width in (768, 390):
            page.set_viewport_size({"width": width, "height": 900})
            page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
            assert page.evaluate(LAYOUT_FAULTS) == [], (path, width)
