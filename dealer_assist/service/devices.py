"""What the service asks of each device, and what it hands them."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from dealer_assist.api import DeviceView
from dealer_assist.table.format.causes import DeviceFault
from dealer_assist.wording.devices import fault_words
from drivers.clock import Clock, RealClock


@dataclass(frozen=True)
class Surroundings:
    """The real world by default. A simulation hands in its own clocks, and emulators their USB bus."""

    now_ms: Callable[[], int] = lambda: time.time_ns() // 1_000_000
    clock_for: Callable[[str], Clock] = lambda device: RealClock()
    usb_backend: Any = None


def health_of(name: str, reads: Literal["cards", "chips"], fault: DeviceFault | None) -> DeviceView:
    problem, remedy = fault_words(name, fault) if fault else ("", "")
    return DeviceView(name=name, kind=reads, ok=fault is None, problem=problem, remedy=remedy)


class Device(Protocol):
    """A driver bound to the table. `serve` gives each a thread; a simulation calls them in turn."""

    name: str

    def work(self) -> None:
        """One short piece of work, such as a poll or the scan of one spot. Always takes time on its clock.

        Device faults are handled inside. A `StorageError` passes, and the next call tries the reading again.
        """

    def health(self) -> DeviceView: ...

    def close(self) -> None: ...
