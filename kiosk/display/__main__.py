"""Runs the players' display. `dealer-assist display` starts this, or explains what is missing."""

import os
import sys
from argparse import ArgumentParser

from PySide6.QtCore import Qt
from PySide6.QtGui import QScreen

from dealer_assist.api import DEFAULT_URL
from kiosk import application
from kiosk.display.window import DisplayWindow, following


def main() -> int:
    parser = ArgumentParser(prog="display", description="The players' display.")
    parser.add_argument("--url", default=DEFAULT_URL, help="the table service")
    parser.add_argument("--windowed", action="store_true", help="do not fill the screen")
    parser.add_argument("--geometry", type=application.geometry, help="a window at WIDTHxHEIGHT+X+Y")
    parser.add_argument("--screen", help="the name of the screen to fill")
    options = parser.parse_args()

    os.nice(10)  # It shares a computer with the dealer's screen.
    app = application.start("Players' display")
    app.setDesktopFileName("dealer-assist-display")  # By this a compositor gives it its screen.
    window = DisplayWindow()
    link = following(options.url, window)
    application.report_faults(link.reconnect)
    if options.geometry or options.windowed:
        if options.geometry:
            window.setGeometry(options.geometry)
        window.show()
        return app.exec()
    # The kiosk fills the primary screen, which is the first.
    screens: list[QScreen] = [each for each in app.screens() if options.screen in (None, each.name())]
    if not screens:
        names = ", ".join(repr(each.name()) for each in app.screens())
        print(f"--screen: there is no {options.screen[:80]!r}. This computer has {names}.", file=sys.stderr)
        return 2
    window.setCursor(Qt.CursorShape.BlankCursor)
    window.setScreen(screens[-1])
    window.setGeometry(screens[-1].geometry())
    window.setWindowState(Qt.WindowState.WindowFullScreen)
    window.show()
    # Qt would move it onto the dealer's screen.
    app.screenRemoved.connect(lambda gone: app.exit(1) if gone is screens[-1] else None)
    return app.exec()


if __name__ == "__main__":
    sys.exit(main())
