"""Records against the rounds as they lay on the felt, both as the commands print them."""

import json
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from dealer_assist.files.rounds import settle_round
from dealer_assist.games import Rules
from dealer_assist.view.records import result_document

COMMAND = (sys.executable, "-c", "from dealer_assist.cli import main; main()")

Document = dict[str, Any]


def dealer_assist(*arguments: object) -> list[Document]:
    """The JSON Lines of a command that must succeed."""
    output = subprocess.check_output([*COMMAND, *map(str, arguments)], text=True)
    return [json.loads(line) for line in output.splitlines()]


def differs(record: Document, truth: Document, *rules: Rules) -> bool:
    """In a card, a bet or a payout. A card may be unknown where it changes no payout."""
    if record["status"] == "void" or "status" in truth:
        return bool(record["status"] != truth.get("status"))
    settled = settle_round(truth, rules)
    if settled is None or _money(record, record["result"]) != _money(truth, result_document(settled.result)):
        return True
    return any(
        card not in (None, lying)
        for known, all_lying in zip(_hands(record), _hands(truth), strict=True)
        for card, lying in zip(known, all_lying, strict=bool(known))
    )


def _money(round_: Document, result: Document) -> object:
    bets = [(seat["seat"], seat["bets"]) for seat in round_["seats"]]
    return round_["table"], round_["round"], bets, [seat["net"] for seat in result["seats"]]


def _hands(round_: Document) -> list[Sequence[str | None]]:
    hands = (round_["board"], round_["dealer"], *(seat["cards"] for seat in round_["seats"]))
    return [hand.split() if isinstance(hand, str) else hand or [] for hand in hands]
