"""The console as a pit boss uses it, in Chromium."""

import csv
import re
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.rounds import summary_of
from dealer_assist.pit.source import TablePit, Tile
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format.people import Person
from tests.support.large_games import LARGE_GAMES, large_rules, shuffled, stakes
from tests.support.pit import certificate, chromium, raise_alerts, served, sign_in
from tests.support.tables import (
    AUDITOR,
    DEALER,
    MANAGER,
    PIN,
    SUPERVISOR,
    hand_table,
    hand_table_config,
    play_by_hand,
    staff_and_open,
)

LIMIT_MS = 180_000
MARKUP = '<img src=x onerror="document.title=1"><b>=1+1</b>'
expect.set_options(timeout=LIMIT_MS)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails on a script's error, on a breach of the content security policy, and on any outside request."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, ignore_https_errors=True)
    page, faults = context.new_page(), []
    page.set_default_timeout(LIMIT_MS)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: "://127.0.0.1:" in request.url or faults.append(request.url))
    yield page
    context.close()
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_dispute_from_sign_in_to_signed_note_and_report(table, page):
    page.goto(f"{table.url}/find")
    sign_in(page, SUPERVISOR)
    page.get_by_label("Seat").select_option("1")
    page.get_by_label("Hand").first.select_option("pair")
    page.get_by_label("Amount bet or paid").fill("50")
    press(page, "Search")
    page.wait_for_url("**/find?seat=1&hand=pair&amount=50")
    page.get_by_role("link", name="41", exact=True).click()

    with open_for_reading(table.service.config.journal) as db:
        ended = datetime.fromtimestamp(summary_of(db, "T1", 41).ended_ms // 1000, ZoneInfo("Asia/Tokyo"))
    expect(page.locator(".heading")).to_contain_text(f"{ended:%H:%M:%S} JST")
    expect(page.locator(".settlement tbody tr")).to_contain_text(["40 at 1:1"])
    expect(page.locator(".settlement .net")).to_have_text("+50")

    moment = page.locator(".moment:visible")
    page.get_by_role("button", name="Betting closed by a tap").click()
    expect(moment).to_contain_text("Seat 1: Ante 10 by hand, Blind 10 by hand")
    expect(moment.locator(".lines")).to_contain_text(DEALER.name)
    expect(moment.locator(".card.back")).not_to_have_count(0)
    expect(moment.locator(".card.suit-s")).to_have_count(0)
    press(page, "Next ›")
    expect(moment).to_contain_text("Play 40")
    page.keyboard.press("ArrowRight")
    expect(moment.locator(".lines")).to_contain_text("Pre-flop closed by a tap")
    page.reload()
    expect(moment.locator(".lines")).to_contain_text("Pre-flop closed by a tap")

    page.get_by_role("link", name="Settle again").click()
    expect(page.locator("#again")).to_contain_text("it agrees with the record")
    expect(page.locator("#again")).to_contain_text("seat 1 +50")

    page.get_by_label("Your note").fill(MARKUP)
    press(page, "Sign the note")
    expect(page.locator("blockquote p")).to_have_text([MARKUP])
    expect(page.locator("blockquote")).to_contain_text(f"Signed by {SUPERVISOR.name}")
    press(page, "Mark as reviewed")
    expect(page.locator("h1 .reviewed")).to_be_visible()

    page.goto(f"{table.url}/reports/dealers")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert sum(int(row["Rounds"]) for row in rows) == 41
    page.locator("tbody tr", has_text=DEALER.name).get_by_role("link").first.click()
    expect(page.locator(".row-link")).to_have_text(["41"])


def test_live_updates_by_itself_and_a_supervisor_answers_there(tmp_path, page):
    with hand_table(tmp_path) as service:
        with served(TablePit(service)) as url:
            page.goto(url)
            sign_in(page, SUPERVISOR)
            service.command(c.EnterBets(seat=3, amounts={"ante": 35_00, "blind": 35_00}), author=DEALER)
            expect(page.locator(".tile dl")).to_contain_text("70")

            service.command(c.CallSupervisor(reason=MARKUP), author=DEALER)
            expect(page.locator(".call", has_text=MARKUP)).to_be_visible()
            page.locator(".call", has_text=MARKUP).get_by_role("button", name="Acknowledge").click()
            expect(page.locator(".call", has_text=MARKUP)).to_have_count(0)

            for chips, answer in ((1, "Refuse"), (2, "Approve")):
                service.command(c.Fill(count={100_00: chips}), author=DEALER, ask_pit=True)
                press(page, answer)
                expect(page.locator(".ask")).to_have_count(0)
            assert service.runner.table.tray.fills == 200_00
            assert not service.runner.table.alerts
        expect(page.get_by_text("What you see is old")).to_be_visible()


def test_a_new_call_reaches_every_page_and_live_says_in_place_why_it_refuses(tmp_path, page):
    with hand_table(tmp_path) as service, served(TablePit(service)) as url:
        raise_alerts(service, 12)
        page.goto(f"{url}/chips")
        sign_in(page, SUPERVISOR)
        bar = page.locator("#summons")
        expect(page.locator("#waiting")).to_have_text("12")
        expect(bar).to_be_hidden()
        service.command(c.Fill(count={100_00: 20}), author=DEALER, ask_pit=True)
        expect(bar).to_contain_text("Fill")
        service.command(c.CallSupervisor(reason=MARKUP), author=DEALER)
        expect(bar).to_contain_text(MARKUP)
        expect(page).to_have_title(re.compile(r"^\(2\) T1"))
        press(page, "Seen")

        page.goto(url)
        expect(page.locator("#waiting")).to_have_text("14")
        expect(bar).to_be_hidden()
        reason, essay = page.get_by_label("Why, if you refuse"), "Not now. " * 300
        reason.fill(essay)
        press(page, "Refuse")
        expect(page.locator(".ask .refusal")).to_contain_text("characters")
        press(page, "Acknowledge 12 routine at T1")
        expect(page.locator(".call .written").first).to_contain_text(MARKUP)
        expect(page.locator(".call")).to_have_count(2)
        expect(page.locator(".ask .refusal")).to_be_visible()
        expect(reason).to_have_value(essay)
        assert [alert.kind for alert in service.runner.table.alerts.values()] == ["supervisor_called"]


def test_a_note_shows_once_it_has_come_back_from_the_table(table, page):
    sent = []

    class Floor(TablePit):
        def command(self, *order):
            sent.append(order)

    with served(Floor(table.service)) as url:
        page.goto(f"{url}/rounds/T1/1")
        sign_in(page, SUPERVISOR)
        page.get_by_label("Your note").fill("On its way")
        press(page, "Sign the note")
        expect(page.locator("#notes")).to_contain_text("Saved at the table")
        TablePit(table.service).command(*sent[0])
        expect(page.locator("blockquote p")).to_have_text(["On its way"])
        expect(page.locator("#notes")).not_to_contain_text("Saved at the table")


def test_two_hundred_tables_with_trouble_first(table, page):
    class Floor(TablePit):
        def tiles(self):
            [tile] = super().tiles()
            links = {150: "offline", 90: "lagging"}
            changes = (
                {"table": f"T{n}", "link": links.get(n, "online"), "behind": 412} for n in range(1, 201)
            )
            return [Tile(table="floor", link="offline"), *(tile.model_copy(update=each) for each in changes)]

    with served(Floor(table.service)) as url:
        page.goto(url)
        sign_in(page, AUDITOR)
        names = page.locator(".tile:visible h2")
        expect(names).to_have_count(200)
        assert names.all_inner_texts()[:4] == ["T150", "T90", "T1", "T2"]
        expect(page.locator("#tile-T150")).to_contain_text("Offline")
        expect(page.locator("#tile-T90")).to_contain_text("Lagging: 412 behind")
        expect(page.get_by_text("broker cannot be reached")).to_be_visible()
        page.get_by_role("searchbox").fill("t177")
        expect(names).to_have_text(["T177"])


@pytest.fixture
def fresh(tmp_path):
    with hand_table(tmp_path) as service, served(TablePit(service)) as url:
        yield service, url


def test_the_dispute_sheet_is_one_page_until_much_is_written(fresh, page):
    service, url = fresh
    for seat in range(1, 8):
        service.command(
            c.EnterBets(seat=seat, amounts={"ante": 15_00, "blind": 15_00, "bonus": 5_00}), author=DEALER
        )
    service.command(c.Tap(), author=DEALER)
    for seat in range(1, 8):
        service.command(c.EnterBets(seat=seat, amounts={"play": 60_00}), author=DEALER)
    for cards in ("Kd 9d 5d", "3h 2d", "9c 7c Ks Qh Ad Ah Qd Jh Jd Th Td 8h 8d 7h 4c 6s"):
        service.command(c.Tap(), author=DEALER)
        for card in cards.split():
            service.command(
                c.EnterCard(place=service.runner.table.places_to_enter[0], card=card), author=DEALER
            )
    service.command(c.Confirm(), author=DEALER)

    page.goto(f"{url}/rounds/T1/1/sheet")
    sign_in(page, AUDITOR)
    expect(page.locator(".settlement tbody tr")).to_have_count(7)
    assert sheets_of(page) == [1, 1]
    for _ in range(5):
        service.command(c.AddNote(round=1, text="and so on " * 199), author=SUPERVISOR)
    page.reload()
    assert sheets_of(page) == [2, 2]
    assert page.locator(".brief li").evaluate_all(
        "all => all.every(li => li.scrollHeight <= li.clientHeight)"
    )


def sheets_of(page):
    return [len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")]


def test_a_typed_note_is_neither_lost_nor_cut(fresh, page):
    service, url = fresh
    play_by_hand(service)
    page.goto(f"{url}/rounds/T1/1")
    sign_in(page, SUPERVISOR)
    note = page.get_by_label("Your note")
    note.fill("The player is right")
    press(page, "Mark as reviewed")
    expect(page.locator("h1 .reviewed")).to_be_visible()
    page.get_by_role("link", name="Settle again").click()
    expect(page.locator("#again")).to_be_visible()
    for person, draft in ((MANAGER, ""), (SUPERVISOR, "The player is right")):
        page.context.clear_cookies()
        page.reload()
        sign_in(page, person)
        page.wait_for_load_state()
        expect(note).to_have_value(draft)

    note.clear()
    page.keyboard.insert_text("x" * 2003)
    press(page, "Sign the note")
    expect(page.locator("#note output")).to_contain_text("3 characters too long")
    note.fill("Shorter")
    press(page, "Sign the note")
    expect(page.locator("blockquote p")).to_have_text(["Shorter"])
    page.wait_for_load_state()
    expect(note).to_have_value("")

    page.get_by_text("Correct this round").click()
    form = page.locator("#correct form", has_text="left out")
    for label, text in {
        "Card 1": "4c",
        "Card 2": "4d",
        "Ante": "10",
        "Blind": "10",
        "Reason": "Missed",
    }.items():
        form.get_by_label(label).fill(text)
    form.get_by_label("Card 1").fill("4x")
    form.get_by_role("button").click()
    expect(form.locator("output")).to_contain_text("4x")
    expect(form.get_by_label("Reason")).to_have_value("Missed")
    form.get_by_label("Card 1").fill("4c")
    form.get_by_role("button").click()
    expect(page.locator(".ask")).to_contain_text("Seat 2, first card: 4 of clubs")


def play_a_full_round(service):
    """Seven seats make every bet, and much is written about it."""
    runner, deck = service.runner, shuffled()
    game = runner.table.game
    if runner.table.favours_player:
        service.command(c.ApproveRules(reason="The house's own game"), author=DEALER, approver=MANAGER)
    own_limits = {bet.name: bet.limits.max for bet in game.bets if bet.limits}
    for seat in range(1, 8):
        service.command(c.EnterBets(seat=seat, amounts=stakes(game, 175_00) | own_limits), author=DEALER)
    calls = dict.fromkeys(range(1, 8), 175_00 * game.streets[0].multiples[0])
    while runner.table.phase != "paying":
        if runner.table.phase == "entering":
            service.command(
                c.EnterCard(place=runner.table.places_to_enter[0], card=next(deck)), author=DEALER
            )
            continue
        while runner.table.phase == "deciding" and calls:
            seat, amount = calls.popitem()
            service.command(c.EnterBets(seat=seat, amounts={game.play: amount}), author=DEALER)
            service.command(c.CallSupervisor(reason=f"{seat} " + "a long story " * 100), author=DEALER)
        service.command(c.Tap(), author=DEALER)
    service.command(c.Confirm(), author=DEALER, approver=MANAGER)
    for _ in range(5):
        service.command(c.AddNote(round=1, text="and so on " * 199), author=SUPERVISOR)


def sticking_out(page, inner, outer):
    script = """(all, outer) => all.filter(each => {
        const [own, room] = [each, each.closest(outer)].map(one => one.getBoundingClientRect());
        return own.left < room.left - 1 || own.right > room.right + 1;
    }).map(each => each.ariaLabel || each.textContent)"""
    assert page.locator(inner).count()
    return page.locator(inner).evaluate_all(script, outer)


@pytest.mark.parametrize("game", LARGE_GAMES)
def test_many_bets_or_cards_stay_on_the_page_and_on_the_paper(tmp_path, page, game):
    config = replace(hand_table_config(tmp_path), offers={game: large_rules(game)})
    with TableService(config) as service, served(TablePit(service)) as url:
        staff_and_open(service)
        play_a_full_round(service)
        page.goto(f"{url}/rounds/T1/1")
        sign_in(page, AUDITOR)
        page.wait_for_load_state()
        for width in (768, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert sticking_out(page, ".seat:visible .card", ".seat") == []
            assert sticking_out(page, ".net, .pay-tables dd", ".panel") == []
            assert page.evaluate("document.documentElement.scrollWidth") <= width

        page.goto(f"{url}/rounds/T1/1/sheet")
        expect(page.locator(".net")).to_have_count(7)
        assert ("Best five" in page.inner_text(".settlement")) == (game in ("eight-bets", "six-cards"))
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 718, "height": 800})  # A4 within its margins.
        assert sticking_out(page, ".net, .action", ".paper") == []
        assert sticking_out(page, ".action, .settlement .card", "td") == []


def test_a_manager_keeps_accounts_and_chips_and_runs_the_proof_on_a_tablet(table, page):
    uid = "E004010000000001"
    table.service.chips.enrol({uid: 25_00})
    page.set_viewport_size({"width": 768, "height": 1024})
    page.goto(f"{table.url}/staff")
    sign_in(page, MANAGER)
    page.get_by_label("Staff id").fill(DEALER.id)
    page.get_by_label("Name", exact=True).fill(MARKUP)
    page.get_by_label("PIN or password", exact=True).fill(PIN)
    press(page, "Add")
    expect(page.get_by_role("alert")).to_contain_text("is taken")
    page.get_by_label("Staff id").fill("103")
    page.get_by_label("PIN or password", exact=True).fill(PIN)
    press(page, "Add")
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("tr", has_text=MARKUP).get_by_role("button", name="Disable").click()
    expect(page.get_by_role("status")).to_contain_text("is disabled")
    assert (Person(id="103", name=MARKUP, role="dealer"), False) in table.service.staff.people()

    page.get_by_role("link", name="Chips").click()
    page.get_by_label("Chip UID").fill("e0:04:01:00:00:00:00:01")
    press(page, "Look up")
    for button, status, blocked in (("Block", "blocked", 1), ("Unblock", "valid", 0)):
        page.get_by_label("Reason").fill(MARKUP)
        press(page, button)
        expect(page.get_by_role("cell", name=MARKUP)).to_have_count(blocked)
        expect(page.get_by_text(f"{blocked} blocked chip")).to_be_visible()
        assert table.service.chips.chip(uid).status == status

    page.get_by_role("link", name="Proof").click()
    page.get_by_label("Heads").fill(table.service.runner.table.last_closing.head)
    press(page, "Run the check")
    expect(page.get_by_role("status")).to_contain_text(re.compile("No fault.*against 1 head", re.S))

    for path in (
        "/",
        "/find",
        "/rounds/T1/1",
        "/rounds/T1/1/sheet",
        "/reports/exceptions",
        "/proof",
        "/staff",
    ):
        page.goto(table.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 768, path


def test_under_tls_the_cookie_is_secure_and_signing_out_ends_it(table, page, tmp_path):
    with served(TablePit(table.service), **certificate(tmp_path)) as url:
        assert url.startswith("https://")
        page.goto(url)
        sign_in(page, AUDITOR)
        cookies = page.context.cookies()
        assert {(each["secure"], each["httpOnly"], each["sameSite"]) for each in cookies} == {
            (True, True, "Strict")
        }
        press(page, "Sign out")
        page.wait_for_url("**/sign-in")
        page.context.add_cookies(cookies)
        page.goto(url)
        expect(page.get_by_label("Staff id")).to_be_visible()
