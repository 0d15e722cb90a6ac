"""Signing in and signing by badge. A screen says what it waits for, and later names that wait."""

import asyncio
import secrets
import time
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from dealer_assist import api
from dealer_assist.api.badges import BadgeCredentials, BadgeNews, BadgeWait
from dealer_assist.registries.http.attempts import in_line
from dealer_assist.registries.http.callers import Caller, Source, Token, signed_in
from dealer_assist.service.badges.touches import SIGN_IN, SIGNATURE, Purpose, Touches
from dealer_assist.service.table_service import TableService
from dealer_assist.table.authority import require_standing
from dealer_assist.table.badges import sign_in_needs_pin, signature_needs_pin
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import BadgeUse, PinSource
from dealer_assist.table.refusals import Refusal, SignedOut
from dealer_assist.table.rows import AnyCommand
from dealer_assist.wording.refusals import refusal_text

_HOLD_S, _LOOK_S = 1.0, 0.04


class SignatureWait(BadgeWait):
    command: AnyCommand
    seen: Annotated[str, Field(min_length=1, max_length=64, description="Of the terms that are shown.")]


def badge_routes(service: TableService) -> APIRouter:
    router = APIRouter(prefix="/api", tags=["badges"])

    @router.post("/sign-in/wait")
    async def wait_to_sign_in(wait: BadgeWait, source: Source) -> BadgeNews:
        """Needs no token. Answers within a second."""
        return await _news(
            service, wait, Purpose(SIGN_IN), source, lambda who: sign_in_needs_pin(service.runner.table, who)
        )

    @router.post("/sign-in/badge")
    async def sign_in_by_badge(
        given: BadgeCredentials, source: Source, request: Request, response: Response
    ) -> api.SignedIn:
        person, badge = await badge_holder(service, given, Purpose(SIGN_IN), source, secrets.token_hex(16))
        if badge.alone and sign_in_needs_pin(service.runner.table, person):
            raise SignedOut("pin_needed")
        return await run_in_threadpool(signed_in, person, service.staff, request, response, badge)

    @router.post("/commands/wait")
    async def wait_for_a_signature(caller: Caller, token: Token, wait: SignatureWait) -> BadgeNews:
        """A touch then serves this command with these terms, and no other. Answers within a second."""

        require_standing(service.runner.table, wait.command, caller)

        def needs_pin(who: Person) -> bool:
            needed = service.signature_for(wait.command, caller)
            shown = needed.shown if needed else None
            return not shown or signature_needs_pin(service.runner.table, wait.command, shown.terms)

        purpose = Purpose(SIGNATURE, token, (wait.command, wait.seen))
        return await _news(service, wait, purpose, PinSource(door="api", user=caller.id), needs_pin)

    return router


async def badge_holder(
    service: TableService, given: BadgeCredentials, purpose: Purpose, source: PinSource, request: str
) -> tuple[Person, BadgeUse]:
    """Raises `SignedOut`."""
    if service.touches is None:
        raise SignedOut("no_badge_reader", name=service.config.id)
    secret = None if given.secret is None else given.secret.get_secret_value()
    return await in_line(source, partial(service.touches.use, given.wait, purpose, secret, source, request))


async def _news(
    service: TableService,
    wait: BadgeWait,
    purpose: Purpose,
    source: PinSource,
    needs_pin: Callable[[Person], bool],
) -> BadgeNews:
    if (touches := service.touches) is None:
        return BadgeNews(state="no_reader")
    until_s, look = time.monotonic() + _HOLD_S, partial(_look, touches, wait.wait, purpose, source)
    news, person = look()
    while news.stamp == wait.stamp and time.monotonic() < until_s:
        await asyncio.sleep(_LOOK_S)
        if touches.holds(wait.wait):  # Or it would take the reader back from its screen's next form.
            news, person = look()
        elif news.state != "unavailable":
            break
    if person and not touches.is_distrusted:
        return news.model_copy(update={"needs_pin": await run_in_threadpool(needs_pin, person)})
    return news


def _look(
    touches: Touches, wait_id: str, purpose: Purpose, source: PinSource
) -> tuple[BadgeNews, Person | None]:
    try:
        count, problem, reading = touches.wait(wait_id, purpose, source)
    except Refusal as refusal:
        return BadgeNews(state="unavailable", stamp=refusal.why, message=refusal_text(refusal)), None
    if reading:
        return BadgeNews(state="touched", stamp=f"touched:{count}", name=reading.person.name), reading.person
    if problem:
        return BadgeNews(state="refused", stamp=f"refused:{count}", message=refusal_text(problem)), None
    return BadgeNews(state="waiting", stamp="waiting"), None
