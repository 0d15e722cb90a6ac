"""The floor's side: the stream into the floor journal, the registries out, and the tables' heartbeats."""

import asyncio
import logging
import secrets
import time
from collections import OrderedDict
from collections.abc import AsyncGenerator, Awaitable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.api import AckPolicy, ConsumerConfig, DeliverPolicy
from nats.js.errors import APIError

from dealer_assist import api
from dealer_assist.files.floor_section import DESK, FloorLink, Streams
from dealer_assist.floor.badges import read_at_table
from dealer_assist.floor.broker import (
    FULL,
    BrokerError,
    connected,
    is_full,
    jetstream,
    keep_trying,
    parsed,
    stream_identity,
)
from dealer_assist.floor.catching_up import CatchingUp
from dealer_assist.floor.double_chips import chips_in_two_places
from dealer_assist.floor.handover import hand_over
from dealer_assist.floor.intake import Intake, twin_alert
from dealer_assist.floor.messages import (
    JOURNAL_STREAM,
    MOST_VOICES,
    ORDER_LIFE_S,
    REGISTRY_STREAM,
    Answer,
    BadgeWanted,
    Meters,
    Order,
    Receipt,
    Seated,
    Status,
    Uptime,
    Views,
    Wanted,
    from_table,
    inbox_prefix,
    journal_subject,
    to_table,
)
from dealer_assist.floor.meter_keeper import MeterKeeper, Standing
from dealer_assist.floor.orders import Connection, OrderBook, Sent
from dealer_assist.floor.registries import find_place, receive_rows, send_rows
from dealer_assist.floor.room import bound_journal, measure_store, registries_room
from dealer_assist.floor.whereabouts import Whereabouts
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Head
from dealer_assist.registries.chips import ChipRegistry
from dealer_assist.registries.reach import note_reports
from dealer_assist.registries.staff import Staff
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.reminders import Reminders, little_room
from dealer_assist.table.commands import Command
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.records import Alert
from dealer_assist.table.readings import RaiseAlert
from dealer_assist.table.refusals import Refusal
from dealer_assist.wording.language import PLAIN, Voice, voice
from dealer_assist.wording.orders import order_title

_MESSAGES_PER_COMMIT = 64
_IDLE_S = 0.25
_SILENCE_S = 2.0
_OFFLINE_AFTER_S = 6.0
_SAME_MOMENT_S = 2.0
_MEASURE_AGAIN_S = 60.0
_CURRENT_S = 2.0  # The meters are, if the stream had no more so long ago.
_READER_KEPT_S = 3600.0
_REMEMBERED_FINDINGS = 1000
_log = logging.getLogger(__name__)


@dataclass
class SentView:
    data: bytes

    @cached_property
    def _views(self) -> dict[Voice, api.TableView]:
        """Parsed only if someone looks."""
        if (sent := parsed(Views, self.data)) is None:
            return {}
        plain = api.TableView(**{name: value for name, value in sent if name != "others"})
        return {view.voice: view for view in (*sent.others, plain)}

    @property
    def view(self) -> api.TableView | None:
        """In the voice that is spoken, once the table sends that."""
        return self._views.get(voice()) or self._views.get(PLAIN)


@dataclass(frozen=True)
class Heartbeat:
    status: Status
    at_ms: int
    at_s: float = field(default_factory=time.monotonic)

    @property
    def is_old(self) -> bool:
        return time.monotonic() - self.at_s > _OFFLINE_AFTER_S

    @property
    def clock_ahead_ms(self) -> int:
        """In whole minutes, so that the time on its way does not count."""
        return round(((self.status.wall_ms or self.at_ms) - self.at_ms) / 60_000) * 60_000

    def expiry(self) -> Uptime | None:
        """Of an order given now. A heartbeat that was slow to come makes it earlier, never later."""
        clock = self.status.clock
        return clock.later(time.monotonic() - self.at_s + ORDER_LIFE_S) if clock else None


async def collect(js: JetStreamContext, intake: Intake) -> AsyncGenerator[bool]:
    """Takes messages for ever. After each turn it says whether the stream is known to hold no more.

    The journal's own mark is the only record of progress, so the consumer is a throwaway one.
    """
    config = ConsumerConfig(
        deliver_policy=DeliverPolicy.BY_START_SEQUENCE,
        opt_start_seq=intake.position + 1,
        ack_policy=AckPolicy.NONE,
        inactive_threshold=60,
        mem_storage=True,
        num_replicas=1,
    )
    consumer = await js.pull_subscribe(journal_subject("*", "*"), stream=JOURNAL_STREAM, config=config)
    delivered, checked_s, info = 0, time.monotonic(), None
    while True:
        messages = []
        with suppress(TimeoutError):
            messages = await consumer.fetch(_MESSAGES_PER_COMMIT, _IDLE_S)
        lost = drained = False
        asked, info = info, None
        if messages:
            numbers = [message.metadata.sequence.consumer for message in messages]
            lost, delivered = numbers != list(range(delivered + 1, delivered + 1 + len(numbers))), numbers[-1]
        elif asked:
            # Judged a turn after asking, so that whatever was then on its way has been fetched.
            lost = bool(asked.delivered and asked.delivered.consumer_seq > delivered)
            drained = not asked.num_pending
        elif time.monotonic() - checked_s > _SILENCE_S:
            # Silence can also mean that the consumer is gone, or that its last messages were lost.
            info, checked_s = await consumer.consumer_info(), time.monotonic()
        if lost:
            raise BrokerError("messages were lost on their way, and are fetched again")
        if messages:
            # The stream is bounded, and can drop what has not been fetched.
            intake.overruns += messages[-1].metadata.sequence.stream > intake.position + len(messages)
            bodies = [(message.subject, message.data) for message in messages]
            await asyncio.to_thread(intake.take, bodies, messages[-1].metadata.sequence.stream)
        intake.is_behind = bool(messages and messages[-1].metadata.num_pending)
        yield drained


