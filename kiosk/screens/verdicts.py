"""The words and colours of a payout, alike on its seat and in the large panel."""

from typing import NamedTuple

from dealer_assist.api import Payout, PayoutLine
from dealer_assist.wording.language import N_, remembered, say, say_in
from kiosk.art import theme
from kiosk.stage.marks import Box, IconName
from kiosk.stage.rect import Rect
from kiosk.stage.text import text_width

_COLOURS = {"pay": theme.PAY, "push": theme.PUSH, "take": theme.TAKE}
STATUSES: dict[str, tuple[IconName, str]] = {
    "right": ("tick", theme.PAY),
    "confirmed": ("tick", theme.PAY),
    "wrong": ("alert", theme.WARNING),
    "unverified": ("alert", theme.MUTED),
    "overridden": ("alert", theme.MUTED),
}

_DONE = {"pay": N_("PAID"), "take": N_("TAKEN"), "push": N_("PUSHED")}
_OUTCOMES = {"pay": "WON", "take": "LOST", "push": "EVEN"}


def status_name(payout: Payout) -> str:
    return {
        "right": say_in("payout", "Seen right"),
        "confirmed": say_in("payout", "Done"),
        "wrong": say_in("payout", "Wrong"),
        "unverified": say_in("payout", "Unverified"),
        "overridden": say_in("payout", "Overridden"),
    }[payout.status]


@remembered
def _verbs() -> dict[str, tuple[str, str]]:
    """In full, and for a column that is five letters wide."""
    return {
        "PAY": (say("PAY"), say_in("five letters", "PAY")),
        "PUSH": (say("PUSH"), say_in("five letters", "PUSH")),
        "TAKE": (say("TAKE"), say_in("five letters", "TAKE")),
        "WINS": (say("WINS"), say_in("five letters", "WINS")),
        "WON": (say("WON"), say_in("five letters", "WON")),
        "LOST": (say("LOST"), say_in("five letters", "LOST")),
        "EVEN": (say_in("settled", "PUSH"), say_in("settled, in five letters", "PUSH")),
        "CAGE": (say("CAGE"), say_in("five letters", "CAGE")),
    }


@remembered
def tag_width() -> float:
    """One for all verbs, so that the bets beside them line up."""
    return min(max(66, *(text_width(word, 14, bold=True) + 14 for word, _ in _verbs().values())), 96)


class Verb(NamedTuple):
    order: str  # In no language.
    colour: str
    lit: bool  # Chips leave the tray for it now.

    @property
    def word(self) -> str:
        return _verbs()[self.order][0]

    @property
    def short(self) -> str:
        return _verbs()[self.order][1]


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

    order: str  # As a message, still to be translated.
    amount: int
    colour: str
    filled: bool  # Where chips must move now.

    @property
    def verb(self) -> str:
        return say(self.order)

    def box(self, rect: Rect) -> Box:
        return Box(rect, self.colour if self.filled else None, self.colour, 8, 1.5)

    @property
    def ink(self) -> str:
        return self.colour if not self.filled else theme.TEXT if self.colour == theme.STOP else theme.INK


def bottom_line(payout: Payout) -> BottomLine:
    """Once chips have moved it never says PAY with the whole amount, which would invite paying twice."""
    if payout.signer and payout.status != "right":
        more = payout.owed if payout.status == "waiting" else None
        return BottomLine(N_("DO NOT PAY"), payout.pay if more is None else max(more, 0), theme.STOP, True)
    if payout.status == "overridden":
        return BottomLine(N_("OVERRIDDEN"), 0, theme.MUTED, False)
    if payout.owed:
        return BottomLine(
            N_("PAY MORE") if payout.owed > 0 else N_("TAKE BACK"), abs(payout.owed), theme.WARNING, True
        )
    verb, amount = (
        ("pay", payout.pay) if payout.pay else ("take", payout.take) if payout.take else ("push", 0)
    )
    if payout.status in ("right", "confirmed") or payout.owed == 0:
        return BottomLine(_DONE[verb], amount, theme.MUTED, False)
    return BottomLine(verb.upper(), amount, _COLOURS[verb], verb == "pay")
