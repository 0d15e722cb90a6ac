"""The package's parts agree with one another. `make prove-deb` runs them."""

import re
import shlex
from importlib.metadata import version
from pathlib import Path

import pytest
import typer.main

from dealer_assist.app.stations import load_station_config
from dealer_assist.cli.app import app_for
from dealer_assist.games.catalogue import PRESETS
from dealer_assist.install import site
from tests.support.commands import run
from tests.support.surface import flags

CHECKOUT = Path(__file__).parents[2]


def test_version():
    assert run("--version").stdout == f"dealer-assist {version('dealer-assist')}\n"


def test_the_package_depends_on_every_library_that_a_table_needs():
    needed = re.findall(r"^lib\S+:(\S+)$", (CHECKOUT / ".ci" / "system-packages").read_text(), re.MULTILINE)
    depends = re.search(
        r"^Depends:(.*?)^\S", (CHECKOUT / "packaging/debian/control").read_text(), re.M | re.S
    )
    assert set() < set(needed) < set(re.split(r"[,\s]+", depends[1]))


@pytest.mark.parametrize("name", ["by-hand", "fitted", "floor"])
def test_a_presets_journal_lies_where_the_service_may_write(name):
    assert load_station_config(PRESETS / "tables" / f"{name}.toml").journal.parent == site.JOURNALS


def test_the_units_run_commands_and_flags_that_exist():
    units = "".join(path.read_text() for path in (PRESETS / "systemd").glob("*.service"))
    lines = re.findall(r"^ExecStart=.*/bin/dealer-assist (.*)$", units, re.MULTILINE)
    assert len(lines) == 4
    for command, *arguments in map(shlex.split, lines):
        known = flags(typer.main.get_command(app_for([command])))[f"dealer-assist {command}"]
        assert {each for each in arguments if each.startswith("--")} <= known.keys()
        assert all(Path(each).parent == site.CONFIGS for each in arguments if each.endswith(".toml"))
