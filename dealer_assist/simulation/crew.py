"""The staff that simulated rounds name. They have no accounts, so nobody can sign in as them."""

from dealer_assist.table.format.people import Approver, Person

DEALERS = tuple(Person(id=f"sim-dealer-{n}", name=f"Simulated Dealer {n}", role="dealer") for n in (1, 2, 3))
SUPERVISOR = Person(id="sim-supervisor", name="Simulated Supervisor", role="supervisor")
MANAGER = Person(id="sim-manager", name="Simulated Manager", role="manager")


def signatory(role: Approver) -> Person:
    return MANAGER if role == "manager" else SUPERVISOR
