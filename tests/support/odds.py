"""A table without the odds extra, and the rules of the suite's one enumeration of Caribbean Stud."""

import os
import subprocess
import sys

from dealer_assist.games import parse_rules

STUD_FILE = {"game": "caribbean-stud", "side_bets": ["bad_beat", "jackpot"]}
STUD = parse_rules(STUD_FILE)


def without_the_extra(folder, program, *arguments):
    """Runs Python, and its children, as if NumPy and Numba were not installed and nothing were kept."""
    (folder / "sitecustomize.py").write_text("import sys; sys.modules.update(numpy=None, numba=None)")
    environment = os.environ | {"PYTHONPATH": str(folder), "DEALER_ASSIST_CACHE": str(folder / "cache")}
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=300)
