"""Words that several screens share."""

from dealer_assist.api import Role
from dealer_assist.wording.language import N_, say

_ROLES = {
    "dealer": N_("dealer"),
    "supervisor": N_("supervisor"),
    "manager": N_("manager"),
    "auditor": N_("auditor"),
}


def role_name(role: Role | None) -> str:
    return say(_ROLES[role]) if role else ""


def named(name: str, value: object) -> str:
    return say("{name}: {value}", name=name, value=value)


def at_seat(seat: int, text: str) -> str:
    return say("Seat {seat}: {text}", seat=seat, text=text)
