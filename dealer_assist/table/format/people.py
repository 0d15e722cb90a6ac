"""Who acts."""

from typing import Literal

from dealer_assist.core.model import Model

Role = Literal["dealer", "supervisor", "manager", "auditor"]
Approver = Literal["supervisor", "manager"]

_AUTHORITY = {"auditor": 0, "dealer": 1, "supervisor": 2, "manager": 3}


class Person(Model):
    id: str
    name: str
    role: Role

    def at_least(self, role: Role) -> bool:
        return _AUTHORITY[self.role] >= _AUTHORITY[role]
