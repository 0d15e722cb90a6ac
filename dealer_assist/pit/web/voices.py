"""Which language a page is in: the person's own, or else the browser's, or else the config's."""

import re

from fastapi import Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from dealer_assist.pit.pages.rendering import OtherVoice, Printing
from dealer_assist.pit.web.console import Console
from dealer_assist.wording.catalogues import languages
from dealer_assist.wording.language import PLAIN, Voice, speaking, voice

_RANGE = re.compile(r"\s*([a-z]{2,8}(?:-[a-z0-9]{1,8})*)\s*(?:;\s*q=([01](?:\.[0-9]*)?)\s*)?")
_MOST_RANGES = 32


class BrowsersVoice:
    """Until the reader is known. Programs get plain English, whoever they sign in as."""

    def __init__(self, app: ASGIApp, house: Voice) -> None:
        self._app, self._house = app, house

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        spoken = PLAIN
        if scope["type"] == "http" and not scope["path"].startswith("/pit/"):
            asked = accepted_language(Headers(scope=scope).get("accept-language", ""))
            spoken = self._house._replace(language=asked or self._house.language)
        scope.setdefault("state", {})["voice"] = spoken  # A fault of the program is answered outside this.
        with speaking(spoken):
            await self._app(scope, receive, send)


def accepted_language(header: str) -> str | None:
    """The most wanted that has a catalogue. "fr-CH" falls back on "fr"."""
    known = {each.lower().replace("_", "-"): each for each in languages()}
    ranges = filter(None, map(_RANGE.fullmatch, header.lower().split(",")[:_MOST_RANGES]))
    for tag, weight in sorted(((each[1], float(each[2] or 1)) for each in ranges), key=lambda each: -each[1]):
        if weight and (language := known.get(tag) or known.get(tag.partition("-")[0])):
            return language
    return None


def printing_for(request: Request, console: Console, table: str) -> Printing:
    """Papers are signed at their table, so they are in its language, unless the reader asks for theirs."""
    own = voice()
    tiles = console.board.tables() if console.pit.writable else []  # A journal holds no language.
    tables = (tile.view.table_voice for tile in tiles if tile.table == table and tile.view)
    if (theirs := next(tables, own)).language == own.language:
        return Printing(theirs)
    if "translated" in request.query_params:
        address = request.url.remove_query_params("translated")
        return Printing(own, OtherVoice(f"?{address.query}", is_own=False))
    return Printing(
        theirs, OtherVoice(f"?{request.url.include_query_params(translated=1).query}", is_own=True)
    )
