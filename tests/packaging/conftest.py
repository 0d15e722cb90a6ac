import os
from functools import partial
from types import SimpleNamespace

import pytest

from dealer_assist.cli.setup import devices as setup_devices
from dealer_assist.install import devices, doctor, site
from dealer_assist.service.devices import Surroundings
from drivers.emulation.usb_bus import UsbBus


@pytest.fixture
def computer(tmp_path, monkeypatch):
    """Nothing is plugged in, and its clock is in step. This machine's ports and systemd are out of reach."""
    bus, ports, programs = UsbBus(), [], tmp_path / "bin"
    monkeypatch.setattr(devices, "serial_ports", lambda: ports)
    for module in (setup_devices, doctor):
        monkeypatch.setattr(module, "Surroundings", partial(Surroundings, usb_backend=bus))
    monkeypatch.setattr(site, "CONFIGS", tmp_path / "etc")
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")

    def program(name, body):
        programs.mkdir(exist_ok=True)
        (programs / name).write_text(f"#!/bin/sh\n{body}\n")
        (programs / name).chmod(0o755)

    program("timedatectl", "echo yes")
    program("systemctl", "exit 1")
    return SimpleNamespace(usb=bus.devices, ports=ports, program=program)


@pytest.fixture
def config(tmp_path, computer):
    return tmp_path / "table.toml"


@pytest.fixture
def systemd(tmp_path, computer, monkeypatch):
    """As with the package installed, but in a folder. Gives the files of systemd's answer and orders."""
    if os.getuid():
        pytest.skip("setup changes its user, as only root can")
    monkeypatch.setattr(site, "JOURNALS", tmp_path / "lib")
    monkeypatch.setattr(site, "SERVICE_USER", "root")
    for folder in (site.CONFIGS, site.JOURNALS):
        folder.mkdir()
    state, orders = tmp_path / "state", tmp_path / "orders"
    state.write_text("ActiveState=inactive\nUnitFileState=disabled\n")
    computer.program("systemctl", f'if [ "$1" = show ]; then cat {state}; else echo "$*" >>{orders}; fi')
    return SimpleNamespace(state=state, orders=orders, config=site.CONFIGS / "table.toml")
