"""Which chip lies where, from scans that miss chips and see the neighbours' too."""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_SURE_SCORE = 3  # Hits less misses, before a chip counts.
_STEADY_HITS = 4  # In a row on both spots, before a chip is taken to be seen by both for good.
_FEWEST_MISSES = 5  # In a row, before a chip is gone.
_CLONE_SEATS = 2  # No antenna reaches this many seats away.

# The accepted chances that a chip is missed by every scan of a close, and that one at rest is called gone.
_RISK_UNSEEN, _RISK_GONE = 1e-3, 1e-8
_WORST_MISS_RATE = 0.3
_RATED_READS = 2000


class Spot(NamedTuple):
    """A spot on the felt, whatever bet the game has on it."""

    seat: int
    name: str


class Scan(NamedTuple):
    uids: frozenset[str]
    complete: bool
    begun: int  # The tracker's `moment` when the scan began.
    ended_s: float


class Instant(NamedTuple):
    moment: int
    at_s: float


_LONG_AGO = Instant(0, 0.0)


@dataclass(slots=True)
class Trace:
    """One chip as one antenna sees it."""

    echo: bool  # Another spot had the chip first, and keeps it for as long as it sees it.
    near: bool  # That spot is near enough for a cross-read.
    score: int = 0
    sure: bool = False
    hits: int = 0  # In a row, and since a rival appeared.
    misses: int = 0  # In a row.
    seen: int = 0  # The moment of the last hit.

    @property
    def is_stray(self) -> bool:
        """One glimpse of a neighbour's chip. Had the chip moved, the neighbour would miss it."""
        return self.echo and self.near and self.score == 1


@dataclass(slots=True)
class SpotState:
    traces: dict[str, Trace] = field(default_factory=dict)
    uids: frozenset[str] = frozenset()  # The chips that count.
    read: bool = False  # False until the first calm scan, and again after a fault.
    calm: bool = False  # No chip is in doubt.
    stirred: Instant | None = None  # When the present doubt began.
    changed: Instant = _LONG_AGO  # The first sign of the last change, not the scan that proved it.
    scans: list[int] = field(default_factory=list)  # When the last complete ones began.


