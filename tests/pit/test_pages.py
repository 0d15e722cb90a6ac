"""What the pages and the JSON API say."""

import html
import re
import sqlite3
from contextlib import closing
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from dealer_assist.audit.reports import TITLES
from dealer_assist.games import default_rules
from dealer_assist.pit.pages import rounds
from dealer_assist.pit.pages.charts import Figure, chart
from dealer_assist.pit.pages.rendering import Frame, card_sign
from dealer_assist.pit.source import TablePit
from dealer_assist.simulation.dealer import Dealer
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.screen import LocalScreen
from dealer_assist.table import commands as c
from dealer_assist.table.format.sealing import Sealed
from dealer_assist.table.readings import CardsDrawn
from dealer_assist.wording.cards import card_name
from tests.support.pit import served, visitor, write_history
from tests.support.tables import AUDITOR, DEALER, MANAGER, SUPERVISOR, hand_table


@pytest.fixture(scope="module")
def session(table):
    with visitor(table.url, SUPERVISOR) as session:
        yield session


def link(page, text):
    found = re.search(rf'href="([^"]+)"[^>]*>{text}', page)
    return found and html.unescape(found[1])


def found(session, path):
    """Through every page."""
    numbers = []
    while path:
        page = session.get(path).raise_for_status().text
        numbers += map(int, re.findall(r'class="row-link"[^>]*>(\d+)<', page))
        path = link(page, "Older")
    return numbers


def test_results_are_paged_newest_first(session):
    assert found(session, "/find?table=T1&seat=") == list(range(41, 0, -1))


def test_times_are_typed_on_the_tables_clock(session):
    [summary] = session.get("/pit/api/rounds", params={"round": 20}).json()["rounds"]
    minute = f"{datetime.fromtimestamp(summary['ended_ms'] / 1000, ZoneInfo('Asia/Tokyo')):%Y-%m-%dT%H:%M}"
    assert 20 in (numbers := found(session, f"/find?since={minute}&until={minute}")) and len(numbers) <= 2


@pytest.mark.parametrize(
    "query",
    ["amount=1,2,5", "seat=8", "since=soon", "hand=<b>", "before=x", "x=1"],
)
def test_a_search_that_makes_no_sense_says_so(session, query):
    answer = session.get(f"/find?{query}")
    assert answer.status_code == 422 and 'role="alert"' in answer.text
    assert "<option selected><b>" not in answer.text


def test_each_count_of_rounds_leads_to_that_many(session):
    for name in ("days", "shifts", "bets", "dealers"):
        page = session.get(f"/reports/{name}").text
        counts = re.findall(r'for-(?:rounds|voids|by_hand)"><a href="([^"]+)">(\d+)<', page)
        assert counts and "<rect" in page
        for path, count in counts[:4] + counts[-2:]:
            assert len(found(session, html.unescape(path))) == int(count), path


@pytest.mark.parametrize("name", TITLES)
def test_each_report_as_page_csv_and_json(session, name):
    document = session.get(f"/pit/api/reports/{name}").json()
    page = session.get(f"/reports/{name}").raise_for_status().text
    lines = session.get(link(page, "Export CSV")).content.decode("utf-8-sig").splitlines()
    assert lines[0].startswith(document["columns"][0]["label"])
    assert (len(lines) == len(document["rows"]) + 1) == document["complete"]
    assert "Nothing to report" in session.get(f"/reports/{name}?last_day=2000-01-01").text


def test_a_program_reads_a_round_and_notes_it_once(session):
    [summary] = session.get("/pit/api/rounds", params={"round": 41, "amount": "50"}).json()["rounds"]
    assert summary["win"] == -50_00
    order = {"id": "note-1", "command": {"type": "add_note", "round": 41, "text": "Seen."}}
    assert [session.post("/pit/api/tables/T1/commands", json=order).status_code for _ in "12"] == [204, 204]
    assert [step["event"]["text"] for step in session.get("/pit/api/rounds/T1/41").json()["afterwards"]] == [
        "Seen."
    ]
    assert session.get("/pit/api/rounds/T1/41/settlement").json()["agrees"]
    assert session.get("/pit/api/rounds/T1/42").status_code == 404
    assert session.post("/pit/api/tables/T2/commands", json=order | {"id": "2"}).status_code == 409
    assert (
        session.post("/pit/api/tables/T1/commands", json=order | {"command": {"type": "tap"}}).status_code
        == 422
    )


