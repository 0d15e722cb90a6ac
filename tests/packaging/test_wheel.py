import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from dealer_assist.files.rules import presets
from tests.support.commands import json_lines

CHECKOUT = Path(__file__).parents[2]
PACKAGES = ("dealer_assist", "drivers", "kiosk")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    [wheel] = WheelBuilder(str(CHECKOUT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


def shipped(root):
    paths = (path for package in PACKAGES for path in (root / package).rglob("*"))
    return {path.relative_to(root) for path in paths if path.is_file() and "__pycache__" not in path.parts}


def test_the_wheel_holds_every_preset_and_asset(installed):
    assert shipped(installed) == shipped(CHECKOUT)
    assert sorted(path.name for path in installed.iterdir() if not path.suffix) == list(PACKAGES)


def test_the_wheel_runs_away_from_the_checkout(installed, tmp_path):
    def run(*arguments):
        # -S leaves out the .pth file by which the checkout is installed.
        path = [str(installed), sysconfig.get_path("purelib")]
        start = f"import sys; sys.path += {path}; from dealer_assist.cli import main; main()"
        command = [sys.executable, "-I", "-S", "-c", start, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    assert [row["name"] for row in json_lines(run("rules", "list", "--json"))] == list(presets())
    run("simulate", "--game", "ultimate", "--rounds", "2", "--seed", "1", "--db", "table.db")
    assert len(json_lines(run("export", "--db", "table.db"))) == 2
