"""What every driver needs of its cable, and the one error that a cable raises."""

from typing import Literal, Protocol

LinkFault = Literal["absent", "unplugged", "permission", "busy", "no_library", "unsuitable", "stuck"]


class LinkError(Exception):
    """The link is closed now; `open` tries again. The message and the remedy are for a technician."""

    def __init__(self, kind: LinkFault, problem: str, remedy: str) -> None:
        super().__init__(problem)
        self.kind = kind
        self.remedy = remedy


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
