"""The console in each reader's language, and no word on it that a catalogue cannot reach."""

import csv
import io
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace
from typing import get_args

import pytest

from dealer_assist.audit.faults import FaultKind
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import TITLES
from dealer_assist.journal.database import open_for_reading
from dealer_assist.pit.pages import proof, reports, rounds
from dealer_assist.pit.pages.codes import NAMES
from dealer_assist.pit.pages.rendering import Frame
from dealer_assist.pit.pages.report_periods import Choice
from dealer_assist.pit.source import TablePit
from dealer_assist.pit.web.voices import accepted_language
from dealer_assist.registries.players import Listed
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format.causes import Stoppage
from dealer_assist.table.format.people import Role
from dealer_assist.table.format.records import AlertKind
from dealer_assist.wording.catalogues import PSEUDO
from dealer_assist.wording.language import Voice, speaking
from tests.support.jackpot_nights import write_nights
from tests.support.jackpots import jackpot_rules
from tests.support.marked_text import text_of, unmarked
from tests.support.pit import LAYOUT_FAULTS, chromium, raise_alerts, served, sign_in, visitor
from tests.support.released import JOURNALS, kept_journal
from tests.support.tables import AUDITOR, DEALER, MANAGER, PIN, SUPERVISOR, hand_table_config

FRENCH = Voice("fr", indices="ARDV")
IN_ENGLISH = {"Accept-Language": "en-GB,en;q=0.9"}
UID = "E004015000000001"
# Dates, zones, currencies, ids, cards, names of products, and the header of a list of chips.
DATA = re.compile(
    r"Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mon|Tue|Wed|Thu|Fri|Sat|Sun|Asia|Tokyo|Europe|Paris"
    r"|[A-Z]{3,4}|\w*[0-9]\w*|\w"
)
NAMED = re.compile(r"Dealer Assist|English|Français|UID, Value, Status\s+\w+, 25, valid|jackpot-\w+")
ENGLISH_WORDS = re.compile(
    r"\b(the|and|of|by|with|was|is|seat|round|from|for|paid|bet|house)\b", re.IGNORECASE
)


@pytest.fixture(scope="module")
def french(tmp_path_factory):
    """A French table with a jackpot's history, at which something of every kind waits."""
    folder = tmp_path_factory.mktemp("french")
    meter = write_nights(folder / "journal.db")
    config = replace(hand_table_config(folder), offers={"ultimate": jackpot_rules()}, voice=FRENCH)
    with TableService(config) as service, served(TablePit(service)) as url:
        for person in (DEALER, SUPERVISOR, MANAGER, AUDITOR):
            service.staff.add(person, PIN)
        service.chips.enrol({UID: 5000_00})
        service.chips.block([UID], "Perdu <b>", MANAGER)
        service.players.add([Listed("1001", "Zoé d'Arc", ("990011223344",))], MANAGER)
        service.players.bar("1001", "self_excluded", "Demande", None, MANAGER)
        service.command(c.CallSupervisor(reason="Litige"), author=DEALER)
        raise_alerts(service, 3)
        yield SimpleNamespace(
            service=service, url=url, path=config.journal, meter=f"/meters/T1/{meter.terms.id}"
        )


def written_by_people(journal):
    """Every name, reason and note in it, the longest first."""
    with closing(sqlite3.connect(journal)) as db:
        query = """SELECT atom FROM journal, json_tree(body) WHERE type = 'text' AND key IN
            ('reason', 'text', 'note', 'name', 'author', 'cashier', 'runner', 'side_bet_label', 'fault')
            UNION SELECT body ->> '$.alert.detail' FROM journal WHERE body LIKE '%supervisor_called%'
            UNION SELECT name FROM staff
            UNION SELECT author FROM journal UNION SELECT approver FROM journal"""
        texts = {text for (text,) in db.execute(query) if text}
    return sorted(texts | {"Zoé d'Arc", "Demande", "Perdu <b>"}, key=len, reverse=True)


def without(text, own):
    for each in own:
        text = re.sub(rf"(?<!\w){re.escape(each)}(?!\w)", " ", text, flags=re.IGNORECASE)
    return text


def stray_words(html, own):
    rest = without(NAMED.sub(" ", unmarked(html)), own)
    return {word for word in re.findall(r"\w+", rest) if not DATA.fullmatch(word)}


def walk(browser, console, paths):
    """What is wrong on each page for a manager who reads the pseudo-language, on a tablet and on a phone."""
    page = browser.new_page(base_url=console.url, locale="en-GB")
    page.set_default_timeout(180_000)
    page.goto("/sign-in?then=/chips")
    sign_in(page, MANAGER)
    console.service.staff.choose_language(MANAGER, PSEUDO)
    own, faults = written_by_people(console.service.config.journal), {}
    for path in paths:
        found = sorted(stray_words(page.goto(path).text(), own))
        page.evaluate(
            "document.querySelectorAll('details:not([data-load])').forEach(each => each.open = true)"
        )
        page.evaluate("document.fonts.ready.then(() => {})")
        for width in (768, 390):
            page.set_viewport_size({"width": width, "height": 900})
            page.evaluate("new Promise(done => requestAnimationFrame(done))")
            found += (f"{width}: {fault}" for fault in page.evaluate(LAYOUT_FAULTS))
        faults[path] = found
    console.service.staff.choose_language(MANAGER, None)
    page.close()
    return [f"{path}: {'; '.join(found)}" for path, found in faults.items() if found]


