"""Which chip lies where, from scans that miss chips and see the neighbours' too."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from dealer_assist.table.format.registries import ChipRating
from dealer_assist.tracking.reliability import Habits, Reliability

_SURE_SCORE = 3  # Hits less misses, before a chip counts.
_STEADY_HITS = 4  # In a row on two distant spots, before a chip is taken to be seen by both for good.
_CLONE_SEATS = 2  # No antenna reaches this many seats away.
_HEAD_START = 2  # Scans of a neighbour without a chip, after which the chip's first spot keeps it.
_CONTEST_SCANS, _CONTEST_LEAD = 12, 4  # Otherwise a spot loses it by so many more misses in so many scans.
_LATE_MISSES = 2  # One could be a chance miss of a chip that is just back.
_REMEMBERED_S = 6.0  # A chip that has gone.


class Spot(NamedTuple):
    """A spot on the felt, whatever bet the game has on it."""

    seat: int
    name: str


class Scan(NamedTuple):
    uids: frozenset[str]
    complete: bool
    begun: int  # The tracker's `moment` when the scan began.
    ended_s: float
    warned: bool = False  # The antenna is poor, and may never reach some of the chips.


class Instant(NamedTuple):
    moment: int
    at_s: float


_LONG_AGO = Instant(0, 0.0)


@dataclass(slots=True)
class Trace:
    """One chip as one antenna sees it."""

    habits: Habits
    since: int  # The moment from which a neighbour's scans count towards this spot's head start.
    echo: bool = False  # Another spot has the chip, and keeps it for as long as it sees it.
    near: bool = False  # That spot is near enough for a cross-read.
    hearsay: bool = False  # When it was last seen, the chip counted on another spot.
    score: int = 0
    came_back: bool = False  # After a miss. A chip that only passes over the spot does not.
    sure: bool = False
    hits: int = 0  # In a row, and since a rival appeared.
    contest: tuple[bool, ...] = ()  # The last scans since then: True for a miss.
    seen: int = 0  # The moment of the last hit.
    came_s: float = 0.0
    seen_s: float = 0.0
    unseen_s: float = 0.0  # From hit to hit, when it last came back.
    misses: int = 0  # In a row.
    first_miss_s: float = 0.0
    silent_s: float = 0.0  # From that miss to the last.
    late_misses: int = 0  # Once its time was up.
    covered: bool = False  # The whole stack fell silent at once, which is no fault of this chip's.

    @property
    def is_stray(self) -> bool:
        """A neighbour's chip. Had it moved, the neighbour would miss it."""
        return self.echo and self.near

    @property
    def may_return(self) -> bool:
        return self.late_misses < _LATE_MISSES or self.may_be_chance

    @property
    def seems_weak(self) -> bool:
        """A faint chip may be seen again and again, yet never often enough to count or to be rated."""
        return self.habits.suspect or (self.came_back and not self.sure)

    @property
    def may_be_chance(self) -> bool:
        return self.misses < self.habits.telling_misses and not (self.covered and self.habits.faint)

    def miss(self, now_s: float) -> None:
        self.first_miss_s = self.first_miss_s if self.misses else now_s
        self.misses, self.silent_s = self.misses + 1, now_s - self.first_miss_s
        self.hits *= self.habits.suspect  # Or a weak chip's clone would go unnoticed.
        self.late_misses += self.silent_s >= self.habits.patience_s


@dataclass(slots=True)
class SpotState:
    traces: dict[str, Trace] = field(default_factory=dict)
    absent: dict[str, Trace] = field(default_factory=dict)  # Lately gone, and not found on another spot.
    uids: frozenset[str] = frozenset()  # The chips that count.
    read: bool = False  # False until the first calm scan, and again after a fault.
    calm: bool = False  # No chip is in doubt.
    steady: bool = False  # None is, but weak ones that are silent as so often.
    warned: bool = False
    stirred: Instant | None = None  # When the present doubt began.
    changed: Instant = _LONG_AGO  # The first sign of the last change, not the scan that proved it.
    scans: list[int] = field(default_factory=list)  # When the last complete ones began.

    @property
    def may_return(self) -> set[str]:
        """Chips that no longer count, but may only have dropped out. Nobody is accused on their account."""
        return {uid for uid, trace in self.absent.items() if trace.may_return}


