"""Signing in with a browser. The cookie opens the pages only: the JSON API takes a bearer token."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import URL

from dealer_assist.pit.pages.rendering import Frame, render
from dealer_assist.pit.web.console import TheConsole, require_role
from dealer_assist.registries.http.attempts import KNOWN_FOR_S, authenticated, source_of
from dealer_assist.table.refusals import Refusal
from dealer_assist.wording.language import speak, voice
from dealer_assist.wording.refusals import refusal_text

router = APIRouter()


def _cookie(request: Request) -> dict[str, Any]:
    # Browsers share cookies between ports, and one machine can run several consoles.
    secure = request.url.scheme == "https"
    key = f"{'__Host-' * secure}pit-{request.url.port or 0}"
    return {"key": key, "secure": secure, "httponly": True, "samesite": "strict"}


def _token(request: Request) -> str:
    return request.cookies.get(_cookie(request)["key"], "")


def _known(request: Request, console: TheConsole) -> Frame:
    person = console.pit.staff.person_for(_token(request))
    return console.frame_for(person)._replace(language=console.pit.staff.language_of(person.id))


async def _reader(request: Request, frame: Annotated[Frame, Depends(_known)]) -> Frame:
    """On the request's own task, so that its route is in the reader's language."""
    speak(voice()._replace(language=frame.language or voice().language))
    request.state.frame, request.state.voice = frame, voice()
    return frame


Reader = Annotated[Frame, Depends(_reader)]


async def _supervisor(frame: Reader) -> Frame:
    return require_role(frame, "supervisor")


async def _manager(frame: Reader) -> Frame:
    return require_role(frame, "manager")


Supervisor = Annotated[Frame, Depends(_supervisor)]
Manager = Annotated[Frame, Depends(_manager)]


def go_to(path: str) -> RedirectResponse:
    """Only ever within the console."""
    return RedirectResponse(path if re.fullmatch(r"/(?![/\\])[!-~]*", path) else "/", 303)


@router.get("/sign-in")
def sign_in_page(then: str = "/") -> Response:
    return HTMLResponse(render("sign_in.html", None, then=then, id="", error=None))


@router.post("/sign-in")
async def sign_in(
    request: Request,
    console: TheConsole,
    id: Annotated[str, Form(max_length=64)],
    secret: Annotated[str, Form(max_length=256)],
    then: Annotated[str, Form()] = "/",
) -> Response:
    staff, cookie = console.pit.staff, _cookie(request)
    # Outlives the sign-in, so that strangers' guesses lock nobody out of this browser.
    known: dict[str, Any] = cookie | {
        "key": f"known-{request.url.port or 0}",
        "path": "/sign-in",
        "max_age": KNOWN_FOR_S,
    }
    try:
        source = await source_of(staff, "console", request.cookies.get(known["key"]))
        frame = console.frame_for(await authenticated(staff, id, secret, source))
    except Refusal as refusal:
        return HTMLResponse(render("sign_in.html", None, then=then, id=id, error=refusal_text(refusal)), 403)
    response = go_to(then)
    response.set_cookie(value=await run_in_threadpool(staff.sign_in, frame.viewer), **cookie)
    response.set_cookie(value=await run_in_threadpool(staff.voucher, frame.viewer), **known)
    return response


@router.post("/sign-out")
def sign_out(request: Request, console: TheConsole) -> Response:
    console.pit.staff.sign_out(_token(request))
    response = go_to("/sign-in")
    response.delete_cookie(**_cookie(request))
    return response


@router.post("/language")
def choose_language(
    request: Request, frame: Reader, console: TheConsole, language: Annotated[str, Form()]
) -> Response:
    """Every reader's own to choose. It leads back to the page that it was chosen on."""
    console.pit.staff.choose_language(frame.viewer, None if language == "auto" else language)
    page = URL(request.headers.get("referer", "/"))
    return go_to(page.path + f"?{page.query}" * bool(page.query))
