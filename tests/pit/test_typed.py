"""What people type and paste: how it is read, and what they are told when it cannot be."""

import html
import re
from datetime import UTC, datetime
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealer_assist.core.money import MAX_AMOUNT
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.pit.pages import find
from dealer_assist.pit.pages.rendering import Frame, money, signed
from dealer_assist.pit.typed.amounts import read_amount
from dealer_assist.pit.typed.faults import LABELS
from dealer_assist.pit.typed.search import TypedSearch
from dealer_assist.table.settings import GamingDay
from dealer_assist.wording.formats import moment
from tests.support import journals
from tests.support.pit import visitor
from tests.support.tables import AUDITOR, MANAGER

BERLIN = GamingDay(time_zone="Europe/Berlin")
NOW = datetime(2026, 11, 16, 21, 45, 30, tzinfo=BERLIN.zone).astimezone(UTC)  # A Monday.
UID = "E004010000000001"


def search(last_dealt=None, **typed):
    return TypedSearch(typed, BERLIN, NOW, last_dealt)


def span(**typed):
    read = search(**typed)
    assert read.faults == {}
    ends = (read.wanted.since, read.wanted.until)
    return " to ".join(f"{at.astimezone(BERLIN.zone):%y-%m-%d %H:%M:%S %Z}" for at in ends if at)


@pytest.mark.parametrize(
    "text",
    "1375|1,375|1.375|1 375|1\u202f375,00|1’375.-|1,375.00|€1,375|1.375 €|EUR 1,375|1,375eur|US$ 1,375"
    "|1375 euros|Pay 1,375|TAKE 1,375 EUR|１３７５".split("|"),
)
def test_amounts(text):
    assert search(amount=text, min_payout=text).wanted == RoundFilter(amount=1375, min_payout=1375)


@pytest.mark.parametrize("text", ["+1,375", "−1,375 EUR", "-€1,375", "€ -1.375", "(1,375)", "– 1375"])
def test_an_amount_with_a_sign_may_be_a_net(text):
    assert search(amount=text).wanted == RoundFilter(amount=1375, or_net=True)


@given(st.integers(0, MAX_AMOUNT) | st.integers(1000, 999_999).map(lambda units: units * 100))
def test_every_amount_is_read_as_the_console_writes_it(amount):
    assert read_amount(money(amount)) == search(amount=f"{signed(-amount)} EUR").wanted.amount == amount


def test_other_numbers():
    assert search(amount="2.5K", min_payout=",5").wanted == RoundFilter(amount=2500, min_payout="0.50")
    assert search(round="Round 1,375", shift="#3", seat="seat 2").wanted == RoundFilter(
        round=1375, shift=3, seat=2
    )
    for doubtful in ("1.500", "-50"):
        with pytest.raises(ValueError):
            read_amount(doubtful)


@pytest.mark.parametrize(
    "text",
    "21:40|21.40|2140|21h40|9:40pm|9:40 P.M.|today 21:40|Monday at 21:40|16 Nov 21:40|21:40 16 Nov 2026"
    "|16 Nov, 21:40|Nov 16th, 2026 9:40 PM|16th of November 2140|16.11.2026 21:40|16.11. 21:40|16.11.26 21.40"
    "|16/11/2026 21:40|11/16/26 21:40|16-Nov-26 21:40|2026-11-16 21:40|2026-11-16T21:40|2026/11/16 21:40"
    "|20:40 UTC|21:40 CET".split("|"),
)
def test_one_minute_in_many_spellings(text):
    assert span(since=text, until=text) == "26-11-16 21:40:00 CET to 26-11-16 21:40:59 CET"


