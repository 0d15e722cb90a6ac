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


class Place(NamedTuple):
    """A spot on the felt, whatever bet the game has on it."""

    seat: int
    spot: str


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
    def __init__(self, places: Collection[Place]) -> None:
        self.spots = {place: SpotState() for place in places}
        self.moment = 0
        self.now_s = 0.0
        self.changed_s = 0.0
        self.clones: set[str] = set()
        self._claims: dict[str, dict[Place, Trace]] = {}
        self._reads = self._missed = 0
        self._rate_misses(0.02)

    def mark(self) -> int:
        """A new moment, to tell the scans begun from now on."""
        self.moment += 1
        return self.moment

    def scans_since(self, place: Place, moment: int) -> int:
        scans = self.spots[place].scans
        return len(scans) - bisect_left(scans, moment)

    def see(self, place: Place, scan: Scan) -> list[Place]:
        """Gives the spots whose picture has changed."""
        spot = self.spots[place]
        touched, self.now_s = {place}, scan.ended_s
        for uid in scan.uids:
            trace = spot.traces.get(uid) or self._begin(place, uid)
            if trace.sure:
                self._reads += 1 + trace.misses
                self._missed += trace.misses
            trace.score, trace.hits, trace.misses = trace.score + 1, trace.hits + 1, 0
            trace.sure, trace.seen = trace.sure or trace.score >= _SURE_SCORE, scan.begun
        if self._reads >= _RATED_READS:
            self._rate_misses(self._missed / self._reads)
            self._reads, self._missed = self._reads // 2, self._missed // 2
        if scan.complete:
            spot.scans = [*spot.scans[-15:], scan.begun]
        if spot.calm and spot.read and scan.uids == spot.uids and len(spot.traces) == len(spot.uids):
            return []
        for uid in list(spot.traces):
            touched.update(self._claims[uid])
            if scan.complete and uid not in scan.uids:
                self._miss(place, uid)
            self._find_clone(uid)
        return [each for each in sorted(touched) if self._redraw(each)]

    def lose(self, place: Place) -> list[Place]:
        """The spot cannot be read, so nothing is known of it. Gives the spots whose picture has changed."""
        spot = self.spots[place]
        rivals, was_read = set(self.rivals(place)), spot.read
        for uid in list(spot.traces):
            self._drop(place, uid)
        self.spots[place] = SpotState()
        return [place] * was_read + [each for each in sorted(rivals) if self._redraw(each)]

    def rivals(self, place: Place) -> Iterator[Place]:
        """The other spots that see one of this spot's chips."""
        return (other for uid in self.spots[place].traces for other in self._claims[uid] if other != place)

    def is_contested(self, uid: str) -> bool:
        claims = self._claims[uid]
        if len(claims) == 1:
            return False
        sure = [trace for trace in claims.values() if trace.sure]
        return len(sure) > 1 and any(trace.hits < _STEADY_HITS for trace in sure)

    def lies_on(self, uid: str) -> list[Place]:
        return [place for place in self._claims.get(uid, ()) if uid in self.spots[place].uids]

    def _begin(self, place: Place, uid: str) -> Trace:
        claims = self._claims.setdefault(uid, {})
        distances = [abs(other.seat - place.seat) for other, rival in claims.items() if rival.sure]
        trace = Trace(echo=bool(distances), near=min(distances, default=0) < _CLONE_SEATS)
        for rival in claims.values():
            rival.hits = 0
        claims[place] = self.spots[place].traces[uid] = trace
        return trace

    def _miss(self, place: Place, uid: str) -> None:
        claims = self._claims[uid]
        trace = claims[place]
        trace.score, trace.hits, trace.misses = max(trace.score - 1, 0), 0, trace.misses + 1
        cross_read = not trace.sure and any(rival.sure and not rival.misses for rival in claims.values())
        if cross_read or trace.misses >= self._misses_to_gone:
            self._drop(place, uid)

    def _drop(self, place: Place, uid: str) -> None:
        claims = self._claims[uid]
        del claims[place], self.spots[place].traces[uid]
        if len(claims) < 2:
            self.clones.discard(uid)
        if not claims:
            del self._claims[uid]
        elif all(rival.echo for rival in claims.values()):
            max(claims.values(), key=lambda rival: rival.score).echo = False

    def _find_clone(self, uid: str) -> None:
        seats = [
            place.seat for place, trace in self._claims.get(uid, {}).items() if trace.hits >= _STEADY_HITS
        ]
        if len(seats) > 1 and max(seats) - min(seats) >= _CLONE_SEATS:
            self.clones.add(uid)

    def _redraw(self, place: Place) -> bool:
        spot = self.spots[place]
        before = spot.read, spot.uids
        spot.uids = frozenset(
            uid for uid, trace in spot.traces.items() if trace.sure and (not trace.echo or uid in self.clones)
        )
        spot.calm = not any(
            trace.misses or not (trace.sure or trace.is_stray) or self.is_contested(uid)
            for uid, trace in spot.traces.items()
        )
        spot.read = spot.read or (spot.calm and len(spot.scans) >= self.scans_to_trust)
        changed = before != (spot.read, spot.uids)
        if changed or not spot.calm:
            spot.stirred = spot.stirred or Instant(self.mark(), self.now_s)
            spot.changed = spot.stirred if changed else spot.changed
        if spot.calm:
            spot.stirred = None
        if changed:
            self.changed_s = self.now_s
        return changed

    def _rate_misses(self, rate: float) -> None:
        """The worse the readers do, the more scans it takes to believe that a chip is not there."""
        per_scan = math.log(min(max(rate, 1e-3), _WORST_MISS_RATE))
        self.scans_to_trust = max(2, math.ceil(math.log(_RISK_UNSEEN) / per_scan))
        self._misses_to_gone = max(_FEWEST_MISSES, math.ceil(math.log(_RISK_GONE) / per_scan))
