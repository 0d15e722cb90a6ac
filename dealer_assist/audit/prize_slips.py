"""A slip for each prize that a round has had from the meter. The cage pays on it, so it says if it holds."""

from collections.abc import Iterable, Iterator
from typing import Literal

from dealer_assist.audit.story import Step, Story
from dealer_assist.core.model import Model
from dealer_assist.games.results import Cards
from dealer_assist.poker import Hand
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.meter.terms import meter_terms

# Only the first is paid. The next waits for its amount, and a restore has put the last in doubt.
SlipState = Literal["payable", "pending", "withdrawn", "replaced", "lost"]
_HASH_DIGITS = 6


class PrizeSlip(Model):
    """A prize of another amount has another slip."""

    number: str  # The table, the entry that gave the prize, the seat, and that entry's hash as a check.
    state: SlipState
    seat: int
    at_ms: int
    cards: Cards
    hand: Hand | None
    share: str
    meter: str  # Its id.
    stood_at: int | None
    others: dict[int, int | None]  # The round's other prizes, by seat.
    amount: int | None  # None while it is still to come from the floor.
    signer: str | None  # A staff id.
    signed_ms: int | None
    correction: str = ""  # Its reason, where a correction gave this prize.
    replaces: tuple[str, ...] = ()  # Of a payable one: the seat's other slips that the cage may have paid.
    replaced_by: str = ""
    voided_ms: int | None = None
    void_reason: str = ""


def slips_of(story: Story) -> list[PrizeSlip]:
    """Oldest first."""
    slips = {slip.number: slip for slip in _slips(story)}
    lost = {slip.number: slip for branch in story.lost_branches for slip in _slips(branch)}
    lost = slips | lost if story.lost_in_restore else {n: slip for n, slip in lost.items() if n not in slips}
    if any(_has_replaced(branch, story.revisions[-1].claim) for branch in story.lost_branches):
        lost |= {number: slip for number, slip in slips.items() if slip.voided_ms is None}
    slips |= {number: slip.model_copy(update={"state": "lost"}) for number, slip in lost.items()}
    return [_with_warning(slip, slips.values()) for slip in slips.values()]


def signature_at_table(story: Story, seat: int) -> Step | None:
    """The manager's, for the prize that the seat had as the round ended."""
    signature, prize = None, story.revisions[0].prizes.get(seat)
    for step in story.steps:
        match step.event:
            case e.PayoutSigned(payout=payout) if (payout.seat, payout.from_meter) == (seat, prize):
                signature = step
            case e.SeatsConfirmed() if seat in step.event.nets and not signature:
                signature = step if step.table.round.prizes.get(seat, 0) == prize else None
    return signature


def _has_replaced(branch: Story, claim: str) -> bool:
    """The meter has then had that claim's prizes back."""
    return claim != branch.revisions[-1].claim and any(each.claim == claim for each in branch.revisions)


def _with_warning(slip: PrizeSlip, slips: Iterable[PrizeSlip]) -> PrizeSlip:
    """One that never had an amount cannot have been paid."""
    others = (each for each in slips if each.seat == slip.seat and each is not slip and each.amount)
    numbers = tuple(each.number for each in others)
    return slip.model_copy(update={"replaces": numbers}) if slip.state == "payable" else slip


def _slips(story: Story) -> Iterator[PrizeSlip]:
    slips: dict[str, PrizeSlip] = {}
    latest: dict[int, PrizeSlip] = {}  # By seat.
    held: dict[int, int | None] = {}
    for step in (story.steps[-1], *story.afterwards):
        if not isinstance(step.event, e.RoundEnded | e.RoundCorrected):
            continue
        record = step.event.record
        for seat in held | record.prizes:
            old = latest.get(seat)
            new = _slip(story, step, record, seat, old) if seat in record.prizes else None
            if old and new and held.get(seat, -1) == new.amount:
                # The same prize, on whatever cards the correction left it.
                new = old.model_copy(
                    update=new.model_dump(include={"cards", "share", "others"}) | {"hand": new.hand}
                )
            elif old and seat in held:
                reason = "" if _is_by_meter(step) else record.reason
                void = {"state": "replaced" if new else "withdrawn", "replaced_by": new.number if new else ""}
                slips[old.number] = old.model_copy(
                    update=void | {"voided_ms": step.at_ms, "void_reason": reason}
                )
            if new:
                slips[new.number] = latest[seat] = new
        held = record.prizes
    yield from slips.values()


def _slip(story: Story, step: Step, record: EndedRound, seat: int, old: PrizeSlip | None) -> PrizeSlip:
    assert record.result
    dealt, won = next(
        each for each in zip(record.deal.seats, record.result.seats, strict=True) if each[0].seat == seat
    )
    bet, terms = won.jackpot, meter_terms(story.rules, record.currency, record.shared_meter)
    assert bet and terms
    if old and _is_by_meter(step):
        signed = old.model_dump(include={"signer", "signed_ms", "correction"})
    else:
        corrects = isinstance(step.event, e.RoundCorrected)
        signature = step if corrects else signature_at_table(story, seat)
        signed = {
            "signer": signature and (signature.approver or signature.author),
            "signed_ms": signature and signature.at_ms,
            "correction": record.reason if corrects else "",
        }
    check = step.hash[:_HASH_DIGITS].upper()
    return PrizeSlip(
        number=f"{story.summary.table}-{step.epoch}-{step.sequence}-{seat}-{check}",
        state="pending" if bet.from_meter is None else "payable",
        seat=seat,
        at_ms=step.at_ms,
        cards=dealt.cards,
        hand=bet.hand or won.hand,
        share=str(bet.prize),
        meter=terms.id,
        stood_at=None if bet.from_meter is None else record.deal.meter,
        others={other: prize for other, prize in record.prizes.items() if other != seat},
        amount=bet.from_meter,
        **signed,
    )


def _is_by_meter(step: Step) -> bool:
    return isinstance(step.event, e.RoundCorrected) and step.event.by_meter
