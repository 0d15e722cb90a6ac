"""Rated players, by number."""

from dealer_assist.table.format.causes import PlayerCash
from dealer_assist.table.format.sittings import GUEST
from dealer_assist.wording.formats import day_name, listing, money_with_currency
from dealer_assist.wording.language import N_, say

SITTING_STATES = {
    "open": N_("Playing"),
    "paused": N_("Paused"),
    "left": N_("Left"),
    "replaced": N_("Seat taken"),
    "idle": N_("Stopped betting"),
    "elsewhere": N_("Changed table"),
    "table_closed": N_("Table closed"),
    "restored": N_("Table restored"),
}


def player_title(number: str) -> str:
    """As in "player 1001"."""
    if number.startswith(GUEST):
        return say("guest {number}", number=number.removeprefix(GUEST))
    return say("player {number}", number=number)


def player_cash_text(cash: PlayerCash) -> str:
    message = (
        N_("{player}, at {tables}, on the gaming day {day}. Large cash begins at {threshold}")
        if cash.tables
        else N_("{player}, on the gaming day {day}. Large cash begins at {threshold}")
    )
    fields = {"day": day_name(cash.day), "threshold": money_with_currency(cash.threshold, cash.currency)}
    return say(message, player=player_title(cash.player), tables=listing(cash.tables or [""]), **fields)
