"""Who is calling. An app that uses these keeps its `Staff` in `app.state.staff`, beside its `door`."""

from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from dealer_assist import api
from dealer_assist.registries.http.attempts import KNOWN_FOR_S, authenticated, source_of
from dealer_assist.registries.staff import Staff
from dealer_assist.table.format.people import Person, Role
from dealer_assist.table.format.registries import BadgeUse, PinSource
from dealer_assist.table.refusals import Forbidden
from dealer_assist.view.projection import staff_member
from dealer_assist.wording.language import Voice, speak

_KNOWN = "known"
_bearer = HTTPBearer(auto_error=False)


async def _staff(request: Request) -> Staff:
    staff: Staff = request.app.state.staff
    return staff


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    return given.credentials if given else ""


Accounts = Annotated[Staff, Depends(_staff)]
Token = Annotated[str, Depends(_token)]


def _known(staff: Accounts, token: Token) -> tuple[Person, Voice]:
    return (person := staff.person_for(token)), staff.voice_of(person)


async def _caller(request: Request, known: Annotated[tuple[Person, Voice], Depends(_known)]) -> Person:
    """On the request's own task, so that its route and its refusal are in the caller's language."""
    if request.app.state.door == "api" and api.PLAIN_HEADER not in request.headers:
        speak(known[1])
    return known[0]


Caller = Annotated[Person, Depends(_caller)]


def at_least(
    role: Role, refusal: Callable[[], Forbidden] | None = None
) -> Callable[[Person], Awaitable[Person]]:
    """As a dependency, it refuses before the body is read."""

    async def check(caller: Caller) -> Person:
        if not caller.at_least(role):
            raise refusal() if refusal else Forbidden("role_only", role=role)
        return caller

    return check


router = APIRouter(prefix="/api", tags=["sign-in"])


async def _source(staff: Accounts, request: Request) -> PinSource:
    return await source_of(staff, request.app.state.door, request.cookies.get(_KNOWN))


Source = Annotated[PinSource, Depends(_source)]


async def _signing_in(credentials: api.Credentials, staff: Accounts, source: Source) -> Person:
    return await authenticated(staff, credentials.id, credentials.secret.get_secret_value(), source)


@router.post("/sign-in")
def sign_in(
    person: Annotated[Person, Depends(_signing_in)], staff: Accounts, request: Request, response: Response
) -> api.SignedIn:
    return signed_in(person, staff, request, response)


def signed_in(
    person: Person, staff: Staff, request: Request, response: Response, badge: BadgeUse | None = None
) -> api.SignedIn:
    # The kiosk sends it back, and so is not locked out by strangers. The console takes no program's cookie.
    if request.app.state.door == "api":
        voucher = staff.voucher(person)
        response.set_cookie(
            _KNOWN, voucher, KNOWN_FOR_S, path="/api/sign-in", httponly=True, samesite="strict"
        )
    return api.SignedIn(
        token=staff.sign_in(person, badge), person=staff_member(person), voice=staff.voice_of(person)
    )


@router.post("/sign-out", status_code=204)
def sign_out(caller: Caller, staff: Accounts, token: Token) -> None:
    staff.sign_out(token)


@router.get("/me")
def me(caller: Caller) -> api.StaffMember:
    return staff_member(caller)
