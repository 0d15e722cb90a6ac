"""Alerts, notes and facts for the record."""

from dealer_assist.table import commands as c
from dealer_assist.table import events as e
from dealer_assist.table.decision import Decision, require
from dealer_assist.table.readings import Observe, RaiseAlert


def raise_alert(decision: Decision, reading: RaiseAlert) -> None:
    decision.raise_alert(reading.alert)


def acknowledge(decision: Decision, command: c.Acknowledge) -> None:
    require(command.alert in decision.table.alerts, "That alert is not open.")
    decision.emit(e.AlertAcknowledged(id=command.alert))


def annotate(decision: Decision, command: c.AddNote | c.MarkReviewed) -> None:
    require(command.round < decision.table.round.number, f"Round {command.round} has not ended.")
    if isinstance(command, c.AddNote):
        decision.emit(e.NoteAdded(round=command.round, text=command.text))
    else:
        decision.emit(e.RoundReviewed(round=command.round))


def observe(decision: Decision, reading: Observe) -> None:
    table, event = decision.table, reading.event
    if isinstance(event, e.DeviceChanged):
        known = table.faults.get(event.device)
        if event.fault == (known.fault if known else None):
            return
    if isinstance(event, e.ChipsChanged):
        same_total = table.round.bets(event.stack.seat).get(event.stack.bet) == event.stack.amount
        require(same_total, "A change of chips must keep the locked amount.")
    decision.emit(event)
