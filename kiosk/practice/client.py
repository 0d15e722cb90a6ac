"""The practice session as its window sees it."""

from collections import deque

from pydantic import TypeAdapter
from PySide6.QtCore import QObject, Signal

from dealer_assist.api.practice import Move, PracticeView
from kiosk.link import Link

_MOST_WAITING = 50
_ANYTHING = TypeAdapter(object)


class PracticeClient(QObject):
    """Moves go one at a time, so that quick clicks keep their order. A refusal shows in the next view."""

    changed = Signal(object)  # The view, or None while the session is out of reach.

    def __init__(self, url: str, token: str, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._waiting: deque[Move] = deque()
        self._link = Link(url, "/stream", token, self)
        self._link.received.connect(lambda event: self.changed.emit(PracticeView.model_validate_json(event)))
        self._link.lost.connect(lambda: self.changed.emit(None))

    def send(self, move: Move) -> None:
        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append(move)
            if len(self._waiting) == 1:
                self._send_first()

    def close(self) -> None:
        self._link.close()

    def _send_first(self) -> None:
        self._link.call("/moves", self._waiting[0].model_dump(), _ANYTHING, self._answered)

    def _answered(self, answer: object) -> None:
        self._waiting.popleft()
        if self._waiting:
            self._send_first()
