"""Who deals what: the dealer, the gaming day, the limits and the game."""

import hashlib

from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import CurrencyWaits
from dealer_assist.table.format.configuration import StoredRules, StoredSettings
from dealer_assist.table.format.records import Alert
from dealer_assist.table.meter.ledger import tell_of_money_left
from dealer_assist.table.readings import Configure, Offer, Restate
from dealer_assist.table.refusals import require
from dealer_assist.table.settings import Limits, Settings, TableLimit
from dealer_assist.table.state import WAITING

_DAY_MS = 24 * 3_600_000


def take_table(decision: Decision, command: c.TakeTable) -> None:
    if decision.author and decision.author != decision.table.dealer:
        decision.emit(e.DealerChanged(dealer=decision.author))


def configure(decision: Decision, reading: Configure) -> None:
    """Follow the config file when it has changed. Until then, changes made at the table stand."""
    text = reading.offer.rules.fingerprint + reading.settings.model_dump_json(exclude_defaults=True)
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    table = decision.table
    offered = [offer.rules for offer in decision.context.offers.values()]
    if table.tray and reading.settings.currency != table.settings.currency:
        _wait_for_closing(decision, reading.settings, WAITING + digest)
    elif digest != table.config_digest or (offered and table.rules not in offered):
        _reconfigure(decision, reading.offer, reading.settings, digest)
    elif table.rules == reading.offer.rules and set(reading.offer.favours_player) - set(table.favours_player):
        _reconfigure(decision, reading.offer, table.settings)


def _wait_for_closing(decision: Decision, new: Settings, digest: str) -> None:
    """A tray holds one currency, and every amount in the file is in the new one. Devices cannot wait."""
    table = decision.table
    if digest != table.config_digest:
        devices = {"card_source": new.card_source, "chip_readers": new.chip_readers}
        offer = Offer(rules=table.rules, favours_player=table.favours_player)
        _reconfigure(decision, offer, table.settings.model_copy(update=devices), digest)
        cause = CurrencyWaits(old=table.settings.currency, new=new.currency)
        decision.raise_alert(Alert(kind="config_waits", cause=cause))


def restate(decision: Decision, reading: Restate) -> None:
    table = decision.table
    _reconfigure(decision, Offer(rules=table.rules, favours_player=table.favours_player), table.settings)
    if table.dealer:
        decision.emit(e.DealerChanged(dealer=table.dealer))


def change_limits(decision: Decision, command: c.ChangeLimits) -> None:
    table = decision.table
    in_order = command.ante_min <= command.ante_max and command.side_min <= command.side_max
    require(in_order, "limits_out_of_order")
    allowed = table.settings.controls.largest_antes(command.ante_min)
    require(not allowed or command.ante_max in allowed, "limits_not_allowed", amounts=allowed)
    limits = Limits(
        ante=TableLimit.model_construct(min=command.ante_min, max=command.ante_max),
        side=TableLimit.model_construct(min=command.side_min, max=command.side_max),
    )
    offer = Offer(rules=table.rules, favours_player=table.favours_player)
    _reconfigure(decision, offer, table.settings.model_copy(update={"limits": limits}))


def change_game(decision: Decision, command: c.ChangeGame) -> None:
    require(command.offer in decision.context.offers, "rules_not_offered")
    _reconfigure(decision, decision.context.offers[command.offer], decision.table.settings)


def approve_rules(decision: Decision, command: c.ApproveRules) -> None:
    decision.emit(e.RulesApproved(rules=decision.table.rules.fingerprint, reason=command.reason))


def turn_day(decision: Decision) -> None:
    """A round stays in the day it began in, and a clock set back does not reopen yesterday.

    A step back of more than a day is a wrong date being put right, and is followed.
    """
    table = decision.table
    if not table.round.begun:
        day = (decision.context.gaming_day or table.settings.gaming_day).of(decision.at_ms)
        put_right = decision.context.latest_ms - decision.at_ms > _DAY_MS or (table.day - day).days > 1
        if day > table.day or (put_right and day != table.day):
            decision.emit(e.DayBegan(day=day))


def follow_clock(decision: Decision, command: c.FollowClock) -> None:
    day = decision.table.settings.gaming_day.of(decision.at_ms)
    require(day < decision.table.day, "day_is_right")
    decision.emit(e.DayBegan(day=day))


def _reconfigure(decision: Decision, offer: Offer, settings: Settings, digest: str | None = None) -> None:
    require(not decision.table.round.begun, "rules_in_round")
    if settings.shared_meter and not decision.table.settings.shared_meter:
        for meter in decision.table.meters.values():  # The floor's meter is another one.
            tell_of_money_left(decision, meter.terms)
    decision.emit(
        e.TableConfigured(
            rules=StoredRules.of(offer.rules),
            fingerprint=offer.rules.fingerprint,
            settings=StoredSettings.of(settings),
            favours_player=offer.favours_player,
            config_digest=digest,
        )
    )
