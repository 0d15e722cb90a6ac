"""A player's number, as people type it."""

import re

from dealer_assist.table.format.sittings import GUEST


def player_number(typed: str) -> str:
    """Without letter case, spaces, dashes or leading zeros, which a card prints and a dealer leaves out."""
    if re.fullmatch(GUEST + "[0-9a-f]{8}", guest := typed.strip().lower()):
        return guest
    number = re.sub(r"[\s-]", "", typed).upper().lstrip("0")
    # With a digit, so that nobody puts a name into a record that can never be erased.
    if not re.fullmatch(r"(?=.*[0-9])[0-9A-Z]{1,20}", number):
        raise ValueError("a player's number has up to 20 digits and letters, with at least one digit")
    return number
