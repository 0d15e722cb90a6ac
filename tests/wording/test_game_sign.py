"""The sign says which cards a side bet uses, where they are not those of the seat's own hand."""

import pytest

from dealer_assist.games import default_rules
from dealer_assist.table.settings import Settings
from dealer_assist.view.game import game_view
from tests.support.large_games import LARGE_GAMES, large_rules

USES = {
    "ultimate": [],
    "casino-holdem": ["AA uses the seat's cards and the first 3 board cards"],
    "six-cards": ["Own Hand Win uses only the seat's cards"],
    "triple": ["Six uses the seat's cards and the house's cards, as a five-card hand"],
    "eight-bets": [
        "Mega Jackpot uses the seat's cards and the first 4 board cards",
        "Lucky Flop uses the seat's cards and the first 3 board cards",
        "House Mix uses the seat's cards, the first 3 board cards and the house's cards",
    ],
}


@pytest.mark.parametrize("game", USES)
def test_a_side_bet_with_its_own_hand_names_its_cards(game):
    rules = large_rules(game) if game in LARGE_GAMES else default_rules(game)
    assert [rule for rule in game_view(rules, Settings()).house_rules if " uses " in rule] == USES[game]
