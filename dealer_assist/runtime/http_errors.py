"""Every failure as an `api.Refused`."""

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from dealer_assist import api
from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import StorageError
from dealer_assist.runtime.http_text import refuse_broken_text
from dealer_assist.table.refusals import NeedsApproval, ReadBack, Refusal
from dealer_assist.wording.faults import field_fault_text
from dealer_assist.wording.language import say, voice
from dealer_assist.wording.refusals import refusal_text
from dealer_assist.wording.terms import terms_lines

_STATUS = {
    "signed_out": 401,
    "forbidden": 403,
    "needs_approval": 403,
    "invalid": 422,
    "storage": 503,
    "unknown": 504,
}


def answer_errors(app: FastAPI) -> None:
    """Before its routes are added."""
    app.router.dependencies.append(Depends(refuse_broken_text))
    for kind in (Refusal, InputError, StorageError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> JSONResponse:
    refused = refused_for(error).model_copy(update={"voice": voice()})
    status = error.status_code if isinstance(error, HTTPException) else _STATUS.get(refused.code, 409)
    return JSONResponse(
        refused.model_dump(), status, {"WWW-Authenticate": "Bearer"} if status == 401 else None
    )


def refused_for(error: Exception) -> api.Refused:
    match error:
        case Refusal():
            shown = error.shown if isinstance(error, NeedsApproval | ReadBack) else None
            lines = terms_lines(*shown) if shown else []
            # A recount is blind, and a read-back's message has the first warning.
            lines = {"count_again": [], "read_back": lines[1:]}.get(error.why, lines)
            return api.Refused(
                code=error.code,
                message=refusal_text(error),
                approver=error.approver if isinstance(error, NeedsApproval) else None,
                why=error.why,
                facts=dict(error.facts),
                terms=tuple(api.Line(**line._asdict()) for line in lines),
                seen=shown.terms.digest if shown else "",
            )
        case StorageError():
            return api.Refused(
                code="storage", message=say("The record cannot be saved: {error}", error=error)
            )
        case RequestValidationError():
            faults = dict.fromkeys(map(field_fault_text, error.errors()[:10]))
            return api.Refused(code="invalid", message="; ".join(faults).encode(errors="replace").decode())
        case HTTPException():
            return api.Refused(code="invalid", message=error.detail)
    return api.Refused(code="invalid", message=str(error))
