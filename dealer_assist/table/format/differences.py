"""Where a journal file is not what its migrations and its entries make it."""

from typing import Literal

from dealer_assist.core.model import Model, added

Part = Literal[
    "table", "index", "trigger", "view", "migration", "account", "chip", "badge", "player", "sign-in"
]
Column = Literal[
    "name", "role", "active", "pin", "value", "blocked", "reason", "card_of", "bar", "until", "erased",
    "holder", "number",
]  # fmt: skip


class Altered(Model):
    column: Column
    found: int | str
    recorded: int | str


class Difference(Model):
    part: Part
    name: str
    how: Literal["planted", "dropped", "altered"]
    columns: tuple[Altered, ...] = added(())
