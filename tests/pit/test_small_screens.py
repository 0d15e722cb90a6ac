"""Every page on a tablet and on a phone. A new page needs only its line in `PAGES`."""

import pytest

from dealer_assist.registries.players import Listed
from dealer_assist.table import commands as c
from dealer_assist.table.format.people import Person
from tests.support.pit import LAYOUT_FAULTS, chromium, raise_alerts, sign_in
from tests.support.tables import DEALER, PIN

SCREENS = {"tablet": {"width": 768, "height": 1024}, "phone": {"width": 390, "height": 844}}
UID = "E004015000000001"
# A manager has the longest menu.
VIEWER = Person(id="302", name="Maximiliane Wolkenstein-Papadopoulou de la Fuente", role="manager")


def prove_with_a_good_and_a_bad_head(page):
    if not page.locator(".notice.bad").count():  # The outcome stays for the next screen.
        page.get_by_label("Heads").fill(f"{page.locator('td code').first.inner_text()}\nT1:1:9:{'a' * 64}")
        page.get_by_role("button", name="Run the check").click()
        page.locator(".notice.bad").wait_for()


# An address, or an address and what is done there first.
PAGES = [
    "/sign-in",
    "/",
    "/rounds/T1/9999",
    "/rounds/T1/7?settle=1",
    "/rounds/T1/7/sheet",
    "/find",
    "/find?seat=1&since=last+24+hours&amount=%2B50",
    "/find?hand=pair&first_day=2000-01-01&currency=EUR",
    f"/find?since=soon&amount={'9' * 60}",
    ("/proof", prove_with_a_good_and_a_bad_head),
    "/staff?changed=302",
    "/players",
    "/players/1001?done=barred",
    "/chips/import",
    f"/chips?uid={UID}",
    f"/chips?uid={UID[:-1]}F",
    f"/chips?uid={'9' * 60}",
]


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def screens(table, browser):
    """A signed-in page for each, at a table with a call, a request and alerts waiting."""
    table.service.staff.add(VIEWER, PIN)
    table.service.chips.enrol({UID: 5000_00})
    table.service.chips.block([UID], "Missing from the cage since the count on Friday night", VIEWER)
    table.service.command(c.CallSupervisor(reason="Seat 3 disputes the kicker"), author=DEALER)
    table.service.command(c.Fill(count={100_00: 20, 25_00: 40}), author=DEALER, ask_pit=True)
    table.service.players.add([Listed("1001", VIEWER.name, ("990011223344",))], VIEWER)
    table.service.players.bar("1001", "self_excluded", "Asked for it at the desk", None, VIEWER)
    table.service.command(c.SeatPlayer(seat=1, player="1001"), author=DEALER)
    table.service.command(c.BuyIn(seat=1, amount=2_500_00), author=DEALER)
    raise_alerts(table.service, 12)
    pages = {}
    for name, size in SCREENS.items():
        context = browser.new_context(
            base_url=table.url, viewport=size, screen=size, is_mobile=True, has_touch=True
        )
        pages[name] = page = context.new_page()
        page.set_default_timeout(180_000)
        page.goto("/sign-in?then=/chips")
        sign_in(page, VIEWER)
    return pages


def layout_faults(page):
    """With all that can be unfolded open."""
    if page.locator("#waiting").count():
        page.locator("#waiting").wait_for(state="visible")
    page.evaluate("document.querySelectorAll('details:not([data-load])').forEach(each => each.open = true)")
    page.evaluate("document.fonts.ready.then(() => {})")
    return page.evaluate(LAYOUT_FAULTS)


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("case", PAGES, ids=lambda case: (case if isinstance(case, str) else case[0])[:40])
def test_all_can_be_read_and_reached(screens, screen, case):
    page = screens[screen]
    path, *steps = (case,) if isinstance(case, str) else case
    page.goto(path)
    for step in steps:
        step(page)
    assert not (faults := layout_faults(page)), "\n".join(faults)


@pytest.mark.parametrize(
    ("selector", "style", "words"),
    [
        ("h1", "width: 40px; overflow: hidden; white-space: nowrap", "is cut off"),
        (".toggles", "background: none", "is cut off"),
        ("h1", "translate: 380px", "beyond the screen"),
        ("h1", "translate: 200px", "overlaps"),
        ("h1", "width: 40px", "spills out"),
        (".primary", "min-height: 30px", "too small for a finger"),
        (".top nav", "width: 60px; overflow: auto", "cannot be reached in the menu"),
    ],
)
def test_the_check_notices(screens, selector, style, words):
    page = screens["phone"]
    page.goto("/find?round=1")
    page.locator(selector).evaluate("(element, style) => element.style.cssText = style", style)
    assert any(words in fault for fault in layout_faults(page))


def test_a_round_is_found_and_opened_by_finger(screens):
    page = screens["phone"]
    page.goto("/find")
    page.get_by_label("Ended from").fill("1 Jan 2020")
    page.get_by_label("Ended from").press("Enter")
    page.wait_for_url("**/find?since=1+Jan+2020")
    page.get_by_label("Seat").select_option("1")
    page.get_by_role("button", name="Last hour").tap()
    page.locator("tr", has_text="Pair of kings").first.locator(".held").tap()
    page.wait_for_url("**/rounds/T1/41*")
