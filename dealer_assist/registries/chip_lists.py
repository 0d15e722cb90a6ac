"""Lists of chips, as a chip maker or a spreadsheet gives them."""

import re
from pathlib import Path

from dealer_assist.core.errors import InputError
from dealer_assist.core.money import parse_amount
from dealer_assist.files.documents import reading
from dealer_assist.files.spreadsheets import read_rows
from dealer_assist.registries.chips import parse_uid, refuse
from dealer_assist.table.format.stacks import Chip
from dealer_assist.wording.formats import money

_COLUMNS = {
    "uid": ("uids", "chip uid", "tag uid", "chip id", "tag id", "rfid"),
    "value": ("denomination", "face value", "chip value"),
    "status": ("state",),
}
_STATUSES = {"": "valid", "valid": "valid", "active": "valid", "blocked": "blocked", "stolen": "blocked"}
_MAX_CHARACTERS = 64_000_000
_MAX_FAULTS = 10_000
_CURRENCY = re.compile(r"^(?:[$€£¥]|[A-Z]{3})\s*|\s*(?:[$€£¥]|[A-Z]{3})$")


def read_chips(path: Path) -> list[Chip]:
    """Raises `InputError` with the faulty lines."""
    chips: dict[str, tuple[int, Chip]] = {}
    faults = []
    for row in read_rows(path, _COLUMNS, ("uid", "value"), _MAX_CHARACTERS):
        try:
            chip = _chip(row.cells)
            line, first = chips.setdefault(chip.uid, (row.line, chip))
            if first != chip:
                raise ValueError(f"{chip.uid} is {money(first.value)} and {first.status} on line {line}")
        except ValueError as error:
            faults.append(f"line {row.line}: {error}")
            if len(faults) == _MAX_FAULTS:
                raise InputError(*faults[:3], f"stopped after {_MAX_FAULTS:,} faults").within(path) from None
    with reading(path):
        refuse(faults if faults or chips else ["lists no chips"])
    return [chip for _, chip in chips.values()]


def _chip(cells: dict[str, str]) -> Chip:
    uid, value = parse_uid(cells["uid"]), parse_amount(_CURRENCY.sub("", cells["value"]))
    if not value:
        raise ValueError("a chip cannot be worth 0")
    if (status := _STATUSES.get(cells["status"].lower())) is None:
        raise ValueError(f"{cells['status'][:40]!r} is not a status: write valid or blocked")
    return Chip.model_validate({"uid": uid, "value": value, "status": status})
