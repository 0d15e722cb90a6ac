"""JSON calls and one stream of server-sent events, on Qt's event loop and never through a proxy."""

import json
from collections.abc import Callable
from typing import Protocol, TypeVar

from pydantic import ValidationError
from PySide6.QtCore import QObject, QTimer, QUrl, Signal
from PySide6.QtNetwork import QNetworkAccessManager, QNetworkProxy, QNetworkReply, QNetworkRequest

from dealer_assist.api import HEARTBEAT_S, Refused
from dealer_assist.wording.language import N_

_SILENCE_MS = int(3 * HEARTBEAT_S * 1000)
_RETRY_MS = 400
_ANSWER_MS = 10_000
_LARGEST_EVENT_BYTES = 8_000_000
_NO_ANSWER = Refused(code="no_answer", message=N_("The table service did not answer. Try again."))

_Answer = TypeVar("_Answer", covariant=True)


class Shape(Protocol[_Answer]):
    """As a pydantic `TypeAdapter`."""

    def validate_json(self, data: bytes, /) -> _Answer: ...


class Link(QObject):
    """Follows the stream at `url + stream_path` while it has any token needed, and reconnects."""

    received = Signal(bytes)  # The newest event: each replaces those before it.
    lost = Signal()  # The stream ended or fell silent. If the token was refused, `token` is now None.

    def __init__(
        self,
        url: str,
        stream_path: str,
        token: str | None,
        parent: QObject | None = None,
        needs_token: bool = True,
    ) -> None:
        super().__init__(parent)
        self.url, self.token = url.rstrip("/"), token
        self._stream_path, self._needs_token = stream_path, needs_token
        self._network = QNetworkAccessManager(self)
        self._network.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        self._stream: QNetworkReply | None = None
        self._unread = b""
        self._closed = False
        self._watchdog = self._timer(self.reconnect)
        self._reconnection = self._timer(self._connect)
        self._reconnection.start(0)

    def call(
        self,
        path: str,
        body: object,
        shape: Shape[_Answer],
        done: Callable[[_Answer | Refused], object],
        attempts: int = 1,
    ) -> None:
        """A POST, or without a body a GET. Only a call that is safe to repeat may have several attempts."""
        request, network = self._request(path), self._network
        request.setTransferTimeout(_ANSWER_MS)
        reply = network.get(request) if body is None else network.post(request, json.dumps(body).encode())

        def finished() -> None:
            reply.deleteLater()
            if self._closed:
                return
            answer = _answer(reply, shape)
            if answer is _NO_ANSWER and attempts > 1:
                QTimer.singleShot(_RETRY_MS, self, lambda: self.call(path, body, shape, done, attempts - 1))
            else:
                done(answer)

        reply.finished.connect(finished)

    def use_token(self, token: str | None) -> None:
        self.token = token
        self.reconnect()
        self._connect()

    def reconnect(self) -> None:
        stream, self._stream, self._unread = self._stream, None, b""
        self._watchdog.stop()
        if stream:
            stream.abort()
            stream.deleteLater()
        if not self._closed:
            self._reconnection.start(_RETRY_MS)
            self.lost.emit()

    def close(self) -> None:
        self._closed = True
        self.reconnect()

    def _connect(self) -> None:
        if (self.token or not self._needs_token) and not self._stream and not self._closed:
            self._stream = stream = self._network.get(self._request(self._stream_path))
            stream.readyRead.connect(self._read)
            stream.finished.connect(self._on_stream_end)
            self._watchdog.start(_SILENCE_MS)

    def _read(self) -> None:
        if not self._stream or _status(self._stream) != 200:
            return
        self._watchdog.start(_SILENCE_MS)
        *lines, self._unread = (self._unread + self._stream.readAll().data()).split(b"\n")
        if len(self._unread) > _LARGEST_EVENT_BYTES:
            self.reconnect()
        elif events := [line for line in lines if line.startswith(b"data:")]:
            self.received.emit(events[-1].removeprefix(b"data:").strip())

    def _on_stream_end(self) -> None:
        if self._stream:
            if _status(self._stream) == 401:
                self.token = None
            self.reconnect()

    def _request(self, path: str) -> QNetworkRequest:
        request = QNetworkRequest(QUrl(self.url + path))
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


def _answer(reply: QNetworkReply, shape: Shape[_Answer]) -> _Answer | Refused:
    if not (status := _status(reply)):
        return _NO_ANSWER
    content = bytes(reply.readAll().data()) or b"null"
    try:
        return shape.validate_json(content) if status < 400 else Refused.model_validate_json(content)
    except ValidationError:
        return _NO_ANSWER
