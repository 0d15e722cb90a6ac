"""What was changed in a journal file from outside."""

from dealer_assist.table.format.causes import Repaired
from dealer_assist.table.format.differences import Altered, Difference, Part
from dealer_assist.wording.formats import money, number
from dealer_assist.wording.language import N_, say

_IN_AN_ALERT = 3
_PARTS: dict[Part, str] = {
    "table": N_("the table {name}"),
    "index": N_("the index {name}"),
    "trigger": N_("the trigger {name}"),
    "view": N_("the view {name}"),
    "migration": N_("the note of migration {name}"),
    "account": N_("account {name}"),
    "chip": N_("chip {name}"),
    "sign-in": N_("a sign-in as {name}"),
}
_HOW = {
    "planted": N_("{what} was planted"),
    "dropped": N_("{what} was dropped"),
    "altered": N_("{what} was altered"),
}


def difference_text(difference: Difference) -> str:
    text = say(_HOW[difference.how], what=say(_PARTS[difference.part], name=difference.name[:80]))
    if columns := ", ".join(map(_altered_text, difference.columns)):
        return say("{difference} ({columns})", difference=text, columns=columns)
    return text


def repaired_text(repaired: Repaired) -> str:
    told = [difference_text(each) for each in repaired.first[:_IN_AN_ALERT]]
    if more := repaired.count - len(told):
        told.append(say("and {count} more", count=number(more)))
    if not repaired.evidence:
        return say(
            "{differences}. This was found by a salvage, and may be damage", differences="; ".join(told)
        )
    return say(
        "{differences}. It is kept as it was found, in {file}",
        differences="; ".join(told),
        file=repaired.evidence,
    )


def _altered_text(altered: Altered) -> str:
    found, recorded = altered.found, altered.recorded
    match altered.column:
        case "pin":
            return say("another PIN")
        case "active":
            return say("enabled") if found else say("disabled")
        case "blocked":
            return say("blocked") if found else say("unblocked")
        case "value" if isinstance(found, int) and isinstance(recorded, int):
            return say("worth {found} instead of {recorded}", found=money(found), recorded=money(recorded))
        case "role":
            return say("{found} instead of {recorded}", found=found, recorded=recorded)
    return say("“{found}” instead of “{recorded}”", found=found, recorded=recorded)
