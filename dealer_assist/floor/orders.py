"""The console's orders to tables, each kept until it is known how it ended.

An order expires by the table's own clock, as its heartbeats tell it. So an unanswered one is sent again
once that clock has passed it: the table can no longer carry it out, and only says whether it did.
"""

import asyncio
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import nats.errors
from nats.aio.client import Client
from pydantic import TypeAdapter, ValidationError

from dealer_assist.floor.broker import TIMEOUT_S, parsed
from dealer_assist.floor.messages import ORDER_LIFE_S, Answer, Order, Status, to_table
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Head, head_of
from dealer_assist.journal.marks import read_mark, write_mark
from dealer_assist.journal.requests import has_request_after
from dealer_assist.runtime.http_errors import refused_for
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.commands import Command
from dealer_assist.table.refusals import OutcomeUnknown, Refusal, require

_MARK = "orders"
_LATE_ANSWER_S = 120  # As long as the broker lets a table reply.
_KEPT_MS = 24 * 3_600_000

Connection = tuple[Client, asyncio.AbstractEventLoop]


@dataclass
class Sent:
    table: str
    order: Order
    title: str
    author: str  # The name.
    at_ms: int
    searched: Head  # Up to here the table's entries do not show it.
    answer: Answer | None = None
    overdue: bool = False  # Its author was told that the outcome is unknown.
    old: bool = False
    subject: str | None = None  # As the title names it. An earlier release kept only that.

    @property
    def key(self) -> tuple[str, str | None]:
        return self.table, self.order.id

    @property
    def may_be_dismissed(self) -> bool:
        """The end may never be known if the order does not expire, or its table stays away."""
        return self.overdue and (self.answer is not None or self.order.expires is None or self.old)

    def require_same(self, author_id: str, command: Command) -> None:
        require((self.order.author, self.order.command) == (author_id, command), "id_reused")


_STORED = TypeAdapter(list[Sent])


class OrderBook:
    def __init__(self, desk: Runner) -> None:
        self._desk, self._store = desk, desk.recorder.store
        self._changed = threading.Condition()
        self._enquiries: dict[tuple[str, str | None], asyncio.Task[None]] = {}
        self._sent: dict[tuple[str, str | None], Sent] = {}
        with self._store.reading() as db, suppress(ValidationError):
            stored = _STORED.validate_python(read_mark(db, _MARK) or [])
            self._sent = {sent.key: replace(sent, overdue=True) for sent in stored}

    def overdue(self) -> list[Sent]:
        with self._changed:
            return [replace(sent) for sent in self._sent.values() if sent.overdue]

    def send(self, sent: Sent, connection: Connection) -> Answer:
        """From any thread but the connection's. Raises `OutcomeUnknown`."""
        with self._changed:
            if (earlier := self._sent.get(sent.key)) is None or (earlier.answer and earlier.answer.refused):
                self._sent[sent.key] = sent
                self._save()  # First, so that a collector which dies now still finds out.
                client, loop = connection
                asyncio.run_coroutine_threadsafe(self._deliver(client, sent), loop)
            else:
                earlier.require_same(sent.order.author, sent.order.command)
                sent = earlier
            if answer := self._changed.wait_for(lambda: sent.answer, ORDER_LIFE_S):
                return answer
            sent.overdue = True
            raise OutcomeUnknown("outcome_unknown", name=sent.table)

    def recall(self, table_id: str, id: str, author_id: str, command: Command) -> Answer:
        """For an order that cannot go now. An earlier try of it may have arrived."""
        with self._changed:
            earlier = self._sent.get((table_id, id))
        if earlier is None:
            raise Refusal("table_silent", name=table_id)
        earlier.require_same(author_id, command)
        if earlier.answer is None:
            raise OutcomeUnknown("outcome_unknown", name=table_id)
        return earlier.answer

    def dismiss(self, table_id: str, id: str) -> None:
        with self._changed:
            if (sent := self._sent.get((table_id, id))) and sent.may_be_dismissed:
                del self._sent[sent.key]
                self._save()

    def follow_up(self, client: Client, statuses: Mapping[str, Status]) -> None:
        """On the connection's loop, every so often."""
        self._enquiries = {key: task for key, task in self._enquiries.items() if not task.done()}
        with self._changed:
            since_ms = self._desk.now_ms() - _KEPT_MS
            for sent in self._sent.values():
                sent.old = sent.at_ms <= since_ms
            self._sent = {key: sent for key, sent in self._sent.items() if not (sent.old and sent.answer)}
            unknown = [sent for sent in self._sent.values() if sent.overdue and sent.answer is None]
        for sent in unknown:
            clock = statuses[sent.table].clock if sent.table in statuses else None
            expired = clock and sent.order.expires and clock.is_past(sent.order.expires)
            if self._is_recorded(sent):
                self._settle(sent, Answer())
            elif expired and sent.key not in self._enquiries:
                self._enquiries[sent.key] = asyncio.create_task(self._enquire(client, sent))

    async def _deliver(self, client: Client, sent: Sent) -> None:
        with suppress(nats.errors.Error, TimeoutError):
            try:
                answer = await _ask(client, sent, _LATE_ANSWER_S)
            except nats.errors.NoRespondersError:  # The broker had nobody to give it to.
                answer = Answer(refused=refused_for(Refusal("table_silent", name=sent.table)))
            self._settle(sent, answer)

    async def _enquire(self, client: Client, sent: Sent) -> None:
        with suppress(nats.errors.Error, TimeoutError):
            answer = await _ask(client, sent, TIMEOUT_S)
            # A table that cannot read its journal does not know either.
            if not (answer and answer.refused and answer.refused.code == "storage"):
                self._settle(sent, answer)

    def _is_recorded(self, sent: Sent) -> bool:
        with self._store.reading() as db:
            after, sent.searched = sent.searched, head_of(db, sent.table)
            return has_request_after(db, sent.table, after, sent.order.id)

    def _settle(self, sent: Sent, answer: Answer | None) -> None:
        with self._changed:
            if answer and sent.answer is None:
                sent.answer = answer
                # One that was carried out is remembered, so that a repeat is not called undone.
                if answer.refused and not sent.overdue:
                    self._sent.pop(sent.key, None)
                self._save()
                self._changed.notify_all()

    def _save(self) -> None:
        # A dealer must not wait for an approval because the floor's disk is full.
        untold = [sent for sent in self._sent.values() if sent.overdue or sent.answer is None]
        with suppress(StorageError), self._store.transaction() as db:
            write_mark(db, _MARK, _STORED.dump_python(untold, mode="json"))


async def _ask(client: Client, sent: Sent, timeout_s: float) -> Answer | None:
    body = sent.order.model_dump_json().encode()
    return parsed(Answer, (await client.request(to_table(sent.table, "order"), body, timeout_s)).data)
