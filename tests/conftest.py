import gc
import os
from functools import cache
from tempfile import TemporaryDirectory

from argon2 import PasswordHasher
from hypothesis import HealthCheck, settings

from dealer_assist.pit.web import console
from dealer_assist.registries import staff

# Hundreds of tests sign in, and argon2 is slow by design. It stays real, at its lowest cost.
staff._HASHER = PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
# And the consoles share their workers, which take a second each to start.
console.QueryPool = cache(console.QueryPool)

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

# Edges are computed afresh in each run, apart from the user's own. Workers inherit the folder and share it.
if "PYTEST_XDIST_WORKER" not in os.environ:
    _cache = TemporaryDirectory(ignore_cleanup_errors=True)
    os.environ["DEALER_ASSIST_CACHE"] = _cache.name

# The same examples on every run, and no clock that a loaded machine could miss.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # The collector need not walk every imported module again and again.
    gc.freeze()
