import shlex
import shutil
import subprocess
import time
from types import SimpleNamespace

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.journal.last_backup import HOUR_MS, last_backup, note_backup
from dealer_assist.service.devices import Surroundings
from dealer_assist.service.table_service import TableService
from drivers.cards.scanner.emulator import EmulatedScanner
from drivers.emulation.felt import Felt
from drivers.emulation.usb_bus import UsbBus
from drivers.emulation.wire import Wire
from tests.support.commands import run
from tests.support.setups import MANAGER, PINS, faults, set_up


@pytest.fixture
def healthy(config):
    set_up(config)
    run("backup", "--config", config, "--into", config.with_name("backups"))
    return "--config", config


def test_a_healthy_table_passes_and_is_told_that_its_backup_shares_the_disk(healthy):
    done = run("doctor", *healthy)
    checks = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("  OK")]
    assert (done.returncode, checks) == (0, ["Clock:", "Config:", "Files:", "Disk:", "Backup:", "Cards:"])
    assert "keep a copy elsewhere" in done.stdout


def test_a_drifting_clock_a_filling_disk_and_an_old_backup(healthy, config, computer, monkeypatch):
    computer.program("timedatectl", "echo no")
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=2**28, total=2**35))
    backup = last_backup(journal := config.with_name("T1.db"))
    note_backup(journal, backup.model_copy(update={"made_ms": backup.made_ms - 40 * HOUR_MS}))
    found = faults(*healthy)
    assert list(found) == ["Clock", "Disk", "Backup"]
    assert ("256 MB of 32,768 MB" in found["Disk"], "40 h old" in found["Backup"]) == (True, True)

    computer.program("timedatectl", "echo No bus >&2; exit 1")
    shutil.rmtree(backup.folder)
    found = faults(*healthy)
    assert ("No bus" in found["Clock"], "is gone" in found["Backup"]) == (True, True)


def test_the_remedy_for_an_open_file_mends_it(healthy, config):
    for name in ("table.toml", "T1.db", "T1.keys/T1.key"):
        (config.parent / name).chmod(0o666)
        text, _, command = faults(*healthy)["Files"].partition("Run: sudo ")
        assert name in text
        while "Files" in (found := faults(*healthy)):  # SQLite gives its own files the journal's mode.
            subprocess.run(shlex.split(found["Files"].partition("Run: sudo ")[2]), check=True)
    assert (command.split()[:2], faults(*healthy)) == (["chmod", "600"], {})


def test_a_broken_config_is_a_finding(healthy, config):
    config.write_text(config.read_text().replace("currency", "curency"))
    assert "curency: unknown key" in faults(*healthy)["Config"]


def test_devices_are_tried_only_while_no_service_holds_them(healthy, config, computer):
    set_up(config, "--cards", "scanner", "--cards-port", "usb")
    assert list(faults(*healthy)) == ["Scanner"]
    computer.usb.append(EmulatedScanner(Felt(), Wire(), "honeywell").usb_device)
    assert faults(*healthy) == {}
    # The doctor's own bus has a scanner, so the fault can be known only from the service.
    with TableService(load_config(config), Surroundings(usb_backend=UsbBus())) as service:
        assert faults(*healthy) == {}
        while not service.runner.table.faults:
            service.devices[0].work()
        assert "stop the service" in faults(*healthy)["Scanner"]


def test_a_unit_that_is_stopped_fails_or_is_not_enabled(systemd):
    def said(active, enabled="enabled", restarts=0, for_s=0):
        since = int((time.monotonic() - for_s) * 1e6)
        systemd.state.write_text(
            f"ActiveState={active}\nUnitFileState={enabled}\nNRestarts={restarts}\n"
            f"ActiveEnterTimestampMonotonic={since}\n"
        )
        return faults().get("dealer-assist-kiosk.service")

    assert "Nothing is set up" in run("doctor").stderr
    run("setup", "table", "--yes", *MANAGER, stdin=PINS)
    assert "enable --now" in said("inactive")
    assert "next boot" in said("active", "disabled")
    assert "journalctl" in said("activating")
    assert "journalctl" in said("active", restarts=9)
    assert said("active", restarts=9, for_s=3600) is None
