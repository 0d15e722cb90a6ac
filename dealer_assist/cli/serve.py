"""`serve`: a real table, or the floor."""

import logging
import signal
import sys
import threading

from dealer_assist.cli.client import ConfigFile


def serve(config: ConfigFile) -> None:
    """Run a table with its devices, journal and pit console. With the floor's config, run the collector."""
    # sqlite-utils loads NumPy if it can, with its threads and 15 MB, although a table never uses it.
    sys.modules.setdefault("numpy", None)  # type: ignore[arg-type]
    from dealer_assist.app.desk import Desk, collecting
    from dealer_assist.app.serving import running
    from dealer_assist.app.stations import load_station_config, open_station

    logging.basicConfig(format="%(levelname)s %(message)s")
    with (
        open_station(load_station_config(config)) as station,
        collecting(station) if isinstance(station, Desk) else running(station) as url,
    ):
        name = "The floor" if isinstance(station, Desk) else f"Table {station.config.id}"
        print(f"{name} is served at {url}", flush=True)
        if not station.staff.people() and not station.staff.kept_at_floor:
            print(
                "Nobody can sign in yet. Stop, and see: dealer-assist staff first-manager --help", flush=True
            )
        wait_for_stop()


def wait_for_stop() -> None:
    """Until Ctrl-C or SIGTERM."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    stop.wait()
