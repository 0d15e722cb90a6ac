import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from dealer_assist.pit import queries
from dealer_assist.pit.queries import QueryPool, Unanswered


def test_a_worker_has_low_priority_and_ends_when_idle():
    workers = QueryPool(idle_s=0.2)
    assert workers.run(os.nice, 0) > os.nice(0) or os.nice(0) == 19
    pid, deadline = workers.run(os.getpid), time.monotonic() + 60
    assert pid != os.getpid()
    while psutil.pid_exists(pid):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_query_that_fails_or_kills_its_worker_leaves_the_next_one_working():
    workers = QueryPool(idle_s=5)
    for query, argument, words in ((int, "x", "failed"), (os._exit, 1, "stopped")):
        with pytest.raises(Unanswered, match=words):
            workers.run(query, argument)
        assert workers.run(abs, -1) == 1


def test_long_queries_are_stopped_and_too_many_are_refused(monkeypatch):
    monkeypatch.setattr(queries, "MAX_QUERIES", 1)
    workers = QueryPool(idle_s=1, limit_s=3)
    with ThreadPoolExecutor(2) as pool:
        asked = [pool.submit(workers.run, time.sleep, 600) for _ in range(2)]
    assert sorted(str(each.exception()).split(".")[0] for each in asked) == [
        "The console is busy with other queries",
        "The query was stopped",
    ]
