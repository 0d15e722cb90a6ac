from datetime import date
from zoneinfo import ZoneInfo

import pytest
from babel.core import get_global

from dealer_assist.core.money import smallest_unit
from dealer_assist.wording import formats
from dealer_assist.wording.language import Voice, speaking

FRENCH = Voice("fr")
THIN, FIXED = "\u202f", "\u00a0"
AT_MS = 1798749603000


def everything() -> list[str]:
    return [
        formats.money(-1_250_50),
        formats.money_with_currency(1_250_50, "EUR"),
        formats.money_with_currency(1_250_00, "EUR", signed=True, as_meter=True),
        formats.money_with_currency(-1_250_00, "XPF", as_meter=True),
        formats.meter_money(1_250_50, "XPF"),
        formats.number(-1250.26, 1),
        formats.percent(1250),
        formats.percentage(2.5, 1),
        formats.typed_money(1_250_50),
        formats.day_name(date(2026, 12, 31)),
        formats.moment(AT_MS, ZoneInfo("Europe/Paris"), "with_zone"),
    ]


@pytest.mark.parametrize("voice", [Voice(), Voice("pseudo"), Voice("en", "zz_ZZ")])
def test_plain_english(voice: Voice) -> None:
    with speaking(voice):
        assert everything() == [
            *("-1,250.50", "1,250.50 EUR", "+1,250.00 EUR", "-1,250 XPF", "1,250.50", "-1,250.3"),
            *("12.50%", "2.5%", "1250.50", "2026-12-31", "Thu 31 Dec 2026, 21:40:03 CET"),
        ]


def test_french_never_breaks_an_amount() -> None:
    with speaking(FRENCH):
        assert [text.replace(THIN, "_").replace(FIXED, "~") for text in everything()] == [
            *("-1_250,50", "1_250,50~€", "+1_250,00~€", "-1_250~FCFP", "1_250,50", "-1_250,3"),
            *("12,50~%", "2,5~%", "1250,50", "31/12/2026", "jeu. 31 déc. 2026, 21:40:03 CET"),
        ]


@pytest.mark.parametrize("locale", ["", "fr", "fr_CH", "fr_CA", "de", "de_CH", "en_GB", "nl", "ja", "pl"])
@pytest.mark.parametrize("currency", ["EUR", "USD", "XOF"])
def test_what_is_shown_can_be_typed(locale: str, currency: str) -> None:
    with speaking(Voice(locale=locale)):
        for units in (0, 7, 1_250, 125_000, 12_345_678):
            amount = units * 100 + 50 * (units % 2) * formats.has_decimals(currency)
            shown = formats.money_with_currency(amount, currency, as_meter=True)
            for text in (shown, formats.money(amount), formats.typed_money(amount)):
                assert formats.read_amount(text, currency) == amount


@pytest.mark.parametrize(
    "text", ["1 250,50", "1250,5", "1250.50", "1.250,50", "1 250,50 €", "1 250€50", "eur 1250,50"]
)
def test_french_amounts(text: str) -> None:
    with speaking(FRENCH):
        assert formats.read_amount(text, "EUR") == 1_250_50


@pytest.mark.parametrize(
    ("text", "currency", "cause"),
    [
        ("1,250", "EUR", "des milliers ou des décimales"),
        ("1.250", "EUR", "des milliers ou des décimales"),
        ("12 50", "EUR", "n’est pas un montant"),
        ("10 $", "EUR", "n’est pas un montant"),
        ("7,50", "XPF", "sans décimales"),
        ("9" * 13, "", "dépasse"),
    ],
)
def test_french_refusals(text: str, currency: str, cause: str) -> None:
    with speaking(FRENCH), pytest.raises(ValueError, match=cause):
        formats.read_amount(text, currency)


def test_the_currencies_without_decimals_are_babels() -> None:
    digits = {code: fractions[0] for code, fractions in get_global("currency_fractions").items()}
    codes = {*digits, *get_global("all_currencies")}
    assert {code for code in codes if smallest_unit(code) == 100} == {
        code for code in digits if not digits[code]
    }
