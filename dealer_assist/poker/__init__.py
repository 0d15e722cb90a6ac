"""Cards, the best five of them, and why one hand beats another."""

from dealer_assist.poker.cards import DECK, Card, parse_card, parse_cards
from dealer_assist.poker.comparison import Comparison, compare
from dealer_assist.poker.five_card import best_hand, strength
from dealer_assist.poker.hands import Hand, HandKind

__all__ = [
    "DECK",
    "Card",
    "Comparison",
    "Hand",
    "HandKind",
    "best_hand",
    "compare",
    "parse_card",
    "parse_cards",
    "strength",
]
