"""What a dealer's hands can do to any emulated card source, and the faults that can befall it."""

from abc import ABC, abstractmethod
from typing import ClassVar

from drivers.emulation.felt import Felt
from drivers.emulation.wire import LINE_FAULTS, Wire


class EmulatedCardSource(ABC):
    """Safe to use from any thread."""

    # What `inject` knows: only faults that a host can detect or outlast.
    faults: tuple[str, ...]
    _BAUD: ClassVar[int] = 9600

    def __init__(self, felt: Felt, wire: Wire) -> None:
        self.felt = felt
        self.wire = wire
        wire.attach(self)

    def shuffle(self) -> None:
        """Gather the cards, and load a shuffled deck."""
        self.felt.shuffle()

    @abstractmethod
    def draw(self) -> tuple[str, ...]:
        """Take the next packet or card. Empty if the device gives none."""

    def unload(self) -> None:  # noqa: B027
        """Take out the stub. Only a shuffler notices."""

    def inject(self, fault: str) -> None:
        """It strikes at once, or at its next chance."""
        if fault not in self.faults:
            raise ValueError(f"{fault!r} is not one of {', '.join(self.faults)}")
        with self.wire.lock:
            if fault == "unplug":
                self.wire.unplug()
            elif fault in LINE_FAULTS:
                self.wire.inject(fault)
            else:
                self._suffer(fault)

    def clear(self) -> None:
        """Do what the kiosk asks: plug it in, free the jam, mend the deck."""
        self.wire.replug()

    @property
    def busy(self) -> bool:
        """Whether the host has yet to hear of something."""
        return self.wire.in_flight

    def receive(self, data: bytes) -> None:  # noqa: B027
        """A one-way device does not listen."""

    def tick(self) -> None:  # noqa: B027
        """A one-way device has no timers."""

    @abstractmethod
    def _suffer(self, fault: str) -> None: ...

    def _send(self, frame: bytes) -> None:
        self.wire.send(frame, after_s=len(frame) * 10 / self._BAUD)
