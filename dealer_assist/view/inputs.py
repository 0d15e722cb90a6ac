"""The parts that actions are made of."""

from collections.abc import Iterable, Mapping
from typing import Any

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.money import display_amount
from dealer_assist.poker import Card
from dealer_assist.view.words import place_name


def action(
    kind: str,
    label: str,
    *inputs: api.Input,
    key: object = None,
    approver: api.Role | None = None,
    explanation: str = "",
    **fields: Any,
) -> api.Action:
    """`kind` is the command's type, and `key` tells apart several actions of one kind."""
    return api.Action(
        id=kind if key is None else f"{kind}:{key}",
        label=label,
        command={"type": kind, **fields},
        inputs=inputs,
        approver=approver,
        explanation=explanation,
    )


def reason(*usual: str) -> api.Input:
    choices = tuple(api.Choice(label=text, value=text) for text in usual)
    return api.Input(kind="text", label="Reason", path=("reason",), choices=choices)


def amount(
    label: str, *path: str, value: int | None = None, usual: Iterable[int] = (), optional: bool = False
) -> api.Input:
    choices = tuple(api.Choice(label=display_amount(each), value=each) for each in usual)
    return api.Input(kind="amount", label=label, path=path, value=value, choices=choices, optional=optional)


def bet_amounts(bets: Mapping[str, int], rules: Rules) -> list[api.Input]:
    return [
        amount(rules.label(bet.name), "amounts", bet.name, value=bets.get(bet.name, 0))
        for bet in rules.definition.bets
    ]


def chip_count(denominations: Iterable[int]) -> list[api.Input]:
    return [
        api.Input(kind="number", label=display_amount(chip), path=("count", str(chip)), value=0, chip=chip)
        for chip in sorted(denominations, reverse=True)
    ]


def cards(by_place: Mapping[str, Card | None]) -> list[api.Input]:
    return [
        api.Input(kind="card", label=place_name(place), path=("cards", place), value=card, optional=not card)
        for place, card in sorted(by_place.items())
    ]
