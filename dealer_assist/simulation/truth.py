"""A round as it lay on the felt. Nothing here comes from the service but the round's number."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dealer_assist.core.money import format_amount
from dealer_assist.games.game import Game
from dealer_assist.poker import Card


@dataclass
class Truth:
    number: int
    game: Game
    bets: dict[int, dict[str, int]] = field(default_factory=dict)  # By seat, as each step closed.
    cards: Mapping[str, Card] = field(default_factory=dict)  # By place.
    void: bool = False  # The dealer returned every bet.
    faults: list[str] = field(default_factory=list)

    def document(self, table_id: str) -> dict[str, Any]:
        layout = self.game.layout
        seats = [
            {
                "seat": seat,
                "cards": self._cards(layout.seat_places(seat)),
                "bets": {bet: format_amount(amount) for bet, amount in bets.items()},
            }
            for seat, bets in sorted(self.bets.items())
        ]
        return {
            "table": table_id,
            "round": self.number,
            **({"status": "void"} if self.void else {}),
            "game": self.game.name,
            "board": self._cards(layout.board_places),
            "dealer": self._cards(layout.house_places),
            "seats": seats,
            "notes": self.faults,
        }

    def _cards(self, places: tuple[str, ...]) -> str | None:
        return " ".join(self.cards[place] for place in places if place in self.cards) or None
