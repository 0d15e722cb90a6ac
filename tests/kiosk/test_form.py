import pytest

from dealer_assist.api import Choice, Input
from kiosk.form import Form
from kiosk.intents import Answer, Order, Type


def typed(kind, keys, **options):
    form = Form((Input(kind=kind, label="Field", path=("a", "b"), **options),))
    for key in keys:
        form.edit(Order.ERASE if key == "\b" else Type(key))
    return form.fill({"type": "test"})


@pytest.mark.parametrize(
    ("keys", "amount"),
    [
        ("7", 7_00),
        ("7.", 7_00),
        (".5", 50),
        ("7,5", 7_50),
        ("007", 7_00),
        ("1.2.3", 1_23),
        ("12\b5", 15_00),
        ("x٣9", 9_00),
    ],
)
def test_amounts_as_typed(keys, amount):
    assert typed("amount", keys, value=99_00) == {"type": "test", "a": {"b": amount}}


@pytest.mark.parametrize("keys", ["1,250", "1.250"])
def test_a_thousands_separator_gives_no_amount(keys):
    assert typed("amount", keys) == {"type": "test"}


def test_an_erased_count_of_chips_is_zero():
    assert typed("number", "\b", value=4, chip=5_00)["a"] == {"b": 0}


def test_blanks_are_no_reason():
    assert typed("text", "   ") == {"type": "test"}


def test_what_was_typed_never_moves_to_another_field():
    ante, blind, play = (Input(kind="amount", label=name, path=(name,)) for name in ("ante", "blind", "play"))
    form = Form((ante,))
    form.edit(Type("1"))
    form.follow((blind, ante))
    form.edit(Type("5"))
    assert form.fill({}) == {"ante": 15_00}
    form.follow((play,))
    form.edit(Type("4"))
    assert form.fill({}) == {"play": 4_00}


def test_a_preset_reason_is_shown_translated_and_sent_as_it_is_stored():
    preset = Choice(label="Litige", value="Dispute")
    form = Form((Input(kind="text", label="Motif", path=("reason",), choices=(preset,)),))
    form.edit(Answer(preset.value))
    assert (form.shown(form.current), form.fill({})) == ("Litige", {"reason": "Dispute"})
    form.edit(Order.ERASE)
    assert (form.shown(form.current), form.fill({})) == ("Litig", {"reason": "Litig"})
