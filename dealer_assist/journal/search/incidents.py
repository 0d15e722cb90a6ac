"""Which entries the reports count beside the rounds."""

from typing import NamedTuple

from dealer_assist.table.format import events as e

# But for the reversal, these are no exceptions. All other kinds are.
BUY_IN, CLOSING, DEVICE_FAULT = "buy_in", "closing", "device_fault"
BUY_IN_REVERSED, DROP_COUNTED = "buy_in_reversed", "drop_counted"


class Incident(NamedTuple):
    kind: str
    seat: int | None = None
    amount: int | None = None
    detail: str = ""
    subject: str | None = None


def incident_of(event: e.Event) -> Incident | None:
    match event:
        case e.BoughtIn():
            return Incident(BUY_IN, event.seat, event.amount)
        case e.PaperReversed(paper=paper):
            return Incident(f"{paper.kind}_reversed", paper.seat, -paper.amount, event.reason)
        case e.CountDiffered():
            return Incident(event.KIND, amount=event.variance)
        case e.DropCounted():
            return Incident(DROP_COUNTED, amount=event.counted, subject=drop_of(event.shift))
        case e.DebtSettled(debt=debt, written_off=True):
            return Incident("debt_written_off", debt.seat or None, debt.amount, event.reason)
        case e.TableClosed():
            return Incident(CLOSING, amount=event.report.variance, detail=event.report.head)
        case e.DeviceChanged() if event.fault:
            return Incident(DEVICE_FAULT, detail=event.fault.detail, subject=subject_of(event))
        case e.AlertRaised(alert=alert):
            return Incident(alert.kind, alert.seat, alert.amount or None, alert.detail, subject_of(event))
        case e.RoundEnded(record=record) if record.status == "void":
            return Incident("void", amount=sum(event.owed.values()) or None, detail=record.reason)
        case e.RoundEnded(record=record) if "card_changed" in record.flags:
            return Incident("card_changed")
        case e.MeterMoved(reason="adjustment"):
            return Incident("meter_adjusted", amount=event.amount + event.reserve, detail=event.note)
        case e.RoundCorrected(corrects=True):
            return Incident(event.KIND, amount=sum(event.owed.values()), detail=event.record.reason)
        case e.BetAccepted():
            return Incident(event.KIND, event.stack.seat, event.stack.amount, event.reason)
        case e.PayoutOverridden():
            return Incident(event.KIND, event.check.seat, event.check.difference, event.reason)
        case e.RegistryChanged(change="wrong pins"):
            return Incident("wrong_pins")
        case e.BetsCorrected():
            return Incident(event.KIND, event.seat, detail=event.reason)
        case e.WentByHand(what="cards"):  # Bets by hand raise an alert, which is listed.
            return Incident("cards_by_hand")
        case e.StorageRecovered():
            return Incident(event.KIND, detail=event.fault)
        case e.CardsCorrected() | e.StepReopened() | e.RoundResumed() | e.RulesApproved() | e.EpochBegan():
            return Incident(event.KIND, detail=event.reason)
    return None


def drop_of(shift: int) -> str:
    return f"drop:{shift}"


def subject_of(event: e.AlertRaised | e.AlertAcknowledged | e.DeviceChanged) -> str:
    return f"device:{event.device}" if isinstance(event, e.DeviceChanged) else f"alert:{event.id}"
