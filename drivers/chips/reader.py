"""One reader and its multiplexers. Replies carry no sequence number, so requests go one at a time."""

from typing import Literal, NamedTuple

from drivers.chips import messages as m
from drivers.chips.frames import Frame, FrameParser
from drivers.clock import Clock
from drivers.errors import BadFrame, DeviceError, LinkError
from drivers.links import Link

Antenna = tuple[int, ...]  # The output to choose at each multiplexer level. Empty without a multiplexer.
ReaderFault = Literal["silent", "garbled", "wrong_mode", "multiplexer", "antenna"]

BAUD = 38400
QUIET_S = 0.005  # A serial reader needs this before each request.
_TIMEOUT_S = 1.5
_VERSION_TIMEOUT_S = 0.5  # It needs no radio, and a reader that is back should be noticed soon.
_REST_OF_FRAME_S = 0.1
_MAX_PAGES = 16
_MAX_READS = 1000

_EXPLANATIONS: dict[ReaderFault, tuple[str, str]] = {
    "silent": (
        "The reader does not answer.",
        f"Check its power and cable. On a serial port, set it to 8E1 and the config's baud ({BAUD} if none).",
    ),
    "garbled": (
        "The reader's answers are garbled.",
        "Check the cable, and take other RFID tags off the table.",
    ),
    "wrong_mode": ("The reader is not in host mode.", "Set it to ISO host mode with FEIG's ISOStart."),
    "multiplexer": ("The multiplexer does not switch.", "Check its cable, its power and its level."),
    "antenna": ("The antenna has a fault.", "Check its cable and its tuning."),
}


class ReaderError(DeviceError):
    """Nothing is known of the spot."""

    def __init__(self, kind: ReaderFault) -> None:
        super().__init__(kind, *_EXPLANATIONS[kind])
        self.is_local = kind in ("antenna", "multiplexer")  # The reader's other spots may be fine.


class Inventory(NamedTuple):
    uids: frozenset[str]
    complete: bool  # If not, it says nothing of the chips that it leaves out.
    warned: bool = False  # The reader finds fault with the antenna, and has read these all the same.


class Reader:
    """Raises `ReaderError` or `LinkError`. After either, start again with `aim`."""

    def __init__(self, link: Link, clock: Clock, quiet_s: float = 0.0) -> None:
        self._link = link
        self._clock = clock
        self._quiet_s = quiet_s
        self._parser = FrameParser(m.COMMANDS)
        self._last_reply: Frame | None = None
        self._in_step = False
        self._selected: Antenna | None = None

    def identify(self) -> m.Version:
        """Opens the link if need be. Its reply comes after every late one, so it also drains the line."""
        self._in_step, self._selected = False, None
        self._link.open()
        try:
            version = m.version_in(self._ask(m.VERSION))
        except BadFrame:
            raise self._lose_step("garbled") from None
        self._in_step = True
        return version

    def aim(self, antenna: Antenna) -> None:
        """Choose the antenna, and wake the tags that the last inventory silenced."""
        if not self._in_step:
            self.identify()
        # A second scan in a row saves the selection. A third does not trust the multiplexer so far.
        selected, self._selected = self._selected, None
        if antenna != selected:
            for level, output in enumerate(antenna, 1):
                if not m.is_selected(self._ask(m.SELECT, m.selection(level, output))):
                    raise ReaderError("multiplexer")
            self._selected = antenna
        self._require_fine(self._ask(m.RF_RESET).payload[0], m.OK, m.RF_WARNING)

    def inventory(self) -> Inventory:
        """Once after each `aim`."""
        uids: set[str] = set()
        for page in range(_MAX_PAGES):
            reply = self._ask(m.INVENTORY, m.NEXT_PAGE if page else m.FIRST_PAGE)
            status = reply.payload[0]
            self._require_fine(status, m.OK, m.NO_TAG, m.MORE, m.AIR_ERROR, m.RF_WARNING, *m.PARTIAL)
            try:
                found = m.uids_in(reply)
            except BadFrame:
                raise self._lose_step("garbled") from None
            if not uids.isdisjoint(found):  # A repeated page could stand in for a lost one.
                raise self._lose_step("garbled")
            uids.update(found)
            if status == m.RF_WARNING:
                if not uids:
                    raise ReaderError("antenna")
                return Inventory(frozenset(uids), complete=False, warned=True)
            if status != m.MORE:
                return Inventory(frozenset(uids), status == m.OK or (status == m.NO_TAG and not page))
        return Inventory(frozenset(uids), False)

    def close(self) -> None:
        self._in_step = False
        self._link.close()

    def _ask(self, command: int, data: bytes = b"") -> Frame:
        if self._quiet_s:
            self._clock.sleep(self._quiet_s)
        self._parser.pending = b""
        try:
            self._link.write(m.request(command, data))
            self._last_reply = self._await_reply(command)
        except LinkError:
            self._in_step = False
            raise
        return self._last_reply

    def _await_reply(self, command: int) -> Frame:
        wait_s = _VERSION_TIMEOUT_S if command == m.VERSION else _TIMEOUT_S
        parser, deadline = self._parser, self._clock.now() + wait_s
        for _ in range(_MAX_READS):
            data = self._link.read(wait_s)
            for reply in parser.feed(data):
                if reply.command == command and reply.payload:
                    return reply
                if self._in_step and reply != self._last_reply:
                    raise self._lose_step("garbled")
            wait_s = deadline - self._clock.now()
            if wait_s <= 0 or (self._in_step and parser.pending and not data):
                break
            if self._in_step and parser.pending:  # A damaged reply need not cost the whole timeout.
                wait_s = min(wait_s, _REST_OF_FRAME_S)
        raise self._lose_step("garbled" if parser.pending else "silent")

    def _require_fine(self, status: int, *fine: int) -> None:
        if status not in fine:
            raise self._lose_step("wrong_mode" if status == m.NOT_IN_HOST_MODE else "garbled")

    def _lose_step(self, kind: ReaderFault) -> ReaderError:
        self._in_step = False
        return ReaderError(kind)