class Collector:
    def __init__(
        self, desk: Runner, chips: ChipRegistry, link: FloorLink, streams: Streams, staff: Staff
    ) -> None:
        self._desk, self._chips, self._link, self._staff = desk, chips, link, staff
        self._read_s: dict[Voice, float] = {}
        self._streams = streams
        self.intake = Intake(desk)
        self.orders = OrderBook(desk)
        self._keeper = MeterKeeper(desk, self.intake)
        self._standing: Standing | None = None
        self._current_until_s = 0.0
        self.heartbeats: dict[str, Heartbeat] = {}
        self.views: dict[str, SentView] = {}
        self.fault: str | None = "not connected yet"
        self.reminders = Reminders(desk)
        self._whereabouts = Whereabouts()
        self._is_full = False
        self._connection: Connection | None = None
        self._connection_name = ""
        self._findings: OrderedDict[Hashable, None] = OrderedDict()

    async def run(self) -> None:
        await keep_trying(self._collect, self._failed)

    def order(self, table_id: str, command: Command, author: Person, id: str, subject: str) -> Answer:
        """From any other thread. Raises `Refusal` if it cannot be sent, and `OutcomeUnknown`."""
        beat, connection = self.heartbeats.get(table_id), self._connection
        if beat is None or beat.is_old or connection is None:
            return self.orders.recall(table_id, id, author.id, command)
        order = Order(
            id=id, origin=beat.status.origin, author=author.id, command=command, expires=beat.expiry()
        )
        _, held = self.intake.chains.get(table_id, ("", Head()))
        title = order_title(command, subject)
        sent = Sent(table_id, order, title, author.name, self._desk.now_ms(), held, subject=subject)
        return self.orders.send(sent, connection)

    def note_reader(self, voice: Voice) -> None:
        """From any other thread. The tables send their views in this voice too, for a while."""
        self._read_s = {**self._read_s, voice: time.monotonic()}

    def _voices(self) -> tuple[Voice, ...]:
        read_s, since_s = self._read_s, time.monotonic() - _READER_KEPT_S
        latest = sorted((each for each in read_s if read_s[each] > since_s), key=lambda each: -read_s[each])
        voices = [each for each in dict.fromkeys((self._staff.voice, *latest)) if each != PLAIN]
        return tuple(sorted(voices[:MOST_VOICES]))

    def read_badge(self, table_id: str, salt: str) -> str:
        """From any other thread. Raises `Refusal`."""
        beat, connection = self.heartbeats.get(table_id), self._connection
        if beat is None or beat.is_old or connection is None:
            raise Refusal("table_silent", name=table_id)
        return read_at_table(connection, table_id, BadgeWanted(origin=beat.status.origin, salt=salt))

    async def _collect(self) -> None:
        async with connected(self._link, DESK) as client:
            js = jetstream(client)
            self.intake.follow(await stream_identity(js, JOURNAL_STREAM, self._streams))
            registry = await stream_identity(js, REGISTRY_STREAM, self._streams)
            store, measured_s = await measure_store(client, self._streams), time.monotonic()
            backlog = (await js.stream_info(JOURNAL_STREAM)).state.last_seq
            await find_place(js, self._desk.recorder.store)
            self._connection_name = secrets.token_hex(8)
            # A floor journal that is new or restored takes its registries back from the stream.
            await receive_rows(js, self._desk, self._chips)
            self.intake.catch_up_on_bars()
            await client.subscribe(from_table("*", "status"), cb=self._on_status)
            await client.subscribe(from_table("*", "view"), cb=self._on_view)
            await client.subscribe(from_table("*", "record"), cb=self._on_wanted)
            self._connection, self.fault = (client, asyncio.get_running_loop()), None
            sent, looked_s, bounded = None, 0.0, False
            catching_up = CatchingUp()
            async for drained in collect(js, self.intake):
                backlog = 0 if drained else backlog
                await self._keep_meters(catching_up, self.intake.position < backlog)
                if not store and time.monotonic() - measured_s > _MEASURE_AGAIN_S:
                    store, measured_s = await measure_store(client, self._streams), time.monotonic()
                if store and not bounded and self.intake.position >= backlog:
                    await self._unless_full(bound_journal(js, self._streams, store))
                    sent, bounded = None, True
                if sent != (head := self._desk.recorder.head):
                    if await self._unless_full(send_rows(js, self._desk, registry)):
                        sent = head
                        self.reminders.note_mended("broker_full")
                        if (room := await registries_room(js)) and room.is_low:
                            self.reminders.remind(little_room("broker_filling", room))
                    elif bounded or not store:  # Or the bound is about to make room.
                        self.reminders.remind(Alert(kind="broker_full"))
                if time.monotonic() - looked_s > 1:
                    self._look_for_clones()
                    statuses = {table: beat.status for table, beat in self.heartbeats.items()}
                    self.orders.follow_up(client, statuses)
                    reports = {table: status.registries for table, status in statuses.items()}
                    note_reports(self._desk.recorder.store, reports)
                    looked_s = time.monotonic()

    async def _keep_meters(self, catching_up: CatchingUp, has_backlog: bool) -> None:
        if not catching_up.is_over:
            online = {table: beat.status.head for table, beat in self.heartbeats.items() if not beat.is_old}
            catching_up.look(has_backlog, online, {t: head for t, (_, head) in self.intake.chains.items()})
        if catching_up.is_over:
            fetched_s = time.monotonic()
            self._standing = await asyncio.to_thread(self._keeper.book)
            if not self.intake.is_behind:
                self._current_until_s = fetched_s + _CURRENT_S

    def _meters_for(self, table_id: str, status: Status) -> Meters | None:
        if self._standing is None or status.claims is None or status.clock is None:
            return None
        return Meters(
            asked=status.clock,
            amounts=self._standing.amounts if time.monotonic() < self._current_until_s else None,
            answers=self._standing.answers(table_id, status.claims),
        )

    async def _unless_full(self, work: Awaitable[None]) -> bool:
        """A full broker still carries heartbeats and orders, so the connection is kept."""
        was_full, self._is_full = self._is_full, False
        try:
            await work
        except APIError as error:
            if not is_full(error):
                raise
            self._is_full = True
            if not was_full:
                _log.warning("Floor link: broker %s: %s", self._link.shown, FULL)
        return not self._is_full

    async def _on_status(self, message: Msg) -> None:
        table_id, status = message.subject.split(".")[1], parsed(Status, message.data)
        if status is None or self._connection is None or table_id == DESK:
            return
        # The position first: with a newer position than head, a table would resend what has just arrived.
        position = self.intake.position
        origin, head = self.intake.chains.get(table_id, (None, Head()))
        meters, elsewhere = None, tuple[Seated, ...]()
        if origin in (None, status.origin) and not status.twin:
            meters = self._meters_for(table_id, status)
            self.heartbeats[table_id] = beat = Heartbeat(status, self._desk.now_ms())
            self.intake.clocks_ahead_ms[table_id] = beat.clock_ahead_ms
            elsewhere = self._whereabouts.gone_from(table_id, status, beat.at_ms)
        elif origin == status.origin:  # A copy of the journal, whose entries do not give it away.
            self._raise_once(f"twin {table_id} {status.head.epoch}", twin_alert(table_id))
        languages = self._staff.languages
        if status.languages:
            with suppress(StorageError):
                languages.take(status.languages)
        receipt = Receipt(
            origin=origin,
            head=head,
            connection=f"{self._connection_name}/{self.intake.overruns}",
            position=position,
            has_view=table_id in self.views,
            meters=meters,
            elsewhere=elsewhere,
            voices=self._voices(),
            languages=None if status.languages_digest in (None, languages.digest) else languages.choices,
        )
        await self._connection[0].publish(to_table(table_id, "receipt"), receipt.model_dump_json().encode())

    async def _on_view(self, message: Msg) -> None:
        self.views[message.subject.split(".")[1]] = SentView(message.data)

    async def _on_wanted(self, message: Msg) -> None:
        table_id, wanted = message.subject.split(".")[1], parsed(Wanted, message.data)
        # The asker chooses where the answer goes, and the floor's user may publish anywhere.
        if wanted and message.reply.startswith(inbox_prefix("")):
            online = table_id in self.heartbeats and not self.heartbeats[table_id].is_old
            journal = self._desk.recorder.store.path
            handed = await asyncio.to_thread(hand_over, journal, table_id, wanted, online)
            await message.respond(handed.model_dump_json().encode())

    def _look_for_clones(self) -> None:
        since_s = time.monotonic() - _SAME_MOMENT_S
        statuses = {table: beat.status for table, beat in self.heartbeats.items() if beat.at_s > since_s}
        for alert in chips_in_two_places(statuses):
            self._raise_once(alert.cause, alert)

    def _raise_once(self, finding: Hashable, alert: Alert) -> None:
        if finding not in self._findings:
            self._desk.submit(RaiseAlert(alert=alert))
            self._findings[finding] = None
            if len(self._findings) > _REMEMBERED_FINDINGS:
                self._findings.popitem(last=False)

    def _failed(self, fault: str) -> None:
        self.fault, self._connection, self._standing = fault, None, None
