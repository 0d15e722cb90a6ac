"""Which games the exact mathematics can count. It goes by their shape, never by their name."""

from dealer_assist.games import GAMES, Rules, default_rules
from dealer_assist.games.game import Game
from dealer_assist.games.pay_tables import lines_of

LINES = lines_of("five_card")


def counts_main_game(game: Game) -> bool:
    return is_like_holdem(game) or is_like_stud(game)


def is_like_stud(game: Game) -> bool:
    """Three or five cards each, at most one of the house's open, and no board, hence one decision."""
    layout = game.layout
    return layout.seat == layout.house <= 5 and layout.house_open <= 1 and not layout.board


def is_like_holdem(game: Game) -> bool:
    """Two cards each, five on the board, and one size of bet on the flop and the river."""
    layout, sizes = game.layout, {street.board_cards: len(street.multiples) for street in game.streets}
    return (
        (game.ranking, layout.seat, layout.house, layout.house_open, len(layout.board))
        == ("five_card", 2, 2, 0, 5)
        and sizes.keys() <= {0, 3, 5}
        and (sizes.get(3), sizes.get(5, 1)) == (1, 1)
    )


def shipped_with_the_same_cards(game: Game) -> list[Rules]:
    """The default rules of the games whose hands are as likely as this one's, however they are bet."""
    return [default_rules(name) for name, each in GAMES.items() if _cards(each) == _cards(game)]


def rules_that_count_losers(rules: Rules) -> Rules | None:
    """Those whose enumeration gives this game's losing hands."""
    alike = (rules, *shipped_with_the_same_cards(rules.definition))
    return next((each for each in alike if counts_main_game(each.definition)), None)


def _cards(game: Game) -> tuple[object, ...]:
    return game.ranking, game.layout.seat, game.layout.house, len(game.layout.board)
