"""A player's buy-ins of one gaming day, against the threshold for large cash."""

from dealer_assist.table.format.causes import PlayerCash
from dealer_assist.table.format.records import Alert


def passes_threshold(earlier: int, amount: int, threshold: int) -> bool:
    """Or a further multiple of it. A first buy-in that is large by itself has an alert of its own."""
    return earlier > 0 and (earlier + amount) // threshold > earlier // threshold


def cash_alert(total: int, cause: PlayerCash, seat: int | None = None) -> Alert:
    """Of no round, or that round would be flagged where the player can see it."""
    return Alert(kind="cash_adds_up", seat=seat, amount=total, cause=cause)
