"""The chip readers, bound to a table."""

from dealer_assist.service.chips.config import ReaderConfig, reader_faults
from dealer_assist.service.chips.fitting import check_reader
from dealer_assist.service.chips.reader_device import ReaderDevice
from dealer_assist.service.chips.watch import ChipWatch

__all__ = [
    "ChipWatch",
    "ReaderConfig",
    "ReaderDevice",
    "check_reader",
    "reader_faults",
]
