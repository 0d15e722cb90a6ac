"""Amounts, days and times as a French user types them, and CSV as a French spreadsheet opens it."""

import csv
import io
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from dealer_assist.files.csv_output import Percentage, begin_csv, time_cell
from dealer_assist.pit.typed.amounts import read_change
from dealer_assist.pit.typed.faults import labelled
from dealer_assist.pit.typed.search import TypedSearch
from dealer_assist.table.settings import GamingDay
from dealer_assist.wording import formats
from dealer_assist.wording.conventions import spreadsheet
from dealer_assist.wording.language import Voice, speaking

PARIS = GamingDay(time_zone="Europe/Paris")
NOW = datetime(2027, 1, 4, 21, 45, tzinfo=PARIS.zone).astimezone(UTC)  # A Monday.


@pytest.fixture(autouse=True)
def french():
    with speaking(Voice("fr")):
        yield


def search(**typed):
    return TypedSearch(typed, PARIS, NOW, None)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("hier", "2027-01-03 00:00"),
        ("Avant-hier", "2027-01-02 00:00"),
        ("aujourd’hui", "2027-01-04 00:00"),
        ("31/12/2026", "2026-12-31 00:00"),
        ("01/02/2026", "2026-02-01 00:00"),
        ("le 01/02/26 à 14h30", "2026-02-01 14:30"),
        ("2026-02-01", "2026-02-01 00:00"),
        ("14h30", "2027-01-04 14:30"),
        ("14 h 30", "2027-01-04 14:30"),
        ("14 heures", "2027-01-04 14:00"),
        ("hier à midi", "2027-01-03 12:00"),
        ("14h 15 déc.", "2026-12-15 14:00"),
        ("15 DEC", "2026-12-15 00:00"),
        ("1er août 2026", "2026-08-01 00:00"),
        ("15-févr-26", "2026-02-15 00:00"),
        ("15 sept.", "2026-09-15 00:00"),
        ("15 mar", "2026-03-15 00:00"),
        ("mar. 15 déc. 21:40", "2026-12-15 21:40"),
        ("mar.", "2026-12-29 00:00"),
        ("samedi 23h", "2027-01-02 23:00"),
        ("maintenant", "2027-01-04 21:45"),
        ("dernière heure", "2027-01-04 20:45"),
        ("les 2 dernières heures", "2027-01-04 19:45"),
        ("il y a une heure", "2027-01-04 20:45"),
        ("il y a 3 jours", "2027-01-01 21:45"),
        ("yesterday 9 a.m.", "2027-01-03 09:00"),
        ("15 Jun", "2026-06-15 00:00"),
    ],
)
def test_times(text, meant):
    found = search(since=text)
    assert not found.faults
    assert f"{found.wanted.since.astimezone(PARIS.zone):%Y-%m-%d %H:%M}" == meant


@pytest.mark.parametrize("locale", ["fr", "fr_CH", "fr_CA", "de", "en_US", "en_GB"])
def test_what_the_console_writes_can_be_typed(locale):
    for month in range(1, 13):
        at = datetime(2026, month, 13, 21, 40, 3, tzinfo=PARIS.zone)
        with speaking(Voice("fr", locale)):
            for style in ("full", "with_zone", "day_and_time"):
                text = formats.moment(round(at.timestamp() * 1000), PARIS.zone, style)
                assert search(since=text).values.get("since") == at, text
            assert search(first_day=formats.day_name(at.date())).wanted.first_day == at.date()


@pytest.mark.parametrize(
    "text", ["1 250,50", "−1\u202f250,50\u00a0€", "1250€50", "Payer 1 250,50", "1 250,50 $US"]
)
def test_sought_amounts(text):
    assert search(amount=text).wanted.amount == 1_250_50


def test_numbers_and_changes():
    wanted = search(round="Coup n° 1\u202f375", shift="séance 2", amount="5 000 F CFA").wanted
    assert (wanted.round, wanted.shift, wanted.amount) == (1375, 2, 5_000_00)
    assert read_change("−1 250,50 €", "EUR") == -1_250_50
    with pytest.raises(ValueError, match="des milliers ou des décimales"):
        read_change("1,250")


def test_faults_are_in_french():
    faults = search(first_day="12/31/2026", since="bientôt", seat="9").faults
    said = {name: labelled(f"{name}: {words}").replace("\u00a0", " ") for name, words in faults.items()}
    assert said["seat"] == "Place : la valeur ne doit pas dépasser 7"
    assert " : « 12/31/2026 » n’est pas une date" in said["first_day"]
    assert " : « bientôt » n’est pas une heure" in said["since"]


def test_csv_opens_in_a_french_spreadsheet_and_its_cells_can_be_typed():
    out, at_ms = io.StringIO(), round(NOW.timestamp() * 1000)
    row = [time_cell(at_ms), "2026-02-01", Decimal("-1250.50"), Percentage("0.125"), "Zoé;=1,=2", None]
    begin_csv(out, ["ended_at", "day", "net", "hold", "name", "closed_at"], spreadsheet())([row])
    assert out.getvalue() == (
        "\ufeffended_at (UTC);day;net;hold;name;closed_at (UTC)\r\n"
        "04/01/2027 20:45:00;01/02/2026;-1250,50;12,5%;\"Zoé;'=1,'=2\";\r\n"
    )
    at, day, net, *_ = list(csv.reader(out.getvalue().splitlines(), delimiter=";"))[1]
    wanted = search(since=f"{at} UTC", first_day=day, amount=net).wanted
    assert (wanted.since, str(wanted.first_day), wanted.amount) == (NOW, "2026-02-01", 1_250_50)
