"""How each thing that an entry left open came to an end: by whom, and when."""

from collections.abc import Callable, Iterator, Mapping

from dealer_assist.audit.story import Step, Story
from dealer_assist.pit.pages.rendering import money
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import TIP_BOX
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.wording.formats import moment
from dealer_assist.wording.language import N_, say, say_in
from dealer_assist.wording.reasons import reason_text
from dealer_assist.wording.terms import answer_text

_HOUR_MS = 3_600_000
# Of an alert, or of a request.
_ENDS = {
    "acknowledged": N_("Acknowledged {signed}."),
    "withdrawn": N_("Withdrawn {signed}."),
    "approved": N_("Approved {signed}."),
    "refused": N_("Refused {signed}."),
}


def owed_text(seat: int, amount: int) -> str:
    if seat == TIP_BOX:
        message = N_("The tip box was owed {amount}") if amount > 0 else N_("The tip box owed {amount}")
    else:
        message = N_("Seat {seat} was owed {amount}") if amount > 0 else N_("Seat {seat} owed {amount}")
    return say(message, seat=seat, amount=money(abs(amount)))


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
                yield say(
                    "{debt}: {outcome}.",
                    debt=owed_text(seat, amount),
                    outcome=self._of_debt(seat, amount, later),
                )

    def _of_debt(self, seat: int, amount: int, later: list[Step]) -> str:
        def with_others(state: str, total: int) -> str:
            return (
                state
                if total == amount
                else say(
                    "{state} (with this round's other differences, {amount})",
                    state=state,
                    amount=money(abs(total)),
                )
            )

        number, total = self._story.summary.number, amount
        for step in later:
            match step.event:
                case e.DebtSettled(debt=debt) if (debt.round, debt.seat) == (number, seat):
                    done = say_in("debt", "written off") if step.event.written_off else _paid(debt.amount)
                    done = f"{with_others(done, debt.amount)}, {self._signed(step)}"
                    why = reason_text(step.event.reason)
                    return say("{outcome}: {reason}", outcome=done, reason=why) if why else done
                case e.DifferencesPaid(owed=paid) if seat in paid:
                    return f"{with_others(_paid(paid[seat]), paid[seat])}, {self._signed(step)}"
                case e.RoundCorrected(corrects=True) | e.DebtsBooked() | e.DifferencesPaid():
                    debts = step.table.debts + step.table.unbooked_debts
                    total = sum(debt.amount for debt in debts if (debt.round, debt.seat) == (number, seat))
                    if not total:
                        return say("set off against another difference, {signed}", signed=self._signed(step))
            if step in self._story.forgotten:
                return say(
                    "never recorded as paid. It left the dealer's screen {when}", when=self._when(step)
                )
        return with_others(say("still owed"), total)

    def _of_check(self, check: PayoutCheck, later: list[Step]) -> str:
        for step in later:
            match step.event:
                case e.PayoutChecked(check=again) if (again.seat, again.verdict) == (check.seat, "right"):
                    if not check.wrong:
                        return say("The readers saw it right {when}.", when=self._when(step))
                    name = step.table.dealer.name if step.table.dealer else say("the dealer")
                    return say(
                        "Mended by {name}: the readers saw it right {when}.", name=name, when=self._when(step)
                    )
                case e.PayoutOverridden(check=overridden) if overridden.seat == check.seat:
                    return say(
                        "Overridden {signed}: {reason}",
                        signed=self._by_signer(step),
                        reason=reason_text(step.event.reason),
                    )
                case e.SeatsConfirmed() if check.seat in step.event.nets and not self._voids(step):
                    if step.event.owed:
                        return say(
                            "Recorded as unpaid {signed}. The readers never saw it right.",
                            signed=self._signed(step),
                        )
                    return say(
                        "Confirmed {signed}. The readers never saw it right.", signed=self._signed(step)
                    )
                case e.RoundEnded(record=record) if record.status == "void":
                    return say("The round was voided {signed}.", signed=self._by_signer(step))
                case e.SeatsSettled(result=result) | e.RoundSettled(result=result):
                    if check.seat in result.nets and check.seat not in step.table.round.checks:
                        return say("The seat's result was then changed, {signed}.", signed=self._signed(step))
        return say("The seat was then taken out of the round.")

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
                return say(
                    _ENDS["withdrawn" if step.event.withdrawn else "acknowledged"],
                    signed=self._by_signer(step),
                )
        return say("Not acknowledged yet.")

    def _of_request(self, ask: e.ApprovalAsked, later: list[Step]) -> str:
        for step in later:
            match step.event:
                case e.ApprovalAsked() if step.event.id == ask.id:
                    return say("Its terms changed {when}.", when=self._when(step))
                case e.ApprovalAnswered() as answer if answer.id == ask.id:
                    if answer.by or answer.lapse:
                        return f"{answer_text(answer, ask.author.name)}, {self._when(step)}."
                    return say(_ENDS[answer.outcome], signed=self._by_signer(step))
        return say("Not answered yet.") if ask.terms else say("The record holds no answer.")

    def _of_fault(self, device: str, later: list[Step]) -> str:
        for step in later:
            if isinstance(step.event, e.DeviceChanged) and (step.event.device, step.event.fault) == (
                device,
                None,
            ):
                return say("It worked again {when}.", when=self._when(step))
        return say("It lasted to the end of the round.")

    def _signed(self, step: Step) -> str:
        if step.author and step.approver and step.author != step.approver:
            author, approver = self._name_of(step.author), self._name_of(step.approver)
            return say(
                "by {author}, approved by {approver}, {when}",
                author=author,
                approver=approver,
                when=self._when(step),
            )
        return self._by_signer(step)

    def _by_signer(self, step: Step) -> str:
        """For what is the pit's own act, also where the dealer tapped for it."""
        signer = step.approver or step.author
        return (
            say("by {name} {when}", name=self._name_of(signer), when=self._when(step))
            if signer
            else self._when(step)
        )

    def _when(self, step: Step) -> str:
        time = time_in(self._story, step.at_ms)
        return (
            say("at {time}", time=time)
            if _is_close(self._story, step.at_ms)
            else say_in("with a date", "at {time}", time=time)
        )


def time_in(story: Story, at_ms: int) -> str:
    """With its date, unless it is close to the round."""
    return moment(at_ms, story.settings.gaming_day.zone, "time" if _is_close(story, at_ms) else "full")


def _is_close(story: Story, at_ms: int) -> bool:
    day = story.settings.gaming_day
    return abs(at_ms - story.summary.ended_ms) < _HOUR_MS and day.of(at_ms) == story.summary.day


def _paid(amount: int) -> str:
    return say_in("debt", "paid") if amount > 0 else say_in("debt", "collected")
