"""What is wrong with a device and what to do, in the dealer's words. No text names a card."""

import re
from typing import NamedTuple

from dealer_assist.table.format.causes import DeviceFault, FaultCode
from dealer_assist.wording.formats import seats_name, sentence
from dealer_assist.wording.language import N_, N_in, say, say_in


class FaultWords(NamedTuple):
    problem: str
    remedy: str


_TECHNICIAN = N_("Call a technician. Cards can be entered by hand meanwhile.")
_CABLE = N_("Check its cable and its power. It comes back by itself.")
_CHANGE_DECK = N_("Take the deck out of play, call the supervisor, and load a new one.")
_OF_CARDS: dict[FaultCode, tuple[str, str]] = {
    "starting": (N_("The {device} is starting."), N_("Wait a moment.")),
    "not_connected": (N_("The {device} is not connected."), _CABLE),
    "silent": (N_("The {device} does not answer."), _CABLE),
    "busy": (N_("The {device} is held by another program."), _TECHNICIAN),
    "misconfigured": (N_("The {device} is not set up rightly."), _TECHNICIAN),
    "jam": (N_("The {device} is jammed."), N_("Open it, free the cards, and shuffle the whole deck again.")),
    "door_open": (N_("The {device} is open."), N_("Close its door.")),
    "missing_card": (
        N_("The {device} counts too few cards."),
        N_("Look for the missing card. If it is not found, change the deck."),
    ),
    "extra_card": (N_("The {device} counts too many cards."), _CHANGE_DECK),
    "duplicate_card": (N_("The {device} found the same card twice."), _CHANGE_DECK),
    "unreadable_card": (
        N_("The {device} cannot read a card."),
        N_("Shuffle again. If it happens again, change the deck."),
    ),
    "sort_mode": (
        N_("The {device} is sorting, not shuffling."),
        N_("Do not deal. Switch it to shuffle, and shuffle again."),
    ),
    "wrong_machine": (N_("The {device} is not the one that belongs to this table."), _TECHNICIAN),
    "wrong_version": (N_("The {device} speaks another version of the protocol."), _TECHNICIAN),
    "other": (N_("The {device} has a fault."), N_("Do what its display says.")),
}
_POWER = N_("Check its cable and its power.")
_OF_CHIPS: dict[FaultCode, tuple[str, str]] = {
    "not_connected": (N_("The chip reader for {seats} is not connected."), _POWER),
    "silent": (N_("The chip reader for {seats} does not answer."), _POWER),
    "stuck": (N_("The chip reader for {seats} does not answer."), N_("Switch it off and on again.")),
    "garbled": (N_("The chip reader for {seats} has a bad connection."), N_("Check its cable.")),
    "misconfigured": (N_("The chip reader for {seats} is not set up right."), N_("Call the technician.")),
    "unread_spots": (
        N_("Chips cannot be read at {seats}."),
        N_("Take phones, cards and keys off the spots, or call the technician."),
    ),
    "poor_antenna": (
        N_("An antenna at {seats} reads poorly."),
        N_("Take metal off the spots, or call the technician."),
    ),
}


BADGE_READER = "Badge reader"  # Its name in the journal.
_NAMES = (N_("Shuffler"), N_("Shoe"), N_("Scanner"), N_("Badge reader"), N_("Floor"))
# English has "the" in the sentence. Other languages need the article that agrees with each.
_WITH_ARTICLE = (
    N_in("with its article", "shuffler"),
    N_in("with its article", "shoe"),
    N_in("with its article", "scanner"),
    N_in("with its article", "badge reader"),
)


def device_name(name: str) -> str:
    """A chip reader has the name that its house gave it."""
    return say(name) if name in _NAMES else name


def about_device(message: str, device: str) -> str:
    name = device.lower()
    return sentence(say(message, device=say_in("with its article", name) if name in _WITH_ARTICLE else name))


def fault_words(device: str, fault: DeviceFault) -> FaultWords:
    if device == BADGE_READER and not fault.seats:
        problem, _ = _OF_CARDS.get(fault.code, _OF_CARDS["other"])
        remedy = say("Deal on, and type ids and players' numbers. Check its cable, or call a technician.")
        return FaultWords(about_device(problem, device), remedy)
    if fault.seats:
        problem, remedy = _OF_CHIPS.get(fault.code, _OF_CHIPS["misconfigured"])
        by_hand = say("Meanwhile, enter those bets by hand.")
        if fault.code == "poor_antenna":
            by_hand = say("Meanwhile, check those bets on the screen.")
        return FaultWords(say(problem, seats=seats_name(fault.seats)), f"{say(remedy)} {by_hand}")
    problem, remedy = _OF_CARDS.get(fault.code, _OF_CARDS["other"])
    return FaultWords(_retold(device, fault.detail) or about_device(problem, device), say(remedy))


def _retold(device: str, detail: str) -> str:
    """Format 1 kept the English sentence alone."""
    for message, _ in _OF_CARDS.values() if detail else ():
        if detail == message.format(device=device.lower()):
            return about_device(message, device)
    for message, _ in _OF_CHIPS.values() if detail else ():
        if found := re.fullmatch(message.format(seats=r"seats? ([1-7](?:(?:, | and )[1-7])*)"), detail):
            return say(message, seats=seats_name(map(int, re.findall("[1-7]", found[1]))))
    return detail


def packet_words(first: int, later: int) -> FaultWords:
    if first == later:
        problem = say("The shuffler may not be set to packets of {cards}.", cards=first)
    else:
        problem = say(
            "The shuffler may not be set to {first} cards, then packets of {later}.", first=first, later=later
        )
    return FaultWords(
        problem, say("Set that on its own panel before you deal. If it cannot, enter the cards by hand.")
    )
