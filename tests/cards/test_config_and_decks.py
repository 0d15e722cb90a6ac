import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.core.errors import InputError
from dealer_assist.files.decks import load_deck, save_deck
from dealer_assist.games.catalogue import PRESETS
from drivers.cards.scanner.barcodes import SUIT_AND_RANK
from drivers.cards.scanner.emulator import EmulatedScanner
from drivers.cards.source import Card, Unread
from drivers.clock import ManualClock
from drivers.emulation.felt import Felt
from drivers.emulation.usb_bus import UsbBus
from drivers.emulation.wire import Wire
from tests.support.card_tables import table_file

SHIPPED = PRESETS / "decks" / "suit-and-rank.csv"
CLEAN = SHIPPED.read_text()


@pytest.mark.parametrize(
    ("section", "faults"),
    [
        ('source = "shoe"', ["port: is required for a shoe"]),
        ('port = "COM3"', ['port: does not apply to source = "hand"']),
        ('source = "shuffler"\nlayout = "newland"', ["layout: does not apply", "port: is required"]),
        ('source = "scanner"\nport = "COM3"\nusb = {}', ["usb: does not apply to a serial scanner"]),
        ('source = "scanner"\nbaud = 9600', ["baud: does not apply to a USB scanner"]),
        ('source = "scanner"\nusb = { vendor = "1234" }', ["cards.usb.vendor"]),
        ('source = "scanner"\ndeck = "none.csv"', ["none.csv: No such file"]),
        ('source = "angel"', ["cards.source"]),
    ],
)
def test_a_bad_section_is_refused_by_key(tmp_path, section, faults):
    with pytest.raises(InputError) as refused:
        load_config(table_file(tmp_path, section))
    assert len(refused.value.faults) == len(faults)
    assert all(
        part in fault and "cards" in fault for part, fault in zip(faults, refused.value.faults, strict=True)
    )


def test_the_configured_scanner_reads_the_configured_deck(tmp_path):
    barcodes = {f"0{code}": card for code, card in SUIT_AND_RANK.items()}
    save_deck(tmp_path / "blue.csv", barcodes)
    section = 'source = "Scanner"\ndeck = "blue.csv"\nusb = { vendor = 0x1EAB }'
    clock = ManualClock()
    scanner, other = (EmulatedScanner(Felt(), Wire(clock), layout) for layout in ("newland", "honeywell"))
    bus = UsbBus(other.usb_device, scanner.usb_device)
    driver = load_config(table_file(tmp_path, section)).cards.driver(clock, bus)
    driver.poll(0)
    scanner.scan("04130")
    scanner.scan("4130")
    assert driver.poll(1) + driver.poll(1) == [Card("Kd"), Unread()]


def loaded(tmp_path, text):
    (tmp_path / "deck.csv").write_text(text, encoding="utf-8", newline="")
    return load_deck(tmp_path / "deck.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "Blue deck\n\n" + CLEAN.upper().replace(",", "\t").replace("\n", "\n\t\n"),
        CLEAN.replace("code,card", "Barcode, Card ").replace(",T", ", 10").replace("h\n", "♥\n"),
        "\n".join(",".join(("", *line.split(",")[::-1], "note")) for line in CLEAN.split()),
        CLEAN + CLEAN,
        CLEAN.replace("0,", "0.0,"),
    ],
)
def test_a_deck_as_people_save_it(tmp_path, text):
    assert loaded(tmp_path, text) == SUIT_AND_RANK


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("code,card\n", "", "no header row"),
        ("1020,2s\n", "", "has no code for 2s"),
        ("1020,", "1010,", "line 3: the code '1010' is given for As and for 2s"),
        ("2s", "1s", "line 3: '1s' is not a card"),
        ("1020", "", "line 3: the code is empty"),
        ("1020", "1.02E+03", "saved as a number"),
        ("1020", '"1,020"', "saved as a number"),
        pytest.param("1020", "1" * 1_000_000, "is longer than", id="huge"),
    ],
)
def test_a_bad_deck_names_its_fault(tmp_path, old, new, fault):
    with pytest.raises(InputError, match=fault):
        loaded(tmp_path, CLEAN.replace(old, new))


def test_any_code_survives_saving_and_none_is_a_formula(tmp_path):
    barcodes = SUIT_AND_RANK | dict.fromkeys(("=1+1", '="1"', "007", "'a", "a,b"), "As")
    save_deck(tmp_path / "deck.csv", barcodes)
    assert load_deck(tmp_path / "deck.csv") == barcodes
    assert not any(line.lstrip('"')[0] in "=0" for line in (tmp_path / "deck.csv").read_text().split())
