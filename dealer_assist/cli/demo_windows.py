"""The kiosk, the practice window and the players' display, each a process of its own."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from dealer_assist.api.practice import TOKEN_VARIABLE, URL_VARIABLE
from dealer_assist.core.errors import InputError
from dealer_assist.practice.demo import DemoTable
from dealer_assist.practice.server import playing
from dealer_assist.practice.session import Session
from dealer_assist.practice.staff import DEALER

_RUN_MODULE = (sys.executable, "-P", "-m")


def show(table: DemoTable, url: str, pit_url: str, seed: int) -> None:
    """Until a window is closed."""
    screen = subprocess.check_output([*_RUN_MODULE, "kiosk.practice.placement"], text=True)
    display_place, kiosk_place, *practice_places = screen.splitlines()[-1].split()
    token = table.service.staff.sign_in(DEALER)
    with playing(Session(table, pit_url, seed)) as door, ExitStack() as opened:
        key = {URL_VARIABLE: door.url, TOKEN_VARIABLE: door.token}
        wanted = {
            "kiosk": _window("kiosk", "--url", url, "--geometry", kiosk_place, DEALER_ASSIST_TOKEN=token),
            "practice window": _window("kiosk.practice", *practice_places, **key),
        }
        if display_place != "none":
            wanted["players' display"] = _window("kiosk.display", "--url", url, "--geometry", display_place)
        windows = {name: opened.enter_context(window) for name, window in wanted.items()}
        while all(window.poll() is None for window in windows.values()):
            time.sleep(0.1)
        for name, window in windows.items():
            if window.returncode not in (None, 0, -signal.SIGINT, -signal.SIGTERM):
                raise InputError(f"The {name} ended with status {window.returncode}.")


@contextmanager
def _window(*arguments: str, **secrets: str) -> Iterator[subprocess.Popen[bytes]]:
    """Tokens go by the environment, since every user can read a command line."""
    with subprocess.Popen([*_RUN_MODULE, *arguments], env=os.environ | secrets) as process:
        try:
            yield process
        finally:
            process.terminate()