def test_no_text_is_unmarked_or_clipped_in_the_pseudo_language(table, french):
    table.service.command(c.Fill(count={100_00: 20}), author=DEALER, ask_pit=True)
    table.service.command(c.SeatPlayer(seat=1, player="1001"), author=DEALER)
    table.service.command(c.Fill(count={25_00: 40}), author=DEALER, approver=SUPERVISOR)
    of_play = [
        *("/", "/rounds/T1/7?settle=1", "/rounds/T1/7/sheet", "/rounds/T1/9999", "/shifts/T1/1?translated"),
        *(
            "/shifts/T1/2/slips/1?translated",
            "/find",
            "/find?seat=1&since=last+hour&amount=50",
            "/players/1001",
        ),
        *("/reports/days", "/reports/dealers", "/reports/exceptions"),
    ]
    of_the_meter = [
        *("/", "/rounds/T1/1", "/rounds/T1/1/slips/1?translated", "/reports/meters?first_day=", french.meter),
        *(
            f"{french.meter}?amount=5&reason=Demande",
            "/proof",
            "/staff",
            "/players?barred=1",
            "/chips/import",
        ),
        *("/players/1001?done=barred", f"/chips?uid={UID}"),
    ]
    with chromium() as browser:
        assert not (faults := walk(browser, table, of_play) + walk(browser, french, of_the_meter)), "\n".join(
            faults
        )


def test_the_check_notices_unmarked_text():
    html = "<p title='Tip'>‹Seat <b>‹one›</b>·› folds</p><a>‹ ‹Back›</a>"
    assert stray_words(html, []) == {"Tip", "folds"}


def test_the_door_is_marked_too(tmp_path):
    config = replace(hand_table_config(tmp_path), voice=Voice(PSEUDO))
    with TableService(config) as service, served(TablePit(service)) as url, visitor(url) as session:
        refused = session.post("/sign-in", data={"id": "1", "secret": "0000"})
        turned_away = session.get("/" + "x" * 5000, headers={"Accept": "text/html"})
    assert (refused.status_code, turned_away.status_code) == (403, 414)
    assert not stray_words(refused.text + turned_away.text, [])


@pytest.mark.parametrize("name", JOURNALS)
def test_an_old_journal_is_read_in_french(name, tmp_path):
    path, frame = kept_journal(name, tmp_path), Frame(AUDITOR, writable=False)
    with open_for_reading(path) as db:
        ended = db.execute(
            "SELECT table_id, number, epoch FROM rounds ORDER BY flags = '' LIMIT 25"
        ).fetchall()
    lists = (
        "exceptions",
        "devices",
        "closings",
        "drop",
        "notes",
        "wagers",
        "payout-errors",
        "meters",
        "dealers",
    )
    with speaking(FRENCH):
        pages = [rounds.page(path, frame, *each, settle=True) for each in ended]
        pages += (reports.page(path, frame, each, Choice(scope=Scope())) for each in lists)
    text = without(text_of("".join(pages)), written_by_people(path))
    found = {text[max(word.start() - 30, 0) : word.end() + 30] for word in ENGLISH_WORDS.finditer(text)}
    assert not found, "\n".join(" ".join(each.split()) for each in sorted(found)[:20])


def test_every_report_is_marked(french):
    own = written_by_people(french.path)
    with visitor(french.url, SUPERVISOR) as session:
        session.post("/language", data={"language": PSEUDO})
        strays = {name: stray_words(session.get(f"/reports/{name}?first_day=").text, own) for name in TITLES}
        session.post("/language", data={"language": "auto"})
    assert not any(strays.values()), strays


def test_every_code_has_a_name():
    troubles = Stoppage.model_fields["trouble"].annotation
    assert {
        code for kind in (AlertKind, FaultKind, Role, troubles) for code in get_args(kind)
    } <= NAMES.keys()


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("fr-CH, fr;q=0.9, en;q=0.8", "fr"),
        ("de, en;q=0.5, FR;q=0.7", "fr"),
        ("en-US,fr", "en"),
        ("fr;q=0, de", None),
        ("pseudo, *, ;q=, fr;q=x", None),
    ],
)
def test_the_browsers_language(header, language):
    assert accepted_language(header) == language


def language_of(answer, element="html"):
    return re.search(f'<{element} lang="([^"]+)"', answer.text)[1]


