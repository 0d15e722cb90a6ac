"""The `[floor]` section of a config file: where the broker is, and who calls."""

import ipaddress
import re
import ssl
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationInfo, model_validator

from dealer_assist.core.model import Model

DESK = "floor"  # The table id under which the floor keeps its own entries.


def table_id_fault(name: str) -> str | None:
    """An id is part of the broker's subjects."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}", name):
        return "use up to 32 letters, digits, - and _"
    return f"{DESK} is the floor's own id" if name == DESK else None


def _server(url: str) -> str:
    parts = urlsplit(url if "://" in url else f"nats://{url}")
    if parts.scheme not in ("nats", "tls") or not parts.hostname or parts.port == 0:
        raise ValueError("write it like tls://broker.example:4222")
    parts.hostname.encode("idna")  # Raises here what would otherwise be raised while connecting.
    if parts.scheme == "nats" and not _is_loopback(parts.hostname):
        raise ValueError(f"{parts.hostname} is not this machine, so TLS is required: write tls://")
    return parts.geturl()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _authority(path: Path, info: ValidationInfo) -> Path:
    path = Path((info.context or {}).get("folder", ""), path.expanduser())
    try:
        ssl.create_default_context(cafile=path)
    except OSError:
        raise ValueError(f"{path}: is not a readable PEM certificate") from None
    return path


class Streams(Model):
    """The collector sets the streams to these each time it connects."""

    replicas: Annotated[int, Field(ge=1, le=5)] = 1
    keep_days: Annotated[int, Field(ge=1, le=36_500)] | None = None
    keep_mb: Annotated[int, Field(ge=1, le=2**30)] = 4096  # And never more than half of the broker's store.


class FloorLink(Model):
    servers: Annotated[
        tuple[Annotated[str, AfterValidator(_server)], ...],
        Field(min_length=1, max_length=9),
        BeforeValidator(lambda urls: urls.replace(",", " ").split() if isinstance(urls, str) else urls),
    ]
    user: Annotated[str, Field(coerce_numbers_to_str=True)] | None = None
    password: SecretStr | None = None
    ca: Annotated[Path, AfterValidator(_authority)] | None = None  # By default, those that the system trusts.

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.user is None) != (self.password is None):
            raise ValueError("user and password go together")
        if len({urlsplit(url).scheme for url in self.servers}) > 1:
            raise ValueError("servers: use tls:// for all of them")
        return self

    @property
    def tls(self) -> bool:
        return self.servers[0].startswith("tls://")

    @property
    def shown(self) -> str:
        """Without any password in the URLs."""
        return ", ".join(urlsplit(url).netloc.rpartition("@")[2] for url in self.servers)
