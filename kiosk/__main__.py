"""Runs the dealer's window. `dealer-assist kiosk` starts this, and explains what is missing if it cannot."""

import os
import sys
from argparse import ArgumentParser

from dealer_assist.api import DEFAULT_URL
from kiosk import application
from kiosk.client import Client
from kiosk.window import KioskWindow


def main() -> int:
    parser = ArgumentParser(prog="kiosk", description="The dealer's screen.")
    parser.add_argument("--url", default=DEFAULT_URL, help="the table service")
    parser.add_argument("--windowed", action="store_true", help="do not fill the screen")
    parser.add_argument("--geometry", type=application.geometry, help="a window at WIDTHxHEIGHT+X+Y")
    options = parser.parse_args()

    app = application.start("Dealer Assist")
    window = KioskWindow(Client(options.url, os.environ.get("DEALER_ASSIST_TOKEN")))
    application.report_faults(window.show_fault)
    if options.geometry or options.windowed:
        if options.geometry:
            window.setGeometry(options.geometry)
        window.show()
    else:
        window.setGeometry(app.primaryScreen().geometry())  # A bare X server has no window manager to do it.
        window.showFullScreen()
    return app.exec()


if __name__ == "__main__":
    sys.exit(main())
