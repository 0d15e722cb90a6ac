"""A pytest plugin for `make mutants`: tests that killed other mutants of the function run first."""

import os
from collections import Counter
from pathlib import Path

KILLS = Path("kills.txt")  # In mutmut's own folder.


def _function():
    return os.environ.get("MUTANT_UNDER_TEST", "").rpartition("__mutmut_")[0]


def pytest_collection_modifyitems(items):
    kills = [line.split(" ", 1) for line in KILLS.read_text().splitlines()] if KILLS.exists() else []
    here = Counter(test for function, test in kills if function == _function())
    anywhere = Counter(test for _, test in kills)
    items.sort(key=lambda item: (-here[item.nodeid], -anywhere[item.nodeid]))


def pytest_runtest_setup():
    """A mutant is forked from a process that has settled bets already."""
    from dealer_assist.games import settlement

    settlement._remembered_money.cache_clear()


def pytest_runtest_logreport(report):
    if report.failed and _function():
        with KILLS.open("a") as file:
            print(_function(), report.nodeid, file=file)
