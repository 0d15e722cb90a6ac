"""Between rounds: the dealer, the tray, the limits and the game."""

import hashlib

from dealer_assist.money import display_amount
from dealer_assist.table import commands as c
from dealer_assist.table import events as e
from dealer_assist.table.decision import Decision, Refusal, require
from dealer_assist.table.readings import Configure, Offer, Restate
from dealer_assist.table.records import Alert, ChipCount, ClosingReport, Tray, value_of
from dealer_assist.table.settings import Limit, Limits, Settings


def take_table(decision: Decision, command: c.TakeTable) -> None:
    decision.require_between_rounds("Dealers change")
    if decision.author and decision.author != decision.table.dealer:
        decision.emit(e.DealerChanged(dealer=decision.author))


def open_table(decision: Decision, command: c.OpenTable) -> None:
    decision.require_between_rounds("The table opens")
    require(decision.table.tray is None, "The table is open already.")
    decision.emit(e.TableOpened(count=_checked(decision, command.count)))


def buy_in(decision: Decision, command: c.BuyIn) -> None:
    _tray(decision)
    decision.emit(e.BoughtIn(amount=command.amount, seat=command.seat))


def move_chips(decision: Decision, command: c.Fill | c.Credit) -> None:
    _tray(decision)
    count = _checked(decision, command.count)
    require(count, "Count at least one chip.")
    decision.emit(e.TrayFilled(count=count) if isinstance(command, c.Fill) else e.TrayCredited(count=count))


def close_table(decision: Decision, command: c.CloseTable) -> None:
    decision.require_between_rounds("The table closes")
    report = ClosingReport(
        shift=decision.table.shift,
        tray=_tray(decision),
        count=_checked(decision, command.count),
        head=decision.context.head,
    )
    decision.emit(e.TableClosed(report=report))
    if report.variance:
        detail = f"shift {report.shift}, counted {display_amount(value_of(report.count))}"
        decision.raise_alert(Alert(kind="tray_variance", amount=report.variance, detail=detail))


def configure(decision: Decision, reading: Configure) -> None:
    """Follow the config file when it has changed. Until then, changes made at the table stand."""
    text = reading.offer.rules.fingerprint + reading.settings.model_dump_json(exclude_defaults=True)
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    table = decision.table
    offered = [offer.rules for offer in decision.context.offers.values()]
    if digest != table.config_digest or (offered and table.rules not in offered):
        _reconfigure(decision, reading.offer, reading.settings, digest)
    elif table.rules == reading.offer.rules and set(reading.offer.favours_player) - set(table.favours_player):
        _reconfigure(decision, reading.offer, table.settings)


def restate(decision: Decision, reading: Restate) -> None:
    table = decision.table
    _reconfigure(decision, Offer(rules=table.rules, favours_player=table.favours_player), table.settings)
    if table.dealer:
        decision.emit(e.DealerChanged(dealer=table.dealer))


def change_limits(decision: Decision, command: c.ChangeLimits) -> None:
    table = decision.table
    in_order = command.ante_min <= command.ante_max and command.side_min <= command.side_max
    require(in_order, "A minimum is above its maximum.")
    limits = Limits(
        ante=Limit.model_construct(min=command.ante_min, max=command.ante_max),
        side=Limit.model_construct(min=command.side_min, max=command.side_max),
    )
    offer = Offer(rules=table.rules, favours_player=table.favours_player)
    _reconfigure(decision, offer, table.settings.model_copy(update={"limits": limits}))


def change_game(decision: Decision, command: c.ChangeGame) -> None:
    require(command.offer in decision.context.offers, "This table does not offer those rules.")
    _reconfigure(decision, decision.context.offers[command.offer], decision.table.settings)


def approve_rules(decision: Decision, command: c.ApproveRules) -> None:
    table = decision.table
    require(table.favours_player, "These rules need no approval.")
    decision.emit(e.RulesApproved(rules=table.rules.fingerprint, reason=command.reason))


def _reconfigure(decision: Decision, offer: Offer, settings: Settings, digest: str | None = None) -> None:
    decision.require_between_rounds("Rules and limits change")
    decision.emit(
        e.TableConfigured(
            rules=offer.rules,
            fingerprint=offer.rules.fingerprint,
            settings=settings,
            favours_player=offer.favours_player,
            config_digest=digest,
        )
    )


def _tray(decision: Decision) -> Tray:
    if decision.table.tray is None:
        raise Refusal("The tray has not been counted: open the table first.")
    return decision.table.tray


def _checked(decision: Decision, count: ChipCount) -> ChipCount:
    for value in count:
        require(
            value in decision.table.settings.denominations, f"This table has no {display_amount(value)} chip."
        )
    return {value: chips for value, chips in sorted(count.items()) if chips}
