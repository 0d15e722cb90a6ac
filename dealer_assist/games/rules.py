"""The rules of one table's game: all that its house may choose, checked."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, ValidationError

from dealer_assist.games.catalogue import GAMES, game_named
from dealer_assist.games.game import Bet, Game
from dealer_assist.games.pay_tables import LINES, PAIR_OF_ACES, order_faults
from dealer_assist.model import InputError, Model, faults_of
from dealer_assist.money import Odds, Rounding, WrittenAmount, parse_odds


def keyword(value: object) -> object:
    """A key or choice as people type it: "Royal Flush" is royal_flush."""
    return re.sub(r"[\s-]+", "_", value.strip().lower()) if isinstance(value, str) else value


AnyCase = BeforeValidator(keyword)
_WrittenOdds = Annotated[Odds, PlainValidator(parse_odds, json_schema_input_type=str), PlainSerializer(str)]


class Dealing(Model):
    # "auto" deals the board first from a shuffler, and street by street from any other source.
    board: Annotated[Literal["auto", "first", "by_street"], AnyCase] = "auto"
    cards: Annotated[Literal["in_twos", "one_at_a_time"], AnyCase] = "in_twos"
    burn: bool = False
    flop_end: Annotated[Literal["first", "last"], AnyCase] = "first"
    settle_from: Annotated[Literal["right", "left"], AnyCase] = "right"


class Payouts(Model):
    smallest_chip: Annotated[WrittenAmount, Field(gt=0)] = 50
    rounding: Annotated[Rounding, AnyCase] = "up"
    cap: Annotated[WrittenAmount, Field(gt=0)] | None = None


class Rules(Model):
    """Made by `parse_rules`, which fills in the game's defaults and checks the pay tables."""

    game: str
    pays: dict[str, dict[str, _WrittenOdds]]
    side_bet_label: Annotated[str, Field(min_length=1, max_length=12)]
    side_bet_on_fold: Annotated[Literal["pay", "take"], AnyCase]
    seat_cards: Annotated[Literal["face_up", "face_down"], AnyCase]
    dealing: Dealing = Dealing()
    payouts: Payouts = Payouts()

    @property
    def definition(self) -> Game:
        return GAMES[self.game]

    @cached_property
    def fingerprint(self) -> str:
        # Defaults stay out, so that a setting added later leaves old fingerprints as they are.
        text = json.dumps(self.model_dump(mode="json", exclude_defaults=True), sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def label(self, bet: str) -> str:
        found = self.definition.bet_named[bet]
        return self.side_bet_label if found.spot == "side" else found.label


@cache
def default_rules(game: str) -> Rules:
    return parse_rules({"game": game})


def parse_rules(document: Mapping[str, Any]) -> Rules:
    """Rules from a parsed rules file. Raises `InputError` with every fault and its key."""
    faults: list[str] = []
    given = plain_keys(document, faults)
    if "game" not in given:
        raise InputError(f"game: is required: choose {' or '.join(GAMES)}")
    try:
        game = game_named(given["game"])
    except ValueError as error:
        raise InputError(f"game: {error}") from None
    pays = given.get("pays", {})
    if isinstance(pays, dict):
        faults += (fault for bet, table in pays.items() for fault in _pay_table_faults(game, bet, table))
        pays = {
            bet.name: {line: str(odds) for line, odds in bet.pays.items()} for bet in game.bets if bet.pays
        } | pays
    defaults = {
        "side_bet_label": game.bet_on["side"].label,
        "side_bet_on_fold": game.side_bet_on_fold,
        "seat_cards": game.seat_cards,
    }
    try:
        rules = Rules.model_validate(defaults | given | {"game": game.name, "pays": pays})
    except ValidationError as error:
        raise InputError(*faults, *faults_of(error)) from None
    if faults:
        raise InputError(*faults)
    return rules


def plain_keys(document: Mapping[str, Any], faults: list[str], under: str = "") -> dict[str, Any]:
    """The document with every key as a `keyword`. Two spellings of one key add to `faults`."""
    plain: dict[str, Any] = {}
    for written, value in document.items():
        key = str(keyword(written))
        if key in plain:
            faults.append(f"{under}{key}: is given twice")
        plain[key] = plain_keys(value, faults, f"{under}{key}.") if isinstance(value, dict) else value
    return plain


def _pay_table_faults(game: Game, name: str, table: object) -> Iterator[str]:
    bet = game.bet_named.get(name)
    if bet is None or bet.pays is None:
        known = " and ".join(bet.name for bet in game.bets if bet.pays)
        yield f"pays.{name}: {game.title} has pay tables for {known} only"
    elif table == {}:
        yield f"pays.{name}: lists no hand"
    elif isinstance(table, dict):
        yield from (f"pays.{name}.{line}: {fault}" for line, fault in _line_faults(bet, table))


def _line_faults(bet: Bet, table: dict[str, object]) -> Iterator[tuple[str, str]]:
    known = [line for line in LINES if line != PAIR_OF_ACES or bet.knows_pair_of_aces]
    odds, unreadable = {}, set()
    for line, written in table.items():
        if line not in known:
            yield line, f"is not a hand: choose from {', '.join(known)}"
            continue
        try:
            odds[line] = parse_odds(written)
        except ValueError:
            unreadable.add(line)  # Validation names it; it is no gap as well.
    if odds:
        yield from (fault for fault in order_faults(odds, bet.pays_at_least) if fault[0] not in unreadable)
