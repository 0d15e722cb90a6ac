"""The payout check: when each seat's verdict goes on the record."""

from collections.abc import Iterable

from dealer_assist.games import Result
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.round.paying import large_payouts
from dealer_assist.table.state import Table
from dealer_assist.tracking.picture import Picture
from dealer_assist.tracking.reliability import DROPOUT_S
from dealer_assist.tracking.seat_payout import SeatPayout
from dealer_assist.tracking.tracker import Instant

_SEAT_SCAN_S = 0.4
_MAX_LOOKS = 40  # Scans of a seat after a confirm. If it is still in doubt then, it is unverified.


class PayoutWatch:
    """For one showdown. Seats join as their results are shown."""

    def __init__(self, picture: Picture) -> None:
        self._picture, self._tracker = picture, picture.tracker
        self._seats: dict[int, SeatPayout] = {}
        self._checks: dict[int, PayoutCheck] = {}  # As recorded.
        self._asked: dict[int, tuple[Instant, int]] = {}  # The confirm, and the looks since.
        self._answers: dict[int, PayoutCheck] = {}
        self._unsigned: set[int] = set()

    def follow(self, table: Table, result: Result) -> None:
        self._seats = {n: seat for n, seat in self._seats.items() if seat.result in result.seats}
        self._answers = {n: check for n, check in self._answers.items() if n in self._seats}
        moment = self._tracker.mark() if len(self._seats) < len(result.seats) else 0
        for each in (seat for seat in result.seats if seat.seat not in self._seats):
            self._seats[each.seat] = SeatPayout(each, table, self._picture, moment)
        for number, check in table.round.checks.items():
            if check.wrong and check != self._checks.get(number):
                self._seats[number].condemn(check)
        self._checks = table.round.checks
        unsigned = {payout.seat for payout in large_payouts(table, result.seats)}
        for number in (self._unsigned - unsigned) & self._seats.keys():
            self._seats[number].begun = self._tracker.mark()  # Only now can it be paid.
        self._unsigned = unsigned
        self._open = [n for n in table.unconfirmed if n in self._seats and n not in table.round.overridden]
        self._asked = {seat: asked for seat, asked in self._asked.items() if seat in self._open}
        self._find_urgent()

    def look(self, number: int, now_s: float) -> PayoutCheck | None:
        """After a scan at this seat. Gives a verdict that the record lacks."""
        if number not in self._open:
            return None
        seat = self._seats[number]
        was_touched = seat.touched
        seat.look(now_s)
        if seat.touched:
            for earlier in self._open[: self._open.index(number)]:
                # Otherwise the dealer has yet to come to it.
                if self._seats[earlier].begun <= seat.begun and earlier not in self._unsigned:
                    self._seats[earlier].move_on(now_s)
        elif was_touched:
            for earlier in reversed(self._open[: self._open.index(number)]):
                if any(self._seats[later].touched for later in self._open[self._open.index(earlier) + 1 :]):
                    break
                self._seats[earlier].come_back()
        if number in self._asked:
            self._answer(seat)
        elif seat.fresh and self._answers.get(number) != seat.check:
            self._answers.pop(number, None)
        self._find_urgent()
        check, recorded = seat.check, self._checks.get(number)
        if check is None or not seat.fresh or check == recorded:
            return None
        if check.verdict == "right":
            return check if seat.ticks or (recorded and recorded.wrong) else None
        due = seat.left_behind or seat.is_past_mending or not check.wrong or (recorded and recorded.wrong)
        return check if due and seat.rested else None

    def judge(self, numbers: Iterable[int]) -> tuple[list[PayoutCheck], list[int]]:
        """The verdicts for a confirm, and the seats that must be scanned again first.

        The picture can be a second old, so nothing is called wrong but on scans begun after the confirm.
        """
        checks, waiting = [], []
        for number in (number for number in numbers if number in self._open):
            seat, recorded = self._seats[number], self._checks.get(number)
            check = seat.check if seat.fresh and not seat.may_regain_a_chip else None
            if check and (check.verdict == "right" or (check == recorded and not check.wrong)):
                checks.append(check)
            elif number in self._answers:
                checks.append(self._answers[number])
            else:
                waiting.append(number)
                self._asked.setdefault(number, (Instant(self._tracker.mark(), self._tracker.now_s), 0))
        if not waiting:
            self._answers = {seat: check for seat, check in self._answers.items() if check not in checks}
        self._find_urgent()
        return checks, waiting

    def _answer(self, seat: SeatPayout) -> None:
        asked, looks = self._asked.pop(seat.seat)
        check = seat.check if seat.fresh and not (seat.may_regain_a_chip and looks < _MAX_LOOKS) else None
        searched = seat.scanned_since(asked.moment, self._tracker.scans_to_trust)
        if seat.may_hide_a_chip and check != self._checks.get(seat.seat):
            searched &= seat.searched and self._tracker.now_s - asked.at_s >= DROPOUT_S + _SEAT_SCAN_S
        if check and (not check.wrong or searched):
            self._answers[seat.seat] = check
        elif looks >= _MAX_LOOKS:
            self._answers[seat.seat] = seat.last_word
        else:
            self._asked[seat.seat] = asked, looks + 1

    def _find_urgent(self) -> None:
        unsettled = [seat for seat in self._open if not (self._seats[seat].ticks or seat in self._unsigned)]
        self.awaited = {spot for seat in self._asked for spot in self._seats[seat].spots}
        self.in_hand = {*unsettled[:1], *(seat for seat in unsettled if self._seats[seat].touched)}
