"""Wrong payouts that the readers caught: one for each slip, with how it ended and whether it counts."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from sqlite_utils import Database

from dealer_assist.audit.listing import Facts, detail, incidents
from dealer_assist.audit.report_model import Scope
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import entries_about, entry_numbered
from dealer_assist.journal.epochs import round_so_far
from dealer_assist.journal.reading import event_in
from dealer_assist.table.format import events as e
from dealer_assist.wording.language import N_
from dealer_assist.wording.reasons import reason_text

# An override stores its reason as words alone. This one of the kiosk's says that the payout was wrong indeed.
LET_STAND = N_("The player has left")
_NOT_THE_DEALERS = ("overridden", "result_corrected")
_KINDS = {
    each.KIND for each in (e.SeatsSettled, e.RoundSettled, e.PayoutChecked, e.PayoutOverridden, e.RoundEnded)
}


def slips(db: Database, scope: Scope) -> Iterator[Facts]:
    """Newest first. Each is the incident of its first alert, and is worth what that one found."""
    for alert in incidents(db, scope, ["wrong_payout"]):
        outcome, reason = "unknown", ""
        with suppress(StorageError):  # One damaged entry must not close the report.
            before, after = _around(db, alert)
            if _was_wrong_already(before, alert["seat"]):
                continue
            outcome, reason = _ending(before, after, alert["seat"])
        counts = outcome not in _NOT_THE_DEALERS
        yield alert | {
            "slip": detail(db, alert),
            "outcome": outcome,
            "detail": reason_text(reason),
            "errors": int(counts),
            "error_value": abs(alert["amount"] or 0) * counts,
            "overruled": int(not counts),
        }


def _around(db: Database, alert: Facts) -> tuple[list[e.Event], list[e.Event]]:
    """The round's payout before the alert and after it, in the newest epoch that goes on from it."""
    raised = entry_numbered(db, alert["id"])
    ends = {entry.epoch: entry for entry in entries_about(db, alert["table"], alert["round"])}
    for end in reversed(ends.values()):
        if raised and raised in (story := round_so_far(db, end)):
            told = [(entry, event_in(entry)) for entry in story if entry.kind in _KINDS]
            return [each for at, each in told if at < raised], [each for at, each in told if at > raised]
    raise StorageError("the alert is in no round")


def _was_wrong_already(before: list[e.Event], seat: int) -> bool:
    """Each movement that leaves the seat wrong raises another alert. The last check is this alert's own."""
    current = _settlements(before, seat)[-1:]
    since_result = takewhile(lambda event: _settlements([event], seat) in ([], current), reversed(before))
    checks = (event.check for event in since_result if isinstance(event, e.PayoutChecked))
    seen = [check for check in checks if check.seat == seat and check.verdict != "unverified"]
    return len(seen) > 1 and seen[1].wrong


def _ending(before: list[e.Event], after: list[e.Event], seat: int) -> tuple[str, str]:
    # Until all cards are known, a later seat's can still bring envy. That corrects nothing.
    envy = any(isinstance(event, e.RoundSettled) for event in before)
    then, later = _settlements(before, seat, envy), _settlements(after, seat, envy)
    if later and then[-1:] != later[-1:]:
        return "result_corrected", ""  # The payout was held against a result that did not stand.
    for event in after:
        match event:
            case e.PayoutChecked(check=check) if (check.seat, check.verdict) == (seat, "right"):
                return "mended", ""
            case e.PayoutOverridden(check=check) if check.seat == seat:
                return "let_stand" if event.reason == LET_STAND else "overridden", event.reason
            case e.RoundEnded(record=record):
                return ("round_void", record.reason) if record.status == "void" else ("not_seen_mended", "")
    return "open", ""


def _settlements(events: list[e.Event], seat: int, envy: bool = True) -> list[list[tuple[int, int]]]:
    """The seat's stakes and gains, each time that the round was settled."""
    results = (event.result for event in events if isinstance(event, e.SeatsSettled | e.RoundSettled))
    own = (each for result in results for each in result.seats if each.seat == seat)
    return [
        [(bet.stake, bet.net - bet.extra * (bet.collected and not envy)) for bet in each.bets] for each in own
    ]
