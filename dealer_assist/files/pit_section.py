"""The `[pit]` section of a config file."""

import ipaddress
import ssl
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from dealer_assist.core.model import Model

DEFAULT_PIT_PORT = 8471


def _existing_file(path: Path, info: ValidationInfo) -> Path:
    path = Path((info.context or {}).get("folder", ""), path.expanduser())
    if not path.is_file():
        raise ValueError(f"{path}: no such file")
    return path


def _address(host: str) -> str:
    try:
        return str(ipaddress.ip_address("127.0.0.1" if host.lower() == "localhost" else host))
    except ValueError:
        raise ValueError("write an IP address of this machine, or 0.0.0.0 for all of them") from None


_File = Annotated[Path, AfterValidator(_existing_file)]
_HostName = Annotated[str, Field(pattern=r"^[A-Za-z0-9.:_-]{1,253}$"), AfterValidator(str.lower)]


class PitConfig(Model):
    host: Annotated[str, AfterValidator(_address)] = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = DEFAULT_PIT_PORT
    certificate: _File | None = None
    key: _File | None = None
    names: tuple[_HostName, ...] = ()  # What browsers call this machine, beside `host` and loopback.

    @model_validator(mode="after")
    def _safe(self) -> Self:
        address = ipaddress.ip_address(self.host)
        if (self.certificate is None) != (self.key is None):
            raise ValueError("certificate and key go together")
        if self.certificate is None and not address.is_loopback:
            raise ValueError(f"{self.host} is not loopback, so TLS is required: give a certificate and a key")
        if address.is_unspecified and not self.names:
            raise ValueError(f"names: with host {self.host}, list the names or addresses that browsers use")
        if self.certificate:
            try:
                # With a password given, OpenSSL does not stop to ask for one.
                ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(self.certificate, self.key, "")
            except OSError:
                raise ValueError(
                    "certificate and key must be a readable PEM pair, with no password"
                ) from None
        return self

    @property
    def allowed_hosts(self) -> frozenset[str]:
        return frozenset({"127.0.0.1", "::1", "localhost", self.host, *self.names} - {"0.0.0.0", "::"})
