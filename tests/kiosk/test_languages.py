"""The kiosk and the display in other languages, and with the amounts of a currency in millions."""

import re
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from string import ascii_letters, digits, punctuation

import pytest
from babel.messages import pofile
from pydantic import BaseModel
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QRawFont
from PySide6.QtWidgets import QAbstractButton

from dealer_assist.api import ChipView, Input
from dealer_assist.app.serving import running
from dealer_assist.service.table_service import TableService
from dealer_assist.table.commands import EnterBets
from dealer_assist.wording import formats
from dealer_assist.wording.catalogues import LOCALES, PSEUDO, languages
from dealer_assist.wording.language import Voice, speaking
from kiosk.art import theme
from kiosk.controller import Controller
from kiosk.display.window import DisplayWindow
from kiosk.form import Form
from kiosk.intents import Type
from kiosk.screens.keys import layers
from kiosk.stage.marks import Chips
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from tests.support import displays
from tests.support.kiosk import AtKiosk, discard
from tests.support.layouts import display_faults, faults
from tests.support.player_scenes import player_scenes
from tests.support.scenes import jackpot_scenes, opened, scenes
from tests.support.tables import DEALER, Engine, hand_table_config, staff_and_open

FRENCH = Voice("fr", indices="ARDV")
ANTES = (995, 775, 1_000, 525, 500, 885, 999)
EIGHT_DIGITS = 88_888_888_00
AMOUNTS = {"amount", "total", "stake", "pay", "take", "owed", "paid", "cap_deduction", "min", "max"}
# Names, codes, and what the scenes' people typed.
NO_MESSAGES = re.compile(
    r"Dealer Assist|T1|EUR|USD|abc|[0-9a-f:-]{20,}|Shuffler|Reader \d|It does not answer|Enter bets by hand"
    rf"|{DEALER.name}|[\d.,]+[Kx]"
)


def kiosk_windows():
    """Every amount has eight digits. One window shows them all, since widgets are slow to make."""
    window = opened(None)
    client = window.client
    for name, view, client.engine, taps in chain(
        scenes("ultimate", ANTES), jackpot_scenes("ultimate", ANTES), player_scenes()
    ):
        window.findChild(Controller).reset()
        client.view = in_millions(view)
        client.changed.emit()
        for tap in taps:
            window.findChild(QAbstractButton, tap).click()
        yield name, window
    for name, client.signed_in in (("offline", True), ("sign-in", False)):
        client.view = None
        client.changed.emit()
        yield name, window
    window.show_fault()
    window.refresh()
    yield "fault", window
    discard(window)


def display_windows():
    seconds = 0
    window = DisplayWindow(now=lambda: seconds)
    for name, view in reversed(list(displays.scenes())):
        if name.startswith(("casino", "caribbean", "three")):
            continue
        window.show_view(in_millions(view))
        for size in ((1920, 1080), (1080, 1920)):
            window.resize(*size)
            window.refresh()
            yield name, window
            seconds += 40
    discard(window)


def translations(language):
    for path in (LOCALES / language).glob("*.po"):
        with path.open("rb") as file:
            yield from ("".join(message.string) for message in pofile.read_po(file) if message.id)


def unmarked(marks):
    for mark in marks:
        if isinstance(rest := getattr(mark, "text", None), str):
            while (shorter := re.sub("‹[^‹›]*›", "", rest.replace("‹‹ ", "‹ "))) != rest:
                rest = shorter
            rest = re.sub(r".*·›$", "", rest)  # Its own arrow closed the mark early.
            if re.search(r"[^\W\d]{2}", NO_MESSAGES.sub("", rest)):
                yield f"{mark.text} is in no catalogue"