class Tracker:
    def __init__(self, spots: Collection[Spot], weak: Mapping[str, ChipRating] | None = None) -> None:
        self.states = {spot: SpotState() for spot in spots}
        self.reliability = Reliability(weak or {})
        self.moment = 0
        self.now_s = 0.0
        self.changed_s = 0.0
        self.clones: set[str] = set()
        self._homes: Mapping[str, Spot] = {}  # Of the locked chips.
        self.bleeds: set[tuple[Spot, Spot]] = set()  # The second keeps seeing locked chips of the first.
        self._claims: dict[str, dict[Spot, Trace]] = {}

    @property
    def scans_to_trust(self) -> int:
        return self.reliability.scans_to_trust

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
        touched, self.now_s, state.warned = {spot}, scan.ended_s, scan.warned
        for uid in scan.uids:
            self._hit(uid, state.traces.get(uid) or self._begin(spot, uid), scan.begun)
        if scan.complete:
            state.scans = [*state.scans[-15:], scan.begun]
            if state.absent:
                for trace in state.absent.values():
                    trace.miss(self.now_s)
                state.absent = {uid: t for uid, t in state.absent.items() if t.silent_s < _REMEMBERED_S}
        if state.calm and state.read and scan.uids == state.uids and len(state.traces) == len(state.uids):
            return []
        all_silent = state.uids.isdisjoint(scan.uids)
        for uid in list(state.traces):
            touched.update(self._claims[uid])
            if scan.complete and uid not in scan.uids:
                trace = state.traces[uid]
                trace.covered = all_silent and (trace.covered if trace.misses else len(state.uids) > 1)
                self._miss(spot, uid)
            if len(self._claims.get(uid, ())) > 1:
                self._find_clone(uid)
                self._judge_contest(uid)
        return [each for each in sorted(touched) if self._redraw(each)]

    def lose(self, spot: Spot) -> list[Spot]:
        """The spot cannot be read, so nothing is known of it. Gives the spots whose picture has changed."""
        state = self.states[spot]
        rivals, was_read = set(self.rivals(spot)), state.read
        for uid in list(state.traces):
            self._drop(spot, uid)
        self.states[spot] = SpotState()
        return [spot] * was_read + [each for each in sorted(rivals) if self._redraw(each)]

    def lock(self, homes: Mapping[str, Spot]) -> list[Spot]:
        """These chips belong on these spots, whichever other sees them too. Gives the spots that change."""
        self._homes, touched = homes, set[Spot]()
        for uid in homes.keys() & self._claims.keys():
            if self.is_tied(uid):
                self._judge_contest(uid)
                touched.update(self._claims[uid])
        return [each for each in sorted(touched) if self._redraw(each)]

    def expect(self, spot: Spot, uid: str) -> None:
        """The dealer or the record has a chip here. If the readers do not, it is given its time."""
        if spot in self.states and uid not in self.states[spot].traces and not self.lies_on(uid):
            self.states[spot].absent[uid] = Trace(self.reliability.of(uid), self.moment, sure=True)

    def needs_a_look(self, spot: Spot) -> bool:
        """Another scan at once would settle a doubt. Some take time instead, as a dropout does."""
        state = self.states[spot]
        if state.calm and not state.absent:
            return False
        for uid, trace in state.traces.items():
            unproven = not trace.sure or 0 < trace.misses < self.reliability.misses_to_gone
            unproven |= self.is_contested(uid) and not self.is_tied(uid)  # It may be a clone.
            if not trace.is_stray and (unproven or (trace.misses and trace.may_be_chance)):
                return True
        silent = (t for t in (*state.traces.values(), *state.absent.values()) if t.misses and not t.is_stray)
        return any(t.may_return and self.now_s - t.first_miss_s >= t.habits.patience_s for t in silent)

    def may_have_moved(self, spot: Spot) -> bool:
        """A locked chip shows here and on a second spot. Scans of both tell a move from a cross-read."""
        for uid in self.states[spot].traces:
            if len(claims := self._claims[uid]) == 1 or (home := self._homes.get(uid)) not in claims:
                continue
            if claims[home].misses or not all(trace.sure for trace in claims.values()):
                return True
        return False

    def rivals(self, spot: Spot) -> Iterator[Spot]:
        """The other spots that see one of this spot's chips."""
        return (other for uid in self.states[spot].traces for other in self._claims[uid] if other != spot)

    def is_contested(self, uid: str) -> bool:
        claims = self._claims[uid]
        if len(claims) == 1:
            return False
        if contenders := self._contenders(uid):
            return any(len(trace.contest) < _CONTEST_SCANS for trace in contenders.values())
        sure = [trace for trace in claims.values() if trace.sure and not trace.is_stray]
        return len(sure) > 1 and any(trace.hits < _STEADY_HITS for trace in sure)

    def is_tied(self, uid: str) -> bool:
        """Two neighbouring spots see it alike, and both count it."""
        return bool(self._contenders(uid))

    def lies_on(self, uid: str) -> list[Spot]:
        return [spot for spot in self._claims.get(uid, ()) if uid in self.states[spot].uids]

    def _begin(self, spot: Spot, uid: str) -> Trace:
        claims, state = self._claims.setdefault(uid, {}), self.states[spot]
        trace = state.absent.pop(uid, None)
        if trace is None or claims:
            trace = Trace(self.reliability.of(uid), 0)
        trace.since, trace.came_s, trace.contest = self.mark(), self.now_s, ()
        trace.unseen_s = self.now_s - trace.seen_s if trace.seen_s else 0
        if owners := {other: rival for other, rival in claims.items() if rival.sure and not rival.is_stray}:
            trace.near = min(abs(other.seat - spot.seat) for other in owners) < _CLONE_SEATS
            head_start = max(self.scans_since(spot, rival.since) for rival in owners.values())
            trace.echo = head_start >= _HEAD_START or not trace.near
        begins_contest = not (trace.echo or self._contenders(uid))
        for rival in claims.values():
            rival.hits, rival.contest = 0, () if begins_contest else rival.contest
        claims[spot] = state.traces[uid] = trace
        return trace

    def _hit(self, uid: str, trace: Trace, moment: int) -> None:
        claims = self._claims[uid]
        if len(claims) > 1:
            trace.contest = (*trace.contest, False)[-_CONTEST_SCANS:]
        # Where it is not known to lie, a miss says nothing of the chip.
        if trace.sure and (len(claims) == 1 or all(t.echo != (t is trace) for t in claims.values())):
            self.reliability.note_read(
                uid, trace.habits, 0 if trace.covered else trace.misses, trace.silent_s
            )
        trace.came_back |= bool(trace.misses)
        trace.score, trace.hits, trace.seen = trace.score + 1, trace.hits + 1, moment
        trace.seen_s, trace.misses, trace.silent_s, trace.covered = self.now_s, 0, 0.0, False
        trace.late_misses = 0
        trace.hearsay = trace.echo or (not trace.sure and any(rival.sure for rival in claims.values()))
        if not trace.sure and trace.score >= _SURE_SCORE:
            trace.sure = True
            for state in self.states.values():
                state.absent.pop(uid, None)

    def _miss(self, spot: Spot, uid: str) -> None:
        claims = self._claims[uid]
        trace = claims[spot]
        trace.miss(self.now_s)
        habits = trace.habits
        if not habits.faint and (trace.misses > 1 or len(claims) > 1):
            trace.score = max(trace.score - 1, 0)
        owners = [rival for rival in claims.values() if rival.sure and not rival.misses]
        if owners:
            trace.contest = (*trace.contest, True)[-_CONTEST_SCANS:]
        if owners and not trace.sure and (trace.near or not trace.echo):  # A cross-read.
            for owner in () if trace.echo else owners:
                owner.since = self.mark()  # Or else one miss on the chip's own spot would give it away.
            self._drop(spot, uid)
        elif trace.misses >= self.reliability.misses_to_gone:
            expected = habits.suspect and trace.may_return
            if owners or trace.hearsay:
                self._drop(spot, uid)
            elif trace.covered or not expected:  # Or else it counts on, so that the screen does not flicker.
                self._drop(spot, uid)
                self.states[spot].absent[uid] = trace

    def _drop(self, spot: Spot, uid: str) -> None:
        claims = self._claims[uid]
        del claims[spot], self.states[spot].traces[uid]
        if len(claims) < 2:
            self.clones.discard(uid)
        if not claims:
            del self._claims[uid]
        elif all(rival.echo for rival in claims.values()):
            heir = max(claims.values(), key=lambda rival: rival.score)
            if heir.near:  # What it saw may have been the chip on its old spot.
                heir.sure, heir.score = False, min(heir.score, _SURE_SCORE - 1)
            # From afar it can only have seen the chip itself, which is given its time if it falls silent.
            heir.echo, heir.hearsay = False, heir.near

    def _contenders(self, uid: str) -> dict[Spot, Trace]:
        """The neighbouring spots that count this chip, if there are several."""
        claims = {spot: trace for spot, trace in self._claims[uid].items() if trace.sure and not trace.echo}
        seats = [spot.seat for spot in claims]
        return claims if len(claims) > 1 and max(seats) - min(seats) < _CLONE_SEATS else {}

    def _judge_contest(self, uid: str) -> None:
        claims, home = self._claims[uid], self._homes.get(uid)
        contenders = self._contenders(uid)
        winner = home or next(
            (source for source, into in self.bleeds if {source, into} == contenders.keys()), None
        )
        fewest = min((sum(trace.contest) for trace in contenders.values()), default=0)
        for spot, trace in contenders.items():
            if spot != winner if winner in contenders else sum(trace.contest) >= fewest + _CONTEST_LEAD:
                trace.echo = trace.near = trace.hearsay = True
        if home and home in claims and not claims[home].misses:
            self.bleeds.update(
                (home, spot) for spot, trace in claims.items() if trace.sure and trace.is_stray
            )

    def _find_clone(self, uid: str) -> None:
        seats = [spot.seat for spot, trace in self._claims[uid].items() if trace.hits >= _STEADY_HITS]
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
        own = {uid: trace for uid, trace in state.traces.items() if not trace.is_stray}
        state.steady = not any(
            (trace.misses and not trace.habits.suspect) or not trace.sure or self.is_contested(uid)
            for uid, trace in own.items()
        )
        state.calm = state.steady and not any(trace.misses for trace in own.values())
        state.read = state.read or (state.calm and len(state.scans) >= self.scans_to_trust)
        if state.read and not before[0]:
            for uid in (uid for uid, home in self._homes.items() if home == spot):
                self.expect(spot, uid)
        changed = before != (state.read, state.uids)
        if changed or not state.calm:
            state.stirred = state.stirred or Instant(self.mark(), self.now_s)
            state.changed = state.stirred if changed else state.changed
        if state.calm:
            state.stirred = None
        if changed:
            self.changed_s = self.now_s
        return changed
