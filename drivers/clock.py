"""Time is handed to drivers and emulators, so that a simulation waits for nothing."""

import time
from typing import Protocol


class Clock(Protocol):
    def now(self) -> float:
        """Seconds, never going back."""

    def sleep(self, seconds: float) -> None: ...


class RealClock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class ManualClock:
    """Sleeping only moves the hands."""

    def __init__(self, now: float = 0.0) -> None:
        self._now = now

    def now(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        self._now += max(seconds, 0.0)
