"""A table in French, over real HTTP."""

import json
import re
import shutil
from contextlib import contextmanager
from dataclasses import replace

import pytest

from dealer_assist.api import PLAIN_HEADER, TableView
from dealer_assist.app.serving import running
from dealer_assist.app.table_config import load_config
from dealer_assist.core.errors import InputError
from dealer_assist.service.devices import Surroundings
from dealer_assist.service.table_service import TableService
from dealer_assist.wording import catalogues, extraction
from dealer_assist.wording.language import PLAIN, Voice
from tests.support.http import client, send
from tests.support.journals import entries_of, faults_in
from tests.support.tables import DEALER, NOON_MS, RELIEF, SUPERVISOR, hand_table_config, staff_and_open

FRENCH = Voice("fr", "fr_FR", "ARDV")
CONFIG = 'table = "T1"\njournal = "T1.db"\nrules = "ultimate"\n'


@contextmanager
def served(folder, voice):
    folder.mkdir(exist_ok=True)
    config = replace(hand_table_config(folder), voice=voice)
    with TableService(config, Surroundings(now_ms=lambda: NOON_MS)) as service:
        if not service.staff.people():
            staff_and_open(service)
        with running(service) as url:
            yield url


def cue(session, **options):
    return session.get("/api/view", **options).json()["prompt"]["cue"]


def test_the_keys_make_a_voice_and_no_setting(tmp_path):
    (path := tmp_path / "T1.toml").write_text(CONFIG)
    plain = load_config(path)
    path.write_text(CONFIG + 'language = "FR"\nlocale = "fr-ch"\ncard_indices = "ardv"')
    assert load_config(path) == replace(plain, voice=Voice("fr", "fr_CH", "ARDV"))
    path.write_text(CONFIG + 'language = "xx"\nlocale = "nowhere"\ncard_indices = "AARD"')
    with pytest.raises(InputError) as refused:
        load_config(path)
    assert [fault.split(": ")[1] for fault in refused.value.faults] == ["language", "locale", "card_indices"]


def test_a_person_is_spoken_to_in_their_language_and_the_room_in_the_tables(tmp_path):
    with served(tmp_path, FRENCH) as url, client(url) as stranger, client(url, DEALER) as dealer:
        assert stranger.get("/api/welcome").json() == {"voice": FRENCH._asdict()}
        assert stranger.get("/api/view").json()["message"] == "Connectez-vous d’abord."
        assert (cue(dealer), cue(dealer, headers={PLAIN_HEADER: "1"})) == (
            "Faites vos jeux",
            "Place your bets",
        )
        assert send(dealer, {"type": "confirm"}).json()["message"] == "Ce n’est pas possible à cette étape."
        too_long = send(dealer, {"type": "call_supervisor", "reason": "x" * 5000})
        assert too_long.json()["message"].startswith("Ce texte est trop long")

        assert dealer.post("/api/me/language", json={"language": "xx"}).status_code == 422
        with dealer.stream("GET", "/api/stream") as stream:
            views = (
                TableView.model_validate_json(line[6:]) for line in stream.iter_lines() if "data" in line
            )
            assert {"English", "Français"} <= {choice.label for choice in next(views).languages}
            dealer.post("/api/me/language", json={"language": "en"}).raise_for_status()
            view = next(views)
        assert (view.prompt.cue, view.table_voice) == ("Place your bets", FRENCH)
        assert view.voice == Voice("en", "fr_FR", "ARDV")
        assert send(dealer, {"type": "confirm"}).json()["message"] == "That is not possible at this step."
        assert dealer.get("/api/display").json()["cue"] == "Faites vos jeux"
        with client(url, RELIEF) as relief:
            assert cue(relief) == "Faites vos jeux"
    assert faults_in(tmp_path / "journal.db") == []
    with served(tmp_path, FRENCH) as url, client(url, DEALER) as dealer:
        assert cue(dealer) == "Place your bets"
        dealer.post("/api/me/language", json={"language": None})
        assert cue(dealer) == "Faites vos jeux"


