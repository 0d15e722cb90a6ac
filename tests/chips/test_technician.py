"""The commands, in processes of their own, on readers behind real sockets."""

import os
import re
import subprocess
import termios
import time
import tomllib
from contextlib import closing

import pytest

from dealer_assist.app.serving import running
from dealer_assist.app.table_config import load_config
from dealer_assist.core.errors import InputError
from dealer_assist.registries.chip_lists import read_chips
from dealer_assist.service.chips import ReaderConfig, check_reader
from dealer_assist.service.table_service import TableService
from drivers.chips.emulator import EmulatedReader
from drivers.clock import ManualClock
from drivers.emulation.felt import Felt, Spot
from drivers.emulation.ports import socket_port
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.wire import Wire
from tests.support.commands import PROGRAM, json_lines, run
from tests.support.tables import DEALER, PIN, SUPERVISOR

ONE, TWO, THREE = (f"E00401500000000{digit}" for digit in "12A")
ANTENNAS = {Spot(1, "ante"): (5,), Spot(1, "side"): (8, 2), Spot(1, "play"): (1,)}
SEATS = "seats.1 = { ante = 5, side = [8, 2], play = 1 }"


@pytest.fixture
def felt():
    return Felt()


@pytest.fixture
def config(tmp_path, felt):
    emulator, path = EmulatedReader(felt, Wire(), ANTENNAS, timed=False), tmp_path / "table.toml"
    with socket_port(emulator.wire) as port:
        head = 'table = "T1"\njournal = "T1.db"\nrules = "casino-holdem"\nport = 0\n'
        path.write_text(f'{head}[[readers]]\nname = "Left"\nport = "{port}"\n{SEATS}\n')
        with TableService(load_config(path)) as service:
            for person in (DEALER, SUPERVISOR):
                service.staff.add(person, PIN)
        yield path


def chips(config, *arguments, person=SUPERVISOR, answers=""):
    return run("chips", *arguments, "--config", config, "--as", person.id, stdin=f"{PIN}\n{answers}")


def listed(config):
    rows = json_lines(run("chips", "list", "--config", config, "--json").stdout)
    return {row["uid"]: (row["value"], row["status"]) for row in rows}


def test_import_and_unblock_with_the_service_down(config, tmp_path):
    file = tmp_path / "chips.csv"
    file.write_text(f"uid,value,status\n{ONE},25,\n{TWO},0.50,Stolen\n{THREE},5,blocked\n")
    refused = chips(config, "import", file, person=DEALER)
    assert (refused.returncode, "Only a supervisor" in refused.stderr) == (2, True)
    assert chips(config, "import", file).stdout.strip() == "Enrolled: 3. Known already: 0. Newly blocked: 2."
    assert chips(config, "unblock", THREE.lower(), "--reason", "Found").returncode == 0
    assert listed(config) == {ONE: ("25.00", "valid"), TWO: ("0.50", "blocked"), THREE: ("5.00", "valid")}


def test_enrolment_from_a_reader_needs_the_right_count(config, felt):
    felt.put(Spot(1, "ante"), [ONE, TWO])
    said = chips(config, "enrol", "7,50", answers="3\n2\n0\n").stdout
    assert said.index("The reader sees 2, so none is taken") < said.index("Enrolled: 2.")
    assert listed(config) == dict.fromkeys((ONE, TWO), ("7.50", "valid"))


def test_a_scan_writes_a_file_that_can_be_imported(config, felt, tmp_path):
    for uid, value in ((ONE, "5"), (TWO, "25")):
        felt.take(Spot(1, "ante"))
        felt.put(Spot(1, "ante"), [uid])
        run("chips", "scan", value, tmp_path / "new.csv", "--config", config, stdin="1\n0\n")
    assert {chip.uid: chip.value for chip in read_chips(tmp_path / "new.csv").chips} == {
        ONE: 5_00,
        TWO: 25_00,
    }


def test_a_scan_spoils_no_list_of_another_form(config, tmp_path):
    for name, encoding in (("a.csv", "utf-8"), ("b.txt", "utf-16"), ("c.xlsx", "utf-8")):
        (file := tmp_path / name).write_text(f"value,uid\n5,{ONE}\n", encoding=encoding)
        assert run("chips", "scan", 5, file, "--config", config, stdin="0\n").returncode == 2
        assert file.read_text(encoding=encoding) == f"value,uid\n5,{ONE}\n"


def test_enrol_and_block_through_a_running_service(config, felt):
    felt.put(Spot(1, "ante"), [ONE])
    with TableService(load_config(config)) as service, running(service) as url:
        config.write_text(config.read_text().replace("port = 0", f"port = {url.rsplit(':', 1)[1]}"))
        while not any(stack.chips for stack in service.runner.felt()):
            time.sleep(0.01)
        assert "Enrolled: 1." in chips(config, "enrol", "100", answers="1\n0\n").stdout
        assert chips(config, "block", ONE, "--reason", "Stolen").returncode == 0
        [chip] = [chip for stack in service.runner.felt() for chip in stack.chips]
    assert (chip.value, chip.status) == (100_00, "blocked")


