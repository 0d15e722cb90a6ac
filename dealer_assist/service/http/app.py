"""The table's HTTP app."""

from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from dealer_assist import api
from dealer_assist.service.chips.routes import chip_routes
from dealer_assist.service.http import callers, staff_routes
from dealer_assist.service.http.errors import answer_errors
from dealer_assist.service.http.live import LiveView
from dealer_assist.service.http.table_routes import table_routes
from dealer_assist.service.table_service import TableService

MAX_REQUEST_BYTES = 256 * 1024


def table_app(service: TableService, live: LiveView) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the internet, so only the schema is served.
    app = FastAPI(
        title="Dealer Assist table",
        version=version("dealer-assist"),
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": api.Refused}, 503: {"model": api.Refused}},
    )
    app.state.staff = service.staff
    answer_errors(app)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_REQUEST_BYTES)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    for router in (table_routes(service, live), callers.router, staff_routes.router):
        app.include_router(router)
    app.include_router(chip_routes(service.chips, service.runner))
    return app
