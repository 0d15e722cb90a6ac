"""A PIN that comes over HTTP."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool

from dealer_assist.registries.staff import Staff
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import Door, PinSource

KNOWN_FOR_S = 90 * 24 * 3600

_Found = TypeVar("_Found")
_lines = WeakValueDictionary[object, asyncio.Lock]()


async def source_of(staff: Staff, door: Door, voucher: str | None) -> PinSource:
    """`voucher` is the cookie that the client got at its last sign-in."""
    return PinSource(door=door, user=await run_in_threadpool(staff.vouched_by, voucher) if voucher else "")


async def authenticated(staff: Staff, staff_id: str, secret: str, source: PinSource) -> Person:
    return await in_line(source, partial(staff.authenticate, staff_id, secret, source))


async def in_line(source: PinSource, check: Callable[[], _Found]) -> _Found:
    """Each source stands in a line of its own, in which it holds none of the threads that taps need."""
    async with _lines.setdefault((asyncio.get_running_loop(), source), asyncio.Lock()):
        return await run_in_threadpool(check)
