"""What one seat's chips say about its settlement. A seat is judged by the value on all its spots."""

from collections.abc import Iterable

from dealer_assist.games.results import SeatResult
from dealer_assist.table.format.stacks import PayoutCheck, PayoutVerdict, Stack
from dealer_assist.table.state import Table
from dealer_assist.tracking.picture import Picture, value_of
from dealer_assist.tracking.tracker import Instant

_REST_S = 2.0  # Longer than the pause between the stages of one payout.
_SEARCH_SCANS = 8  # Before a seat is called one chip short, at a table with weak chips.


class SeatPayout:
    def __init__(self, result: SeatResult, table: Table, picture: Picture, begun: int) -> None:
        round_, self._denominations = table.round, table.settings.denominations
        self.seat = result.seat
        self.spots = picture.spots_at(self.seat)
        self.check: PayoutCheck | None = None  # As the chips lay at the last calm look.
        self.touched = False  # The dealer has paid or taken something.
        self.rested = False
        self.fresh = False  # Every spot was scanned after the last change on any of them.
        self.result = result
        self._picture = picture
        own = (stack for stack in round_.locked if stack.seat == self.seat)
        self._locked = {stack.bet: stack for stack in own if not picture.is_collected(stack.bet)}
        self._stakes = {chip.uid for stack in self._locked.values() for chip in stack.chips}
        # Whatever was here before the result is no payment, even if it is not on the record.
        self._stakes.update(
            chip.uid for stack in picture.felt if stack.seat == self.seat for chip in stack.chips
        )
        self._lost = {bet.bet for bet in result.bets if bet.action == "take" and not bet.collected}
        # Where no stake stays, and what is paid there all the same: a bonus, envy or a fixed prize.
        self._cleared = {bet.bet: bet.paid for bet in result.bets if bet.taken}
        self._was_unread = False
        self._pushed_back = {
            bet.bet
            for bet in result.bets
            if (bet.bet, bet.action, bet.because) == (picture.game.ante, "push", "not_qualified")
        }
        self._has_dead_tag = any(stack.amount != value_of(stack.chips) for stack in self._locked.values())
        self._corrected = self.seat in round_.confirmed  # Only a difference is paid.
        self.begun = begun  # The moment at which its result was shown.
        self._waited_from_s = picture.tracker.now_s
        self._paid: set[str] = set()  # Every chip seen here that is no stake, if only once.
        self._echoes: set[str] = set()
        self._maybe_taken: set[str] = set()  # Stakes that have only just gone.
        self._checked: Instant | None = None  # The last change that `check` knows of.
        self._moved_on: int | None = None
        self._once_right = False  # And wrong since.
        # What the record says outlives a restart.
        recorded = round_.checks.get(self.seat)
        self._picked_up = recorded is not None and recorded.verdict == "right"
        self._was_right = self._picked_up
        self._left_right = self._picked_up  # Still right after the dealer had moved on.
        self._was_wrong = recorded if recorded and recorded.wrong else None

    @property
    def left_behind(self) -> bool:
        return self._moved_on is not None

    def move_on(self, now_s: float) -> None:
        """The dealer is at a later seat."""
        if self._moved_on is None:
            self._moved_on = self._picture.tracker.mark()
            if not self.touched:
                self._waited_from_s, self.rested = now_s, False

    def come_back(self) -> None:
        """The dealer was not at a later seat after all."""
        self._moved_on, self._left_right = None, self._left_right and self._picked_up

    @property
    def last_word(self) -> PayoutCheck:
        """For a seat that stays in doubt. A check from before its chips last moved accuses nobody."""
        tracker = self._picture.tracker
        states = [tracker.states[spot] for spot in self.spots if spot in tracker.states]
        # A weak chip counts on for a while after it was taken.
        leaving = any(
            t.misses >= tracker.reliability.misses_to_gone for s in states for t in s.traces.values()
        )
        current = self._checked == max(state.changed for state in states) and not leaving
        if self.check and self.check.wrong and (current or self.check == self._was_wrong):
            return self.check
        return self._say("unverified")

    @property
    def may_hide_a_chip(self) -> bool:
        """It is short by one chip, which may be a weak one that has yet to answer."""
        short = -self.check.difference if self.check else 0
        return short in self._denominations and self._picture.tracker.reliability.knows_weak_chips

    @property
    def may_regain_a_chip(self) -> bool:
        """Part of the payment has only just gone. If it has dropped out, the seat only seems right."""
        states = self._picture.tracker.states
        gone = (each for spot in self.spots if spot in states for each in states[spot].absent.items())
        return not self._picked_up and any(uid in self._paid and t.sure and t.may_return for uid, t in gone)

    @property
    def searched(self) -> bool:
        """Since its chips last moved, a faint one among them would have shown."""
        tracker, since = self._picture.tracker, max(self._checked.moment if self._checked else 0, self.begun)
        in_use = (spot for spot in self.spots if tracker.states[spot].uids)
        return all(tracker.scans_since(spot, since) >= _SEARCH_SCANS for spot in in_use)

    def scanned_since(self, moment: int, times: int = 1) -> bool:
        tracker = self._picture.tracker
        return all(
            spot in tracker.states and tracker.scans_since(spot, moment) >= times for spot in self.spots
        )

    def look(self, now_s: float) -> None:
        """After a scan of one of the seat's spots."""
        seen = [self._picture.stacks.get(spot) for spot in self.spots]
        stacks = [stack for stack in seen if stack]
        if len(stacks) < len(seen) or self.spots[0] not in self._picture.tracker.states:
            self.fresh = self.rested = self._was_unread = True
            self.check = self._was_wrong or self._say("right" if self._was_right else "unverified")
            return
        self._note_payments()
        states = [self._picture.tracker.states[spot] for spot in self.spots]
        may_return = {uid for state in states for uid in state.may_return}
        if any(self._maybe_taken & state.uids for state in states):  # A hand lay over them, or they are weak.
            self.touched = self._was_right = self._left_right = False
        self._maybe_taken = {c.uid for bet in self._lost for c in self._locked[bet].chips} & may_return
        changed = max(state.changed for state in states)
        self.fresh = all(state.steady for state in states) and self.scanned_since(
            max(changed.moment, self.begun)
        )
        self.rested = self.fresh and now_s - max(changed.at_s, self._waited_from_s) >= _REST_S
        if not self.fresh:
            return
        check, silent = self._verdict(stacks), not all(state.calm for state in states)
        # A poor antenna can hide chips, but not add any.
        if check.verdict not in ("right", "overpaid") and any(state.warned for state in states):
            check = self._say("unverified")
        elif check.verdict != "right" and (silent or (may_return and check.difference <= 0)):
            self.fresh = self.rested = False
            return
        self.check, self._checked = check, changed
        self.rested = self.rested and (self.searched or not self.may_hide_a_chip)
        paid = any(chip.uid in self._paid for stack in stacks for chip in stack.chips)
        if check.verdict == "right" and (self._was_right or not self._standing_losers(stacks)):
            self._was_right, self._was_wrong = True, None
            self._left_right |= self._moved_on is not None and self.scanned_since(self._moved_on)
        elif check.wrong and self.rested and (paid or self._was_right or check.verdict == "winner_taken"):
            self.condemn(check)

    @property
    def ticks(self) -> bool:
        """Right, and not by the chance that an untouched seat's wins equal its losses."""
        return self._was_right and self.check is not None and self.check.verdict == "right"

    @property
    def is_past_mending(self) -> bool:
        """Wrong in a way that no further stage of the payout explains."""
        return self._was_wrong is not None and (self._once_right or (self._is_bare and not self.result.paid))

    @property
    def _is_bare(self) -> bool:
        """No stake stays."""
        return len(self._cleared) == len(self.result.bets)

    def condemn(self, check: PayoutCheck) -> None:
        """The verdict stands even if the player now picks the chips up."""
        self._once_right |= self._was_right
        self._was_right, self._left_right, self._was_wrong = False, False, check

    def _note_payments(self) -> None:
        tracker = self._picture.tracker
        for spot in self.spots:
            for uid, trace in tracker.states[spot].traces.items():
                if trace.hearsay:
                    self._echoes.add(uid)
                # The glimpse of a neighbour's chip outlives that chip's pick-up, and is still no payment.
                elif (trace.sure or uid not in self._echoes) and uid not in self._stakes | self._paid:
                    self._paid.add(uid)
                    if self._was_wrong and self._was_wrong.difference < 0:
                        self._was_wrong = None  # It may have been made up.
        # A cross-read from the next seat's payout.
        self._paid -= {uid for uid in self._paid if any(at.seat != self.seat for at in tracker.lies_on(uid))}

    def _verdict(self, stacks: list[Stack]) -> PayoutCheck:
        here = {chip.uid for stack in stacks for chip in stack.chips}
        empty = {stack.bet for stack in stacks if not stack.chips}
        total = value_of(map(self._picture.chip, here))  # Two spots may share one.
        due = sum(bet.stake + bet.net for bet in self.result.bets) - self.result.cap_deduction
        for bet in empty & self._pushed_back:
            due -= value_of(chip for chip in self._locked[bet].chips if chip.uid not in here)
        # An empty seat may have been picked up, unless a payment was all that there could be to pick up.
        swept = not here and (self._was_unread or not self._is_bare)
        losers, gathered = self._standing_losers(stacks), bool(self._paid - here) or swept
        taken = self._lost & empty if self.result.outcome != "fold" else ()
        self.touched |= bool((self.result.paid and self._paid & here) or taken)

        if self._was_right and (self._picked_up or (total < due and (gathered or self._left_right))):
            self._picked_up = True
        if self._has_dead_tag and total <= due:
            return self._say("unverified")
        # A seat that was cleared may have bets for the next round on it.
        if total == due or self._picked_up or (self._left_right and not due):
            return self._say("right")
        if self._corrected:
            return self._say("unverified")
        if total > due:
            return self._say("loser_left" if losers else "overpaid", total - due, losers)
        if gathered and losers:
            return self._say("loser_left", sum(losers.values()), losers)
        if gathered:
            return self._was_wrong or self._say("unverified")
        gone = (self._locked.keys() - self._lost - self._pushed_back) & empty
        return self._say("winner_taken" if gone else "underpaid", total - due, gone)

    def _standing_losers(self, stacks: list[Stack]) -> dict[str, int]:
        """A stake may stay as part of what is paid on its spot."""
        left = {
            s.bet: min(value_of(c for c in s.chips if c.uid in self._stakes), s.amount - self._cleared[s.bet])
            for s in stacks
            if s.bet in self._cleared
        }
        return {bet: amount for bet, amount in left.items() if amount > 0}

    def _say(self, verdict: PayoutVerdict, difference: int = 0, bets: Iterable[str] = ()) -> PayoutCheck:
        return PayoutCheck(seat=self.seat, verdict=verdict, difference=difference, bets=tuple(sorted(bets)))