def in_millions(value, field=""):
    if isinstance(value, Input) and value.kind == "amount":
        choices = tuple(
            each.model_copy(update={"label": formats.money(EIGHT_DIGITS)}) for each in value.choices
        )
        return value.model_copy(update={"choices": choices})
    if isinstance(value, BaseModel):
        return value.model_copy(update={name: in_millions(each, name) for name, each in value})
    if type(value) is tuple:
        return tuple(map(in_millions, value))
    return EIGHT_DIGITS - 100 * (field == "min") if field in AMOUNTS and value else value


def test_every_word_is_marked_and_a_longer_one_fits(qtbot):
    found = set()
    with speaking(Voice(PSEUDO)):
        for name, window in kiosk_windows():
            marks = (mark for tile in window.shown.tiles for mark in tile.marks)
            found |= {f"{name}: {fault}" for fault in (*faults(window), *unmarked(marks))}
        for name, window in display_windows():
            found |= {
                f"display, {name}: {fault}" for fault in (*display_faults(window), *unmarked(window.marks))
            }
    assert not found, "\n".join(sorted(found))


@pytest.mark.parametrize("language", languages()[1:])
def test_each_language_fits_with_amounts_of_eight_digits(qtbot, language):
    with speaking(Voice(language)):
        found = {f"{name}: {fault}" for name, shown in kiosk_windows() for fault in faults(shown)}
        for name, window in display_windows():
            found |= {f"display, {name}: {fault}" for fault in display_faults(window)}
    assert not found, "\n".join(sorted(found))


@pytest.mark.parametrize("language", languages())
def test_the_fonts_have_every_character(qapp, language):
    texts = list(translations(language))
    for locale in (
        "",
        *{"fr": ("fr_CH", "fr_BE", "fr_CA", "fr_PF", "fr_SN"), "en": ("en_GB",)}.get(language, ()),
    ):
        with speaking(Voice(language, locale)):
            texts += ("".join(row) for rows in layers().values() for row in rows)
            for currency in ("EUR", "USD", "GBP", "CHF", "CAD", "XPF", "XOF", "XAF", "JPY"):
                texts.append(formats.money_with_currency(-1_234_567_89, currency))
            texts += (formats.moment(month * 2_700_000_000, style="with_zone") for month in range(12))
            texts.append(formats.percent(12_50))
    needed = {*(text := "".join(texts)), *text.upper()} - {"\n"}
    for bold in (False, True):
        font = QRawFont.fromFont(theme.font(20, bold))
        assert font.familyName().startswith("Inter")
        assert [each for each in needed if not font.supportsCharacter(ord(each))] == []


@pytest.mark.parametrize("language", languages())
def test_any_password_can_be_typed_and_no_page_has_a_key_twice(language):
    with speaking(Voice(language)):
        pages = [[key for row in rows for key in row] for rows in layers().values()]
    assert set(chain(*pages)) >= set(ascii_letters + digits + punctuation)
    assert all(len(set(page)) == len(page) for page in pages)


def test_a_line_never_breaks_within_an_amount(qapp):
    with speaking(FRENCH):
        amount = formats.money_with_currency(12_345_678_50, "EUR")
    for width in range(110, 300, 10):
        lines = Text(Rect(0, 0, width, 200), f"Payer {amount} à la place 3", 20).fitted().lines
        assert any(amount in line for line, _ in lines)


@pytest.mark.parametrize(
    ("keys", "decimals", "shown", "amount"),
    [
        ("7.5", True, "7,5", 7_50),
        ("7,5", True, "7,5", 7_50),
        ("12,50", False, "12,50", None),
        ("12€50", True, "12,50", 12_50),
        ("12?50", True, "12,50", 12_50),
        ("12;50", True, "12,50", 12_50),
        ("€1 250,50 €", True, "1250,50", 1250_50),
    ],
)
def test_an_amount_is_typed_as_the_locale_writes_it(keys, decimals, shown, amount):
    form = Form((field := Input(kind="amount", label="", path=("a",)),), decimals=decimals)
    for key in keys:
        form.edit(Type(key))
    with speaking(FRENCH):
        assert (form.shown(field), form.value(field)) == (shown, amount)


