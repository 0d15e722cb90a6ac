"""Rules from a preset or a file."""

from pathlib import Path

from dealer_assist.core.errors import InputError
from dealer_assist.files.documents import read_toml, reading
from dealer_assist.games import Rules, parse_rules
from dealer_assist.games.catalogue import PRESETS


def presets() -> dict[str, Path]:
    """The rules files that ship with the product, by name."""
    paths = (PRESETS / "rules").glob("*.toml")
    return dict(sorted((path.stem, path) for path in paths))


def preset_title(path: Path) -> str:
    """A preset's first line says what it is."""
    return path.read_text(encoding="utf-8").partition("\n")[0].strip("# .")


def load_rules(name_or_path: str | Path, relative_to: Path | None = None) -> Rules:
    """A preset's name, or a file. `relative_to` is the folder that a relative path starts from."""
    known = presets()
    path = known.get(str(name_or_path).lower()) or (relative_to or Path()) / name_or_path
    if not path.suffix and not path.exists():
        raise InputError(f"{name_or_path}: is neither a file nor one of the presets {', '.join(known)}")
    document = read_toml(path)
    with reading(path):
        return parse_rules(document)
