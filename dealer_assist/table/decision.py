"""A request to the engine, what the engine may consult, and the decision as it grows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date

from dealer_assist.games import Rules
from dealer_assist.table.apply import apply
from dealer_assist.table.commands import AnswerAsk, Command
from dealer_assist.table.format.causes import AlertCause, Stoppage, TroubleKind
from dealer_assist.table.format.events import AlertAcknowledged, AlertRaised, Event, RoundStopped
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.records import Alert, AlertKind, ClosingReport, EndedRound
from dealer_assist.table.format.registries import BadgeUse
from dealer_assist.table.format.sealing import Sealed, Vault
from dealer_assist.table.format.sittings import PlayerState
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.readings import Offer, Reading
from dealer_assist.table.settings import GamingDay
from dealer_assist.table.state import Table


@dataclass(frozen=True)
class Request:
    order: Command | Reading
    at_ms: int
    id: str | None = None
    author: Person | None = None  # None for a reading.
    approver: Person | None = None
    ask_pit: bool = False  # Queue the command for the pit console if it needs an approval.
    version: int | None = None  # Of the table that the author saw.
    read_back: bool = False  # The sender can show an unlikely amount again, and ask whether it is meant.
    seen: str = ""  # The digest of the terms that were shown.
    badge: BadgeUse | None = None  # By which the approver signs.


@dataclass(frozen=True)
class Context:
    """Read-only facts from outside the state."""

    vault: Vault = field(default_factory=dict, repr=False)
    felt: tuple[Stack, ...] = ()  # What the readers see now, empty spots too; an unread spot is left out.
    offers: Mapping[str, Offer] = field(default_factory=dict)
    head: str = ""
    epoch: int = 1
    past_round: Callable[[int], tuple[EndedRound, Rules] | None] = lambda number: None
    past_closing: Callable[[int], ClosingReport | None] = lambda shift: None
    is_disabled: Callable[[str], bool] = lambda staff_id: False
    block_reason: Callable[[str], str] = lambda uid: ""
    player_behind: Callable[[str], PlayerState] = lambda number: PlayerState(number=number)
    cash_of: Callable[[str, date, str], int] = lambda player, day, currency: 0
    latest_ms: int = 0  # The latest time that an entry of this gaming day bears.
    gaming_day: GamingDay | None = None  # For a floor's desk, which has no settings of its own.


@dataclass
class Decision:
    table: Table  # After the events so far.
    context: Context
    at_ms: int
    author: Person | None
    approver: Person | None
    events: list[Event] = field(default_factory=list)
    sealed: dict[str, Sealed] = field(default_factory=dict, repr=False)  # To store beside the events.
    granted: AnswerAsk | None = None  # The request that it approves is carried out next.

    def emit(self, event: Event) -> None:
        self.table = apply(self.table, event)
        self.events.append(event)

    def dealers_of(self, number: int | None) -> tuple[str, ...]:
        """Whoever dealt a round does not oversee it, even after handing over."""
        if number == self.table.round.number:
            return self.table.round.relieved
        past = self.context.past_round(number) if number else None
        return past[0].dealers if past else ()

    def alert(
        self,
        kind: AlertKind,
        seat: int | None = None,
        bet: str | None = None,
        amount: int = 0,
        detail: str = "",
        cause: AlertCause | None = None,
    ) -> None:
        """Raise an alert about the round in hand."""
        number = self.table.round.number
        self.raise_alert(
            Alert(kind=kind, round=number, seat=seat, bet=bet, amount=amount, detail=detail, cause=cause)
        )

    def raise_alert(self, alert: Alert) -> None:
        if alert not in self.table.alerts.values():
            self.emit(AlertRaised(id=self.table.last_id + 1, alert=alert))

    def close_alerts(
        self, *kinds: AlertKind, seat: int | None = None, bet: str | None = None, withdrawn: bool = False
    ) -> None:
        """Those of the round in hand that this act answers."""
        for number, alert in self.table.alerts.items():
            here = seat in (None, alert.seat) and bet in (None, alert.bet)
            if alert.kind in kinds and alert.round == self.table.round.number and here:
                self.emit(AlertAcknowledged(id=number, withdrawn=withdrawn))

    def stop(self, trouble: TroubleKind, by_one_tap: bool = False) -> None:
        """Stop the round. A second trouble leaves only the void, or mending one would pass over the other."""
        now = self.table.round.trouble
        if now and now != trouble:
            trouble = now if now in VOID_ONLY else trouble if trouble in VOID_ONLY else "several"
        if now != trouble:
            self.emit(RoundStopped(trouble=trouble, by_one_tap=by_one_tap))
            self.alert("round_stopped", cause=Stoppage(trouble=trouble))


VOID_ONLY: tuple[TroubleKind, ...] = ("misdeal", "jam", "house_card_exposed", "rewound", "several")
