"""Errors that are the user's to mend."""

from collections.abc import Iterable

from pydantic import ValidationError


class ExplainedError(Exception):
    """Its message tells the user all they need, so no traceback is shown."""


class InputError(ExplainedError, ValueError):
    """Bad input, with every fault and its place."""

    def __init__(self, *faults: str) -> None:
        super().__init__("\n".join(faults))
        self.faults = faults

    def within(self, place: object) -> "InputError":
        return InputError(*(f"{place}: {fault}" for fault in self.faults))


_PLAIN = {"extra_forbidden": "unknown key", "missing": "is required"}


def faults_of(error: ValidationError, under: Iterable[str] = ()) -> list[str]:
    """One line per fault, led by its dotted key."""
    lines = []
    for fault in error.errors():
        key = ".".join(str(part) for part in (*under, *fault["loc"]) if part != "[key]")
        message = _PLAIN.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        lines += [f"{key}: {line}" if key else line for line in message.splitlines()]
    return lines