@pytest.mark.parametrize("style", ["full", "with_zone", "day_and_time", "time"])
def test_every_time_is_read_as_the_console_writes_it(style):
    text = moment(round(NOW.timestamp() * 1000), BERLIN.zone, style)
    assert span(since=text, until=text) == "26-11-16 21:45:30 CET to 26-11-16 21:45:30 CET"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ({"since": "last hour"}, "26-11-16 20:45:30 CET"),
        ({"since": "Past 90 min", "until": "an hour ago"}, "26-11-16 20:15:30 CET to 26-11-16 20:45:30 CET"),
        ({"since": "-2h", "until": "now"}, "26-11-16 19:45:30 CET to 26-11-16 21:45:30 CET"),
        ({"since": "23:00"}, "26-11-15 23:00:00 CET"),
        ({"until": "22:00"}, "26-11-16 22:00:59 CET"),
        ({"since": "9pm", "until": "11pm"}, "26-11-16 21:00:00 CET to 26-11-16 23:00:59 CET"),
        ({"since": "23:00", "until": "1:00"}, "26-11-15 23:00:00 CET to 26-11-16 01:00:59 CET"),
        ({"since": "3 Nov 23:00", "until": "24:00"}, "26-11-03 23:00:00 CET to 26-11-04 00:00:59 CET"),
        ({"since": "23:00", "until": "4 Nov 1:00"}, "26-11-03 23:00:00 CET to 26-11-04 01:00:59 CET"),
        ({"since": "yesterday", "until": "yesterday"}, "26-11-15 00:00:00 CET to 26-11-15 23:59:59 CET"),
        ({"since": "1970-01-01T00:00"}, "70-01-01 00:00:00 CET"),
        ({"since": "31 Dec"}, "25-12-31 00:00:00 CET"),
        ({"since": "29 Feb noon"}, "24-02-29 12:00:00 CET"),
        ({"since": "5 Sept 2026"}, "26-09-05 00:00:00 CEST"),
        ({"since": "11/12/2026"}, "26-11-12 00:00:00 CET"),  # December is yet to come.
        ({"since": "2026-06-05T10:00:00Z"}, "26-06-05 12:00:00 CEST"),
        ({"since": "2:00", "first_day": "2026-11-03"}, "26-11-04 02:00:00 CET"),
        ({"until": "7:00", "last_day": "3.11.2026"}, "26-11-03 07:00:59 CET"),
        ({"since": "21:00", "last_dealt": datetime(2026, 1, 9, 1, tzinfo=UTC)}, "26-01-08 21:00:00 CET"),
        # The clocks go back, and then forward.
        ({"since": "25 Oct 2:00", "until": "02:59"}, "26-10-25 02:00:00 CEST to 26-10-25 02:59:59 CET"),
        ({"until": "2026-10-25T02:59"}, "26-10-25 02:59:59 CET"),
        ({"since": "25 Oct 2:10 CET", "until": "2:20"}, "26-10-25 02:10:00 CET to 26-10-25 02:20:59 CET"),
        ({"until": "25 Oct 2:20 cest"}, "26-10-25 02:20:59 CEST"),
        ({"since": "25 Oct", "until": "25 Oct"}, "26-10-25 00:00:00 CEST to 26-10-25 23:59:59 CET"),
        ({"since": "29 Mar 2:30"}, "26-03-29 03:00:00 CEST"),
        ({"until": "29 Mar 2:30"}, "26-03-29 01:59:59 CET"),
    ],
)
def test_what_a_time_means(typed, meant):
    assert span(**typed) == meant


@pytest.mark.parametrize(
    ("field", "text", "words"),
    [
        ("since", "6/5/2026 21:00", "6 May 2026 or 5 Jun 2026"),
        ("since", "21:00-22:00", "is not a time"),
        ("since", "25:00", "is not a time"),
        ("since", "31 Nov", "is not a time"),
        ("since", "21:00 JST", "showed CET, not JST"),
        ("until", "1 Nov", "before the beginning"),
        ("last_day", "soon", "is not a day"),
        ("amount", "5 million", "is not an amount"),
        ("amount", "1.375k", "is not an amount"),
        ("round", "x", "write a whole number"),
    ],
)
def test_what_is_not_guessed(field, text, words):
    read = search(**{"since": "2 Nov", field: text})
    assert read.wanted is None and words in read.faults[field]


_PIECES = (
    "0 1 12 24 31 59 2026 9999 0001-01-01 9999-12-31 T23:59Z : . , / - + ( ) Jun pm h k € last ago ²".split()
)
_SCRAPS = st.lists(st.sampled_from([*_PIECES, " "]), min_size=1, max_size=6).map("".join)


@given(st.dictionaries(st.sampled_from(["since", "until", "first_day", "last_day", "amount"]), _SCRAPS))
def test_anything_is_understood_or_refused(typed):
    read = search(**typed)
    assert (read.wanted is None) == bool(read.faults)


def test_the_hour_that_comes_twice_is_found_whole_and_told_apart(tmp_path, monkeypatch):
    start = datetime(2026, 10, 25, 0, 55, tzinfo=UTC)
    monkeypatch.setattr(journals, "MORNING_MS", round(start.timestamp() * 1000))
    journal = journals.play(tmp_path / "j.db", 8, mishaps=0, gaming_day={"time_zone": "Europe/Berlin"})
    page, _ = find.page(journal, Frame(AUDITOR, False), [("until", "2026-10-25T02:59")])
    zones = re.findall(r">02:\d\d:\d\d (\w+)<", page)
    assert len(zones) == 8 and (zones[0], zones[-1]) == ("CET", "CEST")


@pytest.fixture(scope="module")
def session(table):
    with visitor(table.url, MANAGER) as session:
        yield session


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def rows(answer):
    return [text_of(row) for row in re.findall(r"<tr>\s*<td.*?</tr>", answer.raise_for_status().text, re.S)]


def told(answer):
    return text_of(re.search(r'role="alert">(.*?)</p>', answer.text, re.S)[1])


