"""Every language has every message, and the tool that says so."""

import pytest

from dealer_assist.wording.catalogues import LOCALES, languages
from dealer_assist.wording.extraction import AREAS, faults, messages_in, update


@pytest.fixture(scope="module")
def found():
    return messages_in()


@pytest.mark.parametrize("language", languages()[1:])
def test_a_language_is_whole(language, found):
    assert list(faults(LOCALES / language, found)) == [], f"make messages ARGS={language}"


@pytest.fixture
def source(tmp_path):
    for name, text in {
        "kiosk/a.py": """say("Pay {n}", n=f"{say_in('bet', 'Play')}"); say(N_("Fold")); say(other)""",
        "dealer_assist/pit/a.html": """{{ say_counted("A card", "{count} cards", n) }} {{ say("Fold") }}""",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    return messages_in(tmp_path)


def test_messages_are_found_in_code_and_templates(source):
    assert source == {area: {} for area in AREAS} | {
        "kiosk": {(None, "Pay {n}"): "Pay {n}", ("bet", "Play"): "Play", (None, "Fold"): "Fold"},
        "pit": {(None, "A card"): ("A card", "{count} cards"), (None, "Fold"): "Fold"},
    }


def test_each_fault_of_a_catalogue_is_found(source, tmp_path):
    (folder := tmp_path / "de").mkdir()
    (folder / "pit.po").write_text('msgid "Fold"\nmsgstr "Aussteigen"\n\nmsgid "Gone"\nmsgstr "Weg"\n')
    (folder / "kiosk.po").write_text(
        'msgid "Fold"\nmsgstr "Passen"\n\nmsgid "Pay {n}"\nmsgstr "Zahle {m}"\n\n'
        '#, fuzzy\nmsgctxt "bet"\nmsgid "Play"\nmsgstr "Spiel"\n'
    )
    left = {
        "de/kiosk.po: two translations: 'Fold'",
        "de/kiosk.po: other fields: 'Pay {n}'",
        "de/kiosk.po: fuzzy: 'Play' in 'bet'",
        "de/pit.po: two translations: 'Fold'",
        "de/pit.po: untranslated: 'A card'",
    }
    assert set(faults(folder, source)) == left | {"de/pit.po: obsolete: 'Gone'"}
    update(folder, source)
    assert set(faults(folder, source)) == left


def test_a_message_takes_its_translation_from_another_area(source, tmp_path):
    (folder := tmp_path / "de").mkdir()
    (folder / "pit.po").write_text('msgid "Fold"\nmsgstr "Passen"\n')
    update(folder, source, ["kiosk"])
    assert 'msgid "Fold"\nmsgstr "Passen"' in (folder / "kiosk.po").read_text()
