"""Commitments: the journal proves that a face-down card was fixed, without holding the card."""

import hashlib
from collections.abc import Mapping

from pydantic import Field

from dealer_assist.core.model import Model
from dealer_assist.poker import Card

SALT_BYTES = 16


class Sealed(Model):
    card: Card | None = Field(repr=False)  # None if the device could not read it.
    salt: str = Field(repr=False)

    @property
    def commitment(self) -> str:
        return commitment_to(self.card, self.salt)


Vault = Mapping[str, Sealed]  # By commitment.


def commitment_to(card: Card | None, salt: str) -> str:
    return hashlib.sha256(f"{salt}:{card or ''}".encode()).hexdigest()