def test_the_guided_mapping_prints_the_readers_section(config, felt):
    rules = 'rules = "casino-holdem"\nother_rules = ["stud.toml"]'
    config.write_text(config.read_text().replace(SEATS, "").replace('rules = "casino-holdem"', rules))
    config.with_name("stud.toml").write_text('game = "caribbean-stud"\nside_bets = ["jackpot"]\n')
    refused = run("antennas", "--config", config, "--no-blind", "--spot", "jackpot=play")
    assert (refused.returncode, "can share an antenna with side" in refused.stderr) == (2, True)
    command = [
        *PROGRAM,
        "antennas",
        "--config",
        config,
        "--seats",
        "1",
        "--no-blind",
        "--spot",
        "jackpot=side",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as mapping:
        spots, lying = iter(ANTENNAS), Spot(1, "play")
        for line in mapping.stderr:
            if line.startswith("Put the chip on seat 1"):
                felt.take(lying)
                felt.put(lying := next(spots), [ONE])
        [section] = tomllib.loads(mapping.stdout.read())["readers"]
    assert ReaderConfig.model_validate(section).antennas == ANTENNAS | {Spot(1, "jackpot"): (8, 2)}


def test_devices_passes_before_the_antennas_are_mapped_but_the_table_does_not_start(config, felt):
    config.write_text(config.read_text().replace(SEATS, ""))
    felt.put(Spot(1, "side"), [ONE])
    done = run("devices", "--config", config)
    assert done.returncode == 0
    assert "Antennas on outputs 1, 5, [8, 2]. Chips seen: 1." in done.stdout
    assert "Before it can deal\n  Left has no seats" in done.stdout
    with pytest.raises(InputError, match="Left has no seats"):
        load_config(config)


def test_a_trial_needs_one_reader_one_antenna_and_no_multiplexer(tmp_path, felt):
    emulator = EmulatedReader(felt, Wire(), {Spot(1, "ante"): ()}, timed=False)
    felt.put(Spot(1, "ante"), [ONE, TWO])
    config, file = tmp_path / "table.toml", tmp_path / "new.csv"
    head = 'table = "T1"\njournal = "T1.db"\nrules = "ultimate"\n'
    config.write_text(f'{head}[[readers]]\nname = "Trial"\nport = "{serial_url(emulator.wire)}"\n')
    found = run("devices", "--config", config)
    assert (found.returncode, "no multiplexer answers. Chips seen: 2." in found.stdout) == (0, True)
    emulator.broken_antennas.add(Spot(1, "ante"))
    assert run("devices", "--config", config).returncode == 1
    emulator.broken_antennas.clear()

    config.write_text(config.read_text() + re.search(r"seats.1 = {.*}", found.stdout)[0])
    assert "1 of 1 antennas work. Chips seen: 2." in run("devices", "--config", config).stdout
    assert "Written: 2." in run("chips", "scan", 5, file, "--config", config, stdin="2\n0\n").stdout


@pytest.mark.parametrize(("given", "speed"), [({}, termios.B38400), ({"baud": 115200}, termios.B115200)])
def test_a_readers_port_runs_at_its_baud_rate(given, speed):
    master, slave = os.openpty()
    config = ReaderConfig(name="A", port=os.ttyname(slave), **given)
    with closing(config.driver(ManualClock())) as reader:
        reader._link.open()
        assert termios.tcgetattr(slave)[4] == speed
    os.close(master)
    os.close(slave)


def test_the_check_names_a_broken_antenna_and_a_missing_reader(chip_table):
    table = chip_table()
    table.close()
    table.bet(1, ante=10)
    table.readers[0].broken_antennas.add(Spot(2, "side"))
    table.readers[1].wire.unplug()
    first, second = (
        list(check_reader(r, table.emulated.surroundings)) for r in table.emulated.config.readers[:2]
    )
    assert [(finding.ok, finding.text) for finding in first] == [
        (True, "MR102, firmware 2.6.0."),
        (False, "Seat 2 side, output 7: The antenna has a fault."),
        (False, "7 of 8 antennas work. Chips seen: 2."),
    ]
    assert [(finding.ok, "cable" in finding.remedy) for finding in second] == [(False, True)]


@pytest.mark.parametrize(
    "text",
    [
        f"uid,value\n{ONE},0.5\n{THREE},1000\n",
        f"\ufeffLot 7;\r\n\r\nDenomination;Chip UID\r\n0,50 €;{ONE.lower()}\r\n;\r\n1.000,00 €;{THREE}\r\n",
        f'UID\tValue\nE0:04:01:50:00:00:00:01\t$0.50\n0x{THREE}\t"$1,000.00"\n{ONE}\t0.5\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text):
    (file := tmp_path / "chips.csv").write_text(text, encoding="utf-8")
    assert {chip.uid: chip.value for chip in read_chips(file).chips} == {ONE: 50, THREE: 1000_00}


def test_every_faulty_line_of_a_list_is_named(tmp_path):
    rows = [f"{ONE};5;", f"{ONE};25;", "01000000500104E0;5;", f"{TWO};1.000;", f"{TWO};0;", f"{TWO};5;lost?"]
    (file := tmp_path / "chips.csv").write_text("\n".join(["uid;value;status", *rows]))
    with pytest.raises(InputError) as refused:
        read_chips(file)
    causes = ("on line 2", "reverse order", "thousands or decimals", "worth 0", "not a status")
    for line, (fault, cause) in enumerate(zip(refused.value.faults, causes, strict=True), 3):
        assert f"line {line}: " in fault
        assert cause in fault
