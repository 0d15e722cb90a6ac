"""The kiosk, as far as a scripted dealer needs it."""

from typing import Protocol

from dealer_assist.api import TableView
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.crew import DEALERS, signatory
from dealer_assist.simulation.taps import CommandBody
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import NeedsApproval, Refusal
from dealer_assist.table.rows import parse_command


class Screen(Protocol):
    def view(self) -> TableView: ...

    def version(self) -> int:
        """Of the view, without the cost of drawing it."""

    def send(self, command: CommandBody, version: int) -> bool:
        """With the second signature that it needs. False if it was refused."""


class LocalScreen:
    """On a service in this process. Nobody signs in, so the journal needs no accounts."""

    def __init__(self, service: TableService, dealer: Person = DEALERS[0]) -> None:
        self._service, self._dealer = service, dealer

    def view(self) -> TableView:
        return self._service.view(self._dealer)

    def version(self) -> int:
        return self._service.runner.table.version

    def send(self, command: CommandBody, version: int) -> bool:
        order = parse_command(command)
        try:
            try:
                self._service.command(order, author=self._dealer, version=version)
            except NeedsApproval as needed:
                approver = signatory(needed.approver)
                self._service.command(order, author=self._dealer, approver=approver, version=version)
        except Refusal:
            return False
        return True
