"""One numbering of barcoded decks. There is no standard; others are loaded from a file."""

from collections.abc import Mapping

Barcodes = Mapping[str, str]  # The card of each code.

# A suit digit, then ten times the rank, ace low: 1010 is the ace of spades.
SUIT_AND_RANK: Barcodes = {
    f"{suit_digit}{10 * value:03}": rank + suit
    for suit_digit, suit in enumerate("shcd", 1)
    for value, rank in enumerate("A23456789TJQK", 1)
}


def codes_that_need_an_ending(barcodes: Barcodes) -> set[str]:
    """Without one, 1 may be what is left of 12, and 12 may be 1 and 2."""
    pairs = ((code[:cut], code) for code in barcodes for cut in range(1, len(code)))
    return {code for pair in pairs if pair[0] in barcodes for code in pair}
