"""When the scans since the tap are enough to lock the bets."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from dealer_assist.table.format.stacks import Problem
from dealer_assist.table.readings import ChipsCounted
from dealer_assist.table.round.bet_checks import open_bets
from dealer_assist.table.round.chip_questions import unasked, with_amounts
from dealer_assist.table.state import Table
from dealer_assist.tracking.picture import Picture, value_of
from dealer_assist.tracking.tracker import Spot

_MAX_SCANS = 30  # Of one spot. If it is still in doubt then, the dealer enters its bet.
_MAX_WAITS = 100  # Further ones, while a chip that has fallen silent is given its time.


class Closing:
    def __init__(self, table: Table, picture: Picture, round_begun: int) -> None:
        self._picture, self._round_begun = picture, round_begun
        self._tracker = tracker = picture.tracker
        self._since = tracker.mark()
        self._locked = {chip.uid for stack in table.round.locked for chip in stack.chips}
        self._answered = {chip.uid for answer in table.round.answers for chip in answer.chips}
        self._tries: Counter[Spot] = Counter()
        self._waits: Counter[Spot] = Counter()
        self.spots = [picture.spot_of(bet) for bet in table.open_spots]
        # One scan does for the Blind, where a missed chip shows, and for a Play spot before the deal.
        self._needs = {
            spot: 1 if not table.round.stage and spot.name in ("blind", "play") else tracker.scans_to_trust
            for spot in self.spots
            if spot in tracker.states
        }
        times = max(table.street.multiples) if table.street else 0
        self._largest = {s.seat: s.amount * times for s in table.round.locked if s.bet == table.game.ante}
        self._unsure = set(self._needs)
        self.awaited = set(self._needs)

    def tried(self, spot: Spot) -> None:
        state = self._tracker.states[spot]
        silent = state.may_return or any(t.misses and t.habits.suspect for t in state.traces.values())
        (self._waits if silent and self._waits[spot] < _MAX_WAITS else self._tries)[spot] += 1
        self._review((spot, *self._tracker.rivals(spot)))

    def count(self, table: Table, failed: Collection[Spot]) -> ChipsCounted | None:
        """None while scans are awaited."""
        if self._awaits_scans(failed) or self._awaits_scans(failed, review=True):
            return None
        seen = self._picture.stacks
        stacks = tuple(seen[spot] for spot in self.spots if spot in seen and spot not in self._unsure)
        if doubts := unasked(table, self._doubts()):
            return ChipsCounted(stacks=stacks, doubts=doubts)
        # The dealer is not troubled with a problem that one more look would dispel.
        troubled = {problem.seat for problem in open_bets(table, stacks).problems}
        closer_look = self._tracker.scans_to_trust + 1
        self._needs |= {spot: closer_look for spot in self._needs if spot.seat in troubled}
        return None if troubled and self._awaits_scans(failed, review=True) else ChipsCounted(stacks=stacks)

    def _doubts(self) -> Iterator[Problem]:
        """A weak chip that was here just now, a chip that two spots see alike, or a poor antenna's list."""
        tracker, picture = self._tracker, self._picture
        for spot in self._needs:
            state, stack = tracker.states[spot], picture.stacks.get(spot)
            if stack is None or spot in self._unsure:
                continue
            # What the last round left on the felt is expected to go.
            silent = (uid for uid, t in state.absent.items() if t.seems_weak and t.since > self._round_begun)
            uids = {*silent, *filter(tracker.is_tied, state.uids)} - self._answered
            chips = tuple(chip for chip in map(picture.chip, sorted(uids)) if chip.value)
            if chips or state.warned:
                doubt = Problem(kind="chip_in_doubt", seat=stack.seat, bet=stack.bet, chips=chips)
                yield with_amounts(doubt, value_of(chip for chip in stack.chips if chip.uid not in uids))

    def _review(self, spots: Iterable[Spot]) -> None:
        for spot in spots:
            if spot in self._needs:
                (self._unsure.discard if self._is_sure(spot) else self._unsure.add)(spot)

    def _awaits_scans(self, failed: Collection[Spot], review: bool = False) -> bool:
        self._review(self._needs if review else ())
        awaited = {
            spot for spot in self._unsure if spot not in failed and self._tries.get(spot, 0) < _MAX_SCANS
        }
        states = self._tracker.states
        rivals = (rival for spot in awaited if not states[spot].calm for rival in self._tracker.rivals(spot))
        owners = (owner for spot in awaited for owner in self._unheard_owners(spot))
        self.awaited = {*awaited, *(rival for rival in rivals if not states[rival].calm), *owners}
        return bool(awaited)

    def _is_full(self, spot: Spot) -> bool:
        """A Play bet of the largest size: any chip more would be handed back."""
        stack = self._picture.stacks.get(spot)
        return stack is not None and stack.amount == self._largest.get(spot.seat)

    def _is_sure(self, spot: Spot) -> bool:
        tracker, state = self._tracker, self._tracker.states[spot]
        needs = 1 if self._is_full(spot) else self._needs[spot]
        if not state.read or tracker.scans_since(spot, self._since) < needs:
            return False
        for uid, trace in state.traces.items():
            if trace.is_stray or (uid in self._answered and not tracker.is_contested(uid)):
                continue
            # The union of the fresh scans: one hit since the tap proves a known chip.
            unproven = uid in state.uids and trace.seen < self._since
            if unproven or not trace.sure or tracker.is_contested(uid):
                return False
        return state.may_return <= self._answered and not any(self._unheard_owners(spot))

    def _unheard_owners(self, spot: Spot) -> Iterator[Spot]:
        """Neighbours whose chip this spot sees, and that have not seen it themselves since the tap."""
        tracker = self._tracker
        for uid, trace in tracker.states[spot].traces.items():
            if trace.is_stray and not (trace.score == 1 and uid in self._locked):
                yield from (
                    each
                    for each in tracker.lies_on(uid)
                    if tracker.states[each].traces[uid].seen < self._since
                )
