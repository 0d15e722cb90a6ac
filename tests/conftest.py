import gc
import os
from functools import cache
from tempfile import TemporaryDirectory

import pytest
from argon2 import PasswordHasher
from hypothesis import HealthCheck, settings

from dealer_assist.analysis import background
from dealer_assist.pit.web import console
from dealer_assist.registries import badges, staff

# Hundreds of tests sign in, and argon2 is slow by design. It stays real, at its lowest cost.
staff._HASHER = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
_BADGE_COST, badges._HASH_COST = badges._HASH_COST, (1, 8)
# And the consoles share their workers, which take a second each to start.
console.QueryPool = cache(console.QueryPool)

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin in each process that loads NumPy.

# Edges are computed afresh in each run, apart from the user's own. Workers inherit the folder and share it.
if "PYTEST_XDIST_WORKER" not in os.environ:
    _cache = TemporaryDirectory(ignore_cleanup_errors=True)
    os.environ["DEALER_ASSIST_CACHE"] = _cache.name

# The same examples on every run, and no clock that a loaded machine could miss.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
def badges_at_full_cost(monkeypatch):
    monkeypatch.setattr(badges, "_HASH_COST", _BADGE_COST)


@pytest.fixture
def without_odds(monkeypatch):
    """A report on a house's own rules would enumerate them in the background, for no test to see."""
    monkeypatch.setattr(background, "has_extra", lambda: False)


def pytest_collection_finish():
    # The collector need not walk every imported module again and again.
    gc.freeze()
    gc.set_threshold(20_000)
