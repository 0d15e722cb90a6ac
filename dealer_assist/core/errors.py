"""Errors that are the user's to mend."""

from collections.abc import Iterable, Mapping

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
_LIST, _KEYS = "must be a list, in square brackets", "must be keys with their values"
_SHAPES = {"tuple_type": _LIST, "list_type": _LIST, "dict_type": _KEYS, "model_type": _KEYS}


def faults_of(
    error: ValidationError, under: Iterable[str] = (), shapes: Mapping[str, str] | None = None
) -> list[str]:
    """One line per fault, led by its dotted key. `shapes` says by key how a list or table is written."""
    lines = []
    for fault in error.errors():
        key = ".".join(str(part) for part in (*under, *fault["loc"]) if part != "[key]")
        message = _PLAIN.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        if fault["type"] in _SHAPES:
            message = (shapes or {}).get(key.rpartition(".")[2], _SHAPES[fault["type"]])
        lines += [f"{key}: {line}" if key else line for line in message.splitlines()]
    return lines
