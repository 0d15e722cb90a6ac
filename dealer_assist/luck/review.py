"""An ended round's decisions beside the best ones."""

from pydantic import TypeAdapter

from dealer_assist.games import Rules
from dealer_assist.luck.background import WHY_MISSING, Status, ask
from dealer_assist.luck.choices import choices_of
from dealer_assist.luck.jobs import ReviewDeal
from dealer_assist.model import Model
from dealer_assist.poker import Card
from dealer_assist.table.records import EndedRound
from dealer_assist.wording import listing


class Decision(Model):
    seat: int
    street: str
    cards: tuple[Card, ...]
    board: tuple[Card, ...]
    others: tuple[Card, ...]  # Other seats' face-up cards that were taken into account.
    made: str
    best: str
    cost: int  # The expected value given up, in hundredths.
    cost_antes: float
    values: dict[str, float]  # Of each choice, in expected Antes.


class Review(Model):
    status: Status
    note: str
    decisions: tuple[Decision, ...] = ()


_DECISIONS = TypeAdapter(tuple[Decision, ...], config={"defer_build": True})


def review(record: EndedRound, rules: Rules, wait_s: float = 0) -> Review:
    """Waits `wait_s` at most. Ask again while the status is "computing"."""
    if record.status == "void":
        return Review(status="ready", note="A void round has no decisions to weigh.")
    deal = record.deal
    status, answer = ask(ReviewDeal(rules=rules, deal=deal), wait_s)
    if status != "ready":
        return Review(status=status, note=f"Best play {WHY_MISSING[status]}")
    note = "Costs are exact expected values, from the cards that each player could see."
    if rules.seat_cards == "face_up" and not rules.definition.streets[0].board_cards:
        note += " Before the flop, other seats' cards are left out."
    if skipped := [seat.seat for seat in deal.seats if not any(choices_of(seat, deal, rules))]:
        seats = f"Seat{'s' * (len(skipped) > 1)} {listing(skipped)}"
        note += f" {seats} cannot be weighed: the cards are unknown, or a bet stood by a ruling."
    return Review(status=status, note=note, decisions=_DECISIONS.validate_json(answer))
