"""A config file while `setup` changes it. Comments, and keys that it does not touch, stay as they are."""

from contextlib import ExitStack
from functools import reduce
from pathlib import Path
from typing import Any

import tomlkit

from dealer_assist.app.stations import load_station_config
from dealer_assist.core.errors import InputError
from dealer_assist.core.keywords import keyword, plain_keys
from dealer_assist.files.documents import ENCODING, reading
from dealer_assist.games.catalogue import PRESETS
from dealer_assist.install.site import Site, role_of

_PRESETS = {"table": "by-hand", "floor": "floor"}


class Draft:
    """Keys are dotted, as in `limits.ante.min`."""

    def __init__(self, site: Site, preset: str | None = None) -> None:
        self.site, self.is_new = site, not site.config.exists()
        if preset and not self.is_new:
            raise InputError(f"--preset: {site.config} exists already, and would lose its settings")
        source = PRESETS / "tables" / f"{preset or _PRESETS[site.role]}.toml" if self.is_new else site.config
        if role_of(source) != site.role:
            raise InputError(f"{source}: is not the config of a {site.role}")
        text = source.read_text(encoding=ENCODING)
        if self.is_new:  # A preset's first paragraph is about the preset.
            heading = (
                f"# Change it here and restart the service, or run `dealer-assist setup {site.role}` again."
            )
            text = heading + text[text.index("\n\n") :]
        self._document = tomlkit.parse(text)
        self.beside: dict[str, str] = {}  # Files that it names, to be saved with it.

    def get(self, key: str, default: Any = None) -> Any:
        value: Any = plain_keys(self._document.unwrap(), [])
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        return default if value is None else value

    def set(self, key: str, value: object) -> None:
        """None removes the key."""
        if value == self.get(key):
            return
        *sections, last = key.split(".")
        section = reduce(_section, sections, self._document)
        if value is None:
            del section[_spelled(section, last)]
        else:
            section[_spelled(section, last)] = value

    def replace(self, key: str, sections: str) -> None:
        """With those of this TOML text."""
        self.set(key, None)
        self._document = tomlkit.parse(f"{self._document.as_string().rstrip()}\n\n{sections}".rstrip() + "\n")

    def path(self, key: str) -> Path:
        return self.site.config.parent / Path(str(self.get(key, ""))).expanduser()

    def save(self) -> None:
        """Only if the service can use it."""
        site = self.site
        with ExitStack() as undo:
            for name, text in self.beside.items():
                if (path := site.config.with_name(name)).exists():
                    with reading(path):
                        undo.callback(site.write, path, path.read_text(encoding=ENCODING))
                site.write(path, text)
            site.write(site.config, self._document.as_string(), check=self._check)
            undo.pop_all()
        self.beside.clear()

    def _check(self, draft: Path) -> None:
        try:
            with self.site.as_service():
                load_station_config(draft)
        except InputError as error:
            faults = (fault.removeprefix(f"{draft}: ") for fault in error.faults)
            raise InputError(*faults, "is left as it was") from None


def _section(parent: Any, name: str) -> Any:
    if (key := _spelled(parent, name)) not in parent:
        parent[key] = {}
    if not isinstance(parent[key], dict):
        raise InputError(f"{name}: must be keys with their values")
    return parent[key]


def _spelled(section: Any, key: str) -> str:
    return next((written for written in section if keyword(written) == key), key)
