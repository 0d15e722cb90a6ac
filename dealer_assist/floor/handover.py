"""The floor gives a table's record back to the computer that takes that table over."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from pathlib import Path

from nats.aio.client import Client
from nats.errors import NoRespondersError
from nats.js.errors import NotFoundError

from dealer_assist.files.floor_section import FloorLink
from dealer_assist.floor.broker import TIMEOUT_S, BrokerError, connected, jetstream, parsed
from dealer_assist.floor.messages import BATCH_ENTRIES, Handed, Wanted, from_table, one_message
from dealer_assist.floor.registries import copy_rows
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import INSERT_ENTRY, Head, entries_after, hash_at, head_of
from dealer_assist.journal.marks import COLLECTED, write_mark
from dealer_assist.journal.set_aside import forks_after, set_aside
from dealer_assist.journal.store import Store


def hand_over(journal: Path, table_id: str, wanted: Wanted, online: bool) -> Handed:
    """The collector's side."""
    with open_for_reading(journal) as db:
        after = wanted.after
        if wanted.forks:
            entries = forks_after(db, table_id, after.hash, BATCH_ENTRIES)
        else:
            shared = after > head_of(db, table_id) or hash_at(db, table_id, *after[:2]) == after.hash
            entries = entries_after(db, table_id, after if shared else Head(), BATCH_ENTRIES)
        return Handed(first=hash_at(db, table_id, 1, 1), online=online, entries=one_message(entries))


async def fetch_record(
    link: FloorLink, table_id: str, after: Head, target: Path, progress: Callable[[int], object]
) -> Handed:
    """Makes a floor's journal with this table alone, from `after` on. Gives the floor's first answer."""
    async with connected(link, table_id) as client:
        first, count = await _ask(client, table_id, Wanted(after=after)), 0
        if first.online:
            return first
        with Store(target) as store, store.transaction() as db:
            write_mark(db, COLLECTED, ("", 0))
            async for page in _pages(client, table_id, Wanted(after=after)):
                db.conn.executemany(INSERT_ENTRY, page.entries)
                progress(count := count + len(page.entries))
            async for page in _pages(client, table_id, Wanted(forks=True)):
                for entry in page.entries:
                    set_aside(db, table_id, entry, "fork")
            with suppress(NotFoundError):
                await copy_rows(jetstream(client), db)
    return first


async def _pages(client: Client, table_id: str, wanted: Wanted) -> AsyncIterator[Handed]:
    while (page := await _ask(client, table_id, wanted)).entries:
        yield page
        wanted = Wanted(after=page.entries[-1].head, forks=wanted.forks)


async def _ask(client: Client, table_id: str, wanted: Wanted) -> Handed:
    with suppress(NoRespondersError, TimeoutError):
        question = wanted.model_dump_json().encode()
        answer = await client.request(from_table(table_id, "record"), question, TIMEOUT_S)
        if handed := parsed(Handed, answer.data):
            return handed
    raise BrokerError(
        f"the floor's collector does not answer table {table_id}: "
        "it is stopped or of an earlier release, or the broker's user is not this table's"
    )
