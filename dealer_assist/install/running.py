"""Whether a site's service runs, and stopping it between rounds."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dealer_assist.core.errors import ExplainedError
from dealer_assist.install.site import Site
from dealer_assist.install.units import BROKER, KIOSK, backup_of, service_of, state_of, systemctl, units_of
from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.store import lock_journal
from dealer_assist.table.state import Table


class InRound(ExplainedError):
    pass


def is_started(site: Site) -> bool:
    """Also while systemd starts a failing service again and again."""
    return site.installed and state_of(service_of(site))["ActiveState"] in ("active", "activating")


def table_in(journal: Path, table_id: str) -> Table:
    with open_for_reading(journal) as db:
        return recover(db, table_id)[0]


def require_no_round(site: Site, journal: Path, table_id: str | None) -> None:
    """A shoe's or a scanner's round would not survive a restart, and any other's dealer would wait."""
    with site.as_service():
        if table_id and journal.is_file() and table_in(journal, table_id).round.begun:
            raise InRound(f"Table {table_id} is in a round. Run this again between rounds.")


@contextmanager
def stopped(site: Site, journal: Path, table_id: str | None) -> Iterator[None]:
    """It is started again, however the block ends."""
    was_started = is_started(site)
    if was_started:
        require_no_round(site, journal, table_id)
        systemctl("stop", service_of(site))
    try:
        with site.as_service():
            if journal.is_file():
                with lock_journal(journal):  # Refuses while a service that was started by hand runs.
                    pass
        yield
    finally:
        if was_started:
            systemctl("start", service_of(site))


def start(site: Site) -> None:
    """Now, and at every boot. The kiosk follows in `start_kiosk`."""
    units = units_of(site)
    systemctl("enable", *units)
    if BROKER in units:
        systemctl("disable", "nats-server.service")
        systemctl("reload-or-restart", BROKER)
    systemctl("start", *(unit for unit in units if unit != KIOSK))
    systemctl("start", "--no-block", f"{backup_of(site)}.service")


def start_kiosk() -> None:
    """It takes the first console, and so ends a `setup` that runs there."""
    systemctl("start", "--no-block", KIOSK)
