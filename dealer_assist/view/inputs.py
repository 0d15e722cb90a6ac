"""The parts that actions are made of."""

from collections.abc import Iterable, Mapping
from typing import Any

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.games.layout import CardLayout
from dealer_assist.poker import Card
from dealer_assist.table.commands import Command
from dealer_assist.table.rows import ROWS
from dealer_assist.wording.cards import place_name
from dealer_assist.wording.commands import WORDS
from dealer_assist.wording.formats import money
from dealer_assist.wording.games import label_of
from dealer_assist.wording.language import remembered, say


def action(
    kind: type[Command],
    *inputs: api.Input,
    key: object = None,
    label: str = "",
    explanation: str = "",
    reasons: Iterable[str] = (),
    approver: api.Role | None = None,
    named: Mapping[str, object] | None = None,
    **fields: Any,
) -> api.Action:
    """With its row's signer and its usual words, unless others are given. `fields` go into the command.

    `key` tells apart several actions of one kind. The words may use `fields`, or what is `named` instead.
    `reasons` are in English, as they are stored.
    """
    words, name, facts = WORDS[kind], kind.model_fields["type"].default, {**fields, **(named or {})}
    if words.reasons:
        choices = tuple(api.Choice(label=say(text), value=text) for text in reasons or words.reasons)
        inputs += (api.Input(kind="text", label=say("Reason"), path=("reason",), choices=choices),)
    return api.Action(
        id=name if key is None else f"{name}:{key}",
        label=label or say(words.label, **facts),
        command={"type": name, **fields},
        inputs=inputs,
        approver=approver or ROWS[kind].signer,
        explanation=explanation or (words.explanation and say(words.explanation, **facts)),
    )


@remembered
def plain_action(kind: type[Command]) -> api.Action:
    """Of a command that asks for a reason at most."""
    return action(kind)


def amount(label: str, *path: str, value: int | None = None, usual: Iterable[int] = ()) -> api.Input:
    choices = tuple(api.Choice(label=money(each), value=each) for each in usual)
    return api.Input(kind="amount", label=label, path=path, value=value, choices=choices)


def bet_amounts(bets: Mapping[str, int], rules: Rules) -> list[api.Input]:
    return [
        amount(label_of(rules, bet.name), "amounts", bet.name, value=bets.get(bet.name, 0))
        for bet in rules.definition.bets
    ]


def chip_count(denominations: Iterable[int]) -> list[api.Input]:
    return [
        api.Input(kind="number", label=money(chip), path=("count", str(chip)), value=0, chip=chip)
        for chip in sorted(denominations, reverse=True)
    ]


def cards(by_place: Mapping[str, Card | None], layout: CardLayout) -> list[api.Input]:
    return [_card(place, card, layout) for place, card in sorted(by_place.items())]


@remembered
def _card(place: str, card: Card | None, layout: CardLayout) -> api.Input:
    label = place_name(place, layout)
    return api.Input(kind="card", label=label, path=("cards", place), value=card, optional=not card)
