"""A game from the `[game]` table that people write, with every fault and its key."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from pydantic import ValidationError

from dealer_assist.core.errors import InputError, faults_of
from dealer_assist.core.keywords import keyword
from dealer_assist.games.bets import Bet
from dealer_assist.games.game import Game
from dealer_assist.games.layout import SEATS
from dealer_assist.games.pay_tables import line_faults, lines_of
from dealer_assist.poker.cards import DECK, RANKS
from dealer_assist.poker.hands import KINDS, RankingName
from dealer_assist.poker.rankings import RANKINGS

MAX_BETS = 8
MAX_LABEL = 12
_MAX_STREETS, _MAX_MULTIPLE, _MAX_TEXT = 5, 100, 60
_CHOICES = frozenset("ranking seat_cards hand role spot unqualified on_fold".split())
_MAIN_SPOTS = ("ante", "blind", "play")
# Results and reports use these beside the names of the bets.
_RESERVED = ("cap", "main")


def parse_game(written: dict[str, Any]) -> Game:
    """Its keys are plain already. Raises `InputError`."""
    try:
        game = Game.model_validate(_completed(_in_any_case(written)))
    except ValidationError as error:
        raise InputError(*faults_of(error, ["game"])) from None
    if faults := [f"game.{fault}" for fault in _faults(game)]:
        raise InputError(*faults)
    return game


def _in_any_case(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _in_any_case(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_in_any_case(item) for item in value]
    if key == "ranks":
        return re.sub(r"[\s,-]", "", str(value)).upper().replace("10", "T")
    return keyword(value) if key in _CHOICES else value


def _completed(game: dict[str, Any]) -> dict[str, Any]:
    """With what a bet leaves out because it follows from the rest."""
    game = {"ranking": "five_card"} | game
    layout, bets = game.get("layout"), game.get("bets")
    board = layout.get("board") if isinstance(layout, dict) else None
    ranking = game["ranking"] if game["ranking"] in tuple(RANKINGS) else "five_card"
    usual = {"ranking": ranking, "board_cards": len(board) if isinstance(board, list) else 0}

    def complete(bet: dict[str, Any]) -> dict[str, Any]:
        name, role = keyword(bet.get("name")), bet.get("role")
        spot = name if role == "side" else role
        return usual | {"spot": str(spot)} | bet | ({"name": name} if name else {})

    if isinstance(bets, list):
        game["bets"] = [complete(bet) if isinstance(bet, dict) else bet for bet in bets]
    return game


def _faults(game: Game) -> Iterator[str]:
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,31}", game.name):
        yield "name: use up to 32 lower-case letters, digits and dashes"
    yield from _text_faults(_MAX_TEXT, title=game.title, qualifier=game.qualifier)
    if game.house_needs.hand not in KINDS[game.ranking]:
        yield f"house_needs.hand: is not a hand of the ranking {game.ranking}"
    if (
        set(game.house_needs.ranks) - set(RANKS)
        or len(game.house_needs.ranks) > RANKINGS[game.ranking].sizes[0]
    ):
        yield 'house_needs.ranks: write the ranks of the first cards of the hand, like "Q" or "AK"'
    yield from (f"layout: {fault}" for fault in _layout_faults(game))
    yield from (f"streets: {fault}" for fault in _street_faults(game))
    roles = Counter(bet.role for bet in game.bets)
    if (roles["ante"], roles["play"]) != (1, 1) or roles["blind"] > 1:
        yield "bets: need one with the role ante, one with the role play, and at most one blind"
    if len(game.bets) > MAX_BETS:
        yield f"bets: a seat has room for {MAX_BETS}"
        return
    for key in ("name", "label", "spot"):
        yield from (
            f"bets: two have the {key} {value}" for value in _twice(getattr(b, key) for b in game.bets)
        )
    for bet in game.bets:
        yield from (f"bets.{bet.name[:40]}.{fault}" for fault in _bet_faults(bet, game))


def _layout_faults(game: Game) -> Iterator[str]:
    layout = game.layout
    if min(layout.seat, layout.house) < 1:
        yield "each seat and the house need a card"
    for holder, cards in (("a seat", layout.seat), ("the house", layout.house)):
        yield from (f"{holder} {fault}" for fault in _size_faults(cards + len(layout.board), game.ranking))
    if not 0 <= layout.house_open < max(layout.house, 1):
        yield "house_open must leave one of the house's cards face down"
    # With a burnt card before each of the board's, at worst.
    if len(SEATS) * layout.seat + layout.house + 2 * len(layout.board) > len(DECK):
        yield f"one deck is too few for {len(SEATS)} seats"
    for name in dict.fromkeys(layout.board):
        yield from _text_faults(MAX_LABEL, board=name)


def _street_faults(game: Game) -> Iterator[str]:
    if not 1 <= len(game.streets) <= _MAX_STREETS:
        yield f"give 1 to {_MAX_STREETS}"
        return
    shown = [street.board_cards for street in game.streets]
    if any(before >= after for before, after in pairwise([-1, *shown, len(game.layout.board) + 1])):
        yield f"board_cards must rise from street to street, from 0 to at most {len(game.layout.board)}"
    multiples = [times for street in game.streets for times in street.multiples]
    if not all(street.multiples for street in game.streets) or not all(
        0 < n <= _MAX_MULTIPLE for n in multiples
    ):
        yield f"each needs multiples from 1 to {_MAX_MULTIPLE}"
    # A record keeps a bet's size, not its street.
    yield from (f"the multiple {times} stands twice" for times in _twice(multiples))
    for street in game.streets:
        yield from _text_faults(MAX_LABEL, name=street.name, label=street.label)


def _bet_faults(bet: Bet, game: Game) -> Iterator[str]:
    for key, name in (("name", bet.name), ("spot", bet.spot)):
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", name) or name in _RESERVED:
            yield f"{key}: use up to 32 letters, digits and underscores, and not {' or '.join(_RESERVED)}"
    yield from _text_faults(MAX_LABEL, label=bet.label)
    yield from _side_bet_faults(bet, game) if bet.role == "side" else _main_bet_faults(bet, game)
    if bet.pays == {}:
        yield "pays: lists no hand"
    for line, fault in line_faults(bet.pays or {}, lines_of(bet.ranking), bet.pays_at_least):
        yield f"pays.{line}: {fault}"


def _main_bet_faults(bet: Bet, game: Game) -> Iterator[str]:
    if bet.spot != bet.role:
        yield "spot: only a side bet chooses its spot"
    if not game.shares_the_seats_hand(bet):
        yield "role: only a side bet takes board_cards, house_cards or a ranking of its own"
    if bet.on_fold != "take":
        yield "on_fold: only a side bet can outlast a fold"
    if bet.limits:
        yield "limits: only a side bet has its own. The Ante's are the table's"


def _side_bet_faults(bet: Bet, game: Game) -> Iterator[str]:
    layout = game.layout
    if bet.spot in _MAIN_SPOTS:
        yield f"spot: {bet.spot} is a main bet's"
    if bet.pays is None:
        yield "pays: is required for a side bet"
    if bet.pays_at_least or bet.unqualified != "plays":
        yield "role: a side bet is paid by its pay table alone, and takes no pays_at_least or unqualified"
    if not (0 <= bet.board_cards <= len(layout.board) and 0 <= bet.house_cards <= layout.house):
        yield f"board_cards: the board has {len(layout.board)} cards, and the house {layout.house}"
    size = layout.seat + bet.board_cards + bet.house_cards
    yield from (f"ranking: the bet {fault}" for fault in _size_faults(size, bet.ranking))
    if bet.limits and not 0 < bet.limits.min <= bet.limits.max:
        yield "limits: min must be above zero, and not above max"


def _size_faults(cards: int, ranking: RankingName) -> Iterator[str]:
    sizes = RANKINGS[ranking].sizes
    if cards not in sizes:
        needed = f"{sizes[0]} to {sizes[-1]}" if sizes[1:] else sizes[0]
        yield f"has {cards} cards to make a hand from, but {ranking} needs {needed}"


def _text_faults(most: int, **texts: str) -> Iterator[str]:
    for key, text in texts.items():
        if not text.strip() or len(text) > most or not text.isprintable():
            yield f"{key}: use 1 to {most} printable characters"


def _twice(values: Iterable[object]) -> list[str]:
    return [str(value)[:40] for value, count in Counter(values).items() if count > 1]
