"""The child process: a job on the first line of its input, the answer on its output."""

import os
import sys
import threading
from typing import Annotated

from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from dealer_assist.luck.jobs import Enumerate, FindPatterns, ReviewDeal
from dealer_assist.luck.kept import main_game

_Job = Enumerate | ReviewDeal | FindPatterns
_NICENESS = 10


def _answer(job: _Job) -> object:
    match job:
        case Enumerate():
            return main_game(job.rules, threads=0 if job.urgent else 1)
        case ReviewDeal():
            from dealer_assist.luck.decisions import weigh_decisions

            return weigh_decisions(job.deal, job.rules, main_game(job.rules, threads=1))
        case FindPatterns():
            from dealer_assist.luck.patterns import find_patterns

            return find_patterns(job.journal, job.table_id)


def _end_with_the_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    job: _Job = TypeAdapter(Annotated[_Job, Field(discriminator="kind")]).validate_json(sys.stdin.readline())
    if not job.urgent:
        os.nice(max(_NICENESS - os.nice(0), 0))
    threading.Thread(target=_end_with_the_parent, daemon=True).start()
    sys.stdout.buffer.write(to_json(_answer(job)))
