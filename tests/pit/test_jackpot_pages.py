"""Side bets, the further games and the jackpot, in the console."""

import csv
import io
import json
import re
from dataclasses import replace
from html import unescape
from types import SimpleNamespace

import pytest

from dealer_assist.pit.pages import documents, prize_slips, reports, rounds
from dealer_assist.pit.pages.rendering import Frame, Printing
from dealer_assist.pit.pages.report_periods import Choice
from dealer_assist.pit.source import TablePit, Tile
from dealer_assist.pit.web.attention import Attention
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.wording.language import PLAIN
from tests.support.jackpot_nights import EngineAt, correct_cards, write_cut_off, write_nights
from tests.support.jackpots import NOTHING, ROYAL, SEED, STRAIGHT_FLUSH, jackpot_rules, play, show_down
from tests.support.pit import LAYOUT_FAULTS, chromium, served, sign_in, visitor
from tests.support.tables import AUDITOR, MANAGER, NOON_MS, PIN, SUPERVISOR, Engine, hand_table_config

FRAME = Frame(MANAGER, writable=True)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jackpot")
    meter = write_nights(folder / "journal.db")
    config = replace(hand_table_config(folder), offers={"ultimate": jackpot_rules()})
    with TableService(config) as service, served(TablePit(service)) as url:
        for person in (SUPERVISOR, MANAGER, AUDITOR):
            service.staff.add(person, PIN)
        yield SimpleNamespace(
            service=service, url=url, path=config.journal, form=f"/meters/T1/{meter.terms.id}"
        )


