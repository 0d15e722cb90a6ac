"""What waits for the pit, in the order in which to see to it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from dealer_assist import api
from dealer_assist.files.floor_section import DESK
from dealer_assist.pit.source import OrderView, Tile
from dealer_assist.table.format.people import Person
from dealer_assist.view.alerts import URGENT
from dealer_assist.wording.formats import seats_name
from dealer_assist.wording.language import N_, say

_LISTED_ALERTS = 100
# A player waits at the cage, or the cage may be about to pay what no longer holds.
_CALLS = ("supervisor_called", "jackpot_won", "jackpot_withdrawn")
_OUTCOMES = {
    "unknown": N_("Not known yet: {order}"),
    "done": N_("Carried out: {order}"),
    "not_done": N_("Not carried out: {order}"),
}

# Most pressing first. Up to "ask", somebody stands waiting.
Kind = Literal["order", "call", "ask", "urgent", "routine"]
_RANKS: tuple[Kind, ...] = ("order", "call", "ask", "urgent", "routine")
_WAITING = _RANKS[:3]


class Matter(NamedTuple):
    kind: Kind
    id: str  # Of its row.
    tile: Tile
    text: str
    at_ms: int | None = None  # As the table's journal has it.
    alert: api.AlertView | None = None
    ask: api.AskView | None = None
    order: OrderView | None = None

    @property
    def floor_ms(self) -> int | None:
        """By the console's clock, on which tables can be compared."""
        return self.at_ms and self.at_ms - (0 if self.order else self.tile.clock_ahead_ms)

    def summons(self, viewer: Person) -> bool:
        if self.order:
            return self.order.author_id == viewer.id
        return self.kind != "routine" and not (self.ask and self.ask.author_id == viewer.id)


class Batch(NamedTuple):
    """Listed alerts that one order acknowledges."""

    table: str
    kind: Kind
    alerts: list[int]


class Attention:
    def __init__(self, tiles: Sequence[Tile], now_ms: int) -> None:
        def place(matter: Matter) -> tuple[int, int, int]:
            """Whoever has waited longest comes first, and so does the latest alert."""
            order = 1 if matter.kind in _WAITING else -1
            number = matter.alert.id if matter.alert else 0
            return _RANKS.index(matter.kind), order * (matter.floor_ms or now_ms), order * number

        self.matters = sorted((matter for tile in tiles for matter in _matters(tile)), key=place)
        self.waiting = [matter for matter in self.matters if matter.kind in _WAITING]
        self.alerts = self.matters[len(self.waiting) :][:_LISTED_ALERTS]
        self.open_alerts = sum(tile.open_alerts for tile in tiles)
        self.asks = sum(len(tile.asks) for tile in tiles)
        self.unlisted = self.open_alerts - sum(bool(each.alert) for each in (*self.waiting, *self.alerts))
        self.count = len(self.waiting) + len(self.alerts) + self.unlisted

    def summons(self, viewer: Person) -> list[Matter]:
        return [matter for matter in (*self.waiting, *self.alerts) if matter.summons(viewer)]

    def batches(self) -> list[Batch]:
        batches: dict[tuple[str, Kind], list[int]] = {}
        for matter in self.alerts:
            tile = matter.tile
            # A table of an earlier release takes them one at a time.
            takes_several = tile.view and tile.view.acknowledge_all and tile.link != "offline"
            if matter.alert and (takes_several or tile.table == DESK):
                batches.setdefault((tile.table, matter.kind), []).append(matter.alert.id)
        return [Batch(*key, alerts) for key, alerts in batches.items() if len(alerts) > 1]


def is_pressing(tile: Tile) -> bool:
    return any(matter.kind in ("call", "ask") for matter in _matters(tile))


def _matters(tile: Tile) -> Iterator[Matter]:
    for order in tile.orders:
        text = say(_OUTCOMES[order.outcome], order=order.title)
        yield Matter(
            "order", f"order-{tile.table}-{order.id}-{order.outcome}", tile, text, order.at_ms, order=order
        )
    if tile.view and tile.link != "offline":
        # Not by `view.first`, which a table does not show to the floor.
        signers = {s.seat: s.payout.signer for s in tile.view.felt.seats if s.payout and s.payout.signer}
        for ask in tile.asks:  # Its own row says more, and can be answered.
            for seat in (ask.pays_seat or 0, *ask.pays_too):
                signers.pop(seat, None)
        if winners := [
            s.seat for s in tile.view.felt.seats if s.seat in signers and s.payout and s.payout.jackpot
        ]:
            text = say(
                "Jackpot at {seats}: the cards stay out until a manager has signed", seats=seats_name(winners)
            )
            yield Matter("call", f"jackpot-{tile.table}-{tile.view.round}", tile, text)
        if signers := {seat: signer for seat, signer in signers.items() if seat not in winners}:
            text = (
                say("Do not pay: a manager must sign for {seats}", seats=seats_name(signers))
                if "manager" in signers.values()
                else say("Do not pay: a supervisor must sign for {seats}", seats=seats_name(signers))
            )
            yield Matter("call", f"sign-{tile.table}-{tile.view.round}", tile, text)
    for ask in tile.asks:
        yield Matter("ask", f"ask-{tile.table}-{ask.id}", tile, ask.title or ask.text, ask.at_ms, ask=ask)
    for alert in tile.alerts:
        kind: Kind = "call" if alert.kind in _CALLS else "urgent" if alert.kind in URGENT else "routine"
        yield Matter(kind, f"alert-{tile.table}-{alert.id}", tile, alert.text, alert.at_ms, alert)
