"""The words of the shipped games. A house's own stay as they were written."""

from collections.abc import Iterable

from dealer_assist.games import Rules
from dealer_assist.games.prizes import ForOne, Prize
from dealer_assist.wording.formats import listing, written_percent
from dealer_assist.wording.language import N_in, say, say_in

SHIPPED = frozenset(
    {
        N_in("game", "Ultimate Poker"),
        N_in("game", "Casino Hold'em"),
        N_in("game", "Three Card Poker"),
        N_in("game", "Caribbean Stud"),
        N_in("game", "a pair or better"),
        N_in("game", "a pair of fours or better"),
        N_in("game", "queen high or better"),
        N_in("game", "ace-king or better"),
        N_in("game", "Pre-flop"),
        N_in("game", "Flop"),
        N_in("game", "Turn"),
        N_in("game", "River"),
        N_in("game", "Decision"),
        N_in("game", "AA"),
        N_in("game", "Ante"),
        N_in("game", "Ante bonus"),
        N_in("game", "Bad Beat"),
        N_in("game", "Blind"),
        N_in("game", "Bonus"),
        N_in("game", "Call"),
        N_in("game", "Envy"),
        N_in("game", "Hole Cards"),
        N_in("game", "Jackpot"),
        N_in("game", "Pair Plus"),
        N_in("game", "Play"),
        N_in("game", "Raise"),
        N_in("game", "Six Card"),
    }
)
# English has "the" in the sentence. Other languages need the article that agrees with each.
_WITH_ARTICLE = (
    N_in("with its article", "flop"),
    N_in("with its article", "turn"),
    N_in("with its article", "river"),
    N_in("with its article", "house"),
)


def game_text(text: str) -> str:
    """A title, a qualifier, or the label of a street or a bet."""
    return say_in("game", text) if text in SHIPPED else text


def label_of(rules: Rules, bet: str) -> str:
    return game_text(rules.label(bet))


def cards_named(names: Iterable[str]) -> str:
    """For "the {cards}", from what a definition calls them: "turn and river"."""
    return listing(say_in("with its article", name) if name in _WITH_ARTICLE else name for name in names)


def prize_text(prize: Prize | None) -> str:
    """As in "3:2", "300 for 1" or "10%"."""
    return (
        say("{times} for 1", times=prize.times) if isinstance(prize, ForOne) else written_percent(prize or "")
    )