@pytest.mark.parametrize(("currency", "key"), [("EUR", ","), ("XPF", None)])
def test_the_keypad_has_the_decimal_sign_if_there_is_any(qtbot, currency, key):
    with speaking(FRENCH):
        view = Engine(currency=currency).view(DEALER)
    window = opened(view, taps=("menu", "buy_in"))
    assert {tile.name: tile.spoken for tile in window.shown.tiles}.get("key:extra") == key
    discard(window)


def test_chips_and_cards_are_drawn_as_the_house_has_them(qtbot):
    view = next(view for name, view, *_ in scenes("ultimate", (25,) * 7) if name == "folds")
    window = opened(view)
    chip = next(mark for tile in window.shown.tiles for mark in tile.marks if isinstance(mark, Chips))

    def picture(**change):
        window.client.view = view.model_copy(update=change)
        window.client.changed.emit()
        return window.grab().toImage()

    def with_chip(**look):
        return picture(game=view.game.model_copy(update={"chips": (ChipView(value=chip.values[0], **look),)}))

    plain, painted, (x, y, side, _) = picture(), with_chip(colour="#ff00ff"), chip.rect
    across = [painted.pixelColor(round(x) + step, round(y + side / 2)) for step in range(round(side))]
    assert QColor("#ff00ff") in across
    assert with_chip(label="P") != plain
    assert picture(voice=Voice(indices="ARDV")) != plain
    assert picture() == plain
    discard(window)


@pytest.fixture
def french_table(tmp_path):
    with TableService(replace(hand_table_config(tmp_path), voice=FRENCH)) as service:
        staff_and_open(service)
        yield service


def test_a_french_dealer_types_accents_and_cards_and_loses_the_table(qtbot, french_table):
    with ExitStack() as serving, AtKiosk(qtbot, serving.enter_context(running(french_table))) as kiosk:
        kiosk.see("primary", "Se connecter")
        assert kiosk.widget("key:a").y() == kiosk.widget("key:z").y() < kiosk.widget("key:q").y()
        kiosk.tap("key:accents")
        kiosk.type("Éè")
        kiosk.see("field:id", "Éè")
        for _ in "Éè":
            kiosk.press(Qt.Key.Key_Backspace)
        kiosk.sign(DEALER)
        kiosk.see("recall", "Derniers coups")
        french_table.command(EnterBets(seat=1, amounts={"ante": 10_00, "blind": 10_00}), author=DEALER)
        kiosk.see("seat1", "20")
        while not kiosk.widget("request"):
            kiosk.do("primary")
        for key in "dkrc0t":
            kiosk.press(key, hasty=True)
        assert [card.card for card in french_table.view().felt.board[:3]] == ["Qd", "Kh", "Tc"]
        serving.close()
        kiosk.see("offline", "Ne payez rien")


def test_the_kiosk_follows_the_person_and_goes_back_to_the_tables_language(qtbot, french_table):
    with running(french_table) as url, AtKiosk(qtbot, url) as kiosk:
        kiosk.sign(DEALER)
        for tile in ("menu", "languages", "language:en"):
            kiosk.tap(tile)
        kiosk.tap("primary", "Back to the table")
        kiosk.tap("menu")
        kiosk.tap("sign_out")
        kiosk.see("primary", "Se connecter")
        kiosk.sign(DEALER)
        kiosk.see("recall", "Last rounds")


def test_the_french_guide_names_the_buttons_as_the_screen_does():
    guide = (Path(__file__).parents[2] / "docs/dealer.fr.md").read_text(encoding="utf-8")
    shown = {re.sub(r"\{seat\}", "#", text).removesuffix("\u00a0: {card}") for text in translations("fr")}
    assert {re.sub(r"\d", "#", name) for name in re.findall(r"\*\*(.+?)\*\*", guide)} - shown == set()