class Tracker:
    def __init__(self, spots: Collection[Spot]) -> None:
        self.states = {spot: SpotState() for spot in spots}
        self.moment = 0
        self.now_s = 0.0
        self.changed_s = 0.0
        self.clones: set[str] = set()
        self._claims: dict[str, dict[Spot, Trace]] = {}
        self._reads = self._missed = 0
        self._rate_misses(0.02)

    def mark(self) -> int:
        """A new moment, to tell the scans begun from now on."""
        self.moment += 1
        return self.moment

    def scans_since(self, spot: Spot, moment: int) -> int:
        scans = self.states[spot].scans
        return len(scans) - bisect_left(scans, moment)

    def see(self, spot: Spot, scan: Scan) -> list[Spot]:
        """Gives the spots whose picture has changed."""
        state = self.states[spot]
        touched, self.now_s = {spot}, scan.ended_s
        for uid in scan.uids:
            trace = state.traces.get(uid) or self._begin(spot, uid)
            if trace.sure:
                self._reads += 1 + trace.misses
                self._missed += trace.misses
            trace.score, trace.hits, trace.misses = trace.score + 1, trace.hits + 1, 0
            trace.sure, trace.seen = trace.sure or trace.score >= _SURE_SCORE, scan.begun
        if self._reads >= _RATED_READS:
            self._rate_misses(self._missed / self._reads)
            self._reads, self._missed = self._reads // 2, self._missed // 2
        if scan.complete:
            state.scans = [*state.scans[-15:], scan.begun]
        if state.calm and state.read and scan.uids == state.uids and len(state.traces) == len(state.uids):
            return []
        for uid in list(state.traces):
            touched.update(self._claims[uid])
            if scan.complete and uid not in scan.uids:
                self._miss(spot, uid)
            self._find_clone(uid)
        return [each for each in sorted(touched) if self._redraw(each)]

    def lose(self, spot: Spot) -> list[Spot]:
        """The spot cannot be read, so nothing is known of it. Gives the spots whose picture has changed."""
        state = self.states[spot]
        rivals, was_read = set(self.rivals(spot)), state.read
        for uid in list(state.traces):
            self._drop(spot, uid)
        self.states[spot] = SpotState()
        return [spot] * was_read + [each for each in sorted(rivals) if self._redraw(each)]

    def rivals(self, spot: Spot) -> Iterator[Spot]:
        """The other spots that see one of this spot's chips."""
        return (other for uid in self.states[spot].traces for other in self._claims[uid] if other != spot)

    def is_contested(self, uid: str) -> bool:
        claims = self._claims[uid]
        if len(claims) == 1:
            return False
        sure = [trace for trace in claims.values() if trace.sure]
        return len(sure) > 1 and any(trace.hits < _STEADY_HITS for trace in sure)

    def lies_on(self, uid: str) -> list[Spot]:
        return [spot for spot in self._claims.get(uid, ()) if uid in self.states[spot].uids]

    def _begin(self, spot: Spot, uid: str) -> Trace:
        claims = self._claims.setdefault(uid, {})
        distances = [abs(other.seat - spot.seat) for other, rival in claims.items() if rival.sure]
        trace = Trace(echo=bool(distances), near=min(distances, default=0) < _CLONE_SEATS)
        for rival in claims.values():
            rival.hits = 0
        claims[spot] = self.states[spot].traces[uid] = trace
        return trace

    def _miss(self, spot: Spot, uid: str) -> None:
        claims = self._claims[uid]
        trace = claims[spot]
        trace.score, trace.hits, trace.misses = max(trace.score - 1, 0), 0, trace.misses + 1
        cross_read = not trace.sure and any(rival.sure and not rival.misses for rival in claims.values())
        if cross_read or trace.misses >= self._misses_to_gone:
            self._drop(spot, uid)

    def _drop(self, spot: Spot, uid: str) -> None:
        claims = self._claims[uid]
        del claims[spot], self.states[spot].traces[uid]
        if len(claims) < 2:
            self.clones.discard(uid)
        if not claims:
            del self._claims[uid]
        elif all(rival.echo for rival in claims.values()):
            max(claims.values(), key=lambda rival: rival.score).echo = False

    def _find_clone(self, uid: str) -> None:
        seats = [spot.seat for spot, trace in self._claims.get(uid, {}).items() if trace.hits >= _STEADY_HITS]
        if len(seats) > 1 and max(seats) - min(seats) >= _CLONE_SEATS:
            self.clones.add(uid)

    def _redraw(self, spot: Spot) -> bool:
        state = self.states[spot]
        before = state.read, state.uids
        state.uids = frozenset(
            uid
            for uid, trace in state.traces.items()
            if trace.sure and (not trace.echo or uid in self.clones)
        )
        state.calm = not any(
            trace.misses or not (trace.sure or trace.is_stray) or self.is_contested(uid)
            for uid, trace in state.traces.items()
        )
        state.read = state.read or (state.calm and len(state.scans) >= self.scans_to_trust)
        changed = before != (state.read, state.uids)
        if changed or not state.calm:
            state.stirred = state.stirred or Instant(self.mark(), self.now_s)
            state.changed = state.stirred if changed else state.changed
        if state.calm:
            state.stirred = None
        if changed:
            self.changed_s = self.now_s
        return changed

    def _rate_misses(self, rate: float) -> None:
        """The worse the readers do, the more scans it takes to believe that a chip is not there."""
        per_scan = math.log(min(max(rate, 1e-3), _WORST_MISS_RATE))
        self.scans_to_trust = max(2, math.ceil(math.log(_RISK_UNSEEN) / per_scan))
        self._misses_to_gone = max(_FEWEST_MISSES, math.ceil(math.log(_RISK_GONE) / per_scan))
