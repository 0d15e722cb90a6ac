"""Lists of staff, as a personnel office keeps them. They hold no PINs."""

import re
from pathlib import Path
from typing import NamedTuple

from dealer_assist.core.errors import InputError
from dealer_assist.files.cells import load
from dealer_assist.files.documents import reading
from dealer_assist.files.spreadsheets import Choices, Listing, ListKind, Row, plain, quoted, spaced
from dealer_assist.registries.chips import refuse
from dealer_assist.registries.list_words import (
    BARRED,
    IN_USE,
    HiddenStatus,
    require_idle_bracket,
    yes_or_no,
)
from dealer_assist.registries.staff import STAFF_ID, require_id_and_name
from dealer_assist.table.format.people import Person, Role

_BADGE = ("badge", "badge id", "badge number", "badge no", "n° badge", "numéro de badge")
_STAFF = ListKind(
    {
        "id": (*_BADGE, "matricule", "identifiant", "login", "staff number", "employee number"),
        "name": ("full name", "last name", "surname", "family name", "nom", "nom complet", "nom de famille"),
        "first name": ("given name", "forename", "prénom"),
        "role": ("position", "job", "job title", "function", "fonction", "poste"),
        "status": ("state", "statut", "état", "employment status", "account status", "statut du compte"),
        "active": ("actif", "enabled"),
        "disabled": ("inactive", "blocked", "terminated", "désactivé", "inactif", "bloqué"),
    },
    required=("id", "name", "role"),
    key=re.compile(STAFF_ID.pattern, re.IGNORECASE),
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
_OF_LEAVING = re.compile(
    r"\b(left|leav(ers?|ing)|terminat\w+|resign\w+|dismiss\w+|fired|former|exit|end date|date de fin"
    r"|(?<!chef de )(parti|sorti|licencie)e?s?|departs?|departure|demission\w*|anciens)\b"
)
_OF_PIN = re.compile(
    r"\b(pin(s|code|number|no)?|codepin|nip|pass ?(word|code)s?|pwd|secret|mots? de passe|mdp)\b"
)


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
        for gives in listing.given.keys() & {"status", "active", "disabled"}:
            require_idle_bracket(listing.columns[listing.given[gives]])
        labels = listing.labels() + [
            ("the header", each.unit) for each in listing.columns if each.gives in _STAFF.required
        ]
        advice = "a status: say that in a column Status, as active or disabled"
        hidden = HiddenStatus(listing, labels, _OF_LEAVING, advice)
        of_pins = {at: heading for at, heading in hidden.unread.items() if _OF_PIN.search(spaced(heading))}
        for row in listing.rows():
            if filled := [heading for at, heading in of_pins.items() if row.written[at]]:
                raise InputError(f"PINs do not belong in a list: delete the column {quoted(filled[0])}")
            try:
                listed = Listed(row.line, _person(row), _is_active(row, "active" in listing.given))
                if listed.active:
                    hidden.require_none(row, bool(row.cells["status"] or row.cells["active"]))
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
    require_id_and_name(id, name)
    if (role := _ROLE_OF.get(plain(cells["role"]))) is None:
        raise ValueError(f"{quoted(cells['role'])} is not a role: write one of {', '.join(_ROLES)}")
    return Person(id=id, name=name, role=role)


def _is_active(row: Row, is_flagged: bool) -> bool:
    status, flag = row.cells["status"], row.cells["active"]
    if status and plain(status) not in IN_USE | _GONE:
        raise ValueError(f"{quoted(status)} is not a status: write active or disabled")
    if is_flagged and yes_or_no(flag) is None:
        raise ValueError(f"{quoted(flag)} does not say whether the account is active: write yes or no")
    if (disabled := row.cells["disabled"]) and yes_or_no(disabled) is None:
        raise ValueError(f"{quoted(disabled)} does not say whether the account is disabled: write yes or no")
    return plain(status) not in _GONE and yes_or_no(flag) is not False and not yes_or_no(disabled)
