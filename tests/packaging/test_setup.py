import stat

import pytest
import typer

from dealer_assist.app.table_config import load_config
from dealer_assist.install import devices
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from drivers.cards.scanner.emulator import EmulatedScanner
from drivers.cards.shuffler import driver as shuffler_driver
from drivers.cards.shuffler.emulator import EmulatedShuffler
from drivers.chips import reader as reader_driver
from drivers.chips.emulator import EmulatedReader
from drivers.emulation.felt import Felt, Spot
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.wire import Wire
from drivers.links.discovery import Port
from tests.support.commands import run
from tests.support.setups import MANAGER, PINS, answer, set_up

CHIP = "E004015000000001"
LEFT = {Spot(1, "ante"): (5,), Spot(1, "side"): (8, 2), Spot(1, "play"): (1,)}
RIGHT = {Spot(2, "ante"): (3,), Spot(2, "side"): (2,), Spot(2, "play"): (1,)}


@pytest.fixture
def felt(monkeypatch):
    """With a technician who puts the chip where they are told, and little patience for a silent port."""
    felt, echo, lying = Felt(), typer.echo, []

    def listening(text="", **options):
        echo(text, **options)
        if text.startswith("Put the chip on seat "):
            seat, name = text.removeprefix("Put the chip on seat ").lower().split()[:2]
            if lying:
                felt.take(lying.pop())
            lying.append(Spot(int(seat[0]), name.strip(".")))
            felt.put(lying[0], [CHIP])

    monkeypatch.setattr(typer, "echo", listening)
    monkeypatch.setattr(shuffler_driver, "SILENT_AFTER_S", 0.2)
    monkeypatch.setattr(reader_driver, "_VERSION_TIMEOUT_S", 0.1)
    return felt


@pytest.fixture
def adapter(computer, monkeypatch):
    def plug_in(wire):
        computer.ports.append(Port(url := serial_url(wire), "USB to RS-232"))
        monkeypatch.setattr(devices, "ADAPTERS", url.partition("//")[0])
        return url

    return plug_in


def test_the_questions_make_a_table_whose_manager_can_sign_in_and_a_wrong_answer_is_asked_again(config):
    house = ("xx", "", "euro", "chf", "Zurich", "Europe/Zurich", "2,50", "1", "100")
    manager = ("M1", "Zoë", "24", "24", "M1", "Zoë", "2468", "2468")
    done = answer(config, "", "T 7", "T7", "poker", "Casino-Holdem", *house, "", "", *manager)
    assert done.returncode == 0
    for cause in (
        "32 letters",
        "one of the presets",
        "no catalogue for 'xx'",
        "three letters",
        "not a time zone",
        "min is above",
        "4 to 256",
    ):
        assert cause in done.stdout
    table = load_config(config)
    assert (table.id, table.journal, list(table.offers)) == (
        "T7",
        config.with_name("T7.db"),
        ["Casino-Holdem"],
    )
    assert (table.settings.currency, table.settings.gaming_day.time_zone) == ("CHF", "Europe/Zurich")
    assert (table.settings.limits.ante.min, table.settings.limits.ante.max) == (2_50, 100_00)
    assert stat.S_IMODE(config.stat().st_mode) == 0o600
    with TableService(table) as service:
        assert service.staff.authenticate("m1", "2468").name == "Zoë"


def test_a_table_in_french_with_a_currency_without_decimals(config):
    done = answer(
        config,
        "",
        "",
        "",
        "fr",
        "ardv",
        "xpf",
        "",
        "2,50",
        "500",
        "5000",
        "",
        "",
        "m1",
        "Ada",
        "2468",
        "2468",
    )
    assert "2.50 cannot be paid in XPF" in done.stdout
    table = load_config(config)
    assert (table.voice.language, table.voice.indices, min(table.settings.denominations)) == (
        "fr",
        "ARDV",
        1_00,
    )


def test_a_new_table_may_begin_from_a_countrys_preset(config):
    assert set_up(config, "--preset", "France", "--no-start").returncode == 0
    table = load_config(config)
    assert (table.voice.language, table.settings.gaming_day.time_zone) == ("fr", "Europe/Paris")
    assert table.settings.controls.fill_equals_opening and "January 2015" in config.read_text()
    assert "exists already" in set_up(config, "--preset", "france").stderr


def test_a_countrys_preset_takes_a_currency_without_decimals(config):
    done = set_up(config, "--preset", "france", "--currency", "XPF", "--no-start")
    assert done.returncode == 0, done.stderr
    assert sorted(load_config(config).settings.denominations)[:3] == [1_00, 5_00, 10_00]


def test_a_second_run_changes_only_what_it_is_told_to_in_a_file_that_was_edited_by_hand(config):
    set_up(config)
    edited = (
        config.read_text()
        .replace('currency = "EUR"', 'Currency = "EUR"  # Until May.')
        .replace("= 300 ", "= 600 ")
    )
    config.write_text(edited, encoding="utf-8-sig", newline="\r\n")
    assert run("setup", "table", "--config", config, "--yes").returncode == 0
    assert answer(config, *[""] * 9).returncode == 0
    assert config.read_text() == edited
    set_up(config, "--currency", "usd")
    assert config.read_text() == edited.replace('"EUR"', '"USD"')


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--id", "T2"), "--id: this is table T1"),
        (("--min-ante", "500"), "--max-ante: min is above max"),
        (("--cards", "shoe"), "--cards-port: is needed"),
        (("--cards", "shoe", "--cards-port", "usb"), "port: is required for a shoe"),
        (("--seats", "2"), "--seats: 0 antennas work"),
        (("--join", __file__), "--join: "),
    ],
)
def test_a_bad_flag_is_named_and_leaves_the_config_as_it_was(config, flags, cause):
    set_up(config, "--no-start")
    config.with_name("T1.db").touch()
    before = config.read_text()
    done = set_up(config, *flags)
    assert (done.returncode, cause in done.stderr, config.read_text()) == (2, True, before), done.stderr
    assert not list(config.parent.glob(".*"))


