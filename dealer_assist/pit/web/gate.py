"""What every request must pass before it is looked at, and the headers on every answer."""

import re
import threading
import time
from collections import OrderedDict

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dealer_assist.pit.web.errors import turned_away
from dealer_assist.wording.language import say
from dealer_assist.wording.phrases import phrase, spoken

MAX_URL_BYTES = 4096
MAX_REQUEST_BYTES = 64 * 1024
MAX_LIST_BYTES = 750_000  # In base64 it still fits one field of a form.
LIST_TOO_LONG = phrase(
    "This page takes lists of up to {most} KB, so nothing was enrolled. "
    "Divide the list, or give it to dealer-assist chips import.",
    most=MAX_LIST_BYTES // 1000,
)
_USUAL_LIMIT = MAX_REQUEST_BYTES, phrase("That is too much to send at once. Go back, and shorten it.")
_LIMITS = {"/chips/import": (3 * MAX_LIST_BYTES, LIST_TOO_LONG)}  # A kept list, and one to replace it.
REQUEST_BURST, REQUESTS_PER_S = 300, 50
SIGN_IN_BURST, SIGN_INS_PER_S = 20, 0.2
_REMEMBERED_CLIENTS = 4096

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:]+))(?::[0-9]{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Allowance:
    """A token bucket for each client."""

    def __init__(self, burst: int, per_s: float) -> None:
        self._burst, self._per_s = burst, per_s
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self._lock = threading.Lock()  # One app can be served by two event loops.

    def take(self, client: str) -> bool:
        with self._lock:
            now = time.monotonic()
            left, then = self._buckets.pop(client, (self._burst, now))
            left = min(left + (now - then) * self._per_s, self._burst)
            self._buckets[client] = left - (left >= 1), now
            if len(self._buckets) > _REMEMBERED_CLIENTS:
                self._buckets.popitem(last=False)
            return left >= 1


class RequestGate:
    def __init__(self, app: ASGIApp, hosts: frozenset[str]) -> None:
        self._app, self._hosts = app, hosts
        self._requests = Allowance(REQUEST_BURST, REQUESTS_PER_S)
        self._sign_ins = Allowance(SIGN_IN_BURST, SIGN_INS_PER_S)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # A tablet is shared: after a sign-out, Back must show nothing.
                headers["Cache-Control"] = (
                    "no-cache" if scope["path"].startswith("/pit/static/") else "no-store"
                )
            await send(message)

        headers = Headers(scope=scope)
        max_bytes, too_long = _LIMITS.get(scope["path"], _USUAL_LIMIT)
        refusal = self._refusal(scope, headers)
        if not refusal and int(headers.get("content-length", 0)) > max_bytes:
            refusal = 413, spoken(too_long)
        answer = (
            turned_away(headers, *refusal) if refusal else RequestBodyLimitMiddleware(self._app, max_bytes)
        )
        await answer(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        host = _HOST.fullmatch(headers.get("host", "").lower())
        if host is None or (host[1] or host[2]) not in self._hosts:
            return 400, say("The console does not go by this name. Add it to names, in the [pit] section.")
        if len(scope["path"]) + len(scope["query_string"]) > MAX_URL_BYTES:
            return 414, say("The address is too long.")
        if _from_another_site(scope, headers):
            return 403, say("The request came from another site.")
        client = scope["client"][0] if scope.get("client") else ""
        signs_in = scope["method"] == "POST" and scope["path"].endswith("/sign-in")
        if not self._requests.take(client) or (signs_in and not self._sign_ins.take(client)):
            return 429, say("Too many requests. Wait a few seconds.")
        return None


def _from_another_site(scope: Scope, headers: Headers) -> bool:
    """SameSite alone would trust every other port of this host, and every sibling domain."""
    site, origin = headers.get("sec-fetch-site"), headers.get("origin")
    foreign = site not in (None, "same-origin", "none")
    if scope["method"] in ("GET", "HEAD"):
        return foreign and headers.get("sec-fetch-dest") != "document"
    if origin is None and site is None:
        return "cookie" in headers  # A program sends a bearer token, and a browser says where it comes from.
    return foreign or origin not in (None, f"{scope['scheme']}://{headers['host']}")
