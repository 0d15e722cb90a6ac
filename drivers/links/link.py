"""What every driver needs of its cable."""

from typing import Protocol


class Link(Protocol):
    """One thread owns a link. It raises nothing but `LinkError`."""

    @property
    def is_open(self) -> bool: ...

    def open(self) -> None:
        """Does nothing if it is open. Whatever the device sent while it was closed is gone."""

    def read(self, timeout_s: float) -> bytes:
        """Whatever has come, as soon as anything has; empty once the time is up."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None:
        """Never fails."""
