"""A table's journal into the stream, in order. It never reads the sealed cards."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from itertools import dropwhile

from nats.js import JetStreamContext
from nats.js.errors import NotFoundError
from sqlite_utils import Database

from dealer_assist.floor.broker import parsed
from dealer_assist.floor.messages import (
    BATCH_BYTES,
    BATCH_ENTRIES,
    JOURNAL_STREAM,
    ORIGIN_DIGITS,
    Batch,
    Receipt,
    journal_subject,
    one_message,
)
from dealer_assist.journal.entries import Entry, Head, entries_after, hash_at, head_of, last_entry_until
from dealer_assist.journal.marks import read_mark, write_mark
from dealer_assist.journal.signatures import whole_steps
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.causes import FloorAhead, WentOn
from dealer_assist.table.format.records import Alert
from dealer_assist.table.readings import RaiseAlert, Restate


class Publisher:
    """Without a `runner` the file is another process's: nothing is remembered, and no epoch can begin."""

    def __init__(
        self, table_id: str, reading: Callable[[], AbstractContextManager[Database]], runner: Runner | None
    ) -> None:
        self._table_id, self._reading, self._runner = table_id, reading, runner
        self._mark = f"acknowledged {table_id}"
        with reading() as db:
            self.origin = (hash_at(db, table_id, 1, 1) or "")[:ORIGIN_DIGITS]
            remembered = Head(*read_mark(db, self._mark) or ())
        self.acknowledged = self._remembered = remembered if self._holds(remembered) else Head()
        self.contradiction: Head | None = None  # An entry that the floor has and this journal should have.
        self._position = 0  # Of the last acknowledged message in the stream.
        self._resent: tuple[Head, str] | None = None
        self._began_epoch = self._copied = self._stranger = False

    @property
    def twin(self) -> bool:
        """Another table uses this id: with a journal of its own, or with a copy of this one."""
        return self._stranger or self._copied

    async def meet(self, js: JetStreamContext) -> None:
        """The stream's last message says where to go on: an acknowledgement or the stream can be lost."""
        try:
            message = await js.get_msg(JOURNAL_STREAM, subject=journal_subject(self._table_id, self.origin))
        except NotFoundError:
            self.acknowledged, self._position = Head(), 0
            return
        self._position = message.seq or 0
        last = batch.entries[-1] if (batch := parsed(Batch, message.data)) else None
        if last and last.is_intact and self._agrees_with(last.head):
            self.acknowledged = last.head

    def take(self, receipt: Receipt) -> None:
        """Skip what the floor has, and send again what it has missed."""
        self._stranger = receipt.origin not in (None, self.origin)
        agreed = not self.twin and self._agrees_with(receipt.head)
        if self.twin or self.contradiction:
            return
        if receipt.head >= self.acknowledged:
            self.acknowledged = receipt.head if agreed else self.acknowledged
        # Once, so that an entry which the floor cannot take is not sent round in circles.
        elif receipt.position >= self._position and self._resent != (receipt.head, receipt.connection):
            self._resent = receipt.head, receipt.connection
            # After a restore the floor ends on the lost branch, and where that left ours is not known.
            self.acknowledged = receipt.head if agreed else Head()

    async def publish_next(self, js: JetStreamContext) -> int:
        """Says how many entries went."""
        if self.contradiction and not self._begin_epoch(self.contradiction):
            return 0
        if entries := self._next_batch():
            subject = journal_subject(self._table_id, self.origin)
            ack = await js.publish(subject, Batch.model_construct(entries=entries).model_dump_json().encode())
            self.acknowledged, self._position = entries[-1].head, ack.seq
        return len(entries)

    def remember(self) -> None:
        if self._runner and self._remembered != self.acknowledged:
            with self._runner.recorder.store.transaction() as db:
                write_mark(db, self._mark, self.acknowledged)
            self._remembered = self.acknowledged

    def behind(self, head: Head) -> int:
        """Entries up to `head` that the broker has not acknowledged. Each view asks, so none are counted."""
        done, entries = self.acknowledged, head.sequence
        for epoch in range(done.epoch, head.epoch):
            with self._reading() as db:
                last = last_entry_until(db, self._table_id, epoch)
            entries += last.sequence if last else 0
        return max(entries - done.sequence, 0)

    def _holds(self, head: Head) -> bool:
        with self._reading() as db, suppress(OverflowError):
            return head == Head() or hash_at(db, self._table_id, head.epoch, head.sequence) == head.hash
        return False

    def _agrees_with(self, witnessed: Head) -> bool:
        if self._holds(witnessed):
            return True
        with self._reading() as db:
            # In an earlier epoch than ours it is known already: that is why ours began.
            if witnessed.epoch < head_of(db, self._table_id).epoch:
                return False
        if self._began_epoch:
            # Nothing is restored under a running table. Two copies would outbid each other for ever.
            self._copied = True
        else:
            self.contradiction = max(witnessed, self.contradiction or witnessed)
        return False

    def _begin_epoch(self, witnessed: Head) -> bool:
        """Between rounds only, so that the floor gets each later round whole."""
        runner = self._runner
        if runner is None:
            return False
        with runner.lock:
            if runner.table.round.begun:
                return False
            lacked = FloorAhead(epoch=witnessed.epoch, sequence=witnessed.sequence)
            runner.recorder.store.begin_epoch(self._table_id, runner.now_ms(), lacked, witnessed.epoch)
            runner.recorder.reload()
            self.contradiction, self._began_epoch = None, True
            runner.submit(Restate())
            went_on = WentOn(lacked=lacked, epoch=runner.recorder.head.epoch)
            runner.submit(RaiseAlert(alert=Alert(kind="floor", cause=went_on)))
        return True

    def _next_batch(self) -> tuple[Entry, ...]:
        with self._reading() as db:
            batch = one_message(entries_after(db, self._table_id, self.acknowledged, BATCH_ENTRIES))
        is_cut = len(batch) == BATCH_ENTRIES or sum(len(entry.body) for entry in batch) > BATCH_BYTES
        if not is_cut:
            return batch
        # The floor never holds part of a step, such as a round's end without its signature, or a jackpot's
        # answer without its record. A step's entries bear one time.
        earlier = tuple(dropwhile(lambda entry: entry.at_ms == batch[-1].at_ms, reversed(batch)))[::-1]
        return earlier or tuple(whole_steps(batch))
