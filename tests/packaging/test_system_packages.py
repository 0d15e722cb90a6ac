"""The set-up script, on a machine made of stand-in commands."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / ".ci" / "system-packages"
LIBRARIES = [line.partition(":")[0] for line in SCRIPT.read_text().splitlines() if line.startswith("lib")]


@pytest.fixture
def set_up(tmp_path):
    def set_up(user_id, without=None):
        listed = " ".join(f"'{name} (libc6)'" for name in LIBRARIES if name != without)
        commands = {
            "uname": "echo Linux",
            "id": f"echo {user_id}",
            "ldconfig": f"echo {listed}",
            "apt-get": 'echo "ran apt-get $*"',
            "sudo": "exit 1",
        }
        for name, body in commands.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        environment = {"PATH": f"{tmp_path}:{Path(shutil.which('sh')).parent}"}
        return subprocess.run(
            ["sh", SCRIPT, "table"], env=environment, input="", capture_output=True, text=True
        )

    return set_up


def test_with_nothing_missing_it_is_silent(set_up):
    done = set_up(0)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


def test_root_installs_what_is_missing(set_up):
    done = set_up(0, without="libxcb-cursor.so.0")
    assert done.returncode == 0
    assert done.stdout.endswith("ran apt-get install -y -qq --no-install-recommends libxcb-cursor0\n")


def test_without_sudo_it_prints_the_line_to_run(set_up):
    done = set_up(1000, without="libusb-1.0.so.0")
    assert done.returncode == 1
    assert "    sudo apt-get update && sudo apt-get install -y libusb-1.0-0\n" in done.stderr
