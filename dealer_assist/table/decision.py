"""A request to the engine, what the engine may consult, and the decision as it grows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from dealer_assist.games import Rules
from dealer_assist.table.apply import apply
from dealer_assist.table.commands import Command
from dealer_assist.table.events import AlertRaised, Event, RoundStopped
from dealer_assist.table.people import Approver, Person
from dealer_assist.table.readings import Offer, Reading
from dealer_assist.table.records import Alert, AlertKind, EndedRound, TroubleKind
from dealer_assist.table.sealing import Sealed, Vault
from dealer_assist.table.stacks import Stack
from dealer_assist.table.state import Phase, Table


class Refusal(Exception):
    """The request changes nothing. The message says why, in the dealer's words."""

    code = "refused"


class Stale(Refusal):
    code = "stale"


class Forbidden(Refusal):
    code = "forbidden"


class NeedsApproval(Refusal):
    code = "needs_approval"

    def __init__(self, approver: Approver, message: str) -> None:
        super().__init__(message)
        self.approver = approver


@dataclass(frozen=True)
class Request:
    order: Command | Reading
    at_ms: int
    id: str | None = None
    author: Person | None = None  # None for a reading.
    approver: Person | None = None
    ask_pit: bool = False  # Queue the command for the pit console if it needs an approval.
    version: int | None = None  # Of the table that the author saw.


@dataclass(frozen=True)
class Context:
    """Read-only facts from outside the state."""

    vault: Vault = field(default_factory=dict, repr=False)
    felt: tuple[Stack, ...] = ()  # What the readers see now, empty spots too; an unread spot is left out.
    offers: Mapping[str, Offer] = field(default_factory=dict)
    head: str = ""
    past_round: Callable[[int], tuple[EndedRound, Rules] | None] = lambda number: None


@dataclass
class Decision:
    table: Table  # After the events so far.
    context: Context
    author: Person | None
    approver: Person | None
    events: list[Event] = field(default_factory=list)
    sealed: dict[str, Sealed] = field(default_factory=dict, repr=False)  # To store beside the events.

    def emit(self, event: Event) -> None:
        self.table = apply(self.table, event)
        self.events.append(event)

    def alert(
        self,
        kind: AlertKind,
        seat: int | None = None,
        bet: str | None = None,
        amount: int = 0,
        detail: str = "",
    ) -> None:
        """Raise an alert about the round in hand."""
        number = self.table.round.number
        self.raise_alert(Alert(kind=kind, round=number, seat=seat, bet=bet, amount=amount, detail=detail))

    def raise_alert(self, alert: Alert) -> None:
        if alert not in self.table.alerts.values():
            self.emit(AlertRaised(id=self.table.last_id + 1, alert=alert))

    def stop(self, trouble: TroubleKind) -> None:
        """Stop the round. A second trouble leaves only the void, or mending one would pass over the other."""
        now = self.table.round.trouble
        if now and now != trouble:
            trouble = now if now in VOID_ONLY else trouble if trouble in VOID_ONLY else "several"
        if now != trouble:
            self.emit(RoundStopped(trouble=trouble))
            self.alert("round_stopped", detail=trouble)

    def require_phase(self, *phases: Phase) -> None:
        require(self.table.phase in phases, "That is not possible at this step.")

    def require_between_rounds(self, what: str) -> None:
        require(not self.table.round.begun, f"{what} only between rounds.")


VOID_ONLY: tuple[TroubleKind, ...] = ("misdeal", "jam", "house_card_exposed", "several")


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refusal(otherwise)
