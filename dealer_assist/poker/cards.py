"""A card is its usual two letters, such as "Th"."""

import re
from typing import TypeAlias

Card: TypeAlias = str

RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK: tuple[Card, ...] = tuple(rank + suit for rank in RANKS for suit in SUITS)
RANK_OF = {card: RANKS.index(card[0]) + 2 for card in DECK}
ACE = 14

# U+FE0E and U+FE0F follow a suit sign that was typed as an emoji.
_SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


def parse_card(text: str) -> Card:
    """Read a card as people write it.

    >>> [parse_card(text) for text in ("Th", "10H", "th", "10♥")]
    ['Th', 'Th', 'Th', 'Th']
    """
    card = text.strip().translate(_SUIT_SIGNS).replace("10", "T").capitalize()
    if card not in RANK_OF:
        raise ValueError(f"{text[:20]!r} is not a card: write a rank and a suit, like Th or 10♥")
    return card


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read cards with spaces, commas or semicolons between them.

    >>> parse_cards("as, K♦; 10c")
    ('As', 'Kd', 'Tc')
    """
    return tuple(parse_card(word) for word in re.split(r"[\s,;]+", text) if word)
