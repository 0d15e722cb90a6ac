"""One numbering of barcoded decks. There is no standard; others are loaded from a file."""

from collections.abc import Mapping

Barcodes = Mapping[str, str]  # The card of each code.

# A suit digit, then ten times the rank, ace low: 1010 is the ace of spades.
SUIT_AND_RANK: Barcodes = {
    f"{suit_digit}{10 * value:03}": rank + suit
    for suit_digit, suit in enumerate("shcd", 1)
    for value, rank in enumerate("A23456789TJQK", 1)
}
