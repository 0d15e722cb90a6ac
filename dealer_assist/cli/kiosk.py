"""`kiosk`: the dealer's screen, as a process of its own."""

import os
import subprocess
import sys
from typing import Annotated
from urllib.parse import urlsplit

import typer

from dealer_assist.core.errors import InputError

# Qt aborts the whole process when it cannot open a display, so another process tries first.
_TRIAL = "from PySide6 import QtNetwork, QtWidgets; QtWidgets.QApplication([])"
_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
_PACKAGES = (
    "libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libgssapi-krb5-2 libx11-xcb1 libxcb-cursor0 "
    "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)

Url = Annotated[str | None, typer.Option(help="The table service, if not on the usual port.")]
Windowed = Annotated[bool, typer.Option("--windowed", help="Do not fill the screen.")]


def kiosk(url: Url = None, windowed: Windowed = False) -> None:
    """Open the dealer's screen. It waits for the table service, and follows it through restarts."""
    become_window("kiosk", url, windowed)


def become_window(module: str, url: str | None, windowed: bool, *more: str) -> None:
    if url is not None and not _is_address(url):
        raise InputError(f"--url: {url[:80]!r} is not an address: write it like http://127.0.0.1:8470")
    if problem := display_problem():
        raise InputError(problem)
    options = (["--url", url] if url else []) + ["--windowed"] * windowed
    os.execv(sys.executable, [sys.executable, "-P", "-m", module, *options, *more])


def display_problem() -> str | None:
    """Why no window can open here, and what to do about it."""
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        return "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set."
    trial = subprocess.run([sys.executable, "-P", "-c", _TRIAL], capture_output=True, text=True, check=False)
    if trial.returncode == 0:
        return None
    if "could not connect to display" in trial.stderr:
        return f"There is no display at {os.environ.get('DISPLAY', '')!r}, or this user may not use it."
    lines = trial.stderr.strip().splitlines() or [f"exit status {trial.returncode}"]
    cause = lines[-1] if lines[0].startswith("Traceback") else lines[0]
    return (
        f"Qt cannot start: {cause}\n"
        f"If its system libraries are missing, on Debian or Ubuntu run: sudo apt-get install {_PACKAGES}"
    )


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
