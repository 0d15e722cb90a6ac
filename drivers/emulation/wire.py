"""The cable between a host and an emulated device, with the faults that cables have."""

import errno
import random
import threading
from collections import Counter, deque
from typing import Literal, Protocol, get_args

from drivers.clock import Clock, RealClock

# "deaf" loses what the host writes next. The others befall the device's next frame.
LineFault = Literal["noise", "split", "late", "repeat", "corrupt", "drop", "deaf"]
LINE_FAULTS: tuple[LineFault, ...] = get_args(LineFault)

_MAX_WAITING_CHUNKS = 4096
_SPLIT_GAP_S = 0.002


class Emulator(Protocol):
    """Both are called under the wire's lock. The emulator answers with `Wire.send`."""

    def receive(self, data: bytes) -> None:
        """Bytes from the host, in any split."""

    def tick(self) -> None:
        """Called whenever the host listens: the time for heartbeats and resending."""


class Wire:
    """On a manual clock nothing waits: a timeout or a frame's delay only moves the hands."""

    def __init__(self, clock: Clock | None = None, seed: int | None = None) -> None:
        self.clock = clock or RealClock()
        self.lock = threading.Condition()
        self.rates: dict[LineFault, float] = {}  # The chance of each fault, per frame.
        self.late_s = 2.0
        self.injected: Counter[LineFault] = Counter()  # The faults that have happened.
        self._random = random.Random(seed)
        self._emulator: Emulator | None = None
        self._armed: set[LineFault] = set()
        self._chunks: deque[tuple[float, bytes]] = deque()
        self._connection: Connection | None = None
        self._back_at: float | None = None

    def attach(self, emulator: Emulator) -> None:
        self._emulator = emulator

    def send(self, frame: bytes, after_s: float = 0.0) -> None:
        """From the device. Frames keep their order, and are lost while no host listens."""
        with self.lock:
            if not self.connected or self._strikes("drop"):
                return
            due = self.clock.now() + after_s + (self.late_s if self._strikes("late") else 0)
            for index, chunk in enumerate(self._mangle(frame)):
                if len(self._chunks) < _MAX_WAITING_CHUNKS:
                    self._chunks.append((due + index * _SPLIT_GAP_S, chunk))
            self.lock.notify_all()

    def inject(self, fault: LineFault) -> None:
        """Once, at the next chance."""
        with self.lock:
            self._armed.add(fault)

    def unplug(self, for_s: float = float("inf")) -> None:
        with self.lock:
            self._back_at = self.clock.now() + for_s
            self._hang_up()

    def replug(self) -> None:
        self._back_at = None

    @property
    def plugged(self) -> bool:
        back_at = self._back_at
        return back_at is None or self.clock.now() >= back_at

    @property
    def connected(self) -> bool:
        """Whether a host has the port open."""
        return self._connection is not None

    @property
    def in_flight(self) -> bool:
        """Whether the host has yet to read something that was sent."""
        return bool(self._chunks)

    def connect(self) -> "Connection":
        with self.lock:
            if not self.plugged:
                raise OSError(errno.ENODEV, "No such device")
            if self.connected:
                raise OSError(errno.EBUSY, "Device or resource busy")
            self._connection = Connection(self)
            return self._connection

    def _hang_up(self) -> None:
        self._connection = None
        self._chunks.clear()
        self.lock.notify_all()

    def _strikes(self, fault: LineFault) -> bool:
        if fault in self._armed or (fault in self.rates and self._random.random() < self.rates[fault]):
            self._armed.discard(fault)
            self.injected[fault] += 1
            return True
        return False

    def _mangle(self, frame: bytes) -> list[bytes]:
        pick = self._random.randrange
        if frame and self._strikes("corrupt"):
            at = pick(len(frame))
            frame = frame[:at] + bytes([frame[at] ^ 1 << pick(8)]) + frame[at + 1 :]
        chunks = [frame]
        if len(frame) > 1 and self._strikes("split"):
            at = pick(1, len(frame))
            chunks = [frame[:at], frame[at:]]
        if self._strikes("repeat"):
            chunks.append(frame)
        if self._strikes("noise"):
            chunks.insert(0, self._random.randbytes(pick(1, 9)))
        return chunks


class Connection:
    """The host's end. After an unplug it raises `OSError` for good, as an open port does."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire

    def waiting(self) -> int:
        """Bytes that the next read returns at once."""
        wire = self._wire
        with wire.lock:
            self._require_alive()
            return len(wire._chunks[0][1]) if wire._chunks and wire._chunks[0][0] <= wire.clock.now() else 0

    def read(self, size: int, timeout_s: float) -> bytes:
        """At most one chunk, so that a split frame arrives split."""
        wire = self._wire
        with wire.lock:
            self._require_alive()
            deadline = wire.clock.now() + timeout_s
            if wire._emulator is not None:
                wire._emulator.tick()
            if isinstance(wire.clock, RealClock):
                while (left_s := min(self._next_due(), deadline) - wire.clock.now()) > 0:
                    wire.lock.wait(left_s)
                    self._require_alive()
            else:
                wire.clock.sleep(min(self._next_due(), deadline) - wire.clock.now())
            if self._next_due() > deadline:
                return b""
            _, chunk = wire._chunks.popleft()
            if chunk[size:]:
                wire._chunks.appendleft((wire.clock.now(), chunk[size:]))
            return chunk[:size]

    def write(self, data: bytes) -> None:
        wire = self._wire
        with wire.lock:
            self._require_alive()
            if wire._emulator is not None and not wire._strikes("deaf"):
                wire._emulator.receive(data)

    def close(self) -> None:
        with self._wire.lock:
            if self.alive:
                self._wire._hang_up()

    @property
    def alive(self) -> bool:
        return self._wire._connection is self

    def _next_due(self) -> float:
        return self._wire._chunks[0][0] if self._wire._chunks else float("inf")

    def _require_alive(self) -> None:
        if not self.alive:
            raise OSError(errno.ENODEV, "No such device")
