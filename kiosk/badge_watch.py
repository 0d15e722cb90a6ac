"""Keeps the service waiting for a badge, for as long as one form is shown."""

from functools import partial
from typing import Any
from uuid import uuid4

from PySide6.QtCore import QObject, QTimer, Signal

from dealer_assist.api import Refused
from dealer_assist.api.badges import BadgeNews
from kiosk.client import Client

_NO_READER = BadgeNews(state="no_reader")
_AGAIN_MS = 3000  # The service may be starting, or come back with a reader.

Signed = tuple[dict[str, Any], str]  # A command, and the digest of the terms that are shown.


class BadgeWatch(QObject):
    heard = Signal()  # `news` has changed.

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self._client = client
        self._for: tuple[object, Signed | None] = None, None
        self.wait, self.news = "", _NO_READER

    def follow(self, form: object, signed: Signed | None = None) -> None:
        """Without `signed`, the form is the sign-in. Another form or other terms begin another wait."""
        if (form, signed) != self._for:
            self._for, self.wait, self.news = (form, signed), uuid4().hex if form else "", _NO_READER
            self._ask(self.wait)

    def _ask(self, wait: str) -> None:
        if wait and wait == self.wait:
            self._client.await_badge(wait, self.news.stamp, self._for[1], partial(self._on_answer, wait))

    def _on_answer(self, wait: str, answer: BadgeNews | Refused) -> None:
        if wait != self.wait:
            return
        before, self.news = self.news, _NO_READER if isinstance(answer, Refused) else answer
        QTimer.singleShot(_AGAIN_MS * (self.news == _NO_READER), self, partial(self._ask, wait))
        if self.news != before:
            self.heard.emit()
