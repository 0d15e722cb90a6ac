"""`dealer-assist kiosk`, as a process."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dealer_assist.app.serving import running
from tests.support.tables import DEALER, PIN, play_by_hand

COMMAND = [str(Path(sys.executable).with_name("dealer-assist")), "kiosk"]
WITHOUT_DISPLAY = {
    name: value
    for name, value in os.environ.items()
    if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
}


def refusal(*arguments, **variables):
    result = subprocess.run(
        [*COMMAND, *arguments], env=WITHOUT_DISPLAY | variables, capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "Traceback" not in result.stderr
    return result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere there is always a display.")
def test_without_a_display():
    assert "There is no display" in refusal()


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere Qt brings its own libraries.")
def test_without_a_system_library(tmp_path):
    (tmp_path / "libEGL.so.1").touch()
    message = refusal(QT_QPA_PLATFORM="offscreen", LD_LIBRARY_PATH=str(tmp_path))
    assert "libEGL.so.1" in message
    assert "apt-get install" in message


def test_with_a_bad_address():
    assert "--url: 'table one' is not an address" in refusal("--url", "table one")


@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="Needs Xvfb and xdotool.")
def test_it_fills_a_real_display_and_takes_real_keys_and_taps(qtbot, service):
    def xdotool(*arguments):
        return subprocess.run(["xdotool", *arguments], env=environment, capture_output=True, text=True).stdout

    def confirmed():
        xdotool("mousemove", "950", "1015", "click", "1", "sleep", "0.6")
        return service.recent()

    play_by_hand(service, confirm=False)
    screen = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1920x1080x24"]
    with running(service) as url, subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as server:
        environment = WITHOUT_DISPLAY | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        kiosk = subprocess.Popen([*COMMAND, "--url", url], env=environment)
        try:
            search = ("search", "--onlyvisible", "--name", "Dealer Assist")
            qtbot.waitUntil(lambda: "1920x1080" in xdotool(*search, "getwindowgeometry"), timeout=60_000)
            xdotool(*search, "windowfocus", "--sync")
            xdotool("type", f"{DEALER.id}\t{PIN}\r")
            qtbot.waitUntil(lambda: bool(confirmed()), timeout=60_000)
        finally:
            for process in (kiosk, server):
                process.terminate()
                process.wait()
    assert service.recent()[0].status == "settled"
