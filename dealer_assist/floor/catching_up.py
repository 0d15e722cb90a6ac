"""Whether a collector that has just connected has all that it is going to get for now."""

import time
from collections.abc import Mapping

from dealer_assist.journal.entries import Head

_ROLL_CALL_S = 3.0  # For the tables to connect again, and send a heartbeat.
_STUCK_S = 6.0


class CatchingUp:
    """Until then the meters wait: a floor that has lost its journal does not know who has won them since."""

    def __init__(self) -> None:
        self.is_over = False
        self._began_s = self._progress_s = time.monotonic()
        self._aims: dict[str, Head] = {}
        self._lagging: dict[str, Head] = {}

    def look(self, has_backlog: bool, reported: Mapping[str, Head], held: Mapping[str, Head]) -> None:
        """`reported` are the heads of the tables that are online, and `held` those in the floor's journal."""
        now_s = time.monotonic()
        self._aims = dict(reported) | self._aims
        heads = {table: held.get(table, Head()) for table in self._aims}
        lagging = {table: head for table, head in heads.items() if head[:2] < self._aims[table][:2]}
        if has_backlog or lagging != self._lagging:
            self._lagging, self._progress_s = lagging, now_s
        is_level = not lagging or now_s - self._progress_s > _STUCK_S
        self.is_over = is_level and not has_backlog and now_s - self._began_s > _ROLL_CALL_S
