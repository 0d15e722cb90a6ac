"""After `mutmut run`: lists the mutants that no test killed, and fails if they are too many."""

import subprocess
import sys
from pathlib import Path

LEAST_KILLED = 0.95

listed = subprocess.check_output(
    [Path(sys.executable).with_name("mutmut"), "results", "--all", "true"], text=True
)
fates = dict(line.strip().split(": ") for line in listed.splitlines() if ": " in line)
alive = [name for name, fate in fates.items() if fate not in ("killed", "timeout")]
share = 1 - len(alive) / len(fates)
print(*(f"{name}: {fates[name]}" for name in alive), sep="\n")
print(f"{share:.1%} of {len(fates):,} mutants were killed. Read a survivor with: mutmut show NAME")
sys.exit(share < LEAST_KILLED)
