import pytest

from dealer_assist.games import GAMES
from tests.support.commands import run
from tests.support.house_games import HOUSE_GAMES

BARE = """
[game]
name = "bare"
title = "[/bold]Bare"
qualifier = "anything"
layout = { seat = 2, house = 2, board = ["flop", "flop", "flop", "turn", "river"] }
streets = [
    { name = "first", label = "[/b]First", multiples = [3, 4] },
    { name = "turn", label = "Turn", board_cards = 4, multiples = [1] },
]
bets = [
    { name = "play", label = "[/b]Play", role = "play" },
    { name = "ante", label = "Ante", role = "ante" },
]
"""


def shown(file):
    done = run("rules", "check", file, "--no-edges")
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("game", "texts"),
    [
        (
            "plain-stud",
            [
                "Each seat 5 cards",
                "House 5 cards, 1 face up",
                "Board none",
                "Qualifies with ace high (A K 4 3 2) or better",
                "In words ace-king or better",
                "Decision none 2",
                "Raise play its pay table, else 1:1 pushes",
                "Ante ante 1:1 is paid",
            ],
        ),
        (
            "triple",
            [
                "Ranking three_card",
                "queen high (Q 3 2) or better",
                "Pairs side the seat's 3 three_card is taken the table's",
                "Runs runs the seat's 3 three_card plays 2 to 20",
                "Six six the seat's 3, the house's 3 five_card plays the table's",
            ],
        ),
    ],
)
def test_a_houses_definition_is_shown_as_it_is_played(game, texts, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    printed = shown(HOUSE_GAMES[game])
    assert [text for text in texts if text not in printed] == []


def test_a_game_without_pay_tables_or_side_bets_shows_no_empty_table(tmp_path):
    (tmp_path / "bare.toml").write_text(BARE)
    printed = shown(tmp_path / "bare.toml")
    texts = [
        "with any hand",
        "[/b]First none 3 or 4",
        "Turn flop, flop, flop, turn 1",
        "[/b]Play play 1:1 plays",
    ]
    assert [text for text in texts if text not in printed] == []
    assert ("Hand" in printed, "Side bet" in printed) == (False, False)


@pytest.mark.parametrize("game", GAMES)
def test_a_shipped_game_needs_no_description(game):
    assert "Street" not in shown(game)


def test_side_bets_extras_and_a_meter_are_shown_as_they_are_played(monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    printed = shown("ultimate-jackpot") + shown("three-card-poker")
    texts = [
        "Bad Beat bad_beat the losing hand five_card plays",
        "Jackpot jackpot the seat's 2, the board's 3 five_card plays always 5",
        "Aces against aces 1000:1",
        "Straight flush 10% of the meter 300:1 Four of a kind 300 for 1",
        "Seed 50,000 Of each stake 20% to the meter, 5% to the reserve",
        "Envy Jackpot on the hand of each other seat",
        "Three of a kind 4:1 30:1 Straight 1:1 6:1 Flush 3:1",
    ]
    assert [text for text in texts if text not in printed] == []
