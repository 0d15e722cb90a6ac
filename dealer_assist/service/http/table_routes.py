"""The view and the commands."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from dealer_assist import api
from dealer_assist.api.badges import BadgeCredentials
from dealer_assist.core.errors import InputError
from dealer_assist.registries.http.attempts import authenticated
from dealer_assist.registries.http.callers import Caller, Token
from dealer_assist.service.badges.touches import SIGNATURE, Purpose
from dealer_assist.service.http.badge_routes import badge_holder
from dealer_assist.service.http.live import LiveView
from dealer_assist.service.table_service import TableService
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import BadgeUse, PinSource
from dealer_assist.table.refusals import NeedsApproval, SignedOut, StillChecking
from dealer_assist.table.rows import AnyCommand, row_of

_CHECKING_PAUSE_S = 0.03
_CHECKING_TRIES = 100


class CommandRequest(api.Message):
    id: Annotated[
        str, Field(pattern=r"^[\x21-\x7e]{1,64}$", description="Made by the caller. An id acts once.")
    ]
    version: Annotated[int | None, Field(description="Of the view that was acted on.")] = None
    command: AnyCommand
    approver: api.Credentials | None = None
    badge: Annotated[BadgeCredentials | None, Field(description="In place of approver.")] = None
    ask_pit: bool = False
    read_back: Annotated[bool, Field(description="An unlikely amount is answered with read_back first.")] = (
        False
    )
    seen: Annotated[str, Field(max_length=64, description="From the answer whose terms were shown.")] = ""


def table_routes(service: TableService, live: LiveView) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["table"])

    @router.get("/view", response_model=api.TableView)
    def view(caller: Caller, http: Request) -> Response:
        return Response(
            live.json_for(caller, api.PLAIN_HEADER in http.headers), media_type="application/json"
        )

    @router.get("/stream", response_class=StreamingResponse)
    async def stream(caller: Caller, token: Token, http: Request) -> StreamingResponse:
        """Server-sent events: the view after each change, and a comment each second."""
        return StreamingResponse(
            live.events_for(token, api.PLAIN_HEADER in http.headers), media_type="text/event-stream"
        )

    @router.post("/commands", response_model=api.TableView)
    async def command(caller: Caller, token: Token, request: CommandRequest, http: Request) -> Response:
        """Answers with the view once the command is durable."""
        if request.version is None and row_of(request.command).bound_to == "step":
            raise InputError("version: is required with a command about the round in hand")
        approver, badge = await _second_signature(service, request, caller, token)
        return await run_in_threadpool(carry_out, request, caller, approver, badge, http)

    def carry_out(
        request: CommandRequest,
        caller: Person,
        approver: Person | None,
        badge: BadgeUse | None,
        http: Request,
    ) -> Response:
        options = {name: getattr(request, name) for name in ("id", "version", "ask_pit", "read_back", "seen")}
        _once_checked(
            partial(
                service.command, request.command, author=caller, approver=approver, badge=badge, **options
            )
        )
        return view(caller, http)

    @router.get("/rounds/recent")
    def recent(caller: Caller) -> list[api.PastRound]:
        return service.recent()

    @router.get("/tray")
    def papers(caller: Caller) -> list[api.Item]:
        """The open shift's buy-ins, fills and credits, newest first."""
        return service.papers(caller)

    return router


async def _second_signature(
    service: TableService, request: CommandRequest, author: Person, token: str
) -> tuple[Person | None, BadgeUse | None]:
    source = PinSource(door="api", user=author.id)
    try:
        if request.approver:
            secret = request.approver.secret.get_secret_value()
            return await authenticated(service.staff, request.approver.id, secret, source), None
        if request.badge:
            purpose = Purpose(SIGNATURE, token, (request.command, request.seen))
            return await badge_holder(service, request.badge, purpose, source, request.id)
        return None, None
    except SignedOut as error:
        # The approver's slip must not sign the dealer out, nor change who is asked for.
        needed = await run_in_threadpool(service.signature_for, request.command, author)
        slip = NeedsApproval(needed.approver if needed else "supervisor", error.why, **error.facts)
        slip.shown = needed.shown if needed else None
        raise slip from None


def _once_checked(send: Callable[[], object]) -> object:
    """A confirmation can need fresh scans of a payout. Waiting here spares the dealer a second tap."""
    for _ in range(_CHECKING_TRIES):
        with suppress(StillChecking):
            return send()
        time.sleep(_CHECKING_PAUSE_S)
    return send()