def test_it_finds_a_shuffler_and_readers_on_usb_and_serial_and_maps_them(config, computer, felt, adapter):
    computer.usb.append(EmulatedReader(felt, Wire(), LEFT, timed=False).usb_device("00AB"))
    shuffler = adapter(EmulatedShuffler(felt, Wire()).wire)
    serial = adapter(EmulatedReader(felt, Wire(), RIGHT, timed=False).wire)
    done = answer(config, "", "", "casino-holdem", *[""] * 9, "3", "", "m1", "Ada", "2468", "2468")
    assert "6 antennas work, and a seat needs 3: give 0 to 2" in done.stdout
    table = load_config(config)
    assert (table.cards.source, table.cards.port) == ("shuffler", shuffler)
    found = {reader.port or reader.usb.serial_number: reader.antennas for reader in table.readers}
    assert found == {"00AB": LEFT, serial: RIGHT}

    # A replaced reader is mapped anew, and the other keeps its name and baud rate.
    config.write_text(config.read_text().replace(f'"{serial}"', f'"{serial}"\nbaud = 115200'))
    computer.usb[0].serial_number = "00CD"
    felt.take(Spot(2, "play"))
    assert "Reader 2 does not answer" in set_up(config, "--seats", "2").stdout
    kept, new = load_config(config).readers
    assert (kept.name, kept.baud, new.usb.serial_number, new.antennas) == ("Reader 1", 115200, "00CD", LEFT)
    set_up(config, "--seats", "0", "--cards", "hand")
    assert (load_config(config).readers, load_config(config).cards.source) == ((), "hand")


def test_a_further_side_bet_may_get_the_antenna_of_another_games(config, computer, felt, tmp_path):
    computer.usb.append(EmulatedReader(felt, Wire(), LEFT, timed=False).usb_device("00AB"))
    (stud := tmp_path / "stud.toml").write_text('game = "caribbean-stud"\nside_bets = ["jackpot"]\n')
    done = answer(
        config, "", "", f"casino-holdem, {stud}", *[""] * 8, "side", "", "m1", "Ada", "2468", "2468"
    )
    assert "The antenna for Jackpot (own, or that of side)" in done.stdout
    [reader] = load_config(config).readers
    assert reader.antennas == LEFT | {Spot(1, "jackpot"): LEFT[Spot(1, "side")]}


def test_without_questions_it_takes_a_scanner_and_never_waits_for_a_chip(config, computer, felt):
    computer.usb.append(EmulatedScanner(felt, Wire(), "honeywell").usb_device)
    computer.usb.append(EmulatedReader(felt, Wire(), LEFT, timed=False).usb_device("00AB"))
    assert "The antennas are not mapped" in set_up(config).stdout
    table = load_config(config)
    assert (table.cards.source, table.cards.port, table.readers) == ("scanner", None, ())


def test_a_shoe_gets_the_port_that_answers_nothing_and_a_built_in_port_is_left_alone(
    config, computer, felt, adapter
):
    computer.ports.append(Port(str(config.with_name("ttyS0")), "Built in"))
    port = adapter(Wire())
    done = set_up(config, "--cards", "shoe")
    assert (load_config(config).cards.port, "ttyS0" in done.stdout) == (port, False)


def test_it_leaves_the_devices_of_a_running_service_alone(config):
    set_up(config)
    with TableService(load_config(config)):
        done = set_up(config, "--cards", "hand")
    assert (done.returncode, "another Dealer Assist process" in done.stderr, done.stdout) == (2, True, "")


def test_without_the_package_it_asks_for_a_config(computer):
    done = run("setup")
    assert (done.returncode, "give --config" in done.stderr) == (2, True)


def test_installed_it_starts_the_kiosk_last_and_never_stops_a_round(systemd):
    assert run("setup", "table", "--yes", *MANAGER, stdin=PINS).returncode == 0
    enabled, *_, last = systemd.orders.read_text().splitlines()
    assert (
        enabled == "enable dealer-assist.service dealer-assist-backup@table.timer dealer-assist-kiosk.service"
    )
    assert last == "start --no-block dealer-assist-kiosk.service"
    assert stat.S_IMODE(systemd.config.stat().st_mode) == 0o640

    systemd.state.write_text("ActiveState=active\n")
    systemd.orders.write_text("")
    assert run("setup", stdin="y\n").returncode == 1  # The input ends, as with Ctrl-D.
    assert systemd.orders.read_text() == "stop dealer-assist.service\nstart dealer-assist.service\n"

    systemd.orders.write_text("")
    systemd.config.write_text(systemd.config.read_text().replace("count_tray = true", "count_tray = false"))
    with TableService(load_config(systemd.config)) as service:
        dealer = service.staff.authenticate("m1", "2468")
        for command in (c.TakeTable(), c.EnterBets(seat=1, amounts={"ante": 5_00, "blind": 5_00}), c.Tap()):
            service.command(command, author=dealer)
        done = run("setup", "table", "--yes")
    assert ("Table T1 is in a round" in done.stderr, systemd.orders.read_text()) == (True, "")
