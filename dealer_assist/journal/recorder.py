"""One table's engine bound to its journal: decide, store, and only then change."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TypeVar

from sqlite_utils import Database

from dealer_assist.games import Rules
from dealer_assist.journal import lookups
from dealer_assist.journal.checkpoints import is_orphaned, load_checkpoint, recover, save_checkpoint
from dealer_assist.journal.entries import Entry, Head
from dealer_assist.journal.requests import note_taken, was_taken
from dealer_assist.journal.store import Store
from dealer_assist.table.decide import decide
from dealer_assist.table.decision import Context, Decision, Request
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.format.sealing import Sealed
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.readings import Offer

_CHECKPOINT_EVERY = 200  # Entries.
_Found = TypeVar("_Found")


class Recorder:
    def __init__(self, store: Store, table_id: str) -> None:
        self.store = store
        self.table_id = table_id
        self.offers: Mapping[str, Offer] = {}
        self.reload()

    def reload(self) -> None:
        with self.store.reading() as db:
            self.table, self.head = recover(db, self.table_id)
            usable = load_checkpoint(db, self.table_id)[1] != Head()
            self._checkpointed = usable or is_orphaned(db, self.table_id)
            rows = db.execute("SELECT card, salt FROM sealed WHERE table_id = ?", (self.table_id,))
            # Keyed by what they hash to, so that a card altered in the file is simply not found.
            cards = [Sealed(card=card, salt=salt) for card, salt in rows]
            self._vault = {sealed.commitment: sealed for sealed in cards}
            self._latest_ms = lookups.last_written_ms(db, self.table_id)

    def past_round(self, number: int) -> tuple[EndedRound, Rules] | None:
        return self._look_up(lookups.past_round, self.table_id, number)

    def rehearse(self, request: Request, felt: tuple[Stack, ...] = ()) -> Decision:
        """Stores nothing. Raises `Refusal`."""
        context = Context(
            vault=self._vault,
            felt=felt,
            offers=self.offers,
            head=str(self.head),
            epoch=self.head.epoch,
            past_round=self.past_round,
            past_closing=partial(self._look_up, lookups.past_closing, self.table_id),
            is_disabled=partial(self._look_up, lookups.is_disabled),
            block_reason=partial(self._look_up, lookups.block_reason),
            latest_ms=self._latest_ms,
        )
        return decide(self.table, request, context)

    def record(
        self, request: Request, felt: tuple[Stack, ...] = (), also: Callable[[Database], object] | None = None
    ) -> list[e.Event]:
        """Raises `Refusal` or `StorageError`. `also` writes in the same transaction as the events."""
        with self.store.lock:
            if request.id and self._look_up(was_taken, request):
                return []
            decision = self.rehearse(request, felt)
            if not (decision.events or request.id):
                return []
            ended = any(isinstance(event, e.RoundEnded) for event in decision.events)
            with self.store.transaction() as db:
                head = self.head
                for entry, event in self._entries(request, decision):
                    self.store.append(entry, event)
                    head = entry.head
                for commitment, sealed in decision.sealed.items():
                    row = (commitment, self.table_id, sealed.card, sealed.salt)
                    db.execute("INSERT INTO sealed VALUES (?, ?, ?, ?)", row)
                if ended:
                    db.execute("DELETE FROM sealed WHERE table_id = ?", (self.table_id,))
                if self._checkpoint_is_due(head):
                    save_checkpoint(db, self.table_id, head, decision.table)
                if request.id:
                    note_taken(db, request)
                if also:
                    also(db)
            self._checkpointed |= self._checkpoint_is_due(head)
            same_day = decision.table.day == self.table.day
            self._latest_ms = max(request.at_ms, self._latest_ms * same_day)
            self.table, self.head = decision.table, head
            self._vault = {} if ended else self._vault | decision.sealed
            return decision.events

    def _look_up(self, lookup: Callable[..., _Found], *arguments: object) -> _Found:
        with self.store.reading() as db:
            return lookup(db, *arguments)

    def _checkpoint_is_due(self, head: Head) -> bool:
        """Also at once where none could be used, so that the whole journal is replayed only once."""
        stretches = head.sequence // _CHECKPOINT_EVERY
        lacks_one = not self._checkpointed and (stretches > 0 or head.epoch > 1)
        return lacks_one or stretches != self.head.sequence // _CHECKPOINT_EVERY

    def _entries(self, request: Request, decision: Decision) -> Iterator[tuple[Entry, e.Event]]:
        head = self.head
        for event in decision.events:
            entry = Entry(
                table_id=self.table_id,
                epoch=head.epoch,
                sequence=head.sequence + 1,
                at_ms=request.at_ms,
                day=decision.table.day.isoformat(),
                round=self._round_of(event),
                kind=event.KIND,
                version=event.VERSION,
                author=decision.author.id if decision.author else None,
                approver=decision.approver.id if decision.approver else None,
                request=request.id,
                body=event.model_dump_json(),
                previous=head.hash,
            )
            entry = entry._replace(hash=entry.digest())
            head = entry.head
            yield entry, event

    def _round_of(self, event: e.Event) -> int | None:
        match event:
            case e.RoundCorrected():
                return event.record.number
            case e.NoteAdded() | e.RoundReviewed():
                return event.round
            case e.DebtsBooked():
                return (event.debts + event.adjustments)[0].round
            case e.DebtSettled():
                return event.debt.round
            case e.AlertRaised():
                return event.alert.round
            case e.AlertAcknowledged():
                return self.table.alerts[event.id].round
            case e.RoundEvent():
                return self.table.round.number
        return self.table.round.number if self.table.round.begun else None
