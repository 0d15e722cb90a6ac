"""A card as it is typed at the kiosk: the house's index, then the suit's letter in the reader's language."""

from dealer_assist.poker import Card, parse_card
from dealer_assist.wording.formats import quoted
from dealer_assist.wording.language import PLAIN, say, voice


def read_card(text: str, suits: str) -> Card:
    """`suits` are the page's letters. No others will do, since C is hearts in French and clubs in English."""
    typed = text.upper().rstrip("\ufe0e\ufe0f")
    rank, suit = typed[:-1].strip(), typed[-1:]
    rank = dict(zip(voice().indices, PLAIN.indices, strict=True)).get(rank, rank)
    if suit.isalpha():
        suit = dict(zip(suits, "shdc", strict=False)).get(suit, "?")
    try:
        return parse_card(rank + suit)
    except ValueError:
        raise ValueError(
            say("{text} is not a card: write a rank and a suit, like Th or 10♥", text=quoted(text))
        ) from None
