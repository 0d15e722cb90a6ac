"""French hands, games and reasons, and old journals read in French."""

import re
import tomllib
from importlib.resources import files

import pytest

from dealer_assist.games import default_rules, parse_rules
from dealer_assist.poker import parse_cards
from dealer_assist.poker.rankings import RANKINGS
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import Alert
from dealer_assist.table.settings import Settings
from dealer_assist.view.events import detail_of
from dealer_assist.view.game import game_view
from dealer_assist.wording.alerts import alert_detail, alert_text
from dealer_assist.wording.cards import card_name, card_sign
from dealer_assist.wording.catalogues import LOCALES
from dealer_assist.wording.format_one import with_facts
from dealer_assist.wording.games import SHIPPED, label_of
from dealer_assist.wording.hands import hand_name
from dealer_assist.wording.language import Voice, speaking
from tests.support.journals import entries_of
from tests.support.released import JOURNALS, kept_journal
from tests.support.tables import Engine

FRENCH = Voice("fr", indices="ARDV")
RULES = default_rules("ultimate")


@pytest.mark.parametrize(
    ("cards", "english", "french"),
    [
        ("Qs Qh 9d 7c 2c", "pair of queens", "paire de dames"),
        ("As Ah 9d 7c 2c", "pair of aces", "paire d’as"),
        ("As Ah Ad 7c 2c", "three aces", "brelan d’as"),
        ("Js Jh Jd Jc 2c", "four jacks", "carré de valets"),
        ("Ks Kh Kd 7c 7d", "full house, kings over sevens", "full aux rois par les sept"),
        ("Qs Jh Td 9c 8c", "straight, queen high", "quinte hauteur dame"),
        ("Qs Jh Td", "straight, queen high", "suite hauteur dame"),
    ],
)
def test_hands(cards, english, french):
    ranking = RANKINGS["five_card" if len(cards.split()) == 5 else "three_card"]
    hand = ranking.best(parse_cards(cards))
    with speaking(FRENCH):
        assert hand_name(hand) == french
    assert hand_name(hand) == english


def test_cards_have_the_houses_indices_in_any_language():
    said = []
    for voice in (FRENCH, Voice("fr"), Voice(indices="ARDV")):
        with speaking(voice):
            said.append((card_name("Kh"), card_sign("Qs"), card_sign("Tc")))
    assert said == [("R de cœur", "D♠", "10♣"), ("K de cœur", "Q♠", "10♣"), ("R of hearts", "D♠", "10♣")]


def test_every_word_of_a_shipped_game_is_a_message():
    def texts(value):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(each, dict | list):
                yield from texts(each)
            elif key in ("title", "label", "qualifier"):
                yield each

    shipped = (files("dealer_assist") / "config" / "games").iterdir()
    assert {text for path in shipped for text in texts(tomllib.loads(path.read_text()))} <= SHIPPED


def test_a_shipped_game_is_translated_and_a_houses_own_text_is_not():
    jackpot = parse_rules(
        {"game": "ultimate", "side_bets": ["bonus", "jackpot"], "side_bet_label": "Tie {0}"}
    )
    with speaking(FRENCH):
        three, ultimate = (
            game_view(each, Settings()) for each in (default_rules("three-card-poker"), jackpot)
        )
        assert label_of(jackpot, "bonus") == "Tie {0}"
    assert (three.title, three.qualifier) == ("Poker trois cartes", "hauteur dame ou mieux")
    assert {"Suite", "Quinte"} <= {hand for table in three.pay_tables for hand, _ in table.lines}
    prizes = {prize for table in ultimate.pay_tables for _, prize in table.lines}
    assert "300 pour 1" in prizes and any(re.fullmatch(r"100\s%", prize) for prize in prizes)


def test_the_board_is_named_with_its_articles():
    engine = Engine(card_source="shuffler")
    engine.bet(1, ante=10, blind=10)
    engine.tap()
    engine.draw("Kd 9c 5s 3h 2d", "Ks Qh", "9d 7c")
    cues = []
    for _ in range(2):
        engine.tap()
        with speaking(FRENCH):
            cues.append(engine.view().prompt.cue)
    assert cues == ["Retournez le flop", "Retournez le turn et la river"]


def test_french_is_set_as_french():
    for path in (LOCALES / "fr").glob("*.po"):
        french = re.findall(r'^msgstr(?:\[\d\])? "(.+)"$', path.read_text(encoding="utf-8"), re.MULTILINE)
        french = [text for text in french if "azerty" not in text]  # The keyboard's keys.
        assert [text for text in french if re.search(r"\w'\w| [:;?!»]|« ", text)] == [], path.name


@pytest.mark.parametrize("name", [name for name in JOURNALS if name.startswith("format1")])
def test_format_one_is_read_in_french(name, tmp_path):
    kinds = "'alert_raised', 'device_changed', 'epoch_began'"
    events = [each.event() for each in entries_of(kept_journal(name, tmp_path), f"WHERE kind IN ({kinds})")]
    with speaking(FRENCH):
        french = [
            alert_text(each.alert, RULES)
            if isinstance(each, e.AlertRaised)
            else detail_of(each, lambda: RULES)
            for each in events
        ]
    english = r"\b(the|from|and|at|by|in|shift|Dispute|Restored)\b"
    assert [text for text in french if re.search(english, text)] == []


@pytest.mark.parametrize(
    "detail",
    [
        "from seat 1 Ante",
        "shift 2, counted 1,250.50",
        "by 12 min",
        "another table has this table's id, so the floor may set this one's record aside",
        "a message of table T4 cannot be read",
        "entries before 1:9 of table T4 are missing. It resends them when it is online",
        "table T4 has forked: its entry 1:9 differs from the floor's, and is set aside",
        "entry 1:9 of table T4 is damaged or from a newer release, and is set aside",
        "table T4 goes on in epoch 2: the floor has entry 1:9, which this journal lacks",
        "the floor has entry 1:9, which this journal lacks. It was restored, copied or cut, "
        "and goes on in epoch 2",
        "In rounds 1 to 900, among 1,800 cards at seat 3 dealt by hand, cards of rank K came 212 times, "
        "where chance would give about 138. The deals fit such a bias 10^7 times better than chance. "
        "This is a pattern, not proof against anyone: "
        "check the deck, the shuffle and the reading of cards.",
    ],
)
def test_an_old_sentence_gives_back_all_its_facts(detail):
    recovered = with_facts(Alert(kind="floor", detail=detail))
    assert (recovered.detail, alert_detail(recovered, lambda: RULES)) == ("", detail)
    typed = Alert(kind="supervisor_called", detail=detail)
    with speaking(FRENCH):
        assert alert_detail(typed, lambda: RULES) == detail
