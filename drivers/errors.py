"""Every error that a driver raises, by whose fault it is: the cable's, the device's or the bytes'."""

from typing import Literal

LinkFault = Literal["absent", "unplugged", "permission", "busy", "no_library", "unsuitable", "stuck"]


class DriverError(Exception):
    """The message and the remedy are for a technician."""

    def __init__(self, kind: str, problem: str, remedy: str = "") -> None:
        super().__init__(problem)
        self.kind = kind
        self.remedy = remedy


class LinkError(DriverError):
    """The link is closed now; `open` tries again."""

    def __init__(self, kind: LinkFault, problem: str, remedy: str) -> None:
        super().__init__(kind, problem, remedy)


class DeviceError(DriverError):
    """The link works, but the device does not do what it was asked."""


class BadFrame(DriverError):
    """Bytes that are no message of the protocol."""

    def __init__(self, problem: str) -> None:
        super().__init__("bad_frame", problem)
