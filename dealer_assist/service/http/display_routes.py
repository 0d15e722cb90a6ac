"""The players' display: open to all on this computer, and only to be read."""

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from dealer_assist.api.display import DisplayView
from dealer_assist.service.http.live import LiveView


def display_routes(live: LiveView) -> APIRouter:
    router = APIRouter(prefix="/api/display", tags=["display"])

    @router.get("", response_model=DisplayView)
    def display() -> Response:
        return Response(live.display_json(), media_type="application/json")

    @router.get("/stream", response_class=StreamingResponse)
    async def display_stream() -> StreamingResponse:
        """Server-sent events: the display after each change, and a comment each second."""
        return StreamingResponse(live.display_events(), media_type="text/event-stream")

    return router
