"""Which games the exact mathematics can count. Side bets are counted in any game."""

from dealer_assist.games.game import Game
from dealer_assist.games.pay_tables import lines_of

LINES = lines_of("five_card")


def counts_main_game(game: Game) -> bool:
    """The kernels know two cards each, five on the board, and one size of bet on the flop and the river."""
    layout, sizes = game.layout, {street.board_cards: len(street.multiples) for street in game.streets}
    return (
        (game.ranking, layout.seat, layout.house, layout.house_open, len(layout.board))
        == ("five_card", 2, 2, 0, 5)
        and sizes.keys() <= {0, 3, 5}
        and (sizes.get(3), sizes.get(5, 1)) == (1, 1)
    )


def knows_swings(game: Game) -> bool:
    """The sampled deals keep each seat's hand on the flop and on the river, and no other."""
    seen = all(bet.board_cards in (3, 5) and not bet.house_cards for bet in game.side_bets)
    return seen and counts_main_game(game)
