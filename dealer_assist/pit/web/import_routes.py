"""A list of chips, uploaded or pasted, read as `chips import` reads it."""

from collections import Counter
from pathlib import Path
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import HTMLResponse

from dealer_assist.core.errors import InputError
from dealer_assist.files.cells import Saved
from dealer_assist.files.spreadsheets import Choices
from dealer_assist.pit.pages.rendering import Frame, render
from dealer_assist.pit.web.console import Console, TheConsole
from dealer_assist.pit.web.gate import MAX_REQUEST_BYTES
from dealer_assist.pit.web.sessions import Supervisor
from dealer_assist.registries.chip_lists import BLOCK_REASON, ChipList, read_chips
from dealer_assist.registries.chips import BATCH_CHIPS
from dealer_assist.table.format.stacks import Chip

router = APIRouter()

_Text = Annotated[str, Form()]
_Ticked = Annotated[bool, Form()]
_FIELDS = {
    "--reversed-uids": "“Reversed UIDs”",
    "--ignore-column": "“Columns to pass over” for",
    "--sheet": "“Sheet”",
}


class _Typed(NamedTuple):
    pasted: str = ""
    sheet: str = ""
    ignored: str = ""
    reversed_uids: bool = False


@router.get("/chips/import")
def import_page(frame: Supervisor) -> Response:
    return HTMLResponse(_page(frame, _Typed()))


@router.post("/chips/import")
def import_chips(
    frame: Supervisor,
    console: TheConsole,
    file: UploadFile | None = None,
    pasted: _Text = "",
    sheet: _Text = "",
    ignored: _Text = "",
    reversed_uids: _Ticked = False,
    check: _Ticked = False,
) -> Response:
    typed = _Typed(pasted, sheet.strip(), ignored, reversed_uids)
    try:
        # In a worker, since a workbook is slow to read and the dealer must not wait for it.
        chips, notes = console.query(_read, _saved(file, pasted), typed)
        done = "Nothing is enrolled yet." if check else _enrol(console, frame, chips)
    except InputError as error:
        return HTMLResponse(_page(frame, typed, faults=[_for_this_page(each) for each in error.faults]), 422)
    return HTMLResponse(_page(frame, typed, done=done, notes=notes, counts=_counts(chips)))


def _saved(file: UploadFile | None, pasted: str) -> Saved:
    if bool(file and file.filename) == bool(pasted.strip()):
        raise InputError("Choose a file, or paste the rows, but not both.")
    return (
        Saved(file.filename, file.file.read())
        if file and file.filename
        else Saved("Pasted rows", pasted.encode())
    )


def _read(journal: Path, file: Saved, typed: _Typed) -> ChipList:
    ignored = [heading.strip(" '\"") for heading in typed.ignored.split(";") if heading.strip()]
    return read_chips(file, Choices(typed.sheet or None, ignored), typed.reversed_uids)


def _enrol(console: Console, frame: Frame, chips: list[Chip]) -> str:
    registry, uids = console.pit.chips, [chip.uid for chip in chips if chip.status == "blocked"]
    new = registry.enrol({chip.uid: chip.value for chip in chips}, frame.viewer)
    batches = (uids[start : start + BATCH_CHIPS] for start in range(0, len(uids), BATCH_CHIPS))
    blocked = sum(registry.block(batch, BLOCK_REASON, frame.viewer) for batch in batches)
    return f"Enrolled: {new:,}. Known already: {len(chips) - new:,}. Newly blocked: {blocked:,}."


def _counts(chips: list[Chip]) -> list[tuple[int, int, int]]:
    """Each value, with how many are valid and how many blocked."""
    counts = Counter((chip.value, chip.status) for chip in chips)
    return [
        (value, counts[value, "valid"], counts[value, "blocked"])
        for value in sorted({value for value, _ in counts})
    ]


def _for_this_page(fault: str) -> str:
    for option, field in _FIELDS.items():
        fault = fault.replace(option, field)
    return fault


def _page(frame: Frame, typed: _Typed, **given: object) -> str:
    values = dict.fromkeys(("faults", "done", "notes", "counts")) | given
    return render("chip_import.html", frame, typed=typed, most_kib=MAX_REQUEST_BYTES // 1024, **values)
