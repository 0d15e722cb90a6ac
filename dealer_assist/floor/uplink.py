"""A table's side of the floor. The table never waits for it."""

import asyncio
import logging
import secrets
import time
from contextlib import suppress
from functools import partial

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.errors import APIError, NotFoundError

from dealer_assist import api
from dealer_assist.files.floor_section import FloorLink
from dealer_assist.floor.badges import BadgeAnswers
from dealer_assist.floor.broker import FULL, connected, is_full, jetstream, keep_trying, parsed
from dealer_assist.floor.messages import (
    LAGGING_ENTRIES,
    MOST_VOICES,
    ORDER_LIFE_S,
    REGISTRY_SUBJECT,
    Answer,
    Order,
    Receipt,
    Status,
    Uptime,
    Views,
    from_table,
    to_table,
)
from dealer_assist.floor.meter_news import MeterNews
from dealer_assist.floor.publisher import Publisher
from dealer_assist.floor.registries import find_place, held_by, receive_rows
from dealer_assist.floor.whereabouts import let_go, seated
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.requests import was_taken
from dealer_assist.registries.languages import Choices, later_ones
from dealer_assist.runtime.http_errors import refused_for
from dealer_assist.service.table_service import TableService
from dealer_assist.table.decision import Request
from dealer_assist.table.format.causes import IdTaken
from dealer_assist.table.format.records import Alert
from dealer_assist.table.readings import RaiseAlert
from dealer_assist.table.refusals import Forbidden, Refusal, require
from dealer_assist.view.projection import FLOOR_WATCHER
from dealer_assist.wording.choices import is_known
from dealer_assist.wording.formats import number
from dealer_assist.wording.language import N_, PLAIN, Voice, say, speaking

BEAT_S = 1.0
_BEATS_PER_CHECK = 15  # Of the registries and the view, in case a nudge or a message was lost.
_LOOKS_PER_NUDGE = 2  # A nudge can arrive before the stream has stored its rows.
_log = logging.getLogger(__name__)
_WITHOUT_METER = N_("Deal on, and take the jackpot bet. A win gets its amount when the floor is back.")


