"""A badge reader bound to the table."""

import logging
from collections.abc import Callable

from dealer_assist.api import DeviceView
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.badges.config import BadgesConfig
from dealer_assist.service.devices import Surroundings, health_of
from dealer_assist.table.format.causes import DeviceFault, FaultCode
from dealer_assist.table.format.events import DeviceChanged
from dealer_assist.table.readings import Observe
from dealer_assist.wording.devices import BADGE_READER
from drivers.errors import DriverError

LISTEN_S = 0.25
_RECONNECT_S = 0.5
_FAULTS: dict[str, FaultCode] = {
    "absent": "not_connected",
    "unplugged": "not_connected",
    "stuck": "silent",
    "silent": "silent",
    "garbled": "silent",
    "busy": "busy",
}
_log = logging.getLogger(__name__)


class BadgeDevice:
    """To the record and the view it reads "chips": earlier releases know that kind, and it holds no round."""

    name = BADGE_READER

    def __init__(
        self,
        config: BadgesConfig,
        runner: Runner,
        around: Surroundings,
        touched: Callable[[str | None], None],
    ) -> None:
        self._runner, self._touched, self._clock = runner, touched, around.clock_for(self.name)
        self._reader = config.driver(self._clock, around.usb_backend)
        self._fault: DeviceFault | None = None

    @property
    def ready(self) -> bool:
        return self._reader.ready

    def work(self) -> None:
        fault, touches = None, []
        try:
            touches = self._reader.poll(LISTEN_S)
        except DriverError as error:
            fault = DeviceFault(code=_FAULTS.get(error.kind, "misconfigured"))
            if fault != self._fault:
                _log.warning("%s: %s %s", self.name, error, error.remedy)
            self._clock.sleep(_RECONNECT_S)
        self._show(fault)
        for touch in touches:
            self._touched(touch.number)

    def health(self) -> DeviceView:
        return health_of(self.name, "chips", self._fault)

    def close(self) -> None:
        self._reader.close()

    def _show(self, fault: DeviceFault | None) -> None:
        self._fault, known = fault, self._runner.table.faults.get(self.name)
        if fault != (known.fault if known else None):
            self._runner.submit(Observe(event=DeviceChanged(device=self.name, reads="chips", fault=fault)))
