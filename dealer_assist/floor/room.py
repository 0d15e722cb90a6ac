"""The broker's store. The journal's stream gets half at most, so that a block of a chip always finds room."""

from contextlib import suppress

from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.errors import APIError, NotFoundError

from dealer_assist.files.floor_section import FloorLink, Streams
from dealer_assist.floor.broker import NO_ROOM_CODES, BrokerError, connected, jetstream
from dealer_assist.floor.messages import JOURNAL_STREAM, REGISTRY_STREAM
from dealer_assist.journal.room import MB, Room

_PROBE = "ROOM"
_AMPLE, _LEAST = 4096 * MB, MB // 8
_STEP = 0.9
_PATIENCE_S = 2.0
_NO_PEERS = 10005  # A cluster's answer where no broker has the room.
_STORE_BYTES = "Store bytes, at least: "  # In the stream's description, where a table can read it too.


async def measure_store(client: Client, wanted: Streams) -> int | None:
    """None if it cannot be told just now: a cluster may give the question to a broker that is down."""
    with suppress(TimeoutError, APIError):
        return await _probe(client.jetstream(timeout=_PATIENCE_S), wanted)
    return None


async def _probe(js: JetStreamContext, wanted: Streams) -> int | None:
    """A broker does not tell its users its size, but refuses a stream that could outgrow it."""
    with suppress(NotFoundError):
        await js.delete_stream(_PROBE)
    journal = await js.stream_info(JOURNAL_STREAM)
    reserved = max(journal.config.max_bytes or 0, 0)
    size = 2 * max(wanted.keep_mb * MB, _AMPLE)
    while size > _LEAST:
        try:
            await js.add_stream(name=_PROBE, max_bytes=size)
        except APIError as error:
            if error.err_code not in (*NO_ROOM_CODES, _NO_PEERS):
                raise
            size = int(size * _STEP)
        else:
            await js.delete_stream(_PROBE)
            return reserved + size
    # A cluster also counts what is in use. If that is everything, it is the size.
    return journal.state.bytes if not reserved and journal.state.bytes > _LEAST else None


async def bound_journal(js: JetStreamContext, wanted: Streams, store: int) -> None:
    """Its oldest messages give way, so the floor journal should have them first."""
    config = (await js.stream_info(JOURNAL_STREAM)).config
    bounded = config.evolve(
        max_bytes=min(wanted.keep_mb * MB, store // 2), description=f"{_STORE_BYTES}{store}"
    )
    if bounded != config:
        await js.update_stream(bounded)


async def registries_room(js: JetStreamContext) -> Room | None:
    """What the journal's stream leaves them. None until a collector has bounded that."""
    journal, registry = [await js.stream_info(name) for name in (JOURNAL_STREAM, REGISTRY_STREAM)]
    store = (journal.config.description or "").removeprefix(_STORE_BYTES)
    if not store.isdecimal():
        return None
    total = int(store) - (journal.config.max_bytes or 0)
    return Room(max(total - registry.state.bytes, 0), total, total // 4)


async def broker_room(link: FloorLink) -> Room:
    """As a table's user or the floor's. Raises `BrokerError`, which names the cause."""
    async with connected(link, "room") as client:
        with suppress(NotFoundError):
            if room := await registries_room(jetstream(client)):
                return room
    raise BrokerError(f"broker {link.shown}: no collector has set up its streams yet: start the floor's")
