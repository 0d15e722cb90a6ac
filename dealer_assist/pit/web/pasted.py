"""Text from a mail or a spreadsheet carries characters that nobody sees. No page's route meets them."""

from urllib.parse import parse_qsl, urlencode

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dealer_assist.core.text import as_seen

_EXACT = {"secret"}
_FORM = "application/x-www-form-urlencoded"


class PastedText:
    """For addresses and forms. What a program sends as JSON stays as it is."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread: list[Message] = []
        if scope["type"] == "http":
            scope["query_string"] = _fields_as_seen(scope["query_string"])
            request = Request(scope, receive)
            if request.headers.get("content-type", "").startswith(_FORM):
                try:
                    unread.append({"type": "http.request", "body": _fields_as_seen(await request.body())})
                except ClientDisconnect:
                    return

        async def receive_as_seen() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_as_seen, send)


def _fields_as_seen(encoded: bytes) -> bytes:
    fields = parse_qsl(encoded.decode(errors="replace"), keep_blank_values=True)
    seen = [(name, value if name in _EXACT else as_seen(value)) for name, value in fields]
    return encoded if seen == fields else urlencode(seen).encode()
