"""What is wrong with a form, said by the names that its fields have on the page."""

from collections.abc import Iterable, Mapping
from typing import Any

from dealer_assist.wording.cards import holder_name
from dealer_assist.wording.formats import number, sentence

# Where a page does not call a field by its name.
LABELS = {
    "id": "Staff id",
    "secret": "PIN or password",
    "uid": "Chip UID",
    "chip": "Chip UID",
    "text": "Your note",
    "since": "Ended from",
    "until": "Ended until",
    "first_day": "First gaming day",
    "last_day": "Last gaming day",
    "min_payout": "Payout of at least",
    "amounts": "Bets",
    "player": "Player's number",
}
# By pydantic's type of fault, or the first word of it.
_WORDS = {
    "missing": "fill this in",
    "string_too_short": "fill this in",
    "string_too_long": "use at most {max_length} characters",
    "too_long": "give at most {max_length}",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be {ge} or more",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be {le} or less",
    "int": "write a whole number",
    "date": "write a day, like 2026-06-15",
    "enum": "choose one from the list",
    "literal": "choose one from the list",
    "extra_forbidden": "this page has no such field",
}
_OTHERWISE = "this cannot be read. Load the page afresh and try again"


def label(field: str) -> str:
    return LABELS.get(field) or sentence(field[:40].replace("_", " "))


def labelled(fault: str) -> str:
    """An `InputError` leads each fault with its field's key, if it has one."""
    key, colon, words = fault.partition(": ")
    return f"{label(key)}: {words}" if colon and key.isidentifier() else sentence(fault)


def fault_words(fault: Mapping[str, Any]) -> str:
    """Never with the input, which can be a PIN, unless a validator of our own quotes it."""
    kind, facts = fault["type"], fault.get("ctx", {})
    if kind == "value_error":
        return str(facts["error"])
    if kind == "string_too_short" and facts["min_length"] > 1:
        return f"use at least {facts['min_length']} characters"
    words = _WORDS.get(kind) or _WORDS.get(kind.partition("_")[0], _OTHERWISE)
    return words.format_map(
        {name: number(each) if isinstance(each, int) else each for name, each in facts.items()}
    )


def worded(faults: Iterable[Mapping[str, Any]]) -> list[str]:
    """Those of a model, or of a request."""
    lines = (": ".join(filter(None, (_place(fault["loc"]), fault_words(fault)))) for fault in faults)
    return list(dict.fromkeys(map(sentence, lines)))


def _place(location: tuple[int | str, ...]) -> str:
    match [str(part) for part in location if part not in ("body", "query")]:
        case ["cards", place, *_]:
            return holder_name(place, heading=True)
        case [field, *_]:
            return label(field)
    return ""
