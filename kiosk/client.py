"""The table service as a screen sees it: sign-in, the live view, and commands."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any
from uuid import uuid4

from pydantic import TypeAdapter
from PySide6.QtCore import QObject, QTimer, Signal

from dealer_assist.api import Item, PastRound, Refused, SignedIn, StaffMember, TableView, Welcome
from dealer_assist.api.badges import BadgeNews
from dealer_assist.wording.language import N_, PLAIN
from kiosk.link import Link

_COMMAND_ATTEMPTS = 3
_GREETING_MS = 2000
_SIGNED_IN, _PERSON = TypeAdapter(SignedIn), TypeAdapter(StaffMember)
_ROUNDS, _ITEMS, _ANYTHING = TypeAdapter(list[PastRound]), TypeAdapter(list[Item]), TypeAdapter(object)

_NEWS, _WELCOME = TypeAdapter(BadgeNews), TypeAdapter(Welcome)

Done = Callable[[Refused | None], object]


class _Views:
    """Each view comes twice, as a command's answer and on the stream, and is read once."""

    validate_json = staticmethod(lru_cache(maxsize=1)(TableView.model_validate_json))


class Client(QObject):
    """`view` is None whenever it cannot be trusted to be live."""

    changed = Signal()  # Of `view`, `person`, `signed_in` or `table_voice`.

    def __init__(self, url: str, token: str | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.person: StaffMember | None = None
        self.view: TableView | None = None
        self._link = Link(f"{url.rstrip('/')}/api", "/stream", token, self)
        self._link.received.connect(self._on_view)
        self._link.lost.connect(self._on_lost)
        self.table_voice = PLAIN  # As last heard.
        self._greeting = QTimer(self, singleShot=True, interval=_GREETING_MS)
        self._greeting.timeout.connect(self._greet)
        self._greet()

    @property
    def signed_in(self) -> bool:
        return bool(self._link.token)

    def sign_in(self, id: str, secret: str, done: Done) -> None:
        self._sign_in("/sign-in", {"id": id, "secret": secret}, done)

    def sign_in_by_badge(self, wait: str, secret: str | None, done: Done) -> None:
        self._sign_in("/sign-in/badge", {"wait": wait, "secret": secret}, done)

    def await_badge(
        self,
        wait: str,
        stamp: str,
        signed: tuple[dict[str, Any], str] | None,
        done: Callable[[BadgeNews | Refused], object],
    ) -> None:
        """For a command and the terms that were seen, or else for the sign-in."""
        body = {"wait": wait, "stamp": stamp} | ({"command": signed[0], "seen": signed[1]} if signed else {})
        self._link.call("/commands/wait" if signed else "/sign-in/wait", body, _NEWS, done)

    def _sign_in(self, path: str, body: object, done: Done) -> None:
        def answered(answer: SignedIn | Refused) -> None:
            if isinstance(answer, SignedIn):
                self.person = answer.person
                self._link.use_token(answer.token)
            done(answer if isinstance(answer, Refused) else None)

        self._link.call(path, body, _SIGNED_IN, answered)

    def sign_out(self) -> None:
        self._link.call("/sign-out", {}, _ANYTHING, lambda _: None, _COMMAND_ATTEMPTS)
        self._link.use_token(None)

    def send(
        self,
        command: dict[str, Any],
        done: Done = lambda _: None,
        *,
        id: str | None = None,
        approver: tuple[str, str] | None = None,
        badge: tuple[str, str | None] | None = None,
        ask_pit: bool = False,
        seen: str | None = None,
    ) -> None:
        """Meant for the view now held. A retry bears the same id, so the command acts once.

        `seen` names the terms that were shown. Unless it is None, an unlikely amount is read back.
        """
        if self.view is None:
            done(Refused(code="no_answer", message=N_("The table service is not connected.")))
            return
        body = {"id": id or uuid4().hex, "version": self.view.version, "command": command, "ask_pit": ask_pit}
        if seen is not None:
            body |= {"seen": seen, "read_back": True}
        if approver:
            body["approver"] = {"id": approver[0], "secret": approver[1]}
        if badge:
            body["badge"] = {"wait": badge[0], "secret": badge[1]}

        acted_on = self.view

        def answered(answer: TableView | Refused) -> None:
            if isinstance(answer, TableView) and self.view:
                overtaken = self.view is not acted_on and answer.version <= self.view.version
                if not overtaken and answer is not self.view:
                    self._show(answer)
            done(answer if isinstance(answer, Refused) else None)

        self._link.call("/commands", body, _Views, answered, _COMMAND_ATTEMPTS)

    def choose_language(self, language: str, done: Done) -> None:
        """The stream then brings the view in it."""
        self._link.call(
            "/me/language",
            {"language": language},
            _ANYTHING,
            lambda answer: done(answer if isinstance(answer, Refused) else None),
        )

    def recent(self, done: Callable[[list[PastRound] | Refused], object]) -> None:
        self._link.call("/rounds/recent", None, _ROUNDS, done)

    def papers(self, done: Callable[[list[Item] | Refused], object]) -> None:
        self._link.call("/tray", None, _ITEMS, done)

    def reconnect(self) -> None:
        """Drop the view, and fetch it afresh in a moment."""
        self._link.reconnect()

    def close(self) -> None:
        self._greeting.stop()
        self._link.close()

    def _greet(self) -> None:
        """Again and again while no view tells: the service may be starting, or come back changed."""
        if self.view:
            self._greeting.start()
        else:
            self._link.call("/welcome", None, _WELCOME, self._on_welcome)

    def _on_welcome(self, answer: Welcome | Refused) -> None:
        self._greeting.start()
        if isinstance(answer, Welcome) and answer.voice != self.table_voice:
            self.table_voice = answer.voice
            self.changed.emit()

    def _on_view(self, event: bytes) -> None:
        view = _Views.validate_json(event)
        if not self.view and not self.person:
            self._link.call("/me", None, _PERSON, self._on_person)
        if not self.view or (
            view.version >= self.view.version and view is not self.view and view != self.view
        ):
            self._show(view)

    def _on_person(self, answer: StaffMember | Refused) -> None:
        if isinstance(answer, Refused):
            self.reconnect()
        elif self.signed_in and not self.person:
            self.person = answer
            self.changed.emit()

    def _on_lost(self) -> None:
        if not self.signed_in:
            self.person = None
        self._show(None)

    def _show(self, view: TableView | None) -> None:
        self.view, self.table_voice = view, view.table_voice if view else self.table_voice
        self.changed.emit()
