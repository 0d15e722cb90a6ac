"""A game from the `[game]` table that people write, with every fault and its key."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from pydantic import ValidationError

from dealer_assist.core.errors import InputError, faults_of
from dealer_assist.core.keywords import keyword
from dealer_assist.core.money import format_amount, parse_amount
from dealer_assist.games.bets import Bet
from dealer_assist.games.game import Game
from dealer_assist.games.layout import SEATS
from dealer_assist.games.meters import METER_CARDS
from dealer_assist.games.pay_tables import in_stakes, line_faults, lines_of
from dealer_assist.games.prizes import Share
from dealer_assist.games.qualifying import hands_named
from dealer_assist.poker.cards import DECK
from dealer_assist.poker.hands import KINDS, HandKind, RankingName
from dealer_assist.poker.rankings import RANKINGS

MAX_BETS = 8
MAX_LABEL = 12
_SEED_STAKES = 10_000
_USUAL_METER = {"name": "jackpot", "to_meter": "20%", "to_reserve": "5%"}
_MAX_STREETS, _MAX_MULTIPLE, _MAX_TEXT = 5, 100, 60
_CHOICES = frozenset("ranking seat_cards hand role spot unqualified on_fold looks_at paid_for".split())
_MAIN_SPOTS = ("ante", "blind", "play")
# Results and reports use these beside the names of the bets.
_RESERVED = ("cap", "main")
_SHAPES = {
    "layout": "write it like { seat = 3, house = 3 }",
    "board": 'name each card, like ["flop", "flop", "flop", "turn", "river"]',
    "house_needs": 'write it like { hand = "pair", ranks = "4" }',
    "streets": 'write a list, like [{ name = "decision", label = "Decision", multiples = [1] }]',
    "multiples": "write a list, like [1] or [3, 4]",
    "bets": "write each under a line [[game.bets]], spelt just so",
    "pays": 'write it like { straight_flush = 40, flush = "3:2" }',
    "limits": "write it like { min = 2, max = 20 }",
    "meter": 'write it like { seed = 50000, to_meter = "20%", to_reserve = "5%" }',
    "extra": 'write it like { name = "envy", label = "Envy", paid_for = "another_seat", pays = { ... } }',
}
_RANKS_LIKE = {
    HandKind.HIGH_CARD: "AK",
    HandKind.PAIR: "44A",
    HandKind.TWO_PAIR: "JJ44",
    HandKind.THREE_OF_A_KIND: "777",
    HandKind.STRAIGHT: "987",
    HandKind.FLUSH: "AK",
    HandKind.FULL_HOUSE: "77722",
    HandKind.FOUR_OF_A_KIND: "7777",
    HandKind.STRAIGHT_FLUSH: "987",
    HandKind.ROYAL_FLUSH: "A",
}


def parse_game(written: dict[str, Any]) -> Game:
    """Its keys are plain already. Raises `InputError`."""
    try:
        game = Game.model_validate(_completed(_in_any_case(written)))
    except ValidationError as error:
        raise InputError(*faults_of(error, ["game"], _SHAPES)) from None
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
    return keyword(value) if key in _CHOICES else composed(value)


def composed(value: object) -> object:
    """Editors code an accent in two ways, which must not make two fingerprints."""
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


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
        own: dict[str, Any] = {"spot": str(spot)}
        if "stake" in bet and not bet.get("limits"):
            stake = bet.pop("stake")
            bet = bet | {"limits": {"min": stake, "max": stake}}
        if bet.get("ranking") == "two_card":
            own["board_cards"] = 0
        if isinstance(bet.get("meter"), dict):
            bet = _with_meter(bet)
            with suppress(TypeError, KeyError):
                lacking = max(METER_CARDS - game["layout"]["seat"], 0)
                own |= {"ranking": "five_card", "board_cards": min(lacking, usual["board_cards"])}
        return usual | own | bet | ({"name": name} if name else {})

    if isinstance(bets, list):
        game["bets"] = [complete(bet) if isinstance(bet, dict) else bet for bet in bets]
    return game


def _with_meter(bet: dict[str, Any]) -> dict[str, Any]:
    seed = 0
    with suppress(TypeError, KeyError, ValueError):  # Validation names what is wrong with the stake.
        seed = _SEED_STAKES * parse_amount(bet["limits"]["max"])
    meter = _USUAL_METER | {"seed": format_amount(seed)} | bet["meter"]
    return bet | {"meter": meter, "pays": in_stakes(bet.get("pays"))}


def _faults(game: Game) -> Iterator[str]:
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,31}", game.name):
        yield "name: use up to 32 lower-case letters, digits and dashes"
    yield from _text_faults(_MAX_TEXT, title=game.title, qualifier=game.qualifier)
    if game.ranking == "two_card":
        yield "ranking: two_card is for side bets alone"
        return
    yield from (f"house_needs.{fault}" for fault in _qualifying_faults(game))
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
    if sum(bet.meter is not None for bet in game.bets) > 1:
        yield "bets: only one can have a meter"
    extras = [bet.extra.name for bet in game.bets if bet.extra]
    yield from (f"bets: two have the name {name}" for name in _twice([*game.bet_named, *extras]))
    for bet in game.bets:
        yield from (f"bets.{bet.name[:40]}.{fault}" for fault in _bet_faults(bet, game))


def _qualifying_faults(game: Game) -> Iterator[str]:
    needs = game.house_needs
    if needs.hand not in KINDS[game.ranking]:
        yield f"hand: is not a hand of the ranking {game.ranking}"
    elif needs.ranks and not any(hands_named(game)):
        # Hands are compared card by card, so other ranks would draw the line somewhere else.
        yield (
            f"ranks: no {needs.hand} begins with {json.dumps(needs.ranks[:10])}: write one rank for each "
            f'card, sets and pairs first and then from high to low, like "{_RANKS_LIKE[needs.hand]}"'
        )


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
    names = {"name": bet.name, "spot": bet.spot}
    names |= {f"{key}.name": part.name for key, part in (("extra", bet.extra), ("meter", bet.meter)) if part}
    for key, name in names.items():
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", name) or name in _RESERVED:
            yield f"{key}: use up to 32 letters, digits and underscores, and not {' or '.join(_RESERVED)}"
    yield from _text_faults(MAX_LABEL, label=bet.label)
    yield from _side_bet_faults(bet, game) if bet.role == "side" else _main_bet_faults(bet, game)
    if bet.pays == {}:
        yield "pays: lists no hand"
    pays = bet.pays or {}
    for line, fault in line_faults(pays, bet.lines_for(pays), bet.pays_at_least, bool(bet.meter)):
        yield f"pays.{line}: {fault}"
    if extra := bet.extra:
        yield from (f"extra.{fault}" for fault in _text_faults(MAX_LABEL, label=extra.label))
        if not extra.pays:
            yield "extra.pays: lists no hand"
        if extra.paid_for != ("another_seat" if bet.meter else "playing" if bet.role == "ante" else None):
            yield "extra: an Ante can have one for playing, and a bet with a meter one for another_seat"
        for line, fault in line_faults(extra.pays, lines_of(bet.ranking), None):
            yield f"extra.pays.{line}: {fault}"
    yield from _meter_faults(bet, game)


def _meter_faults(bet: Bet, game: Game) -> Iterator[str]:
    if not (meter := bet.meter):
        return
    if not bet.limits or bet.limits.min != bet.limits.max:
        yield "stake: a bet with a meter has one fixed stake"
    elif not meter.seed:
        yield "meter.seed: must be above zero"
    own = (game.layout.seat + bet.board_cards, bet.house_cards, bet.ranking, bet.looks_at)
    if own != (METER_CARDS, 0, "five_card", "seat"):
        yield f"meter: its hand must be {METER_CARDS} cards, the seat's and the board's first"
    if meter.to_meter.fraction + meter.to_reserve.fraction > 1:
        yield "meter: to_meter and to_reserve come to more than the stake"
    if not any(isinstance(prize, Share) for prize in (bet.pays or {}).values()):
        yield 'pays: no hand wins a share of the meter, like "100%"'


def _main_bet_faults(bet: Bet, game: Game) -> Iterator[str]:
    if bet.spot != bet.role:
        yield "spot: only a side bet chooses its spot"
    if not game.shares_the_seats_hand(bet):
        yield "role: only a side bet takes board_cards, house_cards or a ranking of its own"
    if bet.looks_at != "seat" or bet.meter:
        yield "role: only a side bet takes looks_at or a meter"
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
    taken = {"board": (bet.board_cards, len(layout.board)), "house": (bet.house_cards, layout.house)}
    beyond = {holder: most for holder, (cards, most) in taken.items() if not 0 <= cards <= most}
    for holder, most in beyond.items():
        yield f"{holder}_cards: use 0 to {most}, as many as the {holder} has"
    if not beyond:
        size = layout.seat + bet.board_cards + bet.house_cards
        yield from (f"ranking: the bet {fault}" for fault in _size_faults(size, bet.ranking))
    if bet.looks_at == "loser" and not game.shares_the_seats_hand(bet):
        yield "looks_at: the losing hand is the game's own, with no board_cards, house_cards or ranking"
    if bet.limits and not 0 < bet.limits.min <= bet.limits.max:
        yield "limits: min must be above zero, and not above max"


def _size_faults(cards: int, ranking: RankingName) -> Iterator[str]:
    sizes = RANKINGS[ranking].sizes
    if cards not in sizes:
        needed = f"{sizes[0]} to {sizes[-1]}" if sizes[1:] else sizes[0]
        yield f"has {cards} cards to make a hand from, but {ranking} needs {needed}"


def _text_faults(most: int, **texts: str) -> Iterator[str]:
    for key, text in texts.items():
        # Python counts no space as printable but the plain one.
        unfit = [each for each in text if not each.isprintable() and unicodedata.category(each) != "Zs"]
        if unfit or not text.strip() or len(text) > most:
            named = f", and not U+{ord(unfit[0]):04X}" if unfit else ""
            yield f"{key}: use 1 to {most} printable characters{named}"


def _twice(values: Iterable[object]) -> list[str]:
    return [str(value)[:40] for value, count in Counter(values).items() if count > 1]
