"""The rules of one table's game: its definition, and all that the house may choose, checked."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError, model_validator

from dealer_assist.core.errors import InputError, faults_of
from dealer_assist.core.keywords import AnyCase, plain_keys
from dealer_assist.core.model import CachingModel, Model
from dealer_assist.core.money import Odds, Rounding, WrittenAmount
from dealer_assist.games.bets import Bet
from dealer_assist.games.catalogue import SHIPPED, game_named, released_games
from dealer_assist.games.definitions import MAX_LABEL, composed, parse_game
from dealer_assist.games.game import FIRST_SIDE_SPOT, Game
from dealer_assist.games.pay_tables import PAIR_OF_ACES, in_stakes, line_faults
from dealer_assist.games.prizes import WrittenPrize
from dealer_assist.games.side_bets import with_side_bets

_SIDE_BET_SETTINGS = ("side_bet_label", "side_bet_on_fold")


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


def _definition_is_optional(schema: dict[str, Any]) -> None:
    schema["required"] = [key for key in schema["required"] if key != "definition"]


class Rules(CachingModel):
    """Made by `parse_rules`, which fills in the game's defaults and checks the pay tables."""

    model_config = ConfigDict(json_schema_extra=_definition_is_optional)

    game: str
    pays: dict[str, dict[str, WrittenPrize]]
    side_bet_label: Annotated[str, Field(min_length=1, max_length=MAX_LABEL)] | None = None
    side_bet_on_fold: Annotated[Literal["pay", "take"], AnyCase] | None = None
    seat_cards: Annotated[Literal["face_up", "face_down"], AnyCase]
    dealing: Dealing = Dealing.model_construct()
    payouts: Payouts = Payouts.model_construct()
    # A released game is left out, so that its fingerprints stay as they are.
    definition: Annotated[Game, Field(exclude_if=lambda game: game == released_games().get(game.name))]

    @model_validator(mode="before")
    @classmethod
    def _released_by_default(cls, given: Any) -> Any:
        if isinstance(given, dict) and "definition" not in given:
            return given | {"definition": released_games().get(str(given.get("game")))}
        return given

    @model_validator(mode="after")
    def _fits_its_definition(self) -> Self:
        _refuse_another_game(self.game, self.definition)
        lacking = [key for key in _SIDE_BET_SETTINGS if getattr(self, key) is None]
        if lacking and FIRST_SIDE_SPOT in self.definition.bet_on:
            raise InputError(*(f"{key}: needs a value in {self.definition.title}" for key in lacking))
        return self

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A released game's name brings its definition along."""
        if update and update.get("game", self.game) != self.game:
            update = {"definition": released_games().get(update["game"], self.definition), **update}
        copy = super().model_copy(update=update, deep=deep)
        _refuse_another_game(copy.game, copy.definition)
        return copy

    @cached_property
    def fingerprint(self) -> str:
        # Defaults stay out, so that a setting added later leaves old fingerprints as they are.
        text = json.dumps(self.model_dump(mode="json", exclude_defaults=True), sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def __eq__(self, other: object) -> bool:
        return self.fingerprint == other.fingerprint if isinstance(other, Rules) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def label(self, bet: str) -> str:
        """Of a bet, or of its extra."""
        found = self.definition.bet_named.get(bet) or self.definition.pay_tables[bet]
        if found.extra and found.extra.name == bet:
            return found.extra.label
        return (found.spot == FIRST_SIDE_SPOT and self.side_bet_label) or found.label

    @property
    def has_uneven_odds(self) -> bool:
        """Such as 3:2, whose winnings are rounded."""
        listed = (odds for table in self.pays.values() for odds in table.values())
        return any(
            isinstance(odds, Odds) and odds.stake > 1
            for odds in (*listed, *(bet.pays_at_least for bet in self.definition.bets))
        )

    def outlasts_a_fold(self, bet: Bet) -> bool:
        return ((bet.spot == FIRST_SIDE_SPOT and self.side_bet_on_fold) or bet.on_fold) == "pay"


@cache
def default_rules(game: str) -> Rules:
    """A shipped game's rules where the house changes nothing.

    >>> rules = default_rules("ultimate")
    >>> rules.definition.title, str(rules.pays["blind"]["flush"]), rules.fingerprint
    ('Ultimate Poker', '3:2', 'df463c6a03807c80')
    """
    return parse_rules({"game": game})


def parse_rules(document: Mapping[str, Any]) -> Rules:
    """Rules from a parsed rules file. Raises `InputError` with every fault and its key.

    >>> parse_rules({"game": "Ultimate Poker", "side_bet_label": "Trips"}).label("bonus")
    'Trips'
    >>> parse_rules({"game": "ultimate", "payouts": {"cup": 5000}})
    Traceback (most recent call last):
    dealer_assist.core.errors.InputError: payouts.cup: unknown key
    """
    faults: list[str] = []
    given = plain_keys(document, faults)
    if isinstance(given.get("game"), dict):
        misplaced = Game.model_fields.keys() - Rules.model_fields.keys()
        if isinstance(given.get("bets"), dict):
            misplaced.remove("bets")
        for key in [key for key in given if key in misplaced]:
            faults.append(f"{key}: belongs to the game: write game.{key}")
            del given[key]
    try:
        game = _game_in(given)
        if "side_bets" in given or "bets" in given:
            chosen, changes = given.pop("side_bets", None), given.pop("bets", None)
            game = with_side_bets(game, chosen, changes, given.get("pays"))
        rules = rules_for(game, given)
    except InputError as error:
        raise InputError(*faults, *error.faults) from None
    if faults:
        raise InputError(*faults)
    return rules


def rules_for(game: Game, chosen: Mapping[str, Any]) -> Rules:
    """What the house has not `chosen` is the game's default. Raises `InputError`."""
    faults: list[str] = []
    pays = chosen.get("pays", {})
    if isinstance(pays, dict):
        if game.meter_bet and (name := game.meter_bet.name) in pays:
            pays = pays | {name: in_stakes(pays[name])}
        faults += (fault for bet, table in pays.items() for fault in _pay_table_faults(game, bet, table))
        parts = (part for bet in game.bets for part in (bet, bet.extra) if part and part.pays)
        pays = {part.name: part.pays for part in parts} | pays
    defaults: dict[str, object] = {"seat_cards": game.seat_cards}
    if first := game.bet_on.get(FIRST_SIDE_SPOT):
        defaults |= {"side_bet_label": first.label, "side_bet_on_fold": first.on_fold}
        # A released game's label stays as it was typed, and so does its fingerprint.
        if "side_bet_label" in chosen and game != released_games().get(game.name):
            chosen = {**chosen, "side_bet_label": composed(chosen["side_bet_label"])}
    else:
        unfit = (key for key in _SIDE_BET_SETTINGS if chosen.get(key) is not None)
        faults += (f"{key}: {game.title} has no bet on the spot {FIRST_SIDE_SPOT}" for key in unfit)
    try:
        rules = Rules.model_validate(
            {**defaults, **chosen, "game": game.name, "pays": pays, "definition": game}
        )
    except ValidationError as error:
        raise InputError(*faults, *faults_of(error)) from None
    if faults:
        raise InputError(*faults)
    return rules


def _game_in(given: dict[str, Any]) -> Game:
    written = given.get("game")
    if "definition" in given:
        return _defined_beside(written, given.pop("definition"))
    if written is None:
        raise InputError(f"game: is required: choose {' or '.join(SHIPPED)}")
    if isinstance(written, dict):
        return parse_game(written)
    try:
        return game_named(written)
    except ValueError as error:
        raise InputError(f"game: {error}") from None


def _defined_beside(name: object, definition: object) -> Game:
    """As `rules check --json` prints it."""
    if isinstance(definition, Game):
        definition = definition.model_dump(mode="json")
    if not isinstance(definition, dict):
        raise InputError("definition: must be a whole game's, or be left out")
    game = parse_game(definition)
    _refuse_another_game(game.name if name is None else name, game)
    return game


def _refuse_another_game(name: object, definition: Game) -> None:
    if name != definition.name:
        raise InputError(f"game: is {str(name)[:40]!r}, but the definition is of {definition.name}")


def _pay_table_faults(game: Game, name: str, table: object) -> Iterator[str]:
    bet = game.pay_tables.get(name)
    if bet is None:
        known = " and ".join(game.pay_tables)
        yield f"pays.{name}: {game.title} has " + (
            f"pay tables for {known} only" if known else "no pay table"
        )
    elif table == {}:
        yield f"pays.{name}: lists no hand"
    elif isinstance(table, dict):
        lines = tuple(line for line in bet.lines_for(table) if line != PAIR_OF_ACES or bet.knows_pair_of_aces)
        at_least, has_meter = (bet.pays_at_least, bool(bet.meter)) if name == bet.name else (None, False)
        for line, fault in line_faults(table, lines, at_least, has_meter):
            yield f"pays.{name}.{line}: {fault}"
        if has_meter and not any(str(prize).strip().endswith("%") for prize in table.values()):
            yield f'pays.{name}: no hand wins a share of the meter, like "100%"'
