"""What the record keeps of accounts, chips and badges, so that the registries can be checked against it."""

import hashlib
from typing import Literal

from dealer_assist.core.model import Model, added
from dealer_assist.table.format.people import Person

Registry = Literal["staff", "chips", "badges", "players"]
RegistryChange = Literal[
    "added",
    "new secret",
    "renamed",
    "promoted",
    "demoted",
    "disabled",
    "enabled",
    "locked out",  # No longer written.
    "wrong pins",
    "signed in",
    "enrolled",
    "blocked",
    "unblocked",
    "from the floor",
    "carried over",  # As it stood when a journal of format 1 or 2 was first served by a later release.
    "restored",  # These two by a repair.
    "struck",
    "found weak",  # These two by a table's readers. The chip's value and status stay as they are.
    "found sound",
    "amended",  # These four of players.
    "barred",
    "lifted",
    "erased",
]
ATTEMPTS: tuple[RegistryChange, ...] = ("signed in", "locked out", "wrong pins")  # They change no account.
SIGN_IN_MS = 10 * 3_600_000


def seal_of(secret_hash: str) -> str:
    return hashlib.sha256(secret_hash.encode()).hexdigest()


class AccountState(Person):
    active: bool
    seal: str  # SHA-256 of the stored hash. Without that hash's salt, no PIN can be tried against it.


class BadgeState(Model):
    id: str  # Made up at its enrolment. It says nothing of its number.
    holder: str
    blocked: bool
    reason: str
    seal: str  # As an account's.


class BadgeUse(Model):
    id: str
    alone: bool  # With no PIN.


class ChipsState(Model):
    """Of the next `count` of an entry's subjects."""

    count: int
    value: int
    blocked: bool = added(False)
    reason: str = added("")


class ChipRating(Model):
    """What the readers had seen of a chip at rest when they found it weak."""

    reads: int
    gaps: int  # Runs of misses between them.
    dropouts: int  # Those so long that the chip seemed gone.
    dropout_ms: int  # Their mean length.
    faint: bool  # It is missed in many single scans.


Door = Literal["api", "console"]  # The kiosk is a client of the API.


class PinSource(Model):
    """Where a PIN was entered. Wrong ones lock an account out there, and nowhere else."""

    door: Door
    user: str = added("")  # Who is signed in at that client, or last was.


class WrongPins(Model):
    id: str
    count: int
    locked_until_ms: int = added(0)


class Guesses(Model):
    """Since the source's last such entry."""

    source: PinSource
    wrong: tuple[WrongPins, ...] = added(())
    unchecked: int = added(0)  # For an id that is unknown, disabled or locked out.


class MadeAt(Model):
    """The entry of a table that the floor has taken a change from."""

    table: str
    epoch: int
    sequence: int
    at_ms: int
