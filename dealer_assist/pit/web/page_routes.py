"""The pages, for everyone whom the console admits."""

import hashlib
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse

from dealer_assist.pit.pages import find, meters, prize_slips, proof, rounds
from dealer_assist.pit.pages.rendering import render
from dealer_assist.pit.web.console import TheConsole
from dealer_assist.pit.web.sessions import Manager, Reader, go_to
from dealer_assist.pit.web.voices import printing_for
from dealer_assist.pit.web.warnings import warning_for

router = APIRouter()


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
    warning = warning_for(console, table)
    return HTMLResponse(console.query(rounds.page, frame, table, number, epoch, settle, sent, warning))


@router.get("/rounds/{table}/{number}/sheet")
def dispute_sheet(
    frame: Reader, console: TheConsole, table: str, number: int, epoch: int | None = None
) -> Response:
    return HTMLResponse(console.query(rounds.sheet, frame, table, number, epoch, warning_for(console, table)))


@router.get("/rounds/{table}/{number}/slips/{seat}")
def prize_slip(
    request: Request,
    frame: Reader,
    console: TheConsole,
    table: str,
    number: int,
    seat: int,
    epoch: int | None = None,
    no: str = "",
) -> Response:
    warning, printing = warning_for(console, table), printing_for(request, console, table)
    return HTMLResponse(
        console.query(prize_slips.page, frame, printing, table, number, epoch, seat, no, warning)
    )


@router.get("/meters/{keeper}/{meter}")
def adjustment(request: Request, frame: Manager, console: TheConsole, keeper: str, meter: str) -> Response:
    html, understood = console.query(meters.adjustment, frame, keeper, meter, dict(request.query_params))
    return HTMLResponse(html, 200 if understood else 422)


@router.get("/rounds/{table}/{number}/decisions")
def decisions(
    frame: Reader, console: TheConsole, table: str, number: int, epoch: int | None = None
) -> Response:
    return HTMLResponse(console.query(rounds.decisions, frame, table, number, epoch))


@router.get("/proof")
def proof_page(frame: Reader, console: TheConsole) -> Response:
    return HTMLResponse(console.query(proof.page, frame, console.prover.latest, console.prover.verdict))


@router.post("/proof")
def start_proof(frame: Reader, console: TheConsole, heads: Annotated[str, Form()] = "") -> Response:
    console.prover.start([heads] if heads.strip() else [], frame.viewer)
    return go_to("/proof")
