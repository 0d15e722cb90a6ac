"""What is wrong with a form, said by the names that its fields have on the page."""

from collections.abc import Iterable, Mapping
from typing import Any

from dealer_assist.wording.cards import holder_name
from dealer_assist.wording.formats import number, sentence
from dealer_assist.wording.language import N_, say, say_in

# Where a page does not call a field by its name.
LABELS = {
    "id": N_("Staff id"),
    "secret": N_("PIN or password"),
    "uid": N_("Chip UID"),
    "chip": N_("Chip UID"),
    "text": N_("Your note"),
    "since": N_("Ended from"),
    "until": N_("Ended until"),
    "first_day": N_("First gaming day"),
    "last_day": N_("Last gaming day"),
    "min_payout": N_("Payout of at least"),
    "amounts": N_("Bets"),
    "player": N_("Player's number"),
}
# By pydantic's type of fault, or the first word of it.
_WORDS = {
    "missing": N_("fill this in"),
    "string_too_short": N_("fill this in"),
    "string_too_long": N_("use at most {max_length} characters"),
    "too_long": N_("give at most {max_length}"),
    "greater_than": N_("must be more than {gt}"),
    "greater_than_equal": N_("must be {ge} or more"),
    "less_than": N_("must be less than {lt}"),
    "less_than_equal": N_("must be {le} or less"),
    "int": N_("write a whole number"),
    "date": N_("write a day, like 2026-06-15"),
    "enum": N_("choose one from the list"),
    "literal": N_("choose one from the list"),
    "extra_forbidden": N_("this page has no such field"),
}
_OTHERWISE = N_("this cannot be read. Load the page afresh and try again")


def label(field: str) -> str:
    if field in LABELS:
        return say(LABELS[field])
    named = {
        "amount": say_in("field", "Amount"),
        "badge": say_in("field", "Badge"),
        "bet": say_in("field", "Bet"),
        "card": say_in("field", "Card"),
        "currency": say_in("field", "Currency"),
        "dealer": say_in("field", "Dealer"),
        "file": say_in("field", "File"),
        "flag": say_in("field", "Flag"),
        "game": say_in("field", "Game"),
        "hand": say_in("field", "Hand"),
        "language": say_in("field", "Language"),
        "name": say_in("field", "Name"),
        "number": say_in("field", "Number"),
        "period": say_in("field", "Period"),
        "reason": say_in("field", "Reason"),
        "reserve": say_in("field", "Reserve"),
        "role": say_in("field", "Role"),
        "round": say_in("field", "Round"),
        "seat": say_in("field", "Seat"),
        "sheet": say_in("field", "Sheet"),
        "shift": say_in("field", "Shift"),
        "sitting": say_in("field", "Sitting"),
        "table": say_in("field", "Table"),
    }
    return named.get(field) or sentence(field[:40].replace("_", " "))


def _led(place: str, words: str) -> str:
    return say_in("field", "{name}: {fault}", name=place, fault=words) if place else words


def labelled(fault: str) -> str:
    """An `InputError` leads each fault with its field's key, if it has one."""
    key, colon, words = fault.partition(": ")
    return _led(label(key), words) if colon and key.isidentifier() else sentence(fault)


def fault_words(fault: Mapping[str, Any]) -> str:
    """Never with the input, which can be a PIN, unless a validator of our own quotes it."""
    kind, facts = fault["type"], fault.get("ctx", {})
    if kind == "value_error":
        return str(facts["error"])
    if kind == "string_too_short" and facts["min_length"] > 1:
        return say("use at least {min_length} characters", min_length=facts["min_length"])
    words = _WORDS.get(kind) or _WORDS.get(kind.partition("_")[0], _OTHERWISE)
    return say(
        words, **{name: number(each) if isinstance(each, int) else each for name, each in facts.items()}
    )


def worded(faults: Iterable[Mapping[str, Any]]) -> list[str]:
    """Those of a model, or of a request."""
    lines = (_led(_place(fault["loc"]), fault_words(fault)) for fault in faults)
    return list(dict.fromkeys(map(sentence, lines)))


def _place(location: tuple[int | str, ...]) -> str:
    match [str(part) for part in location if part not in ("body", "query")]:
        case ["cards", place, *_]:
            return holder_name(place, heading=True)
        case [field, *_]:
            return label(field)
    return ""
