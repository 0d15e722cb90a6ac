"""Accounts, chips and badges as the record keeps them."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import AccountState, BadgeState, ChipsState, MadeAt, seal_of
from dealer_assist.table.format.sittings import PlayerState

_STAMP_SLACK_MS = 1000  # Between a table's entry and the time on its row.


def change_stamp(now_ms: int, made_at: MadeAt | None) -> int:
    """A table keeps a block that is newer than the floor's row, so the row must outdo even a fast clock."""
    return max(now_ms, made_at.at_ms + _STAMP_SLACK_MS) if made_at else now_ms


def account_state(person: Person, active: bool, secret_hash: str) -> AccountState:
    seal = seal_of(secret_hash)
    return AccountState(id=person.id, name=person.name, role=person.role, active=active, seal=seal)


def badge_state(row: Mapping[str, Any]) -> BadgeState:
    fields = {name: row[name] for name in ("id", "holder", "blocked", "reason")}
    return BadgeState(**fields, seal=seal_of(row["secret_hash"]))


def chips_states(chips: Iterable[tuple[int, bool, str]]) -> tuple[ChipsState, ...]:
    """From each chip's value, whether it is blocked, and the reason."""
    return tuple(
        ChipsState(count=len(list(alike)), value=value, blocked=blocked, reason=reason)
        for (value, blocked, reason), alike in groupby(chips)
    )


def players_states(players: Iterable[PlayerState]) -> tuple[PlayerState, ...]:
    return tuple(each for each in players if each != PlayerState(number=each.number))
