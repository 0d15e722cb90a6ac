"""Where a journal file differed from its entries: changed from outside, or rebuilt from copies."""

from dealer_assist.table.format.causes import Repaired
from dealer_assist.table.format.differences import Altered, Difference, Part
from dealer_assist.wording.formats import money, number
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.refusals import role_name

_IN_AN_ALERT = 3
_PARTS: dict[Part, str] = {
    "table": N_("the table {name}"),
    "index": N_("the index {name}"),
    "trigger": N_("the trigger {name}"),
    "view": N_("the view {name}"),
    "migration": N_("the note of migration {name}"),
    "account": N_("account {name}"),
    "chip": N_("chip {name}"),
    "player": N_("player {name}"),
    "badge": N_("badge {name}"),
    "sign-in": N_("a sign-in as {name}"),
}
_HOW = {
    "planted": N_("{what} was planted"),
    "dropped": N_("{what} was dropped"),
    "altered": N_("{what} was altered"),
}


def difference_text(difference: Difference) -> str:
    text = say(_HOW[difference.how], what=_part_text(difference))
    if columns := ", ".join(map(_altered_text, difference.columns)):
        return say("{difference} ({columns})", difference=text, columns=columns)
    return text


def repaired_text(repaired: Repaired) -> str:
    lost = not repaired.evidence and all(
        each.how == "dropped" and each.part in ("account", "chip", "badge", "player")
        for each in repaired.first
    )
    told = list(map(_part_text if lost else difference_text, repaired.first[:_IN_AN_ALERT]))
    if more := repaired.count - len(told):
        told.append(say("and {count} more", count=number(more)))
    if lost:
        return say("no copy had {what}. This was found by a salvage or a replacement", what=", ".join(told))
    if not repaired.evidence:
        return say(
            "{differences}. This was found by a salvage or a replacement, and may be damage or an old copy",
            differences="; ".join(told),
        )
    return say(
        "{differences}. It is kept as it was found, in {file}",
        differences="; ".join(told),
        file=repaired.evidence,
    )


def _part_text(difference: Difference) -> str:
    return say(_PARTS[difference.part], name=difference.name[:80])


def _altered_text(altered: Altered) -> str:
    found, recorded = altered.found, altered.recorded
    match altered.column:
        case "pin":
            return say("another PIN")
        case "number":
            return say("another number")
        case "active":
            return say("enabled") if found else say("disabled")
        case "blocked":
            return say("blocked") if found else say("unblocked")
        case "value" if isinstance(found, int) and isinstance(recorded, int):
            return say("worth {found} instead of {recorded}", found=money(found), recorded=money(recorded))
        case "erased":
            return say("marked as erased") if found else say("no longer marked as erased")
        case "bar" if not found:
            return say("no longer barred")
        case "role" | "holder":
            if altered.column == "role":
                found, recorded = role_name(str(found)), role_name(str(recorded))
            return say("{found} instead of {recorded}", found=found, recorded=recorded)
    return say("“{found}” instead of “{recorded}”", found=found, recorded=recorded)
