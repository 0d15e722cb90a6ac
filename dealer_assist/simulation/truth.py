"""A round as it lay on the felt. Nothing here comes from the service but the round's number."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dealer_assist.core.money import format_amount
from dealer_assist.games import Deal, Rules, SeatDeal
from dealer_assist.games.game import Game
from dealer_assist.games.meters import draw
from dealer_assist.games.settlement import settle_known, shares_won
from dealer_assist.poker import Card


@dataclass
class Truth:
    number: int
    game: Game
    bets: dict[int, dict[str, int]] = field(default_factory=dict)  # By seat, as each step closed.
    cards: Mapping[str, Card] = field(default_factory=dict)  # By place.
    void: bool = False  # The dealer returned every bet.
    faults: list[str] = field(default_factory=list)
    meter: int | None = None  # With this round's contributions in it.

    def move_meter(self, before: int, rules: Rules) -> int:
        """Gives what the meter holds after this round."""
        bet, layout, card = self.game.meter_bet, self.game.layout, self.cards.get
        if self.void or not (bet and bet.meter):
            return before
        stakes = (bets[bet.name] for bets in self.bets.values() if bet.name in bets)
        self.meter = before + bet.meter.contribution(stakes).to_meter
        seats = tuple(
            SeatDeal(seat=seat, cards=tuple(map(card, layout.seat_places(seat))), bets=bets)
            for seat, bets in self.bets.items()
        )
        board, house = tuple(map(card, layout.board_places)), tuple(map(card, layout.house_places))
        result = settle_known(Deal(board=board, house=house, seats=seats), rules)
        prizes, reseeded = draw(self.meter, bet.meter.seed, shares_won(result, rules), bet.meter.unit)
        return self.meter - sum(prizes.values()) + reseeded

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
            **({} if self.meter is None else {"meter": format_amount(self.meter)}),
            "notes": self.faults,
        }

    def _cards(self, places: tuple[str, ...]) -> str | None:
        return " ".join(self.cards[place] for place in places if place in self.cards) or None
