import os
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, settings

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
