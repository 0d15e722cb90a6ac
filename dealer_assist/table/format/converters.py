"""An entry's body as today's event, whichever version it was written in.

Each converter knows one old version for good, its sentences included, and uses nothing that may change.
"""

import json
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, get_args

from dealer_assist.games.catalogue import released_games
from dealer_assist.table.format.causes import TroubleKind
from dealer_assist.table.format.events import EVENTS, Event
from dealer_assist.table.format.stacks import PayoutVerdict

_Body = dict[str, Any]
_SHORT = 64
_LASTING_REQUESTS = (
    "open_table fill credit correct_round change_limits change_game approve_rules acknowledge".split()
)


def read_event(kind: str, version: int, body: str) -> Event:
    """Raises `ValueError` for what this release cannot read."""
    return _recurring(kind, version, body) if len(body) < _SHORT else _reader(kind, version)(body)


@lru_cache(maxsize=1024)
def _recurring(kind: str, version: int, body: str) -> Event:
    """A third of a journal is the same few taps and checks. Events are frozen, so they can be shared."""
    return _reader(kind, version)(body)


@cache
def _reader(kind: str, version: int) -> Callable[[str], Event]:
    known = EVENTS.get(kind)
    if known is None or not 0 < version <= known.VERSION:
        raise ValueError(f"unknown event {kind!r}, version {version}")
    if version == known.VERSION:
        return known.__pydantic_validator__.validate_json  # Spares `verify` a call.

    def converted(body: str) -> Event:
        try:
            newer = json.dumps(_CONVERTERS[kind, version](json.loads(body)))
        except (LookupError, TypeError, AttributeError, RecursionError):
            raise ValueError(f"it is no event {kind!r} of version {version}") from None
        return _reader(kind, version + 1)(newer)

    return converted


def _with_definition(body: _Body) -> _Body:
    definition = released_games()[body["rules"]["game"]].model_dump(mode="json")
    return body | {"rules": body["rules"] | {"definition": definition}}


def _with_lapse(body: _Body) -> _Body:
    return body | {"lapses": body["command"]["type"] not in _LASTING_REQUESTS}


def _with_fault_code(body: _Body) -> _Body:
    return body | {"fault": body["fault"] and {"code": "other", "detail": body["fault"]}}


def _with_epoch_cause(body: _Body) -> _Body:
    cause = {"code": "restored"} if body["reason"] == "Restored from a backup" else None
    if ahead := re.match(r"the floor has entry (\d+):(\d+)", body["reason"]):
        cause = {"code": "floor_ahead", "epoch": ahead[1], "sequence": ahead[2]}
    return body | {"cause": cause}


def _with_alert_facts(body: _Body) -> _Body:
    """Those that the program acts on. The words stay, since the search tables hold them."""
    alert = body["alert"]
    kind, detail = alert["kind"], alert.get("detail", "")
    facts: _Body = {"chips": re.findall(r"\b[0-9A-Fa-f]{16}\b", detail)}
    if kind == "wrong_payout" and detail in get_args(PayoutVerdict):
        facts["cause"] = {"code": "wrong_payout", "verdict": detail}
    elif kind == "round_stopped" and detail in get_args(TroubleKind):
        facts["cause"] = {"code": "stoppage", "trouble": detail}
    elif kind == "cloned_chip" and (rounds := re.findall(r"table (\S+) \(round (\d+)\)", detail)):
        facts["cause"] = {"code": "two_tables", "rounds": rounds}
    return body | {"alert": alert | facts}


# By kind and version: the way to the next version.
_CONVERTERS: dict[tuple[str, int], Callable[[_Body], _Body]] = {
    ("table_configured", 1): _with_definition,
    ("approval_asked", 1): _with_lapse,
    ("device_changed", 1): _with_fault_code,
    ("epoch_began", 1): _with_epoch_cause,
    ("alert_raised", 1): _with_alert_facts,
}
