"""When the scans since the tap are enough to lock the bets."""

from collections import Counter
from collections.abc import Collection, Iterable

from dealer_assist.table.bet_checks import open_bets
from dealer_assist.table.chips.picture import Picture
from dealer_assist.table.chips.tracker import Place
from dealer_assist.table.readings import ChipsCounted
from dealer_assist.table.state import Table

_MAX_SCANS = 30  # Of one spot. If it is still in doubt then, the dealer is asked.


class Closing:
    def __init__(self, table: Table, picture: Picture) -> None:
        self._picture = picture
        self._tracker = tracker = picture.tracker
        self._since = tracker.mark()
        self._locked = {chip.uid for stack in table.round.locked for chip in stack.chips}
        self._tries: Counter[Place] = Counter()
        self.places = [picture.place_of(spot) for spot in table.open_spots]
        # One scan does for the Blind, where a missed chip shows, and for a Play spot before the deal.
        self._needs = {
            place: 1 if not table.round.stage and place.spot in ("blind", "play") else tracker.scans_to_trust
            for place in self.places
            if place in tracker.spots
        }
        times = max(table.street.multiples) if table.street else 0
        self._largest = {s.seat: s.amount * times for s in table.round.locked if s.bet == table.game.ante}
        self._unsure = set(self._needs)
        self.awaited = set(self._needs)

    def tried(self, place: Place) -> None:
        self._tries[place] += 1
        self._review((place, *self._tracker.rivals(place)))

    def count(self, table: Table, failed: Collection[Place]) -> ChipsCounted | None:
        """None while scans are awaited."""
        if self._awaits_scans(failed) or self._awaits_scans(failed, review=True):
            return None
        seen = self._picture.stacks
        stacks = tuple(seen[place] for place in self.places if place in seen and place not in self._unsure)
        # The dealer is not troubled with a problem that one more look would dispel.
        troubled = {problem.seat for problem in open_bets(table, stacks).problems}
        closer_look = self._tracker.scans_to_trust + 1
        self._needs |= {place: closer_look for place in self._needs if place.seat in troubled}
        return None if troubled and self._awaits_scans(failed, review=True) else ChipsCounted(stacks=stacks)

    def _review(self, places: Iterable[Place]) -> None:
        for place in places:
            if place in self._needs:
                (self._unsure.discard if self._is_sure(place) else self._unsure.add)(place)

    def _awaits_scans(self, failed: Collection[Place], review: bool = False) -> bool:
        self._review(self._needs if review else ())
        awaited = {
            place for place in self._unsure if place not in failed and self._tries.get(place, 0) < _MAX_SCANS
        }
        spots = self._tracker.spots
        rivals = (
            rival for place in awaited if not spots[place].calm for rival in self._tracker.rivals(place)
        )
        self.awaited = awaited | {rival for rival in rivals if not spots[rival].calm}
        return bool(awaited)

    def _is_full(self, place: Place) -> bool:
        """A Play bet of the largest size: any chip more would be handed back."""
        stack = self._picture.stacks.get(place)
        return stack is not None and stack.amount == self._largest.get(place.seat)

    def _is_sure(self, place: Place) -> bool:
        tracker, spot = self._tracker, self._tracker.spots[place]
        needs = 1 if self._is_full(place) else self._needs[place]
        if not spot.read or tracker.scans_since(place, self._since) < needs:
            return False
        for uid, trace in spot.traces.items():
            if trace.sure:
                # The union of the fresh scans: one hit since the tap proves a known chip.
                if (uid in spot.uids and trace.seen < self._since) or tracker.is_contested(uid):
                    return False
            elif not (trace.is_stray and uid in self._locked):
                return False
        return True
