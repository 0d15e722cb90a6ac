"""Answers for pages, which must not wait: each is worked out once, one at a time, and then remembered."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, TypeVar

from dealer_assist.analysis.cache import INSTALL_EXTRA, has_extra
from dealer_assist.analysis.jobs import NICENESS
from dealer_assist.core.errors import ExplainedError
from dealer_assist.core.model import Model
from dealer_assist.runtime.workers import Worker
from dealer_assist.wording.language import say
from drivers.threads import start_thread

Status = Literal["ready", "computing", "needs_extra", "not_covered", "failed"]
_REMEMBERED, _MOST_WAITING, _RETRY_S = 256, 8, 60
_Answer = TypeVar("_Answer")
_log = logging.getLogger(__name__)


@dataclass
class _Work:
    done: threading.Event = field(default_factory=threading.Event)
    status: Status = "computing"
    answer: Any = None
    retry_at_s: float = float("inf")


_works: OrderedDict[str, _Work] = OrderedDict()
_works_lock, _turn = threading.Lock(), threading.Lock()


def why_missing(message: str) -> str:
    """For a table of sentences by status, in which one names the extra."""
    return say(message, extra=say("the odds extra ({command})", command=INSTALL_EXTRA))


def ask(job: Callable[..., _Answer], *arguments: Model, wait_s: float = 0) -> tuple[Status, _Answer | None]:
    if not has_extra():
        return "needs_extra", None
    key = job.__name__ + "".join(argument.model_dump_json() for argument in arguments)
    with _works_lock:
        work = _works.get(key)
        if work is None or time.monotonic() > work.retry_at_s:
            if sum(not each.done.is_set() for each in _works.values()) >= _MOST_WAITING:
                return "computing", None
            work = _works[key] = _Work()
            start_thread("odds", partial(_do, work, job, *arguments))
        _works.move_to_end(key)
        if len(_works) > _REMEMBERED:
            _works.popitem(last=False)
    work.done.wait(wait_s)
    return work.status, work.answer


def _do(work: _Work, job: Callable[..., object], *arguments: Model) -> None:
    try:
        with _turn, Worker(NICENESS) as worker:
            work.answer = worker.run(job, *arguments)
        work.status = "ready"
    except (ExplainedError, OSError) as error:
        _log.error("Game mathematics failed: %s", error)
        work.status, work.retry_at_s = "failed", time.monotonic() + _RETRY_S
    work.done.set()