class Uplink:
    def __init__(self, service: TableService, link: FloorLink) -> None:
        self._service, self._link, self._id = service, link, service.config.id
        self._runner = service.runner
        self._publisher = Publisher(self._id, service.store.reading, service.runner)
        self._fault: str | None = "not connected yet"
        self._twin = self._is_full = False
        self._collector: str | None = None  # Its connection, as the last receipt named it.
        self._receipt: Receipt | None = None
        self._view_changed = True
        self._voices: tuple[Voice, ...] = ()
        self._languages: Choices = {}  # Those that the floor lacks.
        self._looks_for_rows = 0
        self._run = secrets.token_hex(8)
        self._heard_s = self._backlog_until_s = 0.0
        self._held = held_by(service.store)
        self._meters = MeterNews(service.runner)
        service.floor_meters = self._meters.amounts
        service.runner.listeners.append(self._table_changed)

    def health(self) -> api.DeviceView:
        behind = self._publisher.behind(self._runner.recorder.head)
        trouble = partial(api.DeviceView, name="Floor", kind="floor", ok=False)
        if self._twin:
            problem = say("Another table has this table's id.")
            remedy = say("Deal on, and tell a technician. A new computer needs dealer-assist replace.")
            return trouble(problem=problem, remedy=remedy)
        if self._is_full and behind and not self._fault:
            problem = say("The floor's broker is full: {entries} entries behind.", entries=number(behind))
            return trouble(problem=problem, remedy=say("Deal on, and tell a technician."))
        if self._fault or behind > LAGGING_ENTRIES:
            down = N_("No link to the floor: {entries} entries behind.")
            problem = say(
                down if self._fault else N_("Catching up: {entries} entries behind."), entries=number(behind)
            )
            remedy = N_("Deal on. The table keeps its record and catches up by itself.")
            return trouble(problem=problem, remedy=say(_WITHOUT_METER if self._meters.is_lacking else remedy))
        if self._meters.is_lacking:
            return trouble(problem=say("The jackpot's meter is not heard."), remedy=say(_WITHOUT_METER))
        return api.DeviceView(name="Floor", kind="floor", ok=True)

    async def run(self) -> None:
        await keep_trying(self._connection, self._failed)

    async def _connection(self) -> None:
        async with connected(self._link, self._id) as client:
            js = jetstream(client)
            await client.subscribe(to_table(self._id, "receipt"), cb=self._on_receipt)
            await client.subscribe(to_table(self._id, "order"), cb=self._on_order)
            badges = BadgeAnswers(self._service, lambda: self._publisher.origin)
            await client.subscribe(to_table(self._id, "badge"), cb=badges.on_wanted)
            await client.subscribe(REGISTRY_SUBJECT, cb=self._on_rows)
            await self._meet(js)
            self._fault, self._receipt, beat = None, None, 0
            await self._report(client, False)  # Before the backlog, which the floor judges by this clock.
            while True:
                next_beat_s = time.monotonic() + BEAT_S
                check = beat % _BEATS_PER_CHECK == 0
                # With a failing disk it matters most that the record and the heartbeat still get out.
                with suppress(StorageError):
                    await self._follow_receipt(js)
                    if self._looks_for_rows or check:
                        self._looks_for_rows = max(self._looks_for_rows - 1, 0)
                        with suppress(NotFoundError):  # No collector has run yet.
                            await receive_rows(js, self._runner, self._service.chips)
                        self._held = held_by(self._service.store)
                    if check:
                        self._publisher.remember()
                await self._publish(js, next_beat_s)
                await self._report(client, check)
                beat += 1
                await asyncio.sleep(next_beat_s - time.monotonic())

    async def _publish(self, js: JetStreamContext, until_s: float) -> None:
        """A backlog goes without a pause, but not at the cost of the heartbeat. Nor does a full broker."""
        try:
            while await self._publisher.publish_next(js) and time.monotonic() < until_s:
                pass
        except APIError as error:
            if not is_full(error):
                raise
            if not self._is_full:
                _log.warning("Floor link: broker %s: %s", self._link.shown, FULL)
            self._is_full = True
        else:
            self._is_full = False

    async def _meet(self, js: JetStreamContext) -> None:
        await self._publisher.meet(js)
        with suppress(StorageError):
            await find_place(js, self._service.store)
        self._view_changed, self._looks_for_rows = True, _LOOKS_PER_NUDGE

    async def _follow_receipt(self, js: JetStreamContext) -> None:
        receipt, self._receipt = self._receipt, None
        if receipt is None:
            return
        if receipt.connection != self._collector:
            await self._meet(js)
            self._collector = receipt.connection
        self._view_changed |= not receipt.has_view or receipt.voices != self._voices
        self._voices = receipt.voices
        self._publisher.take(receipt)
        if receipt.elsewhere:
            let_go(self._runner, receipt.elsewhere)
        self._languages = {}
        if receipt.languages is not None:
            self._service.staff.languages.take(receipt.languages)
            self._languages = later_ones(self._service.staff.languages.choices, receipt.languages)
        known, self._twin = self._twin, self._publisher.twin
        if self._twin and not known:
            self._runner.submit(RaiseAlert(alert=Alert(kind="floor", cause=IdTaken())))

    async def _report(self, client: Client, check: bool) -> None:
        with self._runner.lock:
            table, head = self._runner.table, self._runner.recorder.head
        undecided = () if table.showdown or table.round.trouble else table.round.locked
        chips = tuple(chip.uid for stack in undecided for chip in stack.chips)
        origin = self._publisher.origin
        status = Status(
            origin=origin,
            head=head,
            round=table.round.number,
            chips=chips,
            twin=self._twin,
            clock=self._uptime(),
            wall_ms=self._runner.now_ms(),
            registries=self._held,
            claims=tuple(table.open_claims) if table.settings.shared_meter or table.open_claims else None,
            seated=tuple(map(seated, table.sittings.values())),
            languages_digest=self._service.staff.languages.digest,
            languages=self._languages,
        )
        # Not before the first receipt, which tells a twin that the tile is another table's.
        if (self._view_changed or check) and self._collector and not self._twin:
            self._view_changed = False
            view = self._views().model_dump_json(exclude_defaults=True)
            await client.publish(from_table(self._id, "view"), view.encode())
        await client.publish(from_table(self._id, "status"), status.model_dump_json().encode())

    def _views(self) -> Views:
        def view(voice: Voice) -> api.TableView:
            with speaking(voice):
                return self._service.view(FLOOR_WATCHER)

        others = tuple(view(voice) for voice in self._voices[:MOST_VOICES] if is_known(voice))
        return Views(**dict(view(PLAIN)), others=others)

    async def _on_receipt(self, message: Msg) -> None:
        receipt = parsed(Receipt, message.data)
        self._receipt = receipt or self._receipt
        self._note_heard()
        # Two tables with one id hear each other's receipts.
        if receipt and receipt.meters and receipt.meters.asked.run == self._run:
            self._meters.hear(receipt.meters)

    async def _on_rows(self, message: Msg) -> None:
        self._looks_for_rows = _LOOKS_PER_NUDGE

    async def _on_order(self, message: Msg) -> None:
        order = parsed(Order, message.data)
        if order is None or order.origin != self._publisher.origin or self._twin:
            return
        try:
            self._obey(order)
            answer = Answer()
        except (Refusal, StorageError) as error:
            answer = Answer(refused=refused_for(error))
        await message.respond(answer.model_dump_json().encode())

    def _obey(self, order: Order) -> None:
        accounts = {person.id: (person, active) for person, active in self._service.staff.people()}
        author, active = accounts.get(order.author, (None, False))
        if self._is_late(order):
            with self._service.store.reading() as db:
                taken = was_taken(db, Request(order.command, self._runner.now_ms(), order.id, author))
            require(taken, "order_expired", name=self._id)
        elif author and active:
            self._service.command(order.command, author=author, id=order.id, ask_pit=True)
        else:
            raise Forbidden("no_account_at_table", name=self._id, staff_id=order.author)

    def _is_late(self, order: Order) -> bool:
        if order.expires:
            return self._uptime().is_past(order.expires)
        # An earlier collector does not say. What comes right after a silence may have lain in it.
        self._note_heard()
        return time.monotonic() < self._backlog_until_s

    def _note_heard(self) -> None:
        now_s = time.monotonic()
        if self._heard_s and now_s - self._heard_s > ORDER_LIFE_S:
            self._backlog_until_s = now_s + 2 * BEAT_S
        self._heard_s = now_s

    def _uptime(self) -> Uptime:
        return Uptime(run=self._run, seconds=time.monotonic())

    def _table_changed(self, events: object) -> None:
        self._view_changed = True

    def _failed(self, fault: str) -> None:
        self._fault = fault
