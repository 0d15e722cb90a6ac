"""A badge that is enrolled at the floor by touching a table's reader. Only its hash crosses the broker."""

import asyncio
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress

import nats.errors
from nats.aio.msg import Msg

from dealer_assist.floor.broker import TIMEOUT_S, parsed
from dealer_assist.floor.messages import BadgeRead, BadgeWanted, to_table
from dealer_assist.floor.orders import Connection
from dealer_assist.journal.database import StorageError
from dealer_assist.runtime.http_errors import refused_for
from dealer_assist.service.badges.touches import ENROLMENT_S
from dealer_assist.service.table_service import TableService
from dealer_assist.table.refusals import Refusal


def read_at_table(connection: Connection, table_id: str, wanted: BadgeWanted) -> str:
    """From any thread but the connection's. Raises `Refusal`."""
    (client, loop), wait_s = connection, ENROLMENT_S + TIMEOUT_S
    request = client.request(to_table(table_id, "badge"), wanted.model_dump_json().encode(), wait_s)
    read = None
    try:
        read = parsed(BadgeRead, asyncio.run_coroutine_threadsafe(request, loop).result(wait_s + 1).data)
    except nats.errors.NoRespondersError:  # It is of an earlier release.
        raise Refusal("no_badge_reader", name=table_id) from None
    except (nats.errors.Error, TimeoutError, CancelledError):
        pass
    if read and read.refused:
        raise Refusal("relayed", text=read.refused.message)
    if not (read and read.secret_hash):
        raise Refusal("table_silent", name=table_id)
    return read.secret_hash


class BadgeAnswers:
    """A table's side. Each request is answered by itself, so none waits behind another for a later card."""

    def __init__(self, service: TableService, origin: Callable[[], str]) -> None:
        self._service, self._origin = service, origin
        self._tasks: set[asyncio.Task[None]] = set()

    async def on_wanted(self, message: Msg) -> None:
        if (wanted := parsed(BadgeWanted, message.data)) and wanted.origin == self._origin():
            self._tasks = {task for task in self._tasks if not task.done()}
            self._tasks.add(asyncio.create_task(self._answer(message, wanted.salt)))

    async def _answer(self, message: Msg, salt: str) -> None:
        read_at, table_id = self._service.staff.badges.read_at, self._service.config.id
        try:
            read = BadgeRead(secret_hash=await asyncio.to_thread(read_at, table_id, salt))
        except (Refusal, StorageError) as error:
            read = BadgeRead(refused=refused_for(error))
        with suppress(nats.errors.Error):
            await message.respond(read.model_dump_json().encode())
