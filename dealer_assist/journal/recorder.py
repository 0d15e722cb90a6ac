"""One table's engine bound to its journal: decide, store, and only then change."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from sqlite_utils import Database

from dealer_assist.games import Rules
from dealer_assist.journal import lookups
from dealer_assist.journal.checkpoints import is_orphaned, load_checkpoint, recover, save_checkpoint
from dealer_assist.journal.database import StorageError, way_to_salvage
from dealer_assist.journal.entries import Entry, Head, latest_entries
from dealer_assist.journal.keys import Key, KeyFile
from dealer_assist.journal.players import holder_of
from dealer_assist.journal.requests import note_taken, was_taken
from dealer_assist.journal.search.ratings import cash_of
from dealer_assist.journal.signatures import SIGNED_KINDS, key_at, message_for
from dealer_assist.journal.store import Store
from dealer_assist.journal.vault import add_to_vault, empty_vault, erase_clear_cards, load_vault
from dealer_assist.table.apply import apply
from dealer_assist.table.decide import decide
from dealer_assist.table.decision import Context, Decision, Request
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import NewKey
from dealer_assist.table.format.records import Alert, EndedRound
from dealer_assist.table.format.signing import fingerprint_of
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.readings import Offer, Review
from dealer_assist.table.settings import GamingDay

_CHECKPOINT_EVERY = 200  # Entries.
_Found = TypeVar("_Found")


class Recorder:
    def __init__(self, store: Store, table_id: str, key_file: KeyFile | None = None) -> None:
        self.store = store
        self.table_id = table_id
        self._key_file = key_file or KeyFile(store.path, table_id)
        self._key: Key | None = None  # That of the journal's last signature, if it is at hand.
        self._key_is_confirmed = False
        self.offers: Mapping[str, Offer] = {}
        self.gaming_day: GamingDay | None = None
        self.reload()

    def reload(self) -> None:
        with self.store.reading() as db:
            try:
                self.table, self.head = recover(db, self.table_id)
            except StorageError as error:
                raise StorageError(f"{error}. {way_to_salvage(self.store.path)}") from None
            usable = load_checkpoint(db, self.table_id)[1] != Head()
            self._checkpointed = usable or is_orphaned(db, self.table_id)
            last = next(latest_entries(db, self.table_id, 1), None)
            self._public = key_at(db, last) if last else ""
            if not (self._key and self._key.public == self._public):
                self._key = self._key_file.find(self._public) if self._public else None
            self._vault = load_vault(db, self.table_id, self._key)
            self._latest_ms = lookups.last_written_ms(db, self.table_id)

    def take_up_key(self, at_ms: int) -> None:
        """Makes one, unless that of the journal's last signature is at hand.

        A key is never taken up twice: it would vouch for a journal from which its signatures were stripped.
        """
        with self.store.lock:
            if self._key is None:
                self._change_key(at_ms)
            self._confirm_key()
            if self._vault:
                self.store.truncate_log()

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
            player_behind=partial(self._look_up, holder_of),
            cash_of=lambda *whose: sum(self._look_up(cash_of, *whose).values()),
            latest_ms=self._latest_ms,
            gaming_day=self.gaming_day,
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
            if self._key is None and (decision.sealed or _needs_signature(decision)):
                self.take_up_key(request.at_ms)
                decision = self.rehearse(request, felt)
            self._commit(request, decision, self._key, also)
            return decision.events

    def _change_key(self, at_ms: int) -> None:
        kept = self._key_file.read()
        old, key = self._public or (kept and kept.public), self._key_file.draft()
        decision = Decision(self.table, Context(), at_ms, None, None, sealed=self._vault)
        if old:
            cause = NewKey(old=fingerprint_of(old), new=fingerprint_of(key.public))
            decision.raise_alert(Alert(kind="new_key", cause=cause))
        self._key_is_confirmed = False
        self._commit(
            Request(Review(), at_ms), decision, key, partial(erase_clear_cards, table_id=self.table_id)
        )

    def _confirm_key(self) -> None:
        if self._key and not self._key_is_confirmed and not self.store.in_transaction:
            self._key_file.confirm(self._key)
            self._key_is_confirmed = True

    def _commit(
        self, request: Request, decision: Decision, key: Key | None, also: Callable[[Database], object] | None
    ) -> None:
        ended = any(isinstance(event, e.RoundEnded) for event in decision.events)
        with self.store.transaction() as db:
            head, table = self.head, decision.table
            for event in decision.events:
                head = self._append(
                    self._entry(request, decision, head, type(event), self._round_of(event)), event
                )
            if key and (key is not self._key or _needs_signature(decision)):
                entry = self._entry(request, decision, head, e.HeadSigned, None)
                closing = any(isinstance(event, e.TableClosed) for event in decision.events)
                signed = e.HeadSigned(
                    key=key.public,
                    signature=key.sign(message_for(entry, key.public)),
                    closing=str(head) if closing else "",
                )
                head, table = self._append(entry, signed), apply(table, signed)
            if ended:
                empty_vault(db, self.table_id)
            elif key:
                add_to_vault(db, self.table_id, key, decision.sealed)
            if self._checkpoint_is_due(head):
                save_checkpoint(db, self.table_id, head, table)
            if request.id:
                note_taken(db, request)
            if also:
                also(db)
        self._checkpointed |= self._checkpoint_is_due(head)
        self._latest_ms = max(request.at_ms, self._latest_ms * (table.day == self.table.day))
        self.table, self.head, self._key = table, head, key
        self._vault = {} if ended else self._vault | decision.sealed

    def _look_up(self, lookup: Callable[..., _Found], *arguments: object) -> _Found:
        with self.store.reading() as db:
            return lookup(db, *arguments)

    def _checkpoint_is_due(self, head: Head) -> bool:
        """Also at once where none could be used, so that the whole journal is replayed only once."""
        stretches = head.sequence // _CHECKPOINT_EVERY
        lacks_one = not self._checkpointed and (stretches > 0 or head.epoch > 1)
        return lacks_one or stretches != self.head.sequence // _CHECKPOINT_EVERY

    def _entry(
        self, request: Request, decision: Decision, head: Head, kind: type[e.Event], round_: int | None
    ) -> Entry:
        """Without its body and hash."""
        by_table = kind is e.HeadSigned
        return Entry(
            table_id=self.table_id,
            epoch=head.epoch,
            sequence=head.sequence + 1,
            at_ms=request.at_ms,
            day=decision.table.day.isoformat(),
            round=round_,
            kind=kind.KIND,
            version=kind.VERSION,
            author=decision.author.id if decision.author and not by_table else None,
            approver=decision.approver.id if decision.approver and not by_table else None,
            request=None if by_table else request.id,
            body="",
            previous=head.hash,
        )

    def _append(self, entry: Entry, event: e.Event) -> Head:
        entry = entry._replace(body=event.model_dump_json())
        entry = entry._replace(hash=entry.digest())
        self.store.append(entry, event)
        return entry.head

    def _round_of(self, event: e.Event) -> int | None:
        match event:
            case e.RoundCorrected():
                return event.record.number
            case e.NoteAdded() | e.RoundReviewed() | e.MeterStaked() | e.MeterClaimed() | e.MeterAnswered():
                return event.round
            case e.MeterMoved():
                return None if event.table else event.round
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


def _needs_signature(decision: Decision) -> bool:
    return any(event.KIND in SIGNED_KINDS for event in decision.events)