def test_decisions_are_weighed_for_ended_rounds_only(session):
    void = session.get("/pit/api/rounds?flag=void").json()["rounds"][0]["number"]
    assert "no decisions" in session.get(f"/pit/api/rounds/T1/{void}/decisions").json()["note"]
    for path in ("/rounds/T1/42/decisions", "/pit/api/rounds/T1/42/decisions"):
        assert session.get(path).status_code == 404


@pytest.mark.parametrize("game", ["ultimate", "casino-holdem"])
def test_every_round_of_a_bad_day_can_be_told(tmp_path, game):
    journal = write_history(tmp_path / "journal.db", 40, game=game, mishaps=15)
    pages = [rounds.page(journal, Frame(AUDITOR, False), "T1", number, None, True) for number in range(1, 41)]
    assert all("it agrees with the record" in page for page in pages)
    for words in ("Round void", "Wrong payout caught", "Each chip that was read", "approved by"):
        assert any(words in page for page in pages), words


def test_a_changed_entry_is_marked_in_its_round(tmp_path):
    journal = write_history(tmp_path / "journal.db", 1, mishaps=0)
    with closing(sqlite3.connect(journal)) as db, db:
        db.execute("DROP TRIGGER journal_no_update")
        db.execute("UPDATE journal SET author = 'another' WHERE kind = 'seats_confirmed'")
    page = rounds.page(journal, Frame(AUDITOR, False), "T1", 1, None, True)
    assert "does not agree" in page and "Does not fit the hash chain" in page


def test_a_round_shows_what_the_shoe_read(tmp_path):
    table = EmulatedTable(tmp_path / "journal.db", default_rules("ultimate"), "shoe")
    with table.service() as service:
        dealer = Dealer(table, LocalScreen(service))
        dealer.open_table()
        dealer.play_round()
        record = service.runner.recorder.past_round(1)[0]
    page = rounds.page(table.config.journal, Frame(AUDITOR, False), table.config.id, 1, None, False)
    for card in record.deal.house:
        assert re.search(rf"card read and sealed\.</b> <span[^>]*>House: {card_sign(card)}<", page)


def test_no_page_tells_a_face_down_card(tmp_path):
    packets = [["2c", "3c", "4c", "5c", "6c"], ["7d", "8d"], ["9h", "Jh"]]
    with hand_table(tmp_path, card_source="shuffler") as service, served(TablePit(service)) as url:
        service.command(c.EnterBets(seat=1, amounts={"ante": 10_00, "blind": 10_00}), author=DEALER)
        service.command(c.Tap(), author=DEALER)
        for packet in packets:
            cards = tuple(Sealed(card=card, salt=card.encode().hex() * 8) for card in packet)
            service.runner.submit(CardsDrawn(cards=cards))
        with visitor(url, MANAGER) as session:

            def told():
                paths = ["/", "/find", "/pit/api/tables", "/pit/api/rounds", "/reports/exceptions"]
                paths += ["/rounds/T1/1", "/rounds/T1/1/sheet", "/pit/api/rounds/T1/1"]
                text = "".join(session.get(path).text for path in paths)
                spellings = (
                    (card, f'"{card}"', card_name(card), card_sign(card)) for p in packets for card in p
                )
                return [card for card, *words in spellings if any(word in text for word in words)]

            assert session.get("/").text.count("Face down") == 9
            assert told() == []
            service.command(c.VoidRound(reason="To see"), author=DEALER, approver=SUPERVISOR)
            assert len(told()) == 9


def test_bars_share_one_scale_through_zero():
    drawn = chart("Win", [Figure("a", -25, ""), Figure("b", 50, "", expected=(0, 75))], over_time=True)
    assert drawn.zero == 25
    assert [(bar.start, bar.length, bar.expected) for bar in drawn.bars] == [
        (0, 25, None),
        (25, 50, (25, 100)),
    ]
