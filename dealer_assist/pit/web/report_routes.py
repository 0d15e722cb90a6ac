"""The reports, their exports, and the shifts' papers."""

from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from pydantic import Field
from starlette.background import BackgroundTask

from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import ReportName
from dealer_assist.pit.pages import reports, shifts
from dealer_assist.pit.web.console import Console, TheConsole
from dealer_assist.pit.web.sessions import Reader

router = APIRouter()

_Counted = Annotated[int, Field(ge=0, lt=2**63)]  # As SQLite takes it.


@router.get("/shifts/{table}/{shift}")
def shift_page(frame: Reader, console: TheConsole, table: str, shift: _Counted, sent: str = "") -> Response:
    return HTMLResponse(console.query(shifts.page, frame, table, shift, sent))


@router.get("/shifts/{table}/{shift}/slips/{number}")
def slip(frame: Reader, console: TheConsole, table: str, shift: _Counted, number: int) -> Response:
    return HTMLResponse(console.query(shifts.slip, frame, table, shift, number))


@router.get("/reports/{name}")
def report_page(request: Request, frame: Reader, console: TheConsole, name: ReportName) -> Response:
    return HTMLResponse(console.query(reports.page, frame, name, _scope(request)))


@router.get("/reports/{name}/csv")
def report_csv(request: Request, frame: Reader, console: TheConsole, name: ReportName) -> Response:
    return csv_download(console, name, _scope(request))


def csv_download(console: Console, name: ReportName, scope: Scope) -> Response:
    """By way of a file, so that a long list never lies in the service's memory."""
    with NamedTemporaryFile(prefix="dealer-assist-", suffix=".csv", delete=False) as file:
        path = Path(file.name)
    try:
        console.query(reports.save_csv, name, scope, path)
    except BaseException:
        path.unlink()
        raise
    filename = "-".join(str(part) for part in (name, scope.first_day, scope.last_day) if part)
    return FileResponse(path, filename=f"{filename}.csv", background=BackgroundTask(path.unlink))


def _scope(request: Request) -> Scope:
    return Scope.model_validate({name: value for name, value in request.query_params.items() if value})
