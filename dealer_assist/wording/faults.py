"""Faults in a request that are found where no language is known."""

from collections.abc import Mapping
from typing import Any

from dealer_assist.wording.catalogues import ENGLISH
from dealer_assist.wording.language import N_, say, voice

_OF_THE_ENGINE = (N_("a player's number has up to 20 digits and letters, with at least one digit"),)
# By pydantic's type of fault. These are all that a form at the kiosk can bring about.
_OF_A_FIELD = {
    "string_too_long": N_("That text is too long: use at most {max_length} characters."),
    "string_too_short": N_("That text is too short."),
    "greater_than": N_("That figure is too small."),
    "greater_than_equal": N_("That figure is too small."),
    "less_than": N_("That figure is too large."),
    "less_than_equal": N_("That figure is too large."),
}


def fault_text(fault: str) -> str:
    return say(fault) if fault in _OF_THE_ENGINE else fault


def field_fault_text(fault: Mapping[str, Any]) -> str:
    """Without the input, since that can be a PIN. Pydantic's own words are English."""
    place, facts = ".".join(map(str, fault["loc"])), fault.get("ctx", {})
    if voice().language == ENGLISH:
        return f"{place}: {fault['msg']}"
    if (own := str(facts.get("error"))) in _OF_THE_ENGINE:
        return say(own)
    message = _OF_A_FIELD.get(fault["type"], N_("That cannot be used as it is ({field})."))
    return say(message, field=place, max_length=facts.get("max_length"))