def test_find_shows_the_seat_that_was_searched(session):
    for query in ({"seat": "1", "amount": "50\u00a0EUR"}, {"hand": "pair", "period": "last 15 minutes"}):
        answer = session.get("/find", params=query)
        assert re.search(r" 41 .* 1 K Q Pair of kings 60 50 \+50 EUR", rows(answer)[0])


def test_a_house_win_that_is_copied_from_a_row_finds_that_row(session):
    for row in rows(session.get("/find"))[:3]:
        win = re.search(r"\S+ EUR", row)[0]
        assert row in rows(session.get("/find", params={"amount": win}))


def test_older_pages_keep_the_search_as_it_was_understood(session):
    first = session.get("/find", params={"since": "last 24 hours"})
    second = session.get(html.unescape(re.search(r'href="([^"]+)">Older', first.text)[1]))
    assert len({*rows(first), *rows(second)}) == 41
    [since] = re.findall(r'name="since"[^>]* value="([^"]+)"', second.text)
    assert f"from {since}" in first.text


def test_a_mistyped_uid_is_not_called_a_chip_without_rounds(session):
    assert "Chip UID: 'E00401' is not a chip's UID" in told(session.get("/find?chip=0xe0:04:01"))
    assert "No ended round fits" in session.get(f"/find?chip=0x{UID}").raise_for_status().text


@pytest.mark.parametrize(
    ("path", "form", "words"),
    [
        ("/rounds/T1/41/notes", {"text": " \u00a0"}, "Your note: fill this in"),
        ("/rounds/T1/41/notes", {"text": "x" * 2001}, "Your note: use at most 2,000 characters"),
        ("/rounds/T1/41/correct", {"reason": "x", "card:seat1.1": "Zz"}, "Seat 1: 'Zz' is not a card"),
        ("/live/write-off", {"table": "T1", "round": 1, "seat": 1, "reason": ""}, "Reason: fill this in"),
        ("/live/answer", {"table": "T1", "ask": 1, "approve": "?"}, "Approve: this cannot be read"),
        ("/chips", {"uid": UID, "reason": " ", "block": True}, "Reason: use 1 to 200"),
        ("/staff", {"id": "9", "name": "N", "role": "king", "secret": "1234"}, "Role: choose one from"),
        ("/staff", {"id": "9", "name": "N", "role": "dealer", "secret": "1"}, "PIN or password: a PIN"),
        ("/sign-in", {"id": "x" * 65, "secret": "1"}, "Staff id: use at most 64 characters"),
        ("/reports/days?first_day=soon", None, "First gaming day: write a day"),
        ("/rounds/T1/1?epoch=x", None, "Epoch: write a whole number"),
        ("/find?seat=8", None, "Seat: must be 7 or less"),
        ("/find?flag=odd", None, "Flag: choose one from the list"),
        ("/find?amount=x", None, "Amount bet or paid: 'x' is not an amount"),
    ],
)
def test_a_fault_is_told_by_the_name_on_the_page(session, path, form, words):
    answer = session.post(path, data=form) if form else session.get(path)
    assert answer.status_code == 422 and told(answer).startswith(words)


def test_those_names_are_the_pages_own(session):
    pages = "".join(session.get(path).text for path in ("/find", "/staff", "/chips", "/rounds/T1/41"))
    shown = re.findall(r'<label[^>]*>([^<]+)<\w+ name="(\w+)"', pages)
    for name in LABELS.keys() - {"amounts"}:
        labels = [label for label, field in shown if field == name and "badge" not in label]
        assert labels and all(unescape(label).startswith(LABELS[name]) for label in labels), name


def test_a_mistyped_address_is_no_page(session):
    for path in ("/rounds/T1/x", "/reports/none", "/shifts/T1/-1"):
        answer = session.get(path)
        assert (answer.status_code, told(answer)) == (404, "There is no such page.")


def test_unseen_characters_do_no_harm_and_a_password_stays_exact(table, session):
    table.service.chips.enrol({UID: 25_00})
    block = {"uid": f"\ufeff{UID}\u200b", "reason": "Stolen\u00a0at\u202f21:40\t", "block": True}
    page = session.post("/chips", data=block, follow_redirects=True).raise_for_status().text
    assert "Stolen at 21:40" in page and "is not enrolled" not in session.get(f"/chips?uid={UID}\u200e").text

    secret = "pass\u00a0word"
    account = {"id": "\u00a0402\u200b", "name": "Zoë\u00a0O’Neil", "role": "auditor", "secret": secret}
    assert session.post("/staff", data=account).status_code == 303
    assert table.service.staff.authenticate("402", secret).name == "Zoë O’Neil"
    with visitor(table.url) as other:
        assert other.post("/sign-in", data={"id": "402\u200b", "secret": secret}).status_code == 303

    assert session.post("/shifts/T1/1/drop", data={"amount": "1,375\u00a0"}).status_code == 303
    assert "Counted <b>1,375</b>" in session.get("/shifts/T1/1").text
