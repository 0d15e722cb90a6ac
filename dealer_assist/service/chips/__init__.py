"""The chip readers and the chip registry, bound to a table."""

from dealer_assist.service.chips.config import ReaderConfig, reader_faults
from dealer_assist.service.chips.fitting import check_reader
from dealer_assist.service.chips.reader_device import ReaderDevice
from dealer_assist.service.chips.registry import ChipRegistry
from dealer_assist.service.chips.watch import ChipWatch, StillChecking

__all__ = [
    "ChipRegistry",
    "ChipWatch",
    "ReaderConfig",
    "ReaderDevice",
    "StillChecking",
    "check_reader",
    "reader_faults",
]
