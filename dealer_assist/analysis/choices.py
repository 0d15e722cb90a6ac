"""The choices that a seat made in an ended round, each with the cards that it could see then."""

from collections.abc import Iterator
from typing import NamedTuple

from dealer_assist.core.model import Model, added
from dealer_assist.games import Deal, Rules, SeatDeal
from dealer_assist.games.game import Game, Street
from dealer_assist.games.settlement import wrong_sizes
from dealer_assist.poker import Card
from dealer_assist.wording.games import game_text
from dealer_assist.wording.language import say_in


class SeatChoice(NamedTuple):
    street: Street
    own: tuple[Card, ...]
    board: tuple[Card, ...]
    house: tuple[Card, ...]  # Its open cards.
    others: tuple[Card, ...]  # The other seats' cards, where they are dealt face up.
    times: int  # The Antes bet. 0 is a check or a fold.


class WeighedChoice(Model):
    seat: int
    street: str
    cards: tuple[Card, ...]
    board: tuple[Card, ...]
    house: tuple[Card, ...] = added(())  # Its open cards.
    others: tuple[Card, ...]  # Other seats' face-up cards that were taken into account.
    made: str
    best: str
    cost: int  # The expected value given up, in hundredths.
    cost_antes: float
    values: dict[str, float]  # Of each choice, in expected Antes.


def choices_of(seat: SeatDeal, deal: Deal, rules: Rules) -> Iterator[SeatChoice]:
    """None where the cards are unknown, or where a ruling let a bet stand that no street explains."""
    game = rules.definition
    own, board = known(seat.cards), known(deal.board)
    if None in seat.cards or game.play in seat.accepted or wrong_sizes(seat.bets, game):
        return
    house = known(deal.house[: game.layout.house_open])
    face_up = (other for other in deal.seats if other != seat and rules.seat_cards == "face_up")
    others = tuple(card for other in face_up for card in known(other.cards))
    times = seat.bets.get(game.play, 0) // seat.bets[game.ante]
    for street in game.streets:
        bets_now = times in street.multiples
        yield SeatChoice(street, own, board[: street.board_cards], house, others, times * bets_now)
        if bets_now:
            return


def choice_label(game: Game, street: Street, times: int) -> str:
    if times:
        return f"{game_text(game.bet_on['play'].label)} {times}×"
    return say_in("choice", "Fold") if street == game.streets[-1] else say_in("choice", "Check")


def known(cards: tuple[Card | None, ...]) -> tuple[Card, ...]:
    return tuple(filter(None, cards))
