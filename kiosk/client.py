"""The way to the table service: sign-in, the live view and commands, all on Qt's event loop."""

import json
from collections.abc import Callable
from typing import Any, TypeVar
from uuid import uuid4

from pydantic import TypeAdapter, ValidationError
from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from PySide6.QtNetwork import QNetworkAccessManager, QNetworkProxy, QNetworkReply, QNetworkRequest

from dealer_assist.api import HEARTBEAT_S, PastRound, Refused, SignedIn, StaffMember, TableView

_SILENCE_MS = int(3 * HEARTBEAT_S * 1000)
_RETRY_MS = 400
_ANSWER_MS = 10_000
_COMMAND_ATTEMPTS = 3
_LARGEST_VIEW_BYTES = 8_000_000
_NO_ANSWER = Refused(
    code="no_answer", message="The table service did not answer. Check whether this was done."
)

_VIEW, _SIGNED_IN = TypeAdapter(TableView), TypeAdapter(SignedIn)
_PERSON, _ROUNDS = TypeAdapter(StaffMember), TypeAdapter(list[PastRound])

_Answer = TypeVar("_Answer")
Done = Callable[[Refused | None], object]


class Client(QObject):
    """`view` is None whenever it cannot be trusted to be live."""

    changed = Signal()  # Of `view`, `person` or `token`.

    def __init__(self, url: str, token: str | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.url = url.rstrip("/")
        self.token = token
        self.person: StaffMember | None = None
        self.view: TableView | None = None
        self._network = QNetworkAccessManager(self)
        self._network.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        self._stream: QNetworkReply | None = None
        self._unread = b""
        self._closed = False
        self._watchdog = self._timer(self.reconnect)
        self._reconnection = self._timer(self._connect)
        self._reconnection.start(0)

    def sign_in(self, id: str, secret: str, done: Done) -> None:
        def answered(answer: SignedIn | Refused) -> None:
            if isinstance(answer, SignedIn):
                self.token, self.person = answer.token, answer.person
                self._connect()
            done(answer if isinstance(answer, Refused) else None)

        self._call("sign-in", {"id": id, "secret": secret}, _SIGNED_IN, answered)

    def sign_out(self) -> None:
        self._call("sign-out", {}, _VIEW, lambda _: None)
        self._forget_sign_in()

    def send(
        self,
        command: dict[str, Any],
        done: Done = lambda _: None,
        *,
        approver: tuple[str, str] | None = None,
        ask_pit: bool = False,
    ) -> None:
        """Meant for the view now held. A retry bears the same id, so the command acts once."""
        if self.view is None:
            done(Refused(code="no_answer", message="The table service is not connected."))
            return
        body = {"id": uuid4().hex, "version": self.view.version, "command": command, "ask_pit": ask_pit}
        if approver:
            body["approver"] = {"id": approver[0], "secret": approver[1]}

        def answered(answer: TableView | Refused) -> None:
            # The stream may have overtaken this answer.
            if isinstance(answer, TableView) and self.view and answer.version > self.view.version:
                self._show(answer)
            done(answer if isinstance(answer, Refused) else None)

        self._call("commands", body, _VIEW, answered, _COMMAND_ATTEMPTS)

    def recent(self, done: Callable[[list[PastRound] | Refused], object]) -> None:
        self._call("rounds/recent", None, _ROUNDS, done)

    def reconnect(self) -> None:
        """Drop the view, and fetch it afresh in a moment."""
        stream, self._stream, self._unread = self._stream, None, b""
        self._watchdog.stop()
        if stream:
            stream.abort()
            stream.deleteLater()
        if not self._closed:
            self._reconnection.start(_RETRY_MS)
            self._show(None)

    def close(self) -> None:
        self._closed = True
        self._reconnection.stop()
        self.reconnect()

    def _connect(self) -> None:
        if not self.token or self._stream or self._closed:
            return
        self._stream = stream = self._network.get(self._request("stream"))
        stream.readyRead.connect(self._read)
        stream.finished.connect(self._on_stream_end)
        self._watchdog.start(_SILENCE_MS)

    def _read(self) -> None:
        if not self._stream or _status(self._stream) != 200:
            return
        self._watchdog.start(_SILENCE_MS)
        *lines, self._unread = (self._unread + self._stream.readAll().data()).split(b"\n")
        if len(self._unread) > _LARGEST_VIEW_BYTES:
            self.reconnect()
        elif views := [line for line in lines if line.startswith(b"data:")]:
            view = _VIEW.validate_json(views[-1].removeprefix(b"data:"))
            if not self.view and not self.person:
                self._call("me", None, _PERSON, self._on_person)
            if not self.view or (view.version >= self.view.version and view != self.view):
                self._show(view)

    def _on_person(self, answer: StaffMember | Refused) -> None:
        if isinstance(answer, Refused):
            self.reconnect()
        elif self.token and not self.person:
            self.person = answer
            self.changed.emit()

    def _on_stream_end(self) -> None:
        if self._stream and _status(self._stream) == 401:
            self._forget_sign_in()
        elif self._stream:
            self.reconnect()

    def _forget_sign_in(self) -> None:
        self.token = self.person = None
        self.reconnect()

    def _show(self, view: TableView | None) -> None:
        self.view = view
        self.changed.emit()

    def _call(
        self,
        path: str,
        body: object,
        shape: TypeAdapter[_Answer],
        done: Callable[[_Answer | Refused], object],
        attempts: int = 1,
    ) -> None:
        request = self._request(path)
        request.setTransferTimeout(_ANSWER_MS)
        network = self._network
        reply = network.get(request) if body is None else network.post(request, json.dumps(body).encode())

        def finished() -> None:
            reply.deleteLater()
            if self._closed:
                return
            answer = _answer(reply, shape)
            if answer is _NO_ANSWER and attempts > 1:
                QTimer.singleShot(_RETRY_MS, self, lambda: self._call(path, body, shape, done, attempts - 1))
                return
            done(answer)

        reply.finished.connect(finished)

    def _request(self, path: str) -> QNetworkRequest:
        request = QNetworkRequest(QUrl(f"{self.url}/api/{path}"))
        request.setRawHeader(b"Content-Type", b"application/json")
        # A redirect would carry a PIN to another address.
        manual = QNetworkRequest.RedirectPolicy.ManualRedirectPolicy
        request.setAttribute(QNetworkRequest.Attribute.RedirectPolicyAttribute, manual)
        if self.token:
            request.setRawHeader(b"Authorization", f"Bearer {self.token}".encode())
        return request

    def _timer(self, slot: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True)
        timer.timeout.connect(slot)
        return timer


def _status(reply: QNetworkReply) -> int | None:
    status: int | None = reply.attribute(QNetworkRequest.Attribute.HttpStatusCodeAttribute)
    return status


def _answer(reply: QNetworkReply, shape: TypeAdapter[_Answer]) -> _Answer | Refused:
    if not (status := _status(reply)):
        return _NO_ANSWER
    content = bytes(reply.readAll().data())
    try:
        return shape.validate_json(content) if status < 400 else Refused.model_validate_json(content)
    except ValidationError:
        return _NO_ANSWER
