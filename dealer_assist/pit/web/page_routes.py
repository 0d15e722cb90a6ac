"""The pages, for everyone whom the console admits."""

import hashlib
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse
from pydantic import Field
from starlette.background import BackgroundTask

from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import ReportName
from dealer_assist.pit.pages import chips, find, proof, reports, rounds, shifts
from dealer_assist.pit.pages.rendering import render
from dealer_assist.pit.web.console import Console, TheConsole
from dealer_assist.pit.web.sessions import Reader, go_to

router = APIRouter()

_Counted = Annotated[int, Field(ge=0, lt=2**63)]  # As SQLite takes it.


@router.get("/")
def live(frame: Reader, console: TheConsole) -> Response:
    return HTMLResponse(render("live.html", frame, board=console.board.html(frame)))


@router.get("/live/board")
def live_board(request: Request, frame: Reader, console: TheConsole) -> Response:
    html = console.board.html(frame).encode()
    headers = {"ETag": f'"{hashlib.sha256(html).hexdigest()[:32]}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return HTMLResponse(html, headers=headers)


@router.get("/live/waiting")
def waiting(frame: Reader, console: TheConsole) -> Response:
    return PlainTextResponse(str(console.board.attention().count))


@router.get("/live/summons")
def summons(frame: Reader, console: TheConsole) -> Response:
    return HTMLResponse(console.board.summons(frame))


@router.get("/find")
def find_page(request: Request, frame: Reader, console: TheConsole) -> Response:
    html, understood = console.query(find.page, frame, request.query_params.multi_items())
    return HTMLResponse(html, 200 if understood else 422)


@router.get("/rounds/{table}/{number}")
def round_page(
    frame: Reader,
    console: TheConsole,
    table: str,
    number: int,
    epoch: int | None = None,
    settle: bool = False,
    sent: str = "",
) -> Response:
    return HTMLResponse(console.query(rounds.page, frame, table, number, epoch, settle, sent))


@router.get("/rounds/{table}/{number}/sheet")
def dispute_sheet(
    frame: Reader, console: TheConsole, table: str, number: int, epoch: int | None = None
) -> Response:
    return HTMLResponse(console.query(rounds.sheet, frame, table, number, epoch))


@router.get("/rounds/{table}/{number}/decisions")
def decisions(
    frame: Reader, console: TheConsole, table: str, number: int, epoch: int | None = None
) -> Response:
    return HTMLResponse(console.query(rounds.decisions, frame, table, number, epoch))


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


@router.get("/proof")
def proof_page(frame: Reader, console: TheConsole) -> Response:
    return HTMLResponse(console.query(proof.page, frame, console.prover.latest, console.prover.verdict))


@router.post("/proof")
def start_proof(frame: Reader, console: TheConsole, heads: Annotated[str, Form()] = "") -> Response:
    console.prover.start([heads] if heads.strip() else [], frame.viewer)
    return go_to("/proof")


@router.get("/chips")
def chips_page(frame: Reader, console: TheConsole, uid: str = "") -> Response:
    return HTMLResponse(console.query(chips.page, frame, uid))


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
