"""The wins that go on a tax form."""

from collections.abc import Iterable, Sequence

from dealer_assist.core.money import Odds
from dealer_assist.games.results import BetResult, SeatResult
from dealer_assist.table.decision import Decision
from dealer_assist.table.format.events import AlertAcknowledged
from dealer_assist.table.format.records import Alert
from dealer_assist.table.settings import Controls


def taxable(seat: SeatResult, controls: Controls) -> int:
    """The seat's winnings that go on a tax form. Under a cap, no more than is paid."""
    long_odds = (bet for bet in seat.bets if _is_long_odds(bet, controls))
    won = sum(bet.gain for bet in long_odds if bet.gain >= controls.tax_minimum)
    won = min(won, seat.whole_payout)
    return won if won >= controls.tax_minimum else 0


def _is_long_odds(bet: BetResult, controls: Controls) -> bool:
    if bet.collected:
        return bet.gain + bet.stake >= bet.stake * controls.tax_odds
    return bet.odds is not None and not Odds(controls.tax_odds).beats(bet.odds)


def flag_tax_forms(decision: Decision, seats: Iterable[SeatResult], number: int) -> None:
    for seat in seats:
        if amount := taxable(seat, decision.table.settings.controls):
            decision.raise_alert(Alert(kind="tax_form", round=number, seat=seat.seat, amount=amount))


def revise_tax_forms(
    decision: Decision, old: Iterable[SeatResult], new: Sequence[SeatResult], number: int
) -> None:
    """An open alert for an amount that no longer holds is withdrawn."""
    controls = decision.table.settings.controls
    was, now = ({seat.seat: taxable(seat, controls) for seat in each} for each in (old, new))
    changed = {seat for seat, _ in was.items() ^ now.items()}
    for id, alert in decision.table.alerts.items():
        if (alert.kind, alert.round) == ("tax_form", number) and alert.seat in changed:
            decision.emit(AlertAcknowledged(id=id, withdrawn=True))
    flag_tax_forms(decision, (seat for seat in new if seat.seat in changed), number)