def test_it_follows_the_person_then_the_browser_then_the_config(french):
    with visitor(french.url, AUDITOR) as session:
        assert language_of(session.get("/proof")) == "fr"
        assert language_of(session.get("/proof", headers={"Accept-Language": "de"})) == "fr"
        session.headers.update(IN_ENGLISH)
        assert language_of(session.get("/proof")) == "en"
        here = {"Referer": f"{french.url}/find?seat=1"}
        assert (
            session.post("/language", data={"language": "fr"}, headers=here).headers["location"]
            == "/find?seat=1"
        )
        assert session.post("/language", data={"language": "xx"}).status_code == 422
        missing = session.get("/rounds/T1/9999")  # From a worker, by way of an exception.
        assert language_of(missing) == "fr" and "n’a pas de coup 9999" in missing.text
        assert "no ended round" in session.get("/pit/api/rounds/T1/9999").json()["message"]
        session.post("/language", data={"language": "auto"})
        assert language_of(session.get("/proof")) == "en"


def test_two_readers_share_a_table_and_each_reads_their_own(french):
    with visitor(french.url, AUDITOR) as english, visitor(french.url, SUPERVISOR) as local:
        english.headers.update(IN_ENGLISH)
        for _ in ("worded", "remembered"):
            assert "calls the supervisor" in english.get("/live/board").text
            assert (
                "calls the supervisor" not in (board := local.get("/live/board").text)
                and "Acquitter" in board
            )
            assert "calls the supervisor" in local.get("/pit/api/tables").text
        round_ = english.get("/rounds/T1/1").text
        assert "Jackpot claimed" in round_ and 'y="60">R<' in round_ and 'y="60">K<' not in round_
        assert "Jackpot demandé" in (round_ := local.get("/rounds/T1/1").text) and "80\u202f000" in round_
        assert "Perdu &lt;b&gt;" in (chip := local.get(f"/chips?uid={UID}").text) and "Perdu <b>" not in chip


def test_a_corrected_card_is_typed_as_at_the_kiosk(french, monkeypatch):
    sent = []
    monkeypatch.setattr(TablePit, "command", lambda pit, table, command, *_, **__: sent.append(command))

    def correct(session, *cards, page=None):
        page = page or session.get("/rounds/T1/1").text
        form = dict(re.findall(r'name="(suits)" value="(\w+)"', page))
        form |= {f"card:board.{number}": card for number, card in enumerate(cards, 1)}
        answer = session.post("/rounds/T1/1/correct", data=form | {"reason": "x"})
        return list(sent.pop().cards.values()) if sent else answer.text

    with visitor(french.url, SUPERVISOR) as session:
        assert correct(session, "10c", "Ak", "rp", "DT", "V♥") == ["Th", "Ad", "Ks", "Qc", "Jh"]
        assert "n’est pas une carte" in correct(session, "As")
        page = session.get("/rounds/T1/1").text
        shown = re.findall(r'name="card:[^"]+" value="([^"]+)"', page)
        assert shown and all(re.fullmatch("(10|[2-9ARDV])[♠♥♦♣]", card) for card in shown)
        session.headers.update(IN_ENGLISH)
        assert correct(session, "10c", "Kh", "Dd") == ["Tc", "Kh", "Qd"]
        assert correct(session, "10c", page=page) == ["Th"]  # From a tab that is still in French.


def test_a_paper_is_in_its_tables_language_unless_the_reader_asks(french):
    with visitor(french.url, AUDITOR) as session:
        session.headers.update(IN_ENGLISH)
        for path in ("/shifts/T1/1", "/rounds/T1/1/slips/1"):
            paper = session.get(path)
            assert (language_of(paper), language_of(paper, "article")) == ("en", "fr")
            assert "Imprimé par" in paper.text and ">Print<" in paper.text
            own = session.get(path + re.search(r'href="([^"]*)">Show in my language', paper.text)[1])
            assert language_of(own, "article") == "en" and "Printed by" in own.text


def test_programs_keep_their_csv_and_a_spreadsheet_gets_its_own(french):
    with visitor(french.url, AUDITOR) as session:
        plain, local = (session.get(f"/reports/meter-moves/{kind}").text for kind in ("csv", "spreadsheet"))
        assert "/reports/meters/spreadsheet" in session.get("/reports/meters").text
        assert plain == session.get("/reports/meter-moves/csv", headers=IN_ENGLISH).text
    assert "The meter was opened" in plain and "-80000.00" in plain
    rows = list(csv.DictReader(io.StringIO(local.removeprefix("\ufeff")), delimiter=";"))
    assert rows[-1]["Motif"] == "Le compteur a été ouvert" and "-80000,00" in {row["Montant"] for row in rows}


def test_one_proof_is_read_in_any_language(french, tmp_path):
    copy = tmp_path / "journal.db"
    with closing(sqlite3.connect(french.path)) as source, closing(sqlite3.connect(copy)) as db:
        source.backup(db)
        for (trigger,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'trigger'").fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        db.execute("DELETE FROM journal WHERE sequence IN (20, 21, 22)")
        db.commit()
    done = proof.check_journal(copy, proof.Proof.begun([], AUDITOR), lambda *_: None)
    pages = {}
    for language in ("en", "fr", PSEUDO):
        with speaking(Voice(language)):
            pages[language] = proof.page(copy, Frame(AUDITOR, writable=False), done, done)
            assert "was removed, with the 2 after it" in done.model_dump_json()
    assert "was removed, with the 2 after it" in pages["en"] and "avec les 2 suivantes" in pages["fr"]
    assert not stray_words(pages[PSEUDO], [AUDITOR.name])
