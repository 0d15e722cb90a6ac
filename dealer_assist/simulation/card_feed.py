"""Where the dealer's hand finds cards: a device, or the bare deck."""

from dealer_assist.poker import Card
from drivers.cards.hands import EmulatedCardSource
from drivers.cards.shuffler.emulator import EmulatedShuffler
from drivers.emulation.felt import Felt


class CardFeed:
    def __init__(self, felt: Felt, device: EmulatedCardSource | None) -> None:
        self.in_packets = isinstance(device, EmulatedShuffler)
        self._device = device
        self._source = device or felt
        self._shuffled = False

    def take(self) -> tuple[Card, ...]:
        """The next packet or card, if one comes. The shuffle waits for the first, so a test can stack it."""
        if not self._shuffled:
            self._source.shuffle()
            self._shuffled = True
        return self._source.draw()

    def reload(self) -> None:
        self._shuffled = False
        self.unload()

    def unload(self) -> None:
        if self._device:
            self._device.unload()
