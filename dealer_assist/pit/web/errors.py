"""Every failure as a page for people, or as an `api.Refused` for programs."""

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse
from pydantic import ValidationError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from dealer_assist import api
from dealer_assist.core.errors import ExplainedError, InputError
from dealer_assist.journal.database import StorageError
from dealer_assist.pit.pages.rendering import Frame, render, url
from dealer_assist.pit.pages.rounds import NotInJournal
from dealer_assist.pit.queries import Unanswered
from dealer_assist.pit.typed.faults import labelled, worded
from dealer_assist.pit.web.sessions import go_to
from dealer_assist.runtime.http_errors import answer_errors
from dealer_assist.table.refusals import Forbidden, NeedsApproval, OutcomeUnknown, Refusal, SignedOut
from dealer_assist.wording.language import N_, say, speaking, voice
from dealer_assist.wording.phrases import spoken
from dealer_assist.wording.refusals import refusal_text

_TITLES = {
    403: N_("Not allowed"),
    404: N_("Not found"),
    500: N_("Something went wrong"),
    503: N_("No answer"),
    504: N_("Not known yet"),
}
_NO_PAGE = N_("There is no such page.")


def answer_people(app: FastAPI) -> None:
    for kind in (Refusal, ExplainedError, ValidationError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _page)


def answer_programs(app: FastAPI) -> None:
    answer_errors(app)
    for kind in (NotInJournal, Unanswered, StorageError):
        app.add_exception_handler(kind, _document)


def turned_away(headers: Headers, status: int, message: str) -> Response:
    """For a request that reaches no route, so that only its headers tell who asks."""
    if "x-pit-script" in headers:
        return PlainTextResponse(message, status)
    if "text/html" in headers.get("accept", ""):
        return _problem(status, message)
    return _refused(status, message)


async def _document(request: Request, error: Exception) -> Response:
    return _refused(*_explain(error), "storage" if isinstance(error, StorageError) else "refused")


def _refused(status: int, message: str, code: str = "refused") -> Response:
    return JSONResponse(api.Refused(code=code, message=message).model_dump(), status)


def _page(request: Request, error: Exception) -> Response:
    with speaking(getattr(request.state, "voice", voice())):
        return _worded(request, error)


def _worded(request: Request, error: Exception) -> Response:
    status, message = _explain(error)
    if "x-pit-script" in request.headers:
        return PlainTextResponse(message, status)
    if isinstance(error, SignedOut):
        here = request.url.path + f"?{request.url.query}" * bool(request.url.query)
        return go_to(url("/sign-in", then=here if request.method == "GET" and here != "/" else None))
    title = say("There is trouble with the journal") if isinstance(error, StorageError) else None
    return _problem(status, message, getattr(request.state, "frame", None), title)


def _problem(status: int, message: str, frame: Frame | None = None, title: str | None = None) -> Response:
    title = title or say(_TITLES.get(status, N_("That did not work")))
    html = render("problem.html", frame, title=title, message=message, to_proof=status in (500, 503))
    # The answer to a fault of the program does not pass the gate, which sets this for all others.
    return HTMLResponse(html, status, {"Cache-Control": "no-store"})


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case SignedOut():
            return 401, refusal_text(error)
        case Forbidden() | NeedsApproval():
            return 403, refusal_text(error)
        case OutcomeUnknown():
            return 504, refusal_text(error)
        case Refusal():
            return 409, refusal_text(error)
        case NotInJournal():
            return 404, str(error)
        case InputError():
            return 422, "\n".join(labelled(spoken(fault)) for fault in error.faults)
        case RequestValidationError() if any(fault["loc"][0] == "path" for fault in error.errors()):
            return 404, say(_NO_PAGE)
        case ValidationError() | RequestValidationError():
            return 422, "\n".join(worded(error.errors()))
        case HTTPException():
            return error.status_code, say(_NO_PAGE) if error.status_code in (404, 405) else error.detail
        case ExplainedError():
            return 503, str(error)
    return 500, say("The page could not be made. Run the check under Proof, and see the service's log.")
