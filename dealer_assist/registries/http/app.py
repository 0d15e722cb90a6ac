"""The HTTP app that a table and the floor share."""

from importlib.metadata import version

from fastapi import APIRouter, FastAPI
from starlette.datastructures import Headers
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from dealer_assist import api
from dealer_assist.registries.chips import ChipRegistry
from dealer_assist.registries.http import badge_routes, callers, language_routes, staff_routes
from dealer_assist.registries.http.chip_routes import chip_routes
from dealer_assist.registries.http.player_routes import player_routes
from dealer_assist.registries.players import PlayerRegistry
from dealer_assist.registries.staff import Staff
from dealer_assist.runtime.http_errors import answer_errors
from dealer_assist.runtime.runner import Runner
from dealer_assist.wording.language import PLAIN, Voice, speaking

MAX_REQUEST_BYTES = 256 * 1024


def _in_voice(app: ASGIApp, voice: Voice) -> ASGIApp:
    """Until the caller is known. The console, which is mounted here too, chooses for itself."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        ours = scope.get("path", "").startswith("/api/") and api.PLAIN_HEADER not in Headers(scope=scope)
        with speaking(voice if ours else PLAIN):
            await app(scope, receive, send)

    return answer


def registries_app(
    title: str, runner: Runner, staff: Staff, chips: ChipRegistry, players: PlayerRegistry, *own: APIRouter
) -> FastAPI:
    """Sign-in, accounts, badges, chips and players, beside the `own` routes."""
    # FastAPI's own documentation pages load scripts from the internet, so only the schema is served.
    app = FastAPI(
        title=title,
        version=version("dealer-assist"),
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": api.Refused}, 503: {"model": api.Refused}},
    )
    app.state.staff, app.state.door = staff, "api"
    answer_errors(app)
    app.add_middleware(_in_voice, staff.voice)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_REQUEST_BYTES)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    for router in (
        *own,  # Routes are tried in turn, and the dealer waits for these.
        callers.router,
        language_routes.router,
        staff_routes.router,
        badge_routes.router,
        chip_routes(chips, runner),
        player_routes(players),
    ):
        app.include_router(router)
    return app
