"""A card source bound to the table."""

import logging
from collections import deque
from contextlib import suppress
from typing import get_args

from dealer_assist.api import DeviceView
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.cards.config import CardsConfig
from dealer_assist.service.cards.readings import MISSED, packets_of, readings_of
from dealer_assist.service.devices import Device, Surroundings, health_of
from dealer_assist.table.format.causes import DeviceFault, FaultCode
from dealer_assist.table.format.events import DeviceChanged
from dealer_assist.table.readings import Observe, Reading
from dealer_assist.wording.devices import packet_words
from drivers.cards.shuffler.driver import ShufflerDriver
from drivers.cards.source import CardSource, Mishap, Report
from drivers.clock import Clock
from drivers.errors import LinkError

_LISTEN_S = 0.25
_RECONNECT_S = 0.25
_MAX_UNSTORED = 256
_GAP = Mishap("missed_card")
_STARTING = DeviceFault(code="starting")
_LINK_FAULTS: dict[str, FaultCode] = {
    "absent": "not_connected",
    "unplugged": "not_connected",
    "stuck": "silent",
    "busy": "busy",
}
_log = logging.getLogger(__name__)


def fault_of(reported: str) -> DeviceFault:
    """A device may report what this release has no code for."""
    return DeviceFault.model_validate({"code": reported if reported in get_args(FaultCode) else "other"})


def card_devices(config: CardsConfig, runner: Runner, surroundings: Surroundings) -> list[Device]:
    if config.source == "hand":
        return []
    clock = surroundings.clock_for(config.name)
    return [CardDevice(config.name, config.driver(clock, surroundings.usb_backend), runner, clock)]


class CardDevice:
    def __init__(self, name: str, source: CardSource, runner: Runner, clock: Clock) -> None:
        self.name = name
        self._source = source
        self._runner = runner
        self._clock = clock
        self._shown: DeviceFault | None = _STARTING
        self._found: DeviceFault | None = _STARTING
        self._reports: deque[Report] = deque()
        self._readings: deque[Reading] = deque()  # Of the oldest report, once its meaning is settled.
        self._held_since_round: int | None = None  # While storing fails.
        self._lacking: tuple[int, int] | None = None  # The game's packets, if the shuffler makes others.

    def work(self) -> None:
        shuffler = self._source if isinstance(self._source, ShufflerDriver) else None
        if shuffler:
            shuffler.wanted = packets_of(self._runner.table.game)
        self._listen()
        with self._runner.lock:
            self._store()
            # After the reports, so that no round starts while those of an earlier one still wait.
            self._show()
            if shuffler:
                self._show_lack(shuffler.wanted if shuffler.deals_otherwise else None)
        with suppress(LinkError):  # The device sends it again.
            self._source.acknowledge()

    def health(self) -> DeviceView:
        if self._lacking and not self._shown:
            problem, remedy = packet_words(*self._lacking)
            return DeviceView(name=self.name, kind="cards", ok=False, problem=problem, remedy=remedy)
        return health_of(self.name, "cards", self._shown)

    def close(self) -> None:
        self._source.close()

    def _listen(self) -> None:
        source, before = self._source, self._found
        try:
            reports = source.poll(_LISTEN_S)
            if source.fault:
                self._found = fault_of(source.fault)
            elif source.ready:
                self._found = None
        except LinkError as error:
            reports, self._found = [], DeviceFault(code=_LINK_FAULTS.get(error.kind, "misconfigured"))
            if self._found != before:
                _log.warning("%s: %s %s", self.name, error, error.remedy)
            self._clock.sleep(_RECONNECT_S)
        if self._found != before and not source.keeps_backlog:
            self._reports.append(_GAP)
        self._reports += reports
        if len(self._reports) > _MAX_UNSTORED:
            self._reports = deque([_GAP])

    def _store(self) -> None:
        runner = self._runner
        if self._held_since_round is None:
            self._held_since_round = runner.table.round.number
        stale = self._held_since_round != runner.table.round.number
        while self._readings or self._reports:
            if self._readings:
                runner.submit(self._readings[0])
                self._readings.popleft()
            else:
                self._readings += readings_of(self._reports.popleft(), runner.table)
        if stale:  # Cards that waited for the disk may belong to the round before.
            runner.submit(MISSED)
        self._held_since_round = None

    def _show_lack(self, lacking: tuple[int, int] | None) -> None:
        """It holds no round, since only a deal can show that the machine has been set on its own panel."""
        if lacking != self._lacking:
            self._lacking = lacking
            self._runner.announce()

    def _show(self) -> None:
        found, runner = self._found, self._runner
        if found == _STARTING:
            return
        changed, self._shown = found != self._shown, found
        known = runner.table.faults.get(self.name)
        if found != (known.fault if known else None):
            runner.submit(Observe(event=DeviceChanged(device=self.name, reads="cards", fault=found)))
        elif changed:
            runner.announce()
