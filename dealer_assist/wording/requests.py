"""A request for a signature, from its command as it was stored."""

from collections.abc import Iterator, Mapping
from typing import Any

from dealer_assist.table.format.records import value_of
from dealer_assist.wording.books import chips_text
from dealer_assist.wording.cards import card_code
from dealer_assist.wording.commands import WORDS
from dealer_assist.wording.formats import money
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.reasons import reason_text

_TITLES = {kind.model_fields["type"].default: words.request for kind, words in WORDS.items()}
_FIELDS = {
    "seat": N_("seat {value}"),
    "round": N_("round {value}"),
    "from_round": N_("from round {value}"),
    "bet": N_("bet {value}"),
    "alert": N_("alert {value}"),
    "others": N_("others {value}"),
    "offer": N_("offer {value}"),
    "paper": N_("entry {value}"),
    "cashier": N_("cashier {value}"),
    "runner": N_("runner {value}"),
    "meter": N_("meter {value}"),
    "reason": N_("reason: {value}"),
}
# The terms say these better.
_IN_THE_TERMS = (
    "cards",
    "amounts",
    "alert",
    "others",
    "paper",
    "tips",
    "reserve",
    "ante_min",
    "ante_max",
    "side_min",
    "side_max",
)
_AMOUNTS = {
    "amount": N_("amount {value}"),
    "reserve": N_("reserve {value}"),
    "tips": N_("tips {value}"),
    "ante_min": N_("ante min {value}"),
    "ante_max": N_("ante max {value}"),
    "side_min": N_("side min {value}"),
    "side_max": N_("side max {value}"),
}


def request_text(command: Mapping[str, Any], with_terms: bool = False) -> str:
    """From the command as it was stored: "Fill: 100 (4 × 25)"."""
    title = say(_TITLES[command["type"]])
    own = {name: value for name, value in command.items() if not (with_terms and name in _IN_THE_TERMS)}
    terms = ", ".join(_terms(own))
    return say("{request}: {terms}", request=title, terms=terms) if terms else title


def _terms(command: Mapping[str, Any]) -> Iterator[str]:
    for name, value in command.items():
        if name == "type" or value in (None, {}, []) or (name, value) == ("meter", ""):
            continue
        if name == "count":
            count = {int(chip): chips for chip, chips in value.items() if chips}
            yield f"{money(value_of(count))} ({chips_text(count)})"
        elif name == "amounts":
            yield from (f"{bet} {money(amount)}" for bet, amount in value.items())
        elif name == "cards":
            yield from (f"{place} {card_code(card)}" for place, card in value.items())
        elif name in _AMOUNTS:
            yield say(_AMOUNTS[name], value=money(value))
        else:
            yield say(_FIELDS[name], value=reason_text(value) if name == "reason" else value)
