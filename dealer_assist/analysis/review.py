"""An ended round's decisions beside the best ones."""

from dealer_assist.analysis.background import WHY_MISSING, Status, ask
from dealer_assist.analysis.choices import WeighedChoice, choices_of
from dealer_assist.analysis.jobs import weigh_deal
from dealer_assist.core.model import Model
from dealer_assist.games import Rules
from dealer_assist.odds.coverage import counts_main_game
from dealer_assist.table.format.records import EndedRound
from dealer_assist.wording.formats import listing


class Review(Model):
    status: Status
    note: str
    decisions: tuple[WeighedChoice, ...] = ()


def review(record: EndedRound, rules: Rules, wait_s: float = 0) -> Review:
    """Waits `wait_s` at most. Ask again while the status is "computing"."""
    if record.status == "void":
        return Review(status="ready", note="A void round has no decisions to weigh.")
    if not counts_main_game(rules.definition):
        return Review(status="not_covered", note=f"Best play {WHY_MISSING['not_covered']}")
    deal = record.deal
    status, decisions = ask(weigh_deal, deal, rules, wait_s=wait_s)
    if decisions is None:
        return Review(status=status, note=f"Best play {WHY_MISSING[status]}")
    note = "Costs are exact expected values, from the cards that each player could see."
    game = rules.definition
    if rules.seat_cards == "face_up" and game.layout.board and not game.streets[0].board_cards:
        note += " Before the flop, other seats' cards are left out."
    if skipped := [seat.seat for seat in deal.seats if not any(choices_of(seat, deal, rules))]:
        seats = f"Seat{'s' * (len(skipped) > 1)} {listing(skipped)}"
        note += f" {seats} cannot be weighed: the cards are unknown, or a bet stood by a ruling."
    return Review(status=status, note=note, decisions=decisions)
