"""Work that needs NumPy or takes long runs in a child process, so that a table stays small and quick."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

from dealer_assist.games import Deal, Rules
from dealer_assist.model import Model


class Job(Model):
    """`child.py` answers each kind in JSON."""

    urgent: bool = False  # Someone waits, and no game is on: use every core, at the usual priority.


class Enumerate(Job):
    kind: Literal["enumerate"] = "enumerate"
    rules: Rules


class ReviewDeal(Job):
    kind: Literal["review"] = "review"
    rules: Rules
    deal: Deal


class FindPatterns(Job):
    kind: Literal["patterns"] = "patterns"
    journal: Path
    table_id: str


class Child:
    """Ends when its input is closed, so it never outlives this process."""

    def __init__(self, job: Job) -> None:
        command = (sys.executable, "-P", "-m", "dealer_assist.luck.child")
        # A session of its own keeps a terminal's Ctrl-C from it.
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, start_new_session=True
        )
        with suppress(BrokenPipeError):
            if self._process.stdin:
                self._process.stdin.write(job.model_dump_json().encode() + b"\n")

    def answer(self) -> bytes:
        """Waits for it. Raises `ChildProcessError` if the child failed or was stopped."""
        with self._process as process:
            answer = process.stdout.read() if process.stdout else b""
            if process.wait():
                raise ChildProcessError(f"the calculation ended with status {process.returncode}")
        return answer

    def stop(self) -> None:
        self._process.kill()
