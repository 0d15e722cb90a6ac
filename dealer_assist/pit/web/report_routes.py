"""The reports, their exports, and the shifts' papers."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from pydantic import Field
from starlette.background import BackgroundTask

from dealer_assist.audit.report_model import ReportName
from dealer_assist.pit.pages import report_files, reports, shifts
from dealer_assist.pit.pages.report_periods import Choice
from dealer_assist.pit.web.console import Console, TheConsole
from dealer_assist.pit.web.sessions import Reader
from dealer_assist.pit.web.voices import printing_for
from dealer_assist.pit.web.warnings import proof_warning, warning_for

router = APIRouter()

_Counted = Annotated[int, Field(ge=0, lt=2**63)]  # As SQLite takes it.
_MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@router.get("/shifts/{table}/{shift}")
def shift_page(
    request: Request, frame: Reader, console: TheConsole, table: str, shift: _Counted, sent: str = ""
) -> Response:
    printing = printing_for(request, console, table)
    return HTMLResponse(
        console.query(shifts.page, frame, printing, table, shift, sent, warning_for(console, table))
    )


@router.get("/shifts/{table}/{shift}/slips/{number}")
def slip(
    request: Request, frame: Reader, console: TheConsole, table: str, shift: _Counted, number: int
) -> Response:
    printing = printing_for(request, console, table)
    return HTMLResponse(
        console.query(shifts.slip, frame, printing, table, shift, number, proof_warning(console))
    )


@router.get("/reports/{name}")
def report_page(request: Request, frame: Reader, console: TheConsole, name: ReportName) -> Response:
    choice = Choice.of(request.query_params)
    warning = warning_for(console, choice.scope.table)
    return HTMLResponse(
        console.query(reports.page, frame, name, choice, warning, bool(proof_warning(console)))
    )


@router.get("/reports/{name}/csv")
def report_csv(request: Request, frame: Reader, console: TheConsole, name: ReportName) -> Response:
    return download(console, name, Choice.of(request.query_params), "csv")


@router.get("/reports/{name}/xlsx")
def report_workbook(request: Request, frame: Reader, console: TheConsole, name: ReportName) -> Response:
    return download(console, name, Choice.of(request.query_params), "xlsx")


@router.get("/reports/{name}/spreadsheet")
def report_for_spreadsheet(
    request: Request, frame: Reader, console: TheConsole, name: ReportName
) -> Response:
    """CSV in the reader's language, as a spreadsheet of their locale opens it."""
    return download(console, name, Choice.of(request.query_params), "csv", for_people=True)


def download(
    console: Console,
    name: ReportName,
    choice: Choice,
    file_type: Literal["csv", "xlsx"],
    for_people: bool = False,
) -> Response:
    """By way of a file, so that a long list never lies in the service's memory."""
    warning = warning_for(console, choice.scope.table)
    folder = TemporaryDirectory(prefix="dealer-assist-")
    path = Path(folder.name, f"report.{file_type}")
    try:
        console.query(report_files.save, name, choice, path, warning, for_people)
    except BaseException:
        folder.cleanup()
        raise
    # A CSV has no other place for the warning.
    parts = (name, choice.scope.first_day, choice.scope.last_day, _mark(console, warning))
    filename = "-".join(str(part) for part in parts if part) + path.suffix
    return FileResponse(
        path, media_type=_MEDIA_TYPES[file_type], filename=filename, background=BackgroundTask(folder.cleanup)
    )


def _mark(console: Console, warning: str) -> str:
    return "PROOF-FAILED" if proof_warning(console) else "INCOMPLETE" if warning else ""
