"""Lists of staff, as a personnel office keeps them. They hold no PINs."""

import re
from pathlib import Path
from typing import NamedTuple

from dealer_assist.core.errors import InputError
from dealer_assist.files.cells import load
from dealer_assist.files.documents import reading
from dealer_assist.files.spreadsheets import Choices, Listing, ListKind, Row, plain, quoted
from dealer_assist.registries.chips import refuse
from dealer_assist.registries.list_words import BARRED, IN_USE, yes_or_no
from dealer_assist.table.format.people import Person, Role

_BADGE = ("badge", "badge id", "badge number", "badge no", "n° badge", "numéro de badge")
_STAFF = ListKind(
    {
        "id": (*_BADGE, "matricule", "identifiant", "login", "staff number", "employee number"),
        "name": ("full name", "last name", "surname", "family name", "nom", "nom complet", "nom de famille"),
        "first name": ("given name", "forename", "prénom"),
        "role": ("position", "job", "job title", "function", "fonction", "poste"),
        "status": ("state", "statut", "état"),
        "active": ("actif", "enabled"),
        "pin": ("pin code", "code pin", "password", "passcode", "secret", "code secret", "mot de passe"),
    },
    required=("id", "name", "role"),
    max_bytes=4_000_000,
    about=("staff", "employee", "user", "employe", "salarie"),
)
_ROLES: dict[Role, tuple[str, ...]] = {
    "dealer": ("croupier", "croupiere"),
    "supervisor": ("pit boss", "inspector", "superviseur", "chef de table", "chef de partie"),
    "manager": ("membre du comite de direction", "mcd", "directeur", "directrice"),
    "auditor": ("auditeur", "auditrice"),
}
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in (role, *words)}
_GONE = BARRED | {"left", "terminated", "parti", "partie", "sorti", "sortie"}


class Listed(NamedTuple):
    line: int
    person: Person
    active: bool


class StaffList(NamedTuple):
    people: list[Listed]
    notes: list[str]  # What was passed over.


def read_staff(path: Path, choices: Choices | None = None) -> StaffList:
    """Raises `InputError` with the faulty lines."""
    people: dict[str, Listed] = {}
    faults = []
    with reading(path):
        listing = Listing(load(path, _STAFF.max_bytes), _STAFF, choices)
        for row in listing.rows():
            if row.cells["pin"]:
                heading = quoted(listing.columns[listing.given["pin"]].heading)
                raise InputError(f"PINs do not belong in a list: delete the column {heading}")
            try:
                listed = Listed(row.line, _person(row), _is_active(row, "active" in listing.given))
                first = people.setdefault(listed.person.id, listed)
                if first[1:] != listed[1:]:
                    raise ValueError(f"the id {first.person.id} is given otherwise on line {first.line}")
            except ValueError as error:
                faults.append(f"line {row.line}: {error}")
        refuse(faults or ["lists nobody"] * (not people))
    return StaffList(list(people.values()), listing.notes())


def _person(row: Row) -> Person:
    cells = row.cells
    id = re.sub(r"^(\d+)[.,]00?$", r"\1", cells["id"].lower())
    name = " ".join(f"{cells['first name']} {cells['name']}".split())
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,31}", id):
        raise ValueError(f"{quoted(id)} is not an id: use up to 32 digits, letters, dots or dashes")
    if not 0 < len(name) <= 60 or not name.isprintable():
        raise ValueError(f"{quoted(name)} is not a name: use 1 to 60 printable characters")
    if (role := _ROLE_OF.get(plain(cells["role"]))) is None:
        raise ValueError(f"{quoted(cells['role'])} is not a role: write one of {', '.join(_ROLES)}")
    return Person(id=id, name=name, role=role)


def _is_active(row: Row, is_flagged: bool) -> bool:
    status, flag = row.cells["status"], row.cells["active"]
    if status and plain(status) not in IN_USE | _GONE:
        raise ValueError(f"{quoted(status)} is not a status: write active or disabled")
    if is_flagged and yes_or_no(flag) is None:
        raise ValueError(f"{quoted(flag)} does not say whether the account is active: write yes or no")
    return plain(status) not in _GONE and yes_or_no(flag) is not False
