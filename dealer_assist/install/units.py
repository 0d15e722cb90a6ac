"""A site's systemd units."""

import subprocess

from dealer_assist.core.errors import ExplainedError
from dealer_assist.install.broker import Broker
from dealer_assist.install.site import Site

BROKER = "dealer-assist-broker.service"
KIOSK = "dealer-assist-kiosk.service"


def service_of(site: Site) -> str:
    """The one that writes its journal."""
    return "dealer-assist.service" if site.role == "table" else "dealer-assist-floor.service"


def backup_of(site: Site) -> str:
    return f"dealer-assist-backup@{site.role}"


def units_of(site: Site) -> list[str]:
    """Those that should run."""
    if not site.installed:
        return []
    own = [service_of(site), f"{backup_of(site)}.timer"]
    return [*own, KIOSK] if site.role == "table" else [BROKER] * Broker(site).is_here + own


def state_of(unit: str) -> dict[str, str]:
    shown = systemctl(
        "show", "--property=ActiveState,UnitFileState,NRestarts,ActiveEnterTimestampMonotonic", unit
    )
    return dict(line.split("=", 1) for line in shown.splitlines())


def systemctl(*arguments: str) -> str:
    return output_of("systemctl", *arguments)


def output_of(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    except subprocess.CalledProcessError as error:
        raise ExplainedError(f"{' '.join(command)}: {' '.join(error.stderr.split())}") from None
    except OSError as error:
        raise ExplainedError(f"{command[0]}: {error.strerror}") from None
