"""Events as reports and the console's API give them: with the words that the journal does not store."""

from collections.abc import Callable
from typing import Any

from dealer_assist.games import Rules
from dealer_assist.table.format import causes
from dealer_assist.table.format import events as e
from dealer_assist.wording.alerts import alert_detail, epoch_cause_text
from dealer_assist.wording.devices import fault_words
from dealer_assist.wording.registries import badge_use_text, guesses_text


def detail_of(event: e.Event, rules: Callable[[], Rules]) -> str:
    """What an alert, a device's fault or a new epoch is about. A verdict and a trouble stay codes."""
    match event:
        case e.AlertRaised(alert=alert):
            if isinstance(alert.cause, causes.WrongPayout):
                return alert.cause.verdict
            return (
                alert.cause.trouble
                if isinstance(alert.cause, causes.Stoppage)
                else alert_detail(alert, rules)
            )
        case e.DeviceChanged() if event.fault:
            return fault_words(event.device, event.fault).problem
        case e.RegistryChanged() if event.guesses:
            return guesses_text(event.guesses)
        case e.SignedByBadge() | e.RegistryChanged() if event.badge:
            return badge_use_text(event.badge)
        case e.EpochBegan():
            return epoch_cause_text(event.cause) if event.cause or not event.reason else event.reason
    return ""


def event_document(event: e.Event, rules: Rules) -> dict[str, Any]:
    document, detail = event.model_dump(mode="json"), detail_of(event, lambda: rules)
    match event:
        case e.AlertRaised():
            document["alert"]["detail"] = detail
        case e.DeviceChanged():
            document |= {"fault": detail or None, "cause": document["fault"]}
        case e.EpochBegan():
            document["reason"] = detail
    return document
