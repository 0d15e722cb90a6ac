"""How each thing that an entry left open came to an end: by whom, and when."""

from collections.abc import Callable, Iterator, Mapping

from dealer_assist.audit.story import Step, Story
from dealer_assist.pit.pages.rendering import money
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import TIP_BOX
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.wording.formats import moment, sentence
from dealer_assist.wording.terms import answer_text

_HOUR_MS = 3_600_000


def owed_text(seat: int, amount: int) -> str:
    who = "The tip box" if seat == TIP_BOX else f"Seat {seat}"
    return f"{who} {'was owed' if amount > 0 else 'owed'} {money(abs(amount))}"


class Outcomes:
    def __init__(self, story: Story, name_of: Callable[[str], str]) -> None:
        self._story, self._name_of = story, name_of
        every = (*story.faults, *story.steps, *story.afterwards, *story.forgotten)
        self._steps = sorted(every, key=lambda step: (step.epoch, step.sequence))
        self._places = {step.hash: place for place, step in enumerate(self._steps)}

    def of(self, step: Step) -> list[str]:
        later = self._steps[self._places[step.hash] + 1 :]
        match step.event:
            case e.RoundEnded() | e.RoundCorrected():
                return list(self._of_debts(step.event.owed, later))
            case e.SeatsConfirmed(owed=True):
                return list(self._of_debts(step.event.nets, later))
            case e.DebtsBooked():
                booked = step.event.debts + step.event.adjustments
                return list(self._of_debts({d.seat: d.amount for d in booked if d.seat == TIP_BOX}, later))
            case e.PayoutChecked(check=check) if check.verdict != "right":
                return [self._of_check(check, later)]
            case e.AlertRaised():
                return [self._of_alert(step.event.id, later)]
            case e.ApprovalAsked():
                return [self._of_request(step.event, later)]
            case e.DeviceChanged() if step.event.fault:
                return [self._of_fault(step.event.device, later)]
        return []

    def _of_debts(self, owed: Mapping[int, int], later: list[Step]) -> Iterator[str]:
        for seat, amount in owed.items():
            if amount:
                yield f"{owed_text(seat, amount)}: {self._of_debt(seat, amount, later)}."

    def _of_debt(self, seat: int, amount: int, later: list[Step]) -> str:
        def with_others(total: int) -> str:
            return "" if total == amount else f" (with this round's other differences, {money(abs(total))})"

        number, total = self._story.summary.number, amount
        for step in later:
            match step.event:
                case e.DebtSettled(debt=debt) if (debt.round, debt.seat) == (number, seat):
                    done = "written off" if step.event.written_off else _paid(debt.amount)
                    why = f": {step.event.reason}" * bool(step.event.reason)
                    return f"{done}{with_others(debt.amount)}, {self._signed(step)}{why}"
                case e.DifferencesPaid(owed=paid) if seat in paid:
                    return f"{_paid(paid[seat])}{with_others(paid[seat])}, {self._signed(step)}"
                case e.RoundCorrected(corrects=True) | e.DebtsBooked() | e.DifferencesPaid():
                    debts = step.table.debts + step.table.unbooked_debts
                    total = sum(debt.amount for debt in debts if (debt.round, debt.seat) == (number, seat))
                    if not total:
                        return f"set off against another difference, {self._signed(step)}"
            if step in self._story.forgotten:
                return f"never recorded as paid. It left the dealer's screen {self._when(step)}"
        return f"still owed{with_others(total)}"

    def _of_check(self, check: PayoutCheck, later: list[Step]) -> str:
        for step in later:
            match step.event:
                case e.PayoutChecked(check=again) if (again.seat, again.verdict) == (check.seat, "right"):
                    dealer = step.table.dealer
                    mended = (
                        f"Mended by {dealer.name if dealer else 'the dealer'}: the" if check.wrong else "The"
                    )
                    return f"{mended} readers saw it right {self._when(step)}."
                case e.PayoutOverridden(check=overridden) if overridden.seat == check.seat:
                    return f"Overridden {self._by_signer(step)}: {step.event.reason}"
                case e.SeatsConfirmed() if check.seat in step.event.nets and not self._voids(step):
                    done = "Recorded as unpaid" if step.event.owed else "Confirmed"
                    return f"{done} {self._signed(step)}. The readers never saw it right."
                case e.RoundEnded(record=record) if record.status == "void":
                    return f"The round was voided {self._by_signer(step)}."
                case e.SeatsSettled(result=result) | e.RoundSettled(result=result):
                    if check.seat in result.nets and check.seat not in step.table.round.checks:
                        return f"The seat's result was then changed, {self._signed(step)}."
        return "The seat was then taken out of the round."

    def _voids(self, step: Step) -> bool:
        """A void first books the seats at which chips have moved."""
        ending = self._story.steps[-1]
        in_one_command = (step.at_ms, step.request, step.approver) == (
            ending.at_ms,
            ending.request,
            ending.approver,
        )
        return in_one_command and self._story.revisions[0].status == "void"

    def _of_alert(self, id: int, later: list[Step]) -> str:
        for step in later:
            if isinstance(step.event, e.AlertAcknowledged) and step.event.id == id:
                return f"{'Withdrawn' if step.event.withdrawn else 'Acknowledged'} {self._by_signer(step)}."
        return "Not acknowledged yet."

    def _of_request(self, ask: e.ApprovalAsked, later: list[Step]) -> str:
        for step in later:
            match step.event:
                case e.ApprovalAsked() if step.event.id == ask.id:
                    return f"Its terms changed {self._when(step)}."
                case e.ApprovalAnswered() as answer if answer.id == ask.id:
                    if answer.by or answer.lapse:
                        return f"{answer_text(answer, ask.author.name)}, {self._when(step)}."
                    return f"{sentence(answer.outcome)} {self._by_signer(step)}."
        return "Not answered yet." if ask.terms else "The record holds no answer."

    def _of_fault(self, device: str, later: list[Step]) -> str:
        for step in later:
            if isinstance(step.event, e.DeviceChanged) and (step.event.device, step.event.fault) == (
                device,
                None,
            ):
                return f"It worked again {self._when(step)}."
        return "It lasted to the end of the round."

    def _signed(self, step: Step) -> str:
        if step.author and step.approver and step.author != step.approver:
            author, approver = self._name_of(step.author), self._name_of(step.approver)
            return f"by {author}, approved by {approver}, {self._when(step)}"
        return self._by_signer(step)

    def _by_signer(self, step: Step) -> str:
        """For what is the pit's own act, also where the dealer tapped for it."""
        signer = step.approver or step.author
        return f"by {self._name_of(signer)} {self._when(step)}" if signer else self._when(step)

    def _when(self, step: Step) -> str:
        return f"at {time_in(self._story, step.at_ms)}"


def time_in(story: Story, at_ms: int) -> str:
    """With its date, unless it is close to the round."""
    day = story.settings.gaming_day
    same_day = abs(at_ms - story.summary.ended_ms) < _HOUR_MS and day.of(at_ms) == story.summary.day
    return moment(at_ms, day.zone, "time") if same_day else moment(at_ms, day.zone)


def _paid(amount: int) -> str:
    return "paid" if amount > 0 else "collected"
