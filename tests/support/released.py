"""What earlier releases stored and offered. Never make the files under `tests/released` again."""

import json
import lzma
from pathlib import Path

KEPT = Path(__file__).parents[1] / "released"
# By name: each journal lies beside what its own release said of it.
JOURNALS = sorted(str(path.relative_to(KEPT)).removesuffix(".db.xz") for path in KEPT.glob("*/*.db.xz"))


def unpacked(name):
    return lzma.decompress((KEPT / f"{name}.xz").read_bytes())


def kept_journal(name, folder):
    path = folder / "journal.db"
    path.write_bytes(unpacked(f"{name}.db"))
    if (KEPT / f"{name}.key.xz").exists():  # It has signed nothing but this made-up table.
        (folder / "journal.keys").mkdir(exist_ok=True)
        (folder / "journal.keys/T1.key").write_bytes(unpacked(f"{name}.key"))
    return path


def said_of(name):
    return json.loads(unpacked(f"{name}.json"))


def losses(now, then, place=""):
    """Where `now` differs from `then`. Keys may have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        gone = [f"{place}/{key} is gone" for key in then if key not in now]
        return gone + [
            loss for key in then if key in now for loss in losses(now[key], then[key], f"{place}/{key}")
        ]
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return [
            loss
            for n, pair in enumerate(zip(now, then, strict=True))
            for loss in losses(*pair, f"{place}/{n}")
        ]
    return [] if now == then else [f"{place} was {then!r}, and is {now!r}"]
