"""A table's side of the shared meters: how they stand, and the answers to its claims."""

import asyncio
import time
from contextlib import suppress

from dealer_assist.floor.messages import Meters
from dealer_assist.journal.database import StorageError
from dealer_assist.runtime.runner import Runner

FRESH_S = 4.0  # From the heartbeat that the floor answered, so time on the way counts.


class MeterNews:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._amounts: dict[str, int] | None = None
        self._until_s = 0.0
        self._expiry: asyncio.TimerHandle | None = None

    @property
    def is_lacking(self) -> bool:
        """For a table that plays for a shared meter."""
        terms = self._runner.table.meter_terms
        return bool(terms and terms.shared) and not self.amounts()

    def amounts(self) -> dict[str, int]:
        """By id. A meter that nobody has played for yet stands at its seed."""
        amounts, terms = self._amounts, self._runner.table.meter_terms
        if amounts is None or time.monotonic() >= self._until_s:
            return {}
        return ({terms.id: terms.rules.seed} if terms else {}) | amounts

    def hear(self, meters: Meters) -> None:
        """On the uplink's event loop."""
        until_s = meters.asked.seconds + FRESH_S
        if meters.amounts is not None and (left_s := until_s - time.monotonic()) > 0:
            self._until_s = until_s
            if self._expiry:
                self._expiry.cancel()
            self._expiry = asyncio.get_running_loop().call_later(left_s, self._show, None)
            self._show(meters.amounts)
        elif meters.answers:
            self._show(None)
        # These come last, since only the open claim hides the amount from before its win.
        with suppress(StorageError):  # The claim stays open, so it is answered again.
            for told in meters.answers:
                self._runner.submit(told)

    def _show(self, amounts: dict[str, int] | None) -> None:
        before, self._amounts = self._amounts, amounts
        if amounts != before and self._runner.table.meter_terms:
            self._runner.announce()
