"""What is wrong with a card device and what to do, in the dealer's words. No text names a card."""

from typing import NamedTuple

from drivers.links import LinkError


class Trouble(NamedTuple):
    problem: str
    remedy: str


_TECHNICIAN = "Call a technician. Cards can be entered by hand meanwhile."
_CABLE = "Check its cable and its power. It comes back by itself."
_CHANGE_DECK = "Take the deck out of play, call the supervisor, and load a new one."

_FAULTS = {
    "starting": ("is starting.", "Wait a moment."),
    "silent": ("does not answer.", _CABLE),
    "jam": ("is jammed.", "Open it, free the cards, and shuffle the whole deck again."),
    "door_open": ("is open.", "Close its door."),
    "missing_card": (
        "counts too few cards.",
        "Look for the missing card. If it is not found, change the deck.",
    ),
    "extra_card": ("counts too many cards.", _CHANGE_DECK),
    "duplicate_card": ("found the same card twice.", _CHANGE_DECK),
    "unreadable_card": ("cannot read a card.", "Shuffle again. If it happens again, change the deck."),
    "sort_mode": ("is sorting, not shuffling.", "Do not deal. Switch it to shuffle, and shuffle again."),
    "wrong_machine": ("is not the one that belongs to this table.", _TECHNICIAN),
    "wrong_version": ("speaks another version of the protocol.", _TECHNICIAN),
}
_LINK_FAULTS = {
    "absent": ("is not connected.", _CABLE),
    "unplugged": ("is not connected.", _CABLE),
    "stuck": _FAULTS["silent"],
    "busy": ("is held by another program.", _TECHNICIAN),
}


def trouble_of(device: str, fault: str | LinkError) -> Trouble:
    if isinstance(fault, LinkError):
        problem, remedy = _LINK_FAULTS.get(fault.kind, ("is not set up rightly.", _TECHNICIAN))
    else:
        problem, remedy = _FAULTS.get(fault, ("has a fault.", "Do what its display says."))
    return Trouble(f"The {device.lower()} {problem}", remedy)
