"""A player's number, as people type it and as a card gives it."""

import hashlib
import re
from contextlib import suppress

from dealer_assist.table.format.sittings import GUEST

GUEST_DIGITS = 12  # Two of a million guests share a number on one floor in 500.


def player_number(typed: str) -> str:
    """Without letter case, spaces, dashes or leading zeros, which a card prints and a dealer leaves out."""
    if re.fullmatch(f"{GUEST}[0-9a-f]{{{GUEST_DIGITS}}}", guest := typed.strip().lower()):
        return guest
    number = re.sub(r"[\s-]", "", typed).upper().lstrip("0")
    # With a digit, so that nobody puts a name into a record that can never be erased.
    if not re.fullmatch(r"(?=.*[0-9])[0-9A-Z]{1,20}", number):
        raise ValueError("a player's number has up to 20 digits and letters, with at least one digit")
    return number


def card_number(read: str) -> str:
    """What is no number, such as a stripe with its holder's name, is known by a digest."""
    with suppress(ValueError):
        return player_number(read)
    return f"C{int(hashlib.sha256(read.strip().upper().encode()).hexdigest(), 16) % 10**15:015}"
