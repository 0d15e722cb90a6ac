"""The one door to chip tracking: scans go in, and readings for the engine come out."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set

from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.records import Alert, AlertKind
from dealer_assist.table.format.registries import ChipRating, RegistryChange
from dealer_assist.table.format.stacks import Chip, ChipAnswer, PayoutCheck, Stack
from dealer_assist.table.readings import Observe, PayoutsSeen, RaiseAlert, Reading
from dealer_assist.table.state import Table
from dealer_assist.tracking.closing import Closing
from dealer_assist.tracking.payouts import PayoutWatch
from dealer_assist.tracking.picture import Picture, value_of
from dealer_assist.tracking.tampering import TamperWatch
from dealer_assist.tracking.tracker import Scan, Spot, Tracker

# How much more often than a quiet spot each is scanned.
_AWAITED, _IN_DOUBT, _WATCHED, _IN_HAND, _OPEN, _QUIET = 1000, 24, 5, 3, 2, 1
_SEARCH_SCANS = 12
_SHORT_STACK = 4
_LULL_S = 3.0


class Lookout:
    def __init__(
        self,
        spots: Collection[Spot],
        chip: Callable[[str], Chip],
        table: Table,
        weak: Mapping[str, ChipRating] | None = None,
    ) -> None:
        self._tracker = Tracker(spots, weak)
        self._chip = chip
        self._failed: set[Spot] = set()
        self._unguarded: list[Spot] = []
        self._closing: Closing | None = None
        self._payouts: PayoutWatch | None = None
        self._picture = Picture(self._tracker, table.game, chip)
        self._begin_round()
        self._table = table
        self._follow_round()

    @property
    def felt(self) -> tuple[Stack, ...]:
        return self._picture.felt

    @property
    def moment(self) -> int:
        """For `Scan.begun`."""
        return self._tracker.moment

    def follow(self, table: Table) -> None:
        """To be called with every state of the table."""
        before, self._table = self._table, table
        if table is before:
            return
        if table.game is not self._picture.game:
            # A spot that is no longer scanned would keep its last chips for good.
            for spot in [spot for spot in self._tracker.states if spot.name not in table.game.bet_on]:
                self._tracker.lose(spot)
            # Nothing is wrong with a spot that the last game did not use, so the dealer is not told of it.
            due = (
                spot for spot in self._tracker.states if not self.is_played(spot) or spot in self._picture.due
            )
            self._picture = Picture(self._tracker, table.game, self._chip, set(due) - self._failed)
        if table.game is not before.game or table.round.number != before.round.number:
            self._begin_round()
        elif table.round.stage != before.round.stage:
            self._closing = None
        if table.round is not before.round:
            self._follow_round()
        if table.round.number == before.round.number and not table.round.answers:
            for answer in (answer for answer in before.round.answers if answer.there):
                self._look_for(answer)

    def revalue(self) -> None:
        """The registry has changed."""
        self._picture.redraw(self._picture.bets)
        self._vetted.clear()
        # A chip that was freed is flagged anew if it is blocked again.
        self._flagged.difference_update(
            [("blocked_chip", uid) for _, uid in self._flagged if self._chip(uid).status != "blocked"]
        )

    def is_played(self, spot: Spot) -> bool:
        """Otherwise it is there for another of the table's games."""
        return spot in self._picture.bets

    def urgency(self, spot: Spot) -> int:
        """The spot's share of its reader's time."""
        if not self.is_played(spot):
            return 0
        if spot in self._failed:
            return _QUIET
        state = self._tracker.states[spot]
        if spot in self.awaited:
            return _AWAITED * (_IN_HAND if self._payouts and not state.calm else 1)
        if self._tracker.needs_a_look(spot):
            # A tall stack is slow to scan and nearly always has a chip missed. It must not starve the rest.
            return max(_IN_DOUBT * _SHORT_STACK // max(len(state.uids), _SHORT_STACK), _IN_HAND)
        if not state.calm or self._tracker.may_have_moved(spot) or self._may_hide_a_chip(spot):
            return _WATCHED
        paying = self._payouts and spot.seat in self._payouts.in_hand
        if paying or spot in self._tampering.suspects:
            return _IN_HAND
        return _OPEN if spot in self._deciding else _QUIET

    @property
    def awaited(self) -> Set[Spot]:
        """The spots whose scans the dealer is waiting for."""
        waiting = self._closing or self._payouts
        return waiting.awaited if waiting else frozenset()

    def is_idle(self, spot: Spot, now_s: float) -> bool:
        """Between rounds, with no chip moving: the reader can take its time."""
        still = now_s - self._tracker.changed_s >= _LULL_S and self._tracker.states[spot].calm
        return still and not self._table.round.begun

    def chips_on(self, spot: Spot) -> Set[str]:
        return self._tracker.states[spot].uids

    def see(self, spot: Spot, scan: Scan) -> None:
        if self.is_played(spot) and (changed := self._tracker.see(spot, scan)):
            self._picture.redraw(changed)
            self._unguarded = [other for other in changed if other != spot]

    def set_readable(self, spot: Spot, readable: bool) -> None:
        """Nobody waits for a spot that cannot be read, and nothing is known of it."""
        if readable:
            self._failed.discard(spot)
        else:
            self._failed.add(spot)
            changed = self._tracker.lose(spot) + [spot] * (spot in self._picture.due)
            self._picture.due.discard(spot)
            if changed:
                self._picture.redraw(changed)

    def readings(self, spot: Spot, now_s: float) -> Iterator[Reading]:
        """After each try at a spot. A reading counts as stored once the next is asked for."""
        stack = self._picture.stacks.get(spot)
        if stack and stack.chips and self._tracker.states[spot].calm:
            yield from self._vet(spot, stack)
        yield from self._tampering.look(spot, now_s)
        while self._unguarded:  # A chip that has moved changes the spot it went to as well.
            yield from self._tampering.look(self._unguarded.pop(), now_s)
        yield from self._ratings()
        if self._closing:
            self._closing.tried(spot)
            if counted := self._closing.count(self._table, self._failed):
                yield counted
        elif self._payouts and (check := self._payouts.look(spot.seat, now_s)):
            yield PayoutsSeen(checks=(check,))

    def judge(self, seats: Iterable[int]) -> tuple[list[PayoutCheck], list[int]]:
        """The verdicts for a confirm, and the seats that must be scanned again first."""
        return self._payouts.judge(seats) if self._payouts else ([], [])

    def _may_hide_a_chip(self, spot: Spot) -> bool:
        """A bet has just come to its seat. After the lock, the scans are needed for guarding instead."""
        tracker = self._tracker
        if self._table.round.stage or spot.name == "play" or not tracker.reliability.knows_weak_chips:
            return False
        paired = spot.name in ("ante", "blind") and "blind" in self._picture.game.bet_on
        if paired and tracker.states[spot].uids:  # A chip that is missed on one shows on the other.
            return False
        states = (tracker.states.get(each) for each in self._picture.spots_at(spot.seat))
        came = max((state.changed.moment for state in states if state and state.uids), default=0)
        return came > 0 and tracker.scans_since(spot, came) < _SEARCH_SCANS

    def _begin_round(self) -> None:
        self._begun = self._tracker.mark()
        self._tracker.bleeds.clear()
        self._tampering = TamperWatch(self._picture)
        self._closing = self._payouts = None
        self._vetted: dict[Spot, Stack] = {}
        self._flagged: set[tuple[AlertKind, str]] = set()

    def _follow_round(self) -> None:
        table, round_, picture = self._table, self._table.round, self._picture
        staying = (stack for stack in round_.locked if not (round_.shown and picture.is_collected(stack.bet)))
        homes = {chip.uid: picture.spot_of(stack.spot) for stack in staying for chip in stack.chips}
        if changed := self._tracker.lock(homes):
            picture.redraw(changed)
        self._tampering.follow(table)
        # Before the deal, a chip that is missed would show on the Blind, and has no place on Play.
        spots = map(picture.spot_of, table.open_spots)
        self._deciding = {spot for spot in spots if round_.stage or spot.name not in ("blind", "play")}
        self._closing = (
            (self._closing or Closing(table, picture, self._begun)) if table.phase == "closing" else None
        )
        if round_.shown and table.is_paying:
            self._payouts = self._payouts or PayoutWatch(picture)
            self._payouts.follow(table, round_.shown)
        else:
            self._payouts = None

    def _look_for(self, answer: ChipAnswer) -> None:
        """The dealer's word has served its turn. Now the chips must show, or be asked about again."""
        spot = self._picture.spot_of(answer.spot)
        for chip in answer.chips:
            self._tracker.expect(spot, chip.uid)
        self._tampering.demand(spot, answer.chips)

    def _ratings(self) -> Iterator[Reading]:
        news = self._tracker.reliability.news
        for uid, rating in list(news.items()):
            change: RegistryChange = "found weak" if rating else "found sound"
            yield Observe(
                event=RegistryChanged(registry="chips", change=change, subjects=(uid,), rating=rating)
            )
            del news[uid]

    def _vet(self, spot: Spot, stack: Stack) -> Iterator[Reading]:
        """Each bad chip is flagged once in a round."""
        clones = self._tracker.clones
        if self._vetted.get(spot) is stack and not clones:
            return
        bad: dict[AlertKind, list[Chip]] = {
            "unknown_chip": [chip for chip in stack.chips if chip.status == "unknown"],
            "blocked_chip": [chip for chip in stack.chips if chip.status == "blocked"],
            "cloned_chip": [chip for chip in stack.chips if chip.uid in clones],
        }
        for kind, chips in bad.items():
            if new := [chip for chip in chips if (kind, chip.uid) not in self._flagged]:
                number, uids = self._table.round.number, tuple(chip.uid for chip in new)
                yield RaiseAlert(
                    alert=Alert(
                        kind=kind,
                        round=number,
                        seat=stack.seat,
                        bet=stack.bet,
                        amount=value_of(new),
                        chips=uids,
                    )
                )
                self._flagged.update((kind, chip.uid) for chip in new)
        self._vetted[spot] = stack
