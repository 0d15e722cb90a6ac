"""Answers for pages, which must not wait: each is worked out once, one at a time, and then remembered."""

import logging
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Literal

from dealer_assist.luck.jobs import Child, Job
from dealer_assist.luck.kept import EXTRA, has_extra

Status = Literal["ready", "computing", "needs_extra", "failed"]
# Each follows the name of what is missing.
WHY_MISSING: dict[Status, str] = {
    "computing": "is still being computed. The first time for a set of rules, that takes up to a minute.",
    "needs_extra": f"needs {EXTRA}, which is not installed.",
    "failed": "could not be computed. The log says why, and it is tried again after a minute.",
}
_REMEMBERED, _MOST_WAITING, _RETRY_S = 256, 8, 60
_log = logging.getLogger(__name__)


@dataclass
class _Work:
    done: threading.Event = field(default_factory=threading.Event)
    status: Status = "computing"
    answer: bytes = b""
    retry_at_s: float = float("inf")


_works: OrderedDict[str, _Work] = OrderedDict()
_works_lock, _turn = threading.Lock(), threading.Lock()


def ask(job: Job, wait_s: float = 0) -> tuple[Status, bytes]:
    if not has_extra():
        return "needs_extra", b""
    key = job.model_dump_json()
    with _works_lock:
        work = _works.get(key)
        if work is None or time.monotonic() > work.retry_at_s:
            if sum(not each.done.is_set() for each in _works.values()) >= _MOST_WAITING:
                return "computing", b""
            work = _works[key] = _Work()
            threading.Thread(target=_do, args=(job, work), name="odds", daemon=True).start()
        _works.move_to_end(key)
        if len(_works) > _REMEMBERED:
            _works.popitem(last=False)
    work.done.wait(wait_s)
    return work.status, work.answer


def _do(job: Job, work: _Work) -> None:
    try:
        with _turn:
            work.answer = Child(job).answer()
        work.status = "ready"
    except OSError as error:
        _log.error("Game mathematics failed: %s", error)
        work.status, work.retry_at_s = "failed", time.monotonic() + _RETRY_S
    work.done.set()
