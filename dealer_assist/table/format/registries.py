"""What the record keeps of accounts and chips, so that the registries can be checked against it."""

from typing import Literal

from dealer_assist.core.model import Model, added
from dealer_assist.table.format.people import Person

Registry = Literal["staff", "chips"]
RegistryChange = Literal[
    "added",
    "new secret",
    "renamed",
    "promoted",
    "demoted",
    "disabled",
    "enabled",
    "locked out",
    "signed in",
    "enrolled",
    "blocked",
    "unblocked",
    "from the floor",
]


class AccountState(Person):
    active: bool
    seal: str  # SHA-256 of the stored hash. Without that hash's salt, no PIN can be tried against it.


class ChipsState(Model):
    """Of the next `count` of an entry's subjects."""

    count: int
    value: int
    blocked: bool = added(False)
    reason: str = added("")


class MadeAt(Model):
    """The entry of a table that the floor has taken a change from."""

    table: str
    epoch: int
    sequence: int
    at_ms: int
