"""The words and colours of a payout, alike on its seat and in the large panel."""

from typing import NamedTuple

from dealer_assist.api import Payout, PayoutLine
from kiosk.art import theme
from kiosk.stage.marks import Box, IconName
from kiosk.stage.rect import Rect

_COLOURS = {"pay": theme.PAY, "push": theme.PUSH, "take": theme.TAKE}
STATUSES: dict[str, tuple[IconName, str, str]] = {
    "right": ("tick", theme.PAY, "Seen right"),
    "confirmed": ("tick", theme.PAY, "Done"),
    "wrong": ("alert", theme.WARNING, "Wrong"),
    "unverified": ("alert", theme.MUTED, "Unverified"),
    "overridden": ("alert", theme.MUTED, "Overridden"),
}

_DONE = {"pay": "PAID", "take": "TAKEN", "push": "PUSHED"}
_OUTCOMES = {"pay": "WON", "take": "LOST", "push": "PUSH"}


class Verb(NamedTuple):
    word: str
    colour: str
    lit: bool  # Chips leave the tray for it now.


def is_for_the_cage(line: PayoutLine, payout: Payout) -> bool:
    return line.collected and payout.jackpot is not None


def verb_of(line: PayoutLine, payout: Payout) -> Verb:
    """Only what is still to be done looks like an order."""
    pays = line.action == "pay"
    if is_for_the_cage(line, payout):
        return Verb("CAGE", theme.GOLD, False)
    if line.collected and not pays:  # Its stake is in the tray already.
        return Verb(_OUTCOMES["take"], theme.MUTED, False)
    if payout.signer and pays:
        return Verb("WINS", theme.TEXT, False)
    if payout.signer or payout.owed is not None or payout.status in ("right", "overridden", "confirmed"):
        return Verb(_OUTCOMES[line.action], theme.MUTED, False)
    return Verb(line.action.upper(), _COLOURS[line.action], pays)


class BottomLine(NamedTuple):
    """The one thing to know about a seat."""

    verb: str
    amount: int
    colour: str
    filled: bool  # Where chips must move now.

    def box(self, rect: Rect) -> Box:
        return Box(rect, self.colour if self.filled else None, self.colour, 8, 1.5)

    @property
    def ink(self) -> str:
        return self.colour if not self.filled else theme.TEXT if self.colour == theme.STOP else theme.INK


def bottom_line(payout: Payout) -> BottomLine:
    """Once chips have moved it never says PAY with the whole amount, which would invite paying twice."""
    if payout.signer and payout.status != "right":
        more = payout.owed if payout.status == "waiting" else None
        return BottomLine("DO NOT PAY", payout.pay if more is None else max(more, 0), theme.STOP, True)
    if payout.status == "overridden":
        return BottomLine("OVERRIDDEN", 0, theme.MUTED, False)
    if payout.owed:
        return BottomLine(
            "PAY MORE" if payout.owed > 0 else "TAKE BACK", abs(payout.owed), theme.WARNING, True
        )
    verb, amount = (
        ("pay", payout.pay) if payout.pay else ("take", payout.take) if payout.take else ("push", 0)
    )
    if payout.status in ("right", "confirmed") or payout.owed == 0:
        return BottomLine(_DONE[verb], amount, theme.MUTED, False)
    return BottomLine(verb.upper(), amount, _COLOURS[verb], verb == "pay")
