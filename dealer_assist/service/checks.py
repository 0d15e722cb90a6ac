"""What a technician's check of a device finds."""

from typing import NamedTuple


class Finding(NamedTuple):
    device: str
    ok: bool
    text: str
    remedy: str = ""