def play_a_shift(url):
    """Gives all that the dealer was shown."""
    shown = []
    with client(url, DEALER) as dealer, client(url, SUPERVISOR) as pit:

        def do(kind, approver=None, ask_pit=False, **fields):
            answer = send(dealer, {"type": kind, **fields}, approver, ask_pit=ask_pit)
            assert answer.is_success, answer.text
            shown.append(TableView.model_validate_json(answer.text))

        def preset(kind):
            [action] = (each for menu in shown[-1].menus for each in menu.actions if each.id == kind)
            return action.inputs[-1].choices[0].value

        pit.post("/api/chips", json={"values": {"E004000000000001": 1250_50}}).raise_for_status()
        do("buy_in", amount=1250_50)
        do("fill", SUPERVISOR, count={"500": 20})
        do("call_supervisor", reason=preset("call_supervisor"))
        do("enter_bets", seat=1, amounts={"ante": 10_00, "blind": 10_00, "bonus": 5_00})
        do("tap")
        do("enter_bets", seat=1, amounts={"play": 40_00})
        for cards in ("Kd Kc 7s", "7h 2d", "9d 4c Ks Qh"):
            do("tap")
            for card in cards.split():
                do("enter_card", place=shown[-1].card_request.place, card=card)
        if shown[-1].phase == "counting":
            do("count_stub", cards=43)
        do("confirm")
        do("repeat_bets")
        do("tap")
        do("call_misdeal")
        do("void_round", ask_pit=True, reason=preset("void_round"))
        send(pit, {"type": "answer_ask", "ask": shown[-1].asks[0].id, "approve": True}).raise_for_status()
        do("close_table", SUPERVISOR, count={"10000": 100})
        return "".join(view.model_dump_json() for view in shown) + dealer.get("/api/rounds/recent").text


def test_a_french_shift_leaves_the_same_journal_as_an_english_one(tmp_path):
    shown, bodies = {}, {}
    for voice in (PLAIN, FRENCH):
        with served(folder := tmp_path / voice.language, voice) as url:
            shown[voice] = play_a_shift(url)
        assert faults_in(folder / "journal.db") == []
        # Keys, tokens, salted seals and the hashes that follow from them differ between any two journals.
        bodies[voice] = [
            (entry.kind, re.sub(r'"(key|token|seal|head|closing|public|signature)":"[^"]*"', "", entry.body))
            for entry in entries_of(folder / "journal.db")
        ]
    assert bodies[FRENCH] == bodies[PLAIN]
    assert re.findall("[’é\u00a0\u202f]|\\\\u", json.dumps(bodies[FRENCH], ensure_ascii=False)) == []
    for words in (
        "Full aux rois par les sept",
        "Le croupier appelle le chef de table\u00a0: Litige",
        "Annulation du coup\u00a0: motif\u00a0: Le croupier a annoncé une maldonne",
        '"reason":"Le croupier a annoncé une maldonne"',
        "Avances complémentaires",
        "1\u202f250,50",
    ):
        assert words in shown[FRENCH] and words not in shown[PLAIN]


@pytest.fixture
def locales(tmp_path, monkeypatch):
    def forget():
        catalogues.languages.cache_clear()
        catalogues.catalogue.cache_clear()

    monkeypatch.setattr(catalogues, "LOCALES", shutil.copytree(catalogues.LOCALES, tmp_path / "locales"))
    forget()
    yield catalogues.LOCALES
    forget()


def test_a_third_language_needs_only_a_catalogue(locales, tmp_path):
    extraction.update(locales / "de", {"table": {(None, "Place your bets"): "Place your bets"}}, ["table"])
    po = locales / "de" / "table.po"
    po.write_text(po.read_text().replace('bets"\nmsgstr ""', 'bets"\nmsgstr "Bitte setzen"'))
    (path := tmp_path / "T1.toml").write_text(CONFIG + 'language = "de"')
    with served(tmp_path, load_config(path).voice) as url, client(url, DEALER) as dealer:
        view = TableView.model_validate_json(send(dealer, {"type": "buy_in", "amount": 1250_50}).text)
    assert view.prompt.cue == "Bitte setzen"
    assert view.news[0].text.startswith("Buy-in of 1.250,50")
    assert "Deutsch" in [choice.label for choice in view.languages]
