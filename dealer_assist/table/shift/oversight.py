"""Alerts, answers to requests, notes and facts for the record."""

from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import FOR_THE_PIT
from dealer_assist.table.readings import Observe, RaiseAlert
from dealer_assist.table.refusals import Forbidden, require
from dealer_assist.table.sittings.bars import follow_bars


def raise_alert(decision: Decision, reading: RaiseAlert) -> None:
    decision.raise_alert(reading.alert)


def acknowledge(decision: Decision, command: c.Acknowledge) -> None:
    """Those of several that were closed meanwhile are passed over."""
    table, named = decision.table, {command.alert, *command.others}
    hidden = FOR_THE_PIT if decision.author and table.is_dealt_by(decision.author) else ()
    numbers = [
        number for number, alert in table.alerts.items() if number in named and alert.kind not in hidden
    ]
    require(numbers, "alert_not_open")
    for number in numbers:
        decision.emit(e.AlertAcknowledged(id=number))


def answer_ask(decision: Decision, command: c.AnswerAsk) -> None:
    require(command.ask in decision.table.asks, "ask_not_open")
    ask, by = decision.table.asks[command.ask], decision.author
    if command.approve:
        decision.granted = command
    elif by and decision.table.is_dealt_by(by):
        raise Forbidden("signer_deals")
    elif by and ask.terms and by.id in ask.terms.dealt_by:
        raise Forbidden("dealt_the_round", name=by.name)
    else:
        refusal = e.ApprovalAnswered(
            id=command.ask, approved=False, by=decision.author, reason=command.reason
        )
        decision.emit(refusal)


def withdraw_ask(decision: Decision, command: c.WithdrawAsk) -> None:
    require(command.ask in decision.table.asks, "ask_not_open")
    asker = decision.table.asks[command.ask].author
    require(decision.author and decision.author.id == asker.id, "not_your_ask", name=asker.name)
    decision.emit(e.ApprovalAnswered(id=command.ask, approved=False, by=asker, withdrawn=True))


def annotate(decision: Decision, command: c.AddNote | c.MarkReviewed) -> None:
    require(command.round < decision.table.round.number, "round_not_ended", round=command.round)
    if isinstance(command, c.AddNote):
        decision.emit(e.NoteAdded(round=command.round, text=command.text))
    elif decision.author and decision.author.id in decision.dealers_of(command.round):
        raise Forbidden("dealt_the_round", name=decision.author.name)
    else:
        decision.emit(e.RoundReviewed(round=command.round))


def observe(decision: Decision, reading: Observe) -> None:
    table, event = decision.table, reading.event
    if isinstance(event, e.DeviceChanged):
        known = table.faults.get(event.device)
        if event.fault == (known.fault if known else None):
            return
    if isinstance(event, e.CountDiffered) and event.variance in table.variances:
        return
    if isinstance(event, e.ChipsChanged):
        same_total = table.round.bets(event.stack.seat).get(event.stack.bet) == event.stack.amount
        require(same_total, "change_alters_amount")
    decision.emit(event)
    if isinstance(event, e.RegistryChanged) and event.players:
        follow_bars(decision, event)
