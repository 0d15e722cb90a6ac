"""The open alerts, and which of them still bear on the felt."""

from collections.abc import Iterable, Iterator, Sequence

from dealer_assist import api
from dealer_assist.core.copies import replace
from dealer_assist.table import commands as c
from dealer_assist.table.format.causes import MovedFrom
from dealer_assist.table.format.records import FOR_THE_PIT, TAMPERING, Alert
from dealer_assist.table.format.stacks import BetSpot, Stack
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action
from dealer_assist.wording.alerts import alert_text
from dealer_assist.wording.formats import money
from dealer_assist.wording.games import label_of
from dealer_assist.wording.language import N_, say

ALERTS_SHOWN = 200  # The others come into view as these are acknowledged.
# The pit must come while the player and the chips are still there.
URGENT = (
    *TAMPERING,
    "supervisor_called",
    "round_stopped",
    "wrong_payout",
    "paid_unsigned",
    "pin_recovered",
    "broker_full",
    "unknown_chip",
    "blocked_chip",
    "blocked_badge",
    "cloned_chip",
    "pin_guessing",
    "repaired",
    "barred_player",
)
_DISCREET = ("barred_player", "cash_adds_up", "blocked_badge")
_SHOWN_WHILE_TRUE = (*TAMPERING, "wrong_payout", "round_stopped", "unknown_chip", "blocked_chip")
_TAKE_OFF = N_("{bet} was locked at {locked}: have {amount} taken off")
_PUT_BACK = N_("{bet} was locked at {locked}: have {amount} put back")

Alarms = dict[BetSpot, str]  # What to do at each.


def alert_views(table: Table, at_kiosk: bool = False) -> Iterator[api.AlertView]:
    """Newest first. Of too many, calls are the last to be left out, and before them the urgent ones."""
    alerts = _open_alerts(table, at_kiosk)
    ranked = sorted(
        alerts, key=lambda n: (alerts[n].kind == "supervisor_called", alerts[n].kind in URGENT, n)
    )
    for number in sorted(ranked[-ALERTS_SHOWN:], reverse=True):
        alert = alerts[number]
        text = alert_text(alert, table.rules)
        if alert.kind == "wrong_payout" and _is_mended(alert, table):
            text = say("{alert} (since put right)", alert=text)
        yield api.AlertView(
            id=number,
            kind=alert.kind,
            text=text,
            round=alert.round,
            seat=alert.seat,
            acknowledge=action(c.Acknowledge, key=number, explanation=text, alert=number),
            on_the_felt=alert.kind in _SHOWN_WHILE_TRUE,
        )


def more_alerts(table: Table, at_kiosk: bool = False) -> int:
    return max(len(_open_alerts(table, at_kiosk)) - ALERTS_SHOWN, 0)


def without_discreet_alerts(table: Table) -> Table:
    """Whoever is signed in at the kiosk, the player can see it."""
    others = {number: alert for number, alert in table.alerts.items() if alert.kind not in _DISCREET}
    return table if len(others) == len(table.alerts) else replace(table, alerts=others)


def acknowledge_all(alerts: Sequence[api.AlertView]) -> api.Action | None:
    if len(alerts) < 2:
        return None
    first, *others = (alert.id for alert in alerts)
    return action(c.Acknowledge, key="all", label=say("Acknowledge all"), alert=first, others=others)


def tampered_spots(table: Table) -> set[BetSpot]:
    """By this round's open alerts."""
    spots = set()
    for alert in table.alerts.values():
        if alert.kind in TAMPERING and alert.round == table.round.number and alert.seat and alert.bet:
            spots.add(BetSpot(alert.seat, alert.bet))
            if isinstance(alert.cause, MovedFrom):
                spots.add(BetSpot(alert.cause.seat, alert.cause.bet))
    return spots


def alarms_on(table: Table, felt: Iterable[Stack]) -> Alarms:
    """Those spots, until they hold what was locked. Once chips are due to move, only added ones count."""
    if not table.round.stage or not (spots := tampered_spots(table)):
        return {}
    paying = {*(table.round.shown.nets if table.round.shown else ()), *table.folded}
    alarms = {}
    added = {uid for each in table.alerts.values() if each.kind == "chips_added" for uid in each.chips}
    for stack in (each for each in felt if each.spot in spots):
        locked = table.round.bets(stack.seat).get(stack.bet, 0)
        fields = {"bet": label_of(table.rules, stack.bet), "locked": money(locked)}
        extra = stack.amount - locked
        if stack.seat in paying:
            extra = sum(chip.value for chip in stack.chips if chip.uid in added)
        if extra:
            alarms[stack.spot] = say(
                _TAKE_OFF if extra > 0 else _PUT_BACK, amount=money(abs(extra)), **fields
            )
        elif stack.seat not in paying and any(chip.status != "valid" for chip in stack.chips):
            alarms[stack.spot] = say("{bet} was locked at {locked}, and now has a bad chip", **fields)
    return alarms


def _open_alerts(table: Table, at_kiosk: bool) -> dict[int, Alert]:
    return {n: alert for n, alert in table.alerts.items() if not (at_kiosk and alert.kind in FOR_THE_PIT)}


def _is_mended(alert: Alert, table: Table) -> bool:
    check = table.round.checks.get(alert.seat or 0)
    return alert.round == table.round.number and check is not None and check.verdict == "right"
