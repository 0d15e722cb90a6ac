"""The emulated card sources."""

from drivers.cards.hands import EmulatedCardSource
from drivers.cards.scanner.emulator import EmulatedScanner
from drivers.cards.shoe.emulator import EmulatedShoe
from drivers.cards.shuffler.emulator import EmulatedShuffler

__all__ = ["EmulatedCardSource", "EmulatedScanner", "EmulatedShoe", "EmulatedShuffler"]
