"""The one file that is carried from the floor to a new table."""

from pathlib import Path

import tomlkit
from pydantic import ValidationError

from dealer_assist.core.errors import InputError
from dealer_assist.core.model import Model
from dealer_assist.files.documents import read_toml

_HEADING = "# For `dealer-assist setup table --join` at the table. Then delete it: it holds a password.\n"


class Joining(Model):
    table: str
    servers: tuple[str, ...]
    password: str
    certificate: str | None = None  # As PEM, unless every system trusts the broker's.

    @property
    def text(self) -> str:
        return _HEADING + tomlkit.dumps(self.model_dump(mode="json", exclude_none=True))


def read_joining(path: Path) -> Joining:
    try:
        return Joining.model_validate(read_toml(path))
    except ValidationError:
        raise InputError(f"{path}: was not written by `dealer-assist setup floor --table ID`") from None