def text(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def round_text(path, number):
    return text(rounds.page(path, FRAME, "T1", number, None, settle=True))


def slip_text(path, number, seat):
    return text(prize_slips.page(path, FRAME, Printing(PLAIN), "T1", number, None, seat, "", ""))


@pytest.mark.parametrize(
    ("number", "phrases"),
    [
        (
            1,
            [
                "Of 35 in stakes, 7 is the meter's and 1.75 its reserve's.",
                "Jackpot claimed. Seat 7 wins 10%, seat 1 wins 100% of the meter.",
                "Prize booked. Meter −80,000, to 0.",
                "Meter reseeded. Meter +50,000, to 50,000. Reserve −1,001.75, to 0.",
                "cage 72,000",
                "+76,385 +4,385 at the table",
                "Envy: pay 6,500",
            ],
        ),
        (3, ["Claim on the meter withdrawn", "Stakes taken back from the meter", "Reseed undone"]),
        (4, ["Prize returned to the meter. Meter +50,003", "Void: replaced", "Void: withdrawn"]),
        (6, ["Ante bonus: pay 10", "take 10"]),
    ],
)
def test_a_rounds_page_tells_every_line_and_every_move(table, number, phrases):
    page = round_text(table.path, number)
    assert [each for each in ["it agrees with the record", *phrases] if each not in page] == []


def test_only_a_slip_that_holds_has_lines_to_sign(table):
    good, void = slip_text(table.path, 1, 1), slip_text(table.path, 4, 2)
    for words in ("The cage pays EUR 72,000.00", "Royal flush", "31 cards counted", "by Test Manager"):
        assert words in good
    assert "seat 7 won 8,000" in good and "Manager Cage Player" in good
    assert "Void Withdrawn" in void and "Wrong round" in void
    assert "The cage pays" not in void and "Cage Player" not in void


def test_a_slip_warns_of_every_earlier_one_that_the_cage_may_have_paid(tmp_path):
    engine = EngineAt(path := tmp_path / "journal.db", jackpot_rules())
    play(engine, {1: ROYAL})
    for hand in (STRAIGHT_FLUSH, NOTHING, ROYAL):
        correct_cards(engine, 1, 1, hand)
    engine.recorder.store.close()
    first, second, _ = (slip["number"] for slip in json.loads(documents.prize_slips(path, "T1", 1, None)))
    assert f"may have paid {first} or {second}" in slip_text(path, 1, 1)


def test_a_table_that_was_cut_off(tmp_path):
    path = write_cut_off(tmp_path / "journal.db")
    page = round_text(path, 1)
    assert "From the meter, seat 1 gets 6,100." in page and "it agrees with the record" in page
    assert not re.search("[Cc]orrected", page)
    assert "The cage pays EUR 6,100.00" in slip_text(path, 1, 1)
    assert "Not payable" in (waiting := slip_text(path, 2, 1)) and "Cage Player" not in waiting
    report = text(reports.page(path, FRAME, "meters", Choice.of({})))
    assert "The floor keeps this table's shared meter" in report and "Adjust the meter" not in report


def test_a_win_calls_the_pit_before_the_dealer_asks():
    show_down(engine := Engine(jackpot_rules()), {1: ROYAL, 2: NOTHING})
    assert [matter.text for matter in Attention([Tile.of(engine.view())], NOON_MS).waiting] == [
        "Jackpot at seat 1: the cards stay out until a manager has signed",
        "Do not pay: a supervisor must sign for seat 2",
    ]


def test_programs_get_the_slips_and_the_books_and_only_a_manager_may_adjust(table):
    with visitor(table.url, SUPERVISOR) as session:
        slips = session.get("/pit/api/rounds/T1/4/slips").json()
        assert [slip["state"] for slip in slips] == ["replaced", "withdrawn"]
        assert "Replaced on" in session.get("/rounds/T1/4/slips/2", params={"no": slips[0]["number"]}).text
        assert session.get("/rounds/T1/2/slips/2").status_code == 404
        kinds = {step["kind"] for step in session.get("/pit/api/rounds/T1/1").json()["steps"]}
        assert kinds >= {"meter_staked", "meter_claimed", "meter_moved"}
        days = list(csv.DictReader(io.StringIO(session.get("/reports/meters/csv").text)))
        assert (days[0]["Prizes"], days[0]["Closing"]) == ("-180006.00", "50000.00")
        assert "Adjust the meter" not in session.get("/reports/meters").text
        assert session.get(table.form).status_code == 403
        assert session.post(table.form, data={"amount": 5, "reserve": 0, "reason": "x"}).status_code == 403


def test_a_manager_prints_a_slip_and_adjusts_the_meter_on_small_screens(table):
    def look():
        page.evaluate("document.querySelectorAll('#correct').forEach(each => each.open = true)")
        page.evaluate("document.fonts.ready.then(() => {})")
        for width in (768, 390):
            page.set_viewport_size({"width": width, "height": 900})
            page.evaluate("new Promise(done => requestAnimationFrame(done))")
            assert page.evaluate(LAYOUT_FAULTS) == [], (page.url, width)

    with chromium() as browser:
        page = browser.new_page(base_url=table.url)
        page.set_default_timeout(180_000)
        page.goto("/")
        sign_in(page, MANAGER)
        assert page.inner_text(".meter b") == "50,000"
        page.locator(".calling", has_text="won 72,000").get_by_role("link", name="Jackpot slip").click()
        assert "72,000.00" in page.inner_text(".sum")
        look()
        for path in ("/rounds/T1/1", "/rounds/T1/5", "/reports/meters?first_day="):
            page.goto(path)
            look()

        page.get_by_role("link", name="Adjust the meter").click()
        page.get_by_label("Add to the meter").fill("−20")
        page.get_by_label("Reason").fill("<b>Counted twice</b>")
        page.get_by_role("button", name="Review").click()
        assert "below its seed" in page.inner_text(".notice.bad")
        page.get_by_label("Add to the meter").fill("1,250")
        page.get_by_role("button", name="Review").click()
        page.get_by_role("button", name="Sign the adjustment").click()
        assert "<b>Counted twice</b>" in page.inner_text("#moves")
    assert table.service.runner.table.own_meter.amount == SEED + 1_250_00


def test_a_slip_says_who_let_a_wrong_count_pass_and_why():
    engine = Engine(jackpot_rules())
    show_down(engine, {1: ROYAL})
    engine.approved(c.CountStub(cards=42))
    engine.approved(c.Resume(reason="Counted again"))
    engine.approved(c.Confirm(), MANAGER)
    slip = slip_text(engine.recorder.store.path, 1, 1)
    assert "42 cards counted in the stub, 43 expected" in slip
    assert f"{SUPERVISOR.id} let the round go on: Counted again" in slip
