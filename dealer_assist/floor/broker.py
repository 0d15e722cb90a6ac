"""Connecting to NATS, and staying connected."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

import nats.errors
from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.api import StreamConfig
from nats.js.errors import APIError, NotFoundError, ServiceUnavailableError
from pydantic import BaseModel, ValidationError

from dealer_assist.core.errors import ExplainedError
from dealer_assist.files.floor_section import FloorLink, Streams
from dealer_assist.floor.messages import JOURNAL_STREAM, REGISTRY_SUBJECT, inbox_prefix, journal_subject

TIMEOUT_S = 5.0
NO_ROOM_CODES = (10002, 10023, 10047)  # For the account, in the store, and for a stream's bound.
FULL = "its store is full: raise max_file_store in the broker's config, or make room on its disk"
_RETRY_S = 1.0
_log = logging.getLogger(__name__)
# Python 3.11 gives this harmless warning at the close of each connection that was upgraded to TLS.
logging.getLogger("asyncio").addFilter(lambda record: "eof_received" not in str(record.msg))

_Message = TypeVar("_Message", bound=BaseModel)


class BrokerError(ExplainedError):
    pass


@asynccontextmanager
async def connected(link: FloorLink, caller: str) -> AsyncIterator[Client]:
    """One connection, never repaired: whoever loses it starts over, and so checks again where it stands."""
    client, reported = Client(), []

    async def report(error: Exception) -> None:
        reported.append(error)
        del reported[:-1]

    try:
        await client.connect(
            list(link.servers),
            name=caller,
            user=link.user,
            password=link.password.get_secret_value() if link.password else None,
            tls=ssl.create_default_context(cafile=link.ca) if link.tls else None,
            inbox_prefix=inbox_prefix(link.user or caller),
            error_cb=report,
            allow_reconnect=False,
            max_reconnect_attempts=1,
            reconnect_time_wait=0,
            ping_interval=5,
        )
        yield client
    except (nats.errors.Error, OSError) as error:
        # A refused permission or certificate reaches the caller only as a timeout or as "no servers".
        cause = reported[-1] if reported and not isinstance(error, APIError) else error
        raise BrokerError(f"broker {link.shown}: {_in_words(cause)}") from None
    finally:
        with suppress(Exception):
            await asyncio.wait_for(client.close(), _RETRY_S)


def is_full(error: Exception) -> bool:
    return isinstance(error, APIError) and error.err_code in NO_ROOM_CODES


def _in_words(error: Exception) -> str:
    if is_full(error):
        return FULL
    if isinstance(error, ServiceUnavailableError):
        return error.description or "JetStream is switched off, or not ready yet"
    return str(error) or type(error).__name__


def jetstream(client: Client) -> JetStreamContext:
    return client.jetstream(timeout=TIMEOUT_S)


async def stream_identity(js: JetStreamContext, name: str, wanted: Streams | None = None) -> str:
    """When the stream was made. Only the floor's user may make a missing one, or change one as `wanted`."""
    streams = wanted or Streams()
    journal = name == JOURNAL_STREAM
    config = StreamConfig(
        name=name,
        subjects=[journal_subject("*", "*") if journal else REGISTRY_SUBJECT],
        num_replicas=streams.replicas,
        max_age=(streams.keep_days or 0) * 86_400 if journal else 0,
        deny_delete=True,
        deny_purge=True,
    )
    try:
        info = await js.stream_info(name)
    except NotFoundError:
        try:
            await js.add_stream(config)
        except TimeoutError:
            way_on = "only the floor's user may create it, by starting the collector or with sync pull"
            raise BrokerError(f"the broker has no stream {name} yet: {way_on}") from None
        info = await js.stream_info(name)
    if wanted and (info.config.num_replicas, info.config.max_age) != (config.num_replicas, config.max_age):
        await js.update_stream(info.config.evolve(num_replicas=config.num_replicas, max_age=config.max_age))
    return str(info.created)


def parsed(kind: type[_Message], data: bytes | None) -> _Message | None:
    try:
        return kind.model_validate_json(data or b"")
    except ValidationError:
        return None


async def keep_trying(attempt: Callable[[], Awaitable[None]], failed: Callable[[str], None]) -> None:
    last = None
    while True:
        try:
            await attempt()
        except Exception as error:
            if str(error) != last:
                _log.warning("Floor link: %s", error, exc_info=not isinstance(error, ExplainedError))
            failed(last := str(error))
        await asyncio.sleep(_RETRY_S)
