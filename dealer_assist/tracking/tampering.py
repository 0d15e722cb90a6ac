"""Chips that are added, removed, swapped or moved between the lock and the result."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from dealer_assist.poker.rankings import RANKINGS
from dealer_assist.table.format.causes import MovedFrom
from dealer_assist.table.format.events import ChipsChanged
from dealer_assist.table.format.records import Alert, AlertKind
from dealer_assist.table.format.stacks import Chip, Stack
from dealer_assist.table.readings import Observe, RaiseAlert, Reading
from dealer_assist.table.state import Table
from dealer_assist.tracking.picture import Picture, value_of
from dealer_assist.tracking.tracker import Spot, SpotState

_GRACE_S = 1.3  # For the moment in a change of chips when the spot holds both lots, or neither.
_PINCH_S = 3.0


@dataclass
class _Suspicion:
    since_s: float
    alert: RaiseAlert | None = None
    unless_back: set[str] = field(default_factory=set)  # It rests on chips that may only have dropped out.
    beside: set[str] | None = None  # The seat's other chips. Once they move, the dealer may have taken those.
    too_much_s: float = 0.0  # Since when the chips that answer have exceeded the lock.


class TamperWatch:
    """For one round."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self.suspects: dict[Spot, _Suspicion] = {}
        self._reported: dict[Spot, Reading] = {}
        self._overdue: dict[Spot, _Suspicion] = {}
        self._entered: dict[Spot, tuple[Stack, set[str] | None]] = {}  # With the chips then seen, if any.
        self._locks: dict[Spot, Stack] = {}
        self._removed: set[int] = set()  # By a correction. Their bets go back.
        self._paying: set[int] = set()
        self._locked_at: dict[str, Spot] = {}
        self._untouched: dict[Spot, Stack] = {}  # Pictures that were found equal to their locks.

    def follow(self, table: Table) -> None:
        picture, round_ = self._picture, table.round
        were_locked = self._removed | {spot.seat for spot in self._locks}
        self._removed = were_locked - set(round_.seats) if round_.stage else set()
        # Where a result has been shown, a change would pass for a payment or a take.
        paying = {*(round_.shown.nets if round_.shown else ()), *round_.shown_before, *round_.confirmed}
        for spot, lock in self._locks.items():
            if spot.seat in paying - self._paying and (silent := self._counting_on(spot, lock)):
                self.demand(spot, silent, self._chips_at(spot.seat))
        self._table, self._locks, self._untouched, self._paying = table, {}, {}, paying
        if round_.stage and not round_.result:
            self._locks = {picture.spot_of(stack.spot): stack for stack in round_.locked}
            staying = (
                (spot, lock) for spot, lock in self._locks.items() if not picture.is_collected(lock.bet)
            )
            self._locked_at = {chip.uid: spot for spot, lock in staying for chip in lock.chips}
            for spot, lock in self._locks.items():
                if lock.by_hand and (spot not in self._entered or self._entered[spot][0] != lock):
                    self._entered[spot] = lock, self._clearly_seen(spot)
            self._open = {picture.spot_of(bet) for bet in table.open_spots}
        suspects = self.suspects.items()
        self._overdue |= {spot: each for spot, each in suspects if each.alert and spot.seat in paying}
        self.suspects = {spot: each for spot, each in self.suspects.items() if self._is_closed(spot)}

    def demand(self, spot: Spot, chips: Iterable[Chip], beside: set[str] | None = None) -> None:
        """These locked chips are silent. They must show again, however soon the result does."""
        locks = (lock for lock in self._table.round.locked if self._picture.spot_of(lock.spot) == spot)
        lock = next((each for each in locks if not self._picture.is_collected(each.bet)), None)
        if lock and (unseen := [chip for chip in chips if chip in lock.chips]):
            alert = self._alert("chips_removed", lock, value_of(unseen))
            uids = {chip.uid for chip in unseen}
            self._overdue[spot] = _Suspicion(self._picture.tracker.now_s, alert, uids, beside)

    def look(self, spot: Spot, now_s: float) -> Iterator[Reading]:
        """After a scan of this spot."""
        if self._overdue:
            yield from self._look_back()
        stack = self._picture.stacks.get(spot)
        if not self._is_closed(spot) or (stack and self._untouched.get(spot) is stack):
            return
        finding = self._finding(spot, stack) if stack else None
        if stack is None or finding is None:
            if stack and _uids(stack) == _uids(self._lock_on(stack, spot)):
                yield from self._restored(spot, stack)
            self._reported.pop(spot, None)
        elif finding != self._reported.get(spot):
            if not self._stands(finding, spot, stack, now_s):
                return
            yield finding
            self._reported[spot] = finding
        self.suspects.pop(spot, None)

    def _restored(self, spot: Spot, stack: Stack) -> Iterator[Reading]:
        """Chips that were away for a while and came back unchanged were not being changed."""
        suspicion = self.suspects.get(spot)
        if suspicion and suspicion.alert and self._was_away(spot, suspicion):
            yield suspicion.alert
        self._untouched[spot] = stack

    def _stands(self, finding: Reading, spot: Spot, stack: Stack, now_s: float) -> bool:
        """Until it does, it is kept as a suspicion."""
        states, play = self._picture.tracker.states, Spot(spot.seat, "play")
        suspicion = self.suspects[spot] = self.suspects.get(spot) or _Suspicion(self._changed_s(spot))
        # A Play bet that is being taken back makes a fold of its seat.
        may_fold = play in self._open and play in states and not states[play].calm
        # Its time runs apart, since the doubt may have begun with a weak chip's dropout.
        too_much = self._holds_too_much(spot, stack)
        suspicion.too_much_s = (suspicion.too_much_s or now_s) if too_much else 0
        if may_fold or not (states[spot].calm or (too_much and now_s - suspicion.too_much_s >= _GRACE_S)):
            return False
        short = stack.amount < self._lock_on(stack, spot).amount and _is_a_loss(finding)
        suspicion.unless_back = states[spot].may_return if short else set()
        if suspicion.unless_back or now_s - suspicion.since_s < _GRACE_S:
            suspicion.alert = finding if isinstance(finding, RaiseAlert) else None
            return False
        return True

    def _changed_s(self, spot: Spot) -> float:
        """A moved chip passes for a cross-read at first. Its time runs from when only this spot saw it."""
        tracker, state = self._picture.tracker, self._picture.tracker.states[spot]
        times = [state.changed.at_s]
        for uid in state.uids - tracker.clones:
            home = self._locked_at.get(uid, spot)
            if home in tracker.states and (home, spot) not in tracker.bleeds and not self._may_go(home):
                times.append(max(tracker.states[home].changed.at_s, state.traces[uid].came_s))
        return min(times)

    def _holds_too_much(self, spot: Spot, stack: Stack) -> bool:
        """Even if its silent weak chips have gone."""
        state = self._picture.tracker.states[spot]
        if not state.steady:
            return False
        answering = (chip for chip in stack.chips if not state.traces[chip.uid].misses)
        return value_of(answering) > self._lock_on(stack, spot).amount

    def _counting_on(self, spot: Spot, lock: Stack) -> list[Chip]:
        """Weak chips that would have left the picture by now, were they sound."""
        tracker = self._picture.tracker
        traces = tracker.states[spot].traces if spot in tracker.states else {}
        silent = {uid for uid, trace in traces.items() if trace.misses >= tracker.reliability.misses_to_gone}
        stack = self._picture.stacks.get(spot)
        rest = (chip for chip in (stack.chips if stack else ()) if chip.uid not in silent)
        if value_of(chip for chip in rest if chip.status == "valid") == lock.amount:
            return []  # They went in a change.
        return [chip for chip in lock.chips if chip.uid in silent and not self._may_go(spot)]

    def _was_away(self, spot: Spot, suspicion: _Suspicion) -> bool:
        """Beside tall stacks, scans can be too far apart to tell a dropout from a pinch. That is reported."""
        state = self._picture.tracker.states[spot]
        back = (state.traces[uid] for uid in suspicion.unless_back & state.traces.keys())
        lasted = state.changed.at_s - suspicion.since_s >= _GRACE_S
        return lasted and all(trace.unseen_s >= _PINCH_S for trace in back)

    def _look_back(self) -> Iterator[Reading]:
        """At what was suspected when the result came, and at the chips that were demanded."""
        for spot, suspicion in list(self._overdue.items()):
            state, silent = self._picture.tracker.states[spot], suspicion.unless_back
            if suspicion.beside is not None:
                back = any(not trace.misses for uid, trace in state.traces.items() if uid in silent)
                if back or (suspicion.beside ^ self._chips_at(spot.seat)) - silent:
                    del self._overdue[spot]
                    continue
                if not all(each.steady for each in self._states_at(spot.seat)):
                    continue
            if silent & state.may_return or any(t.misses for uid, t in state.traces.items() if uid in silent):
                continue
            alert = suspicion.alert
            if alert and alert != self._reported.get(spot) and silent.isdisjoint(state.traces):
                yield alert
                self._reported[spot] = alert
            del self._overdue[spot]

    def _states_at(self, seat: int) -> list[SpotState]:
        states = self._picture.tracker.states
        return [states[spot] for spot in self._picture.spots_at(seat) if spot in states]

    def _chips_at(self, seat: int) -> set[str]:
        return {uid for state in self._states_at(seat) for uid in state.uids}

    def _is_closed(self, spot: Spot) -> bool:
        return bool(self._locks) and spot not in self._open and spot.seat not in self._paying | self._removed

    def _clearly_seen(self, spot: Spot) -> set[str] | None:
        stack, state = self._picture.stacks.get(spot), self._picture.tracker.states.get(spot)
        return _uids(stack) if stack and state and state.calm else None

    def _lock_on(self, stack: Stack, spot: Spot) -> Stack:
        """Of a collected bet, only what has not been taken yet: no other chip may take its place."""
        lock = self._locks.get(spot) or Stack(seat=stack.seat, bet=stack.bet, amount=0)
        if not self._picture.is_collected(lock.bet):
            return lock
        lying = _uids(stack)
        left = tuple(chip for chip in lock.chips if chip.uid in lying)
        unread = max(lock.amount - value_of(lock.chips), 0)
        return lock.model_copy(update={"chips": left, "amount": value_of(left) + unread})

    def _finding(self, spot: Spot, stack: Stack) -> Reading | None:
        lock = self._lock_on(stack, spot)
        before, now = _uids(lock), _uids(stack)
        new = [chip for chip in stack.chips if chip.uid not in before]
        gone = [chip for chip in lock.chips if chip.uid not in now]
        if moved := [chip for chip in new if self._is_from_another_bet(chip.uid, spot)]:
            if self._are_stacked_to_go(new, spot):
                return None
            source = self._locks[self._locked_at[moved[0].uid]]
            cause = MovedFrom(seat=source.seat, bet=source.bet)
            return self._alert("chips_moved", stack, value_of(moved), cause)
        # The two differ for a bet entered by hand, as when a tag is dead.
        least, most = sorted((lock.amount, value_of(lock.chips)))
        valid = all(chip.status == "valid" for chip in new)
        if new and gone and not (valid and least <= stack.amount <= most):
            return self._alert("chips_swapped", stack, stack.amount - lock.amount)
        if stack.amount > most or not valid:
            return self._alert("chips_added", stack, max(stack.amount - most, 0), chips=new)
        # A dead tag leaves room under the amount, which must not hide a chip that is added later.
        _, seen = self._entered.get(spot, (lock, None))
        if seen is not None and now > seen and (stack.amount < lock.amount or seen):
            return self._alert("chips_added", stack, value_of(chip for chip in new if chip.uid not in seen))
        if stack.amount < least:
            # Chips that turn up on another closed spot are reported there.
            lies_on = self._picture.tracker.lies_on
            lost = value_of(chip for chip in gone if not any(map(self._is_closed, lies_on(chip.uid))))
            missing, unsure = min(lost, least - stack.amount), self._picture.tracker.states[spot].warned
            return (
                self._alert("chips_removed", stack, missing)
                if missing and not (unsure or self._may_go(spot))
                else None
            )
        if new and gone and stack.amount == lock.amount:
            return Observe(event=ChipsChanged(stack=lock.model_copy(update={"chips": stack.chips})))
        return None

    def _are_stacked_to_go(self, chips: list[Chip], spot: Spot) -> bool:
        """A fold's lost bets, on one of its main bets."""
        spots = (spot, *(self._locked_at.get(chip.uid) for chip in chips))
        lost = all(each and each.seat == spot.seat and self._may_go(each) for each in spots)
        return lost and self._table.game.bet_on[spot.name].role != "side"

    def _is_from_another_bet(self, uid: str, spot: Spot) -> bool:
        source = self._locked_at.get(uid, spot)
        return source != spot and uid not in self._picture.tracker.clones

    def _may_go(self, spot: Spot) -> bool:
        """A fold's lost bets are taken at once, and Antes that push go back before anything is paid."""
        table, game = self._table, self._table.game
        play = Spot(spot.seat, "play")
        if table.last_street and play in self._open:
            seen = self._picture.stacks.get(play)
            folds = seen is None or not seen.chips
        else:
            folds = spot.seat in table.folded
        if folds:
            return not table.rules.outlasts_a_fold(game.bet_on[spot.name])
        if spot.name != "ante" or not table.showdown:
            return False
        places = game.layout.board_places + game.layout.house_places
        cards = [card for place in places if (card := table.round.cards.get(place))]
        # The dealer sees the house's hand before its cards have been entered.
        qualifies = len(cards) == len(places) and game.qualifies(RANKINGS[game.ranking].best(cards))
        return not qualifies and game.bet_on["ante"].unqualified == "push"

    def _alert(
        self,
        kind: AlertKind,
        stack: Stack,
        amount: int,
        cause: MovedFrom | None = None,
        chips: Iterable[Chip] = (),
    ) -> RaiseAlert:
        number = self._table.round.number
        alert = Alert(kind=kind, round=number, seat=stack.seat, bet=stack.bet, amount=amount, cause=cause)
        return RaiseAlert(alert=alert.model_copy(update={"chips": tuple(sorted(chip.uid for chip in chips))}))


def _is_a_loss(finding: Reading) -> bool:
    return isinstance(finding, RaiseAlert) and finding.alert.kind in ("chips_removed", "chips_swapped")


def _uids(stack: Stack) -> set[str]:
    return {chip.uid for chip in stack.chips}
