"""The demo's ready-made accounts, and commands in their names."""

from pathlib import Path

from dealer_assist.api import TableView
from dealer_assist.api.practice import Account
from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import open_for_reading
from dealer_assist.registries.staff import Staff
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.taps import CommandBody
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import NeedsApproval, Refusal, Stale, StillChecking
from dealer_assist.table.rows import parse_command
from dealer_assist.wording.refusals import refusal_text

DEALER = Person(id="dealer", name="Demo Dealer", role="dealer")
RELIEF = Person(id="relief", name="Demo Relief Dealer", role="dealer")
SUPERVISOR = Person(id="supervisor", name="Demo Supervisor", role="supervisor")
MANAGER = Person(id="manager", name="Demo Manager", role="manager")
AUDITOR = Person(id="auditor", name="Demo Auditor", role="auditor")
_PINS = {DEALER: "1111", RELIEF: "2222", SUPERVISOR: "3333", MANAGER: "4444", AUDITOR: "5555"}
ACCOUNTS = tuple(Account(id=person.id, role=person.role, pin=pin) for person, pin in _PINS.items())
_BADGES = {DEALER: "0011110001", SUPERVISOR: "0033330003", MANAGER: "0044440004"}
_LOST_BADGE = "0022220002"
BADGES = {person.role.capitalize(): number for person, number in _BADGES.items()} | {"Lost": _LOST_BADGE}


def require_demo_journal(path: Path) -> None:
    """Accounts with published PINs must never reach a real table's journal."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    with open_for_reading(path) as db:
        known = db.execute("SELECT 1 FROM staff WHERE id = ? AND name = ?", (DEALER.id, DEALER.name))
        if not known.fetchone():
            raise InputError(f"{path}: was not made by the demo, whose PINs are public. Name a new file.")


def open_accounts(staff: Staff) -> None:
    """An account that was changed or disabled in an earlier demo gets its PIN back."""
    known = {person.id for person, _ in staff.people()}
    for person, pin in _PINS.items():
        if person.id in known:
            staff.set_secret(person.id, pin)
        else:
            staff.add(person, pin)
    for person, number in _BADGES.items():
        staff.badges.unblock(staff.badges.enrol(person.id, number).id, "The demo began again", MANAGER)
    staff.badges.block(staff.badges.enrol(RELIEF.id, _LOST_BADGE).id, "Reported lost", MANAGER)


class DealersScreen:
    """The kiosk of whoever deals now, with a supervisor or manager at hand to sign."""

    def __init__(self, service: TableService) -> None:
        self._service = service
        self.refusal = ""  # Why the last command was not taken, unless it is worth sending again.

    def view(self) -> TableView:
        return self._service.view()

    def version(self) -> int:
        return self._service.runner.table.version

    def send(self, command: CommandBody, version: int) -> bool:
        service, order = self._service, parse_command(command)
        dealer = service.runner.table.dealer or DEALER
        try:
            try:
                service.command(order, author=dealer, version=version)
            except NeedsApproval as needed:
                approver = SUPERVISOR if needed.approver == "supervisor" and dealer != SUPERVISOR else MANAGER
                service.command(order, author=dealer, approver=approver, version=version)
        except Refusal as refusal:
            self.refusal = "" if isinstance(refusal, Stale | StillChecking) else refusal_text(refusal)
            return False
        self.refusal = ""
        return True
