"""The language that each member of staff has chosen.

It is no fact of the record, so it lies beside the entries. On a floor, each one's latest choice wins.
"""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated

from pydantic import Field, TypeAdapter

from dealer_assist.journal.marks import read_mark, write_mark
from dealer_assist.runtime.runner import Runner

_MARK = "languages"
_Short = Annotated[str, Field(max_length=32)]

Choices = Mapping[_Short, tuple[int, _Short]]  # By staff id: when, and which. Empty for the house's.
_CHOICES: TypeAdapter[Choices] = TypeAdapter(Choices)


class Languages:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._store = runner, runner.recorder.store
        self._hold({})
        with self._store.reading() as db, suppress(ValueError):
            self._hold(_CHOICES.validate_python(read_mark(db, _MARK) or {}))

    def of(self, staff_id: str) -> str:
        return self.choices.get(staff_id, (0, ""))[1]

    def choose(self, staff_id: str, language: str) -> None:
        """It outdoes the last choice even if that was made under a fast clock."""
        with self._runner.lock:
            last_ms, _ = self.choices.get(staff_id, (0, ""))
            self.take({staff_id: (max(self._runner.now_ms(), last_ms + 1), language)})

    def take(self, others: Choices) -> None:
        with self._runner.lock:
            if later := later_ones(others, self.choices):
                with self._store.transaction() as db:
                    write_mark(db, _MARK, choices := {**self.choices, **later})
                self._hold(choices)
                self._runner.announce()

    def _hold(self, choices: Choices) -> None:
        self.choices: Choices = choices
        self.digest = hashlib.sha256(repr(sorted(choices.items())).encode()).hexdigest()[:16]


def later_ones(choices: Choices, known: Choices) -> Choices:
    return {each: choice for each, choice in choices.items() if each not in known or choice > known[each]}
