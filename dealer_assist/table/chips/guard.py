"""Chips that are added, removed, swapped or moved between the lock and the result."""

from collections.abc import Iterator
from dataclasses import dataclass

from dealer_assist.games.game import Situation
from dealer_assist.poker import best_hand
from dealer_assist.table.chips.picture import Picture, value_of
from dealer_assist.table.chips.tracker import Place
from dealer_assist.table.deal_plan import BOARD, HOUSE
from dealer_assist.table.events import ChipsChanged
from dealer_assist.table.readings import Observe, RaiseAlert, Reading
from dealer_assist.table.records import Alert, AlertKind
from dealer_assist.table.stacks import Stack
from dealer_assist.table.state import Table

_GRACE_S = 1.3  # For the moment in a change of chips when the spot holds both lots, or neither.


@dataclass
class _Suspicion:
    since_s: float
    alert: RaiseAlert | None = None


class Guard:
    """For one round."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self.suspects: dict[Place, _Suspicion] = {}
        self._reported: dict[Place, Reading] = {}
        self._overdue: list[RaiseAlert] = []
        self._entered: dict[Place, tuple[Stack, set[str] | None]] = {}  # With the chips then seen, if any.
        self._locks: dict[Place, Stack] = {}
        self._locked_at: dict[str, Place] = {}
        self._untouched: dict[Place, Stack] = {}  # Pictures that were found equal to their locks.

    def follow(self, table: Table) -> None:
        picture, round_ = self._picture, table.round
        self._table, self._locks, self._untouched = table, {}, {}
        if round_.stage and not round_.result and not round_.confirmed:
            self._locks = {picture.place_of(stack.spot): stack for stack in round_.locked}
            self._locked_at = {
                chip.uid: place for place, stack in self._locks.items() for chip in stack.chips
            }
            for place, lock in self._locks.items():
                if lock.by_hand and (place not in self._entered or self._entered[place][0] != lock):
                    self._entered[place] = lock, self._clearly_seen(place)
            self._open = {picture.place_of(spot) for spot in table.open_spots}
        elif round_.result:
            # From now on it would pass for a payment or a take.
            self._overdue += (each.alert for each in self.suspects.values() if each.alert)
        self.suspects = {place: each for place, each in self.suspects.items() if self._is_closed(place)}

    def look(self, place: Place, now_s: float) -> Iterator[Reading]:
        """After a scan of this spot."""
        while self._overdue:
            yield self._overdue[0]
            del self._overdue[0]
        stack = self._picture.stacks.get(place)
        if not self._is_closed(place) or (stack and self._untouched.get(place) is stack):
            return
        spots, play = self._picture.tracker.spots, Place(place.seat, "play")
        finding = self._finding(place, stack) if stack else None
        suspicion, changed_s = self.suspects.get(place), spots[place].changed.at_s
        if finding is None:
            # Chips that were away for a while and came back unchanged were not being changed.
            restored = stack is not None and _uids(stack) == _uids(self._lock_on(stack, place))
            if restored and suspicion and suspicion.alert and changed_s - suspicion.since_s >= _GRACE_S:
                yield suspicion.alert
            if restored and stack:
                self._untouched[place] = stack
            self._reported.pop(place, None)
        elif finding != self._reported.get(place):
            suspicion = self.suspects.setdefault(place, _Suspicion(changed_s))
            # A Play bet that is being taken back makes a fold of its seat.
            if not spots[place].calm or (play in self._open and play in spots and not spots[play].calm):
                return
            if now_s - suspicion.since_s < _GRACE_S:
                suspicion.alert = finding if isinstance(finding, RaiseAlert) else None
                return
            yield finding
            self._reported[place] = finding
        self.suspects.pop(place, None)

    def _is_closed(self, place: Place) -> bool:
        return bool(self._locks) and place not in self._open

    def _clearly_seen(self, place: Place) -> set[str] | None:
        stack, spot = self._picture.stacks.get(place), self._picture.tracker.spots.get(place)
        return _uids(stack) if stack and spot and spot.calm else None

    def _lock_on(self, stack: Stack, place: Place) -> Stack:
        return self._locks.get(place) or Stack(seat=stack.seat, bet=stack.bet, amount=0)

    def _finding(self, place: Place, stack: Stack) -> Reading | None:
        lock = self._lock_on(stack, place)
        before, now = _uids(lock), _uids(stack)
        new = [chip for chip in stack.chips if chip.uid not in before]
        gone = [chip for chip in lock.chips if chip.uid not in now]
        if moved := [chip for chip in new if self._is_from_another_bet(chip.uid, place)]:
            source = self._locks[self._locked_at[moved[0].uid]]
            detail = f"from seat {source.seat} {self._table.rules.label(source.bet)}"
            return self._alert("chips_moved", stack, value_of(moved), detail)
        # The two differ for a bet entered by hand, as when a tag is dead.
        least, most = sorted((lock.amount, value_of(lock.chips)))
        valid = all(chip.status == "valid" for chip in new)
        if new and gone and not (valid and least <= stack.amount <= most):
            return self._alert("chips_swapped", stack, stack.amount - lock.amount)
        if stack.amount > most or not valid:
            return self._alert("chips_added", stack, max(stack.amount - most, 0))
        # A dead tag leaves room under the amount, which must not hide a chip that is added later.
        _, seen = self._entered.get(place, (lock, None))
        if seen is not None and now > seen and (stack.amount < lock.amount or seen):
            return self._alert("chips_added", stack, value_of(chip for chip in new if chip.uid not in seen))
        if stack.amount < least:
            # Chips that turn up on another closed spot are reported there.
            lies_on = self._picture.tracker.lies_on
            lost = value_of(chip for chip in gone if not any(map(self._is_closed, lies_on(chip.uid))))
            missing = min(lost, least - stack.amount)
            return (
                self._alert("chips_removed", stack, missing) if missing and not self._may_go(place) else None
            )
        if new and gone and stack.amount == lock.amount:
            return Observe(event=ChipsChanged(stack=lock.model_copy(update={"chips": stack.chips})))
        return None

    def _is_from_another_bet(self, uid: str, place: Place) -> bool:
        source = self._locked_at.get(uid, place)
        return source != place and uid not in self._picture.tracker.clones

    def _may_go(self, place: Place) -> bool:
        """A fold's lost bets are taken at once, and Antes that push go back before anything is paid."""
        table, game = self._table, self._table.game
        play = Place(place.seat, "play")
        if table.last_street and play in self._open:
            seen = self._picture.stacks.get(play)
            folds = seen is None or not seen.chips
        else:
            folds = place.seat in table.folded
        if folds:
            return place.spot != "side" or table.rules.side_bet_on_fold == "take"
        if place.spot != "ante" or not table.showdown:
            return False
        cards = [card for at in (*BOARD, *HOUSE) if (card := table.round.cards.get(at))]
        # The dealer sees the house's hand before its cards have been entered.
        qualifies = len(cards) == len(BOARD + HOUSE) and game.qualifies(best_hand(cards))
        return game.main_bets[game.ante](Situation("higher", qualifies, None)).action == "push"

    def _alert(self, kind: AlertKind, stack: Stack, amount: int, detail: str = "") -> RaiseAlert:
        number = self._table.round.number
        alert = Alert(kind=kind, round=number, seat=stack.seat, bet=stack.bet, amount=amount, detail=detail)
        return RaiseAlert(alert=alert)


def _uids(stack: Stack) -> set[str]:
    return {chip.uid for chip in stack.chips}
