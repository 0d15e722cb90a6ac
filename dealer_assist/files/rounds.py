"""Reading the round format. A key that is not known is refused, since it could be a misplaced bet."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, ValidationError

from dealer_assist.core.errors import InputError, faults_of
from dealer_assist.core.keywords import AnyCase, keyword
from dealer_assist.core.model import Model
from dealer_assist.core.money import WrittenAmount, unit_faults
from dealer_assist.games import Deal, Result, Rules, SeatDeal, default_rules, settle
from dealer_assist.games.catalogue import SHIPPED, game_named
from dealer_assist.games.currencies import in_currency
from dealer_assist.games.results import Cards
from dealer_assist.poker import parse_card, parse_cards

_REMARKS = frozenset(
    "note notes remark remarks comment comments description id name player sitting time".split()
)
# What a record tells beside its round. None of it bears on the settlement.
_RECORD_KEYS = frozenset("epoch revision day shift dealer_id flags reason result".split())

RulesLookUp = Callable[[str], Rules | None]  # By fingerprint.


class SettledRound(NamedTuple):
    title: str
    rules: Rules
    deal: Deal
    result: Result


def settle_round(
    document: object, given: Sequence[Rules], look_up: RulesLookUp | None = None
) -> SettledRound | None:
    """Settle one round or record; None for a void one. Without `given` rules, a game's defaults apply."""
    if not isinstance(document, dict):
        raise InputError("is not a round: write an object with game, board, dealer and seats")
    if keyword(document.get("status")) == "void":
        return None
    try:
        written = _Round.model_validate(_without(document, _REMARKS | _RECORD_KEYS))
    except ValidationError as error:
        raise InputError(*(_by_seat(fault, document.get("seats")) for fault in faults_of(error))) from None
    rules = _rules_for(written, given, look_up)
    if written.rules is None:  # A record, which names its rules, settles as it was played.
        if faults := unit_faults(_amounts(written), written.currency):
            raise InputError(*faults)
        try:
            rules = in_currency(rules, written.currency)
        except InputError as error:
            raise error.within("rules") from None
    deal = Deal(
        board=written.board, house=written.dealer, seats=_seats(written.seats, rules), meter=written.meter
    )
    title = f"Table {written.table}, round {written.round}" if written.table and written.round else ""
    return SettledRound(title or str(document.get("note") or ""), rules, deal, settle(deal, rules))


def _by_seat(fault: str, seats: object) -> str:
    """Names the seat, where a fault's key has its index in the list."""
    found = re.match(r"seats\.(\d+)(?:\.|: )", fault)
    if not found or not isinstance(seats, list):
        return fault
    index = int(found[1])
    number = seats[index].get("seat") if isinstance(seats[index], dict) else None
    place = f"seat {number}" if str(number).isdigit() else f"item {index + 1} of seats"
    return f"{place}: {fault[found.end() :]}"


def _without(document: dict[str, object], keys: frozenset[str]) -> dict[str, object]:
    return {key: value for key, value in document.items() if key not in keys}


def _cards(value: object) -> Cards:
    if value is None:
        return ()
    if isinstance(value, str):
        return parse_cards(value)
    if isinstance(value, list) and all(card is None or isinstance(card, str) for card in value):
        return tuple(None if card is None else parse_card(card) for card in value)
    raise ValueError('write cards like "Ks Qh" or ["Ks", "Qh"]')


def _seat_number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("is not a seat number")
    return value


_Cards = Annotated[Cards, BeforeValidator(_cards)]


class _Seat(Model):
    seat: Annotated[int, BeforeValidator(_seat_number)]
    cards: _Cards
    bets: dict[str, WrittenAmount]
    accepted: Annotated[
        tuple[Annotated[str, AnyCase], ...],
        BeforeValidator(lambda names: [names] if isinstance(names, str) else names or ()),
    ] = ()


_RemarkedSeat = Annotated[
    _Seat, BeforeValidator(lambda seat: _without(seat, _REMARKS) if isinstance(seat, dict) else seat)
]


class _Round(Model):
    game: Annotated[str, BeforeValidator(str)]
    board: _Cards = ()
    dealer: _Cards
    seats: tuple[_RemarkedSeat, ...]
    meter: WrittenAmount | None = None
    currency: Annotated[str, BeforeValidator(lambda code: str(code).strip())] = ""
    table: str | int | None = None
    round: str | int | None = None
    status: Annotated[Literal["settled", "void"], AnyCase] = "settled"
    rules: Annotated[str, AnyCase] | None = None


def _amounts(written: _Round) -> Iterator[tuple[str, int]]:
    yield "meter", written.meter or 0
    for seat in written.seats:
        yield from ((f"seat {seat.seat}: bets.{bet[:20]}", stake) for bet, stake in seat.bets.items())


def _seats(seats: Sequence[_Seat], rules: Rules) -> tuple[SeatDeal, ...]:
    """A side bet of zero is none, as spreadsheets write it. Any other zero is left for `settle` to refuse."""
    game = rules.definition
    sides = {bet.name for bet in game.side_bets}
    return tuple(
        SeatDeal(
            seat=seat.seat,
            cards=seat.cards or (None,) * game.layout.seat,
            bets={bet: stake for bet, stake in seat.bets.items() if stake or bet not in sides},
            accepted=seat.accepted,
        )
        for seat in seats
    )


def _rules_for(written: _Round, given: Sequence[Rules], look_up: RulesLookUp | None) -> Rules:
    stored = look_up(written.rules) if look_up and written.rules else None
    known = [*given, stored] if stored else given
    try:
        game = game_named(written.game, (rules.definition for rules in known)).name
    except ValueError as error:
        raise InputError(
            f"game: {error}. For a house's own game, give its rules with --rules FILE, "
            "or its journal with --db PATH"
        ) from None
    at_hand = [rules for rules in given if rules.game == game]
    if not given and game in SHIPPED:
        at_hand = [default_rules(game)]
    if written.rules is not None:
        for rules in list(at_hand):
            with suppress(InputError):
                at_hand.append(in_currency(rules, written.currency))
        found = next((rules for rules in at_hand if rules.fingerprint == written.rules), stored)
        if found is None or found.game != game:
            raise InputError(
                f"rules: the fingerprint {written.rules[:40]!r} is not that of the {game} rules "
                "at hand: give the round's own with --rules FILE, or its journal with --db PATH"
            )
        return found
    if not at_hand:
        raise InputError(f"game: is {game}, but the rules given are for {given[0].game}")
    if len(set(at_hand)) > 1:
        raise InputError(f"rules: several are given for {game}, and the round names no fingerprint")
    return at_hand[0]
