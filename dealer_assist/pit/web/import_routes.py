"""A list of chips, uploaded or pasted, read as `chips import` reads it."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from pathlib import Path
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Form, Response, UploadFile
from fastapi.responses import HTMLResponse
from pydantic import Base64Bytes

from dealer_assist.core.errors import InputError
from dealer_assist.files.cells import Saved
from dealer_assist.files.spreadsheets import Choices
from dealer_assist.pit.pages.rendering import Frame, render
from dealer_assist.pit.web.console import Console, TheConsole
from dealer_assist.pit.web.gate import LIST_TOO_LONG, MAX_LIST_BYTES
from dealer_assist.pit.web.sessions import Supervisor
from dealer_assist.registries.chip_lists import BLOCK_REASON, ChipList, read_chips
from dealer_assist.registries.chips import BATCH_CHIPS
from dealer_assist.table.format.stacks import Chip
from dealer_assist.wording.formats import number
from dealer_assist.wording.language import N_, say, say_counted
from dealer_assist.wording.phrases import spoken

router = APIRouter()

_Text = Annotated[str, Form()]
_Ticked = Annotated[bool, Form()]
_FIELDS = {
    "--reversed-uids": N_("“Reversed UIDs”"),
    "--ignore-column": N_("“Columns to pass over” for"),
    "--sheet": N_("“Sheet”"),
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
    kept_name: _Text = "",
    kept: Annotated[Base64Bytes | None, Form()] = None,
    seen: _Text = "",
) -> Response:
    """A browser forgets the chosen file, so the page hands it back as `kept` until it is imported."""
    typed = _Typed(pasted, sheet.strip(), ignored, reversed_uids)
    chosen = Saved(file.filename, file.file.read()) if file and file.filename else None
    if kept and not (chosen or pasted.strip()):
        chosen = Saved(kept_name, kept)
    saved = chosen or Saved(say("Pasted rows"), pasted.encode())
    if len(saved.data) > MAX_LIST_BYTES:
        return HTMLResponse(_page(frame, typed, faults=[spoken(LIST_TOO_LONG)]), 413)
    try:
        if bool(chosen) == bool(pasted.strip()):
            raise InputError(
                say("Choose a file, or paste the rows, but not both.")
                if chosen
                else say("Choose a file, or paste the rows.")
            )
        # In a worker, since a workbook is slow to read and the dealer must not wait for it.
        chips, notes = console.query(_read, saved, typed)
        shown = sha256(saved.data + repr(notes).encode()).hexdigest()
        waits = check or (notes and seen != shown)  # Only a person can tell that what is passed over is idle.
        done = None if waits else _enrol(console, frame, chips)
    except InputError as error:
        faults = [_for_this_page(each) for each in error.faults]
        return HTMLResponse(_page(frame, typed, chosen, faults=faults), 422)
    return HTMLResponse(
        _page(
            frame, typed, None if done else chosen, done=done, notes=notes, counts=_counts(chips), seen=shown
        )
    )


def _read(journal: Path, file: Saved, typed: _Typed) -> ChipList:
    ignored = [heading.strip(" '\"") for heading in typed.ignored.split(";") if heading.strip()]
    return read_chips(file, Choices(typed.sheet or None, ignored), typed.reversed_uids)


def _enrol(console: Console, frame: Frame, chips: list[Chip]) -> str:
    """In batches, so that a dealer at this table has a turn between them."""
    registry, new, blocked = console.pit.chips, 0, 0
    for start in range(0, len(chips), BATCH_CHIPS):
        batch = chips[start : start + BATCH_CHIPS]
        try:
            new += registry.enrol({chip.uid: chip.value for chip in batch}, frame.viewer)
        except InputError as error:
            raise InputError(
                *error.faults,
                say_counted(
                    "Stopped, with {count} new chip enrolled.",
                    "Stopped, with {count} new chips enrolled.",
                    new,
                    count=number(new),
                ),
            ) from None
        if uids := [chip.uid for chip in batch if chip.status == "blocked"]:
            blocked += registry.block(uids, BLOCK_REASON, frame.viewer)
    known = len(chips) - new
    return say(
        "Enrolled: {new}. Known already: {known}. Newly blocked: {blocked}.",
        new=number(new),
        known=number(known),
        blocked=number(blocked),
    )


def _counts(chips: list[Chip]) -> list[tuple[int, int, int]]:
    """Each value, with how many are valid and how many blocked."""
    counts = Counter((chip.value, chip.status) for chip in chips)
    return [
        (value, counts[value, "valid"], counts[value, "blocked"])
        for value in sorted({value for value, _ in counts})
    ]


def _for_this_page(fault: str) -> str:
    for option, field in _FIELDS.items():
        fault = fault.replace(option, say(field))
    return fault


def _page(frame: Frame, typed: _Typed, file: Saved | None = None, **given: object) -> str:
    values = dict.fromkeys(("faults", "done", "notes", "counts", "seen")) | given
    kept = file and {"name": file.name, "data": b64encode(file.data).decode()}
    return render("chip_import.html", frame, typed=typed, kept=kept, most_kb=MAX_LIST_BYTES // 1000, **values)
