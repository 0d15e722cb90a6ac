"""`serve`: a real table."""

import logging
import signal
import threading

from dealer_assist.cli.client import ConfigFile


def serve(config: ConfigFile) -> None:
    """Run a table: its devices, its journal, the API for the kiosk, and the pit console."""
    from dealer_assist.service.config import load_config
    from dealer_assist.service.server import running
    from dealer_assist.service.table_service import TableService

    logging.basicConfig(format="%(levelname)s %(message)s")
    with TableService(load_config(config)) as service, running(service) as url:
        if not service.staff.people():
            print("Nobody can sign in yet. Stop, and see: dealer-assist staff first-manager --help")
        print(f"Table {service.config.id} is served at {url}", flush=True)
        wait_for_stop()


def wait_for_stop() -> None:
    """Until Ctrl-C or SIGTERM."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    stop.wait()
