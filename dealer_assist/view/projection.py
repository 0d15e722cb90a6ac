"""The one function from state to screen."""

from collections.abc import Mapping, Sequence
from datetime import date

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.games.layout import seat_at
from dealer_assist.journal.database import StorageError
from dealer_assist.table import commands as c
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.readings import Offer
from dealer_assist.table.round.bet_checks import open_bets
from dealer_assist.table.round.chip_questions import open_question, unasked
from dealer_assist.table.state import Table
from dealer_assist.view.alerts import (
    acknowledge_all,
    alarms_on,
    alert_views,
    more_alerts,
    without_discreet_alerts,
)
from dealer_assist.view.asks import ask_view, news
from dealer_assist.view.books import closing_report, debt_items, debts_of_last_round, with_debts
from dealer_assist.view.card_entry import card_requests
from dealer_assist.view.felt import ended_felt, live_felt
from dealer_assist.view.game import game_view
from dealer_assist.view.inputs import action
from dealer_assist.view.menus import menus
from dealer_assist.view.meter import meter_view
from dealer_assist.view.seat_actions import signature_due
from dealer_assist.view.sittings import seating
from dealer_assist.view.step import step_of
from dealer_assist.view.table_actions import round_corrections, was_corrected
from dealer_assist.wording.devices import device_name
from dealer_assist.wording.games import game_text
from dealer_assist.wording.language import PLAIN, Voice, say, voice
from dealer_assist.wording.reasons import reason_text
from dealer_assist.wording.storage import halt_texts

FLOOR_WATCHER = Person(id="floor", name="Floor", role="auditor")  # For whom a floor's console gets the view.


def project(
    table: Table,
    table_id: str,
    felt: Sequence[Stack] = (),
    devices: Sequence[api.DeviceView] = (),
    offers: Mapping[str, Offer] | None = None,
    viewer: Person | None = None,
    halted: StorageError | None = None,
    today: date | None = None,
    floor_meters: Mapping[str, int] | None = None,
    card: str | None = None,
    table_voice: Voice = PLAIN,
) -> api.TableView:
    """With no `viewer`, the dealer's actions and every alert.

    `halted` says why nothing can be stored. `today` is the gaming day by the clock. `floor_meters` are
    the amounts, by id, that the floor has just given. `card` is the player whose card waits for a seat.
    """
    if viewer and viewer != FLOOR_WATCHER:
        table = without_discreet_alerts(table)
    bets, alarms = open_bets(table, felt), alarms_on(table, felt)
    if table.phase == "closed":
        bets = bets._replace(stacks=(), problems=())
    elif question := open_question(table, felt):
        in_doubt = {doubt.seat for doubt in unasked(table)}
        bets = bets._replace(problems=(question, *(p for p in bets.problems if p.seat not in in_doubt)))
    elif not table.round.held_for and any(debt.cause == "void" for debt in debts_of_last_round(table)):
        bets = bets._replace(problems=())  # Payouts that are still to be taken back are no wrong bets.
    devices = [each.model_copy(update={"name": device_name(each.name)}) for each in devices]
    prompt, primary, secondary = step_of(table, bets, devices, alarms)
    closing = table.last_closing if table.tray is None else None
    dealing = viewer is not None and table.is_dealt_by(viewer)
    at_kiosk = dealing or (viewer is not None and viewer.role == "dealer")
    requests, alerts = card_requests(table), tuple(alert_views(table, at_kiosk))
    view = api.TableView(
        table=table_id,
        version=table.version,
        round=table.round.number,
        phase=table.phase,
        steps=(say("Bets"), *(game_text(street.label) for street in table.game.streets), say("Showdown")),
        step=table.round.stage,
        game=game_view(table.rules, table.settings),
        dealer=staff_member(table.dealer) if table.dealer else None,
        prompt=prompt,
        primary=primary,
        first=signature_due(table),
        secondary=secondary,
        menus=tuple(menus(table, offers or {}, today)),
        card_request=requests[0] if requests else None,
        seat_requests=tuple(request for request in requests if seat_at(request.place)),
        bets_by_hand=table.bets_by_hand,
        cards_read=len(table.round.drawn),
        felt=live_felt(table, bets, alarms),
        devices=tuple(devices),
        alerts=alerts,
        more_alerts=more_alerts(table, at_kiosk),
        acknowledge_all=acknowledge_all(alerts),
        asks=tuple(ask_view(ask, table, viewer) for ask in table.asks.values()),
        shift=table.shift,
        news=tuple(news(table, today)),
        debts=tuple(debt_items(table)),
        report=closing_report(closing) if closing else None,
        meter=meter_view(table, floor_meters or {}),
        seating=seating(table, card),
        voice=voice(),
        table_voice=table_voice,
    )
    if halted:
        stop = api.Prompt(
            cue=say("Stop: the record cannot be saved"), details=halt_texts(halted), tone="stop"
        )
        return _watching(view).model_copy(update={"phase": "halted", "prompt": stop})
    if viewer is None or dealing:
        return view
    return _for_visitor(view, table, viewer)


def past_round(record: EndedRound, rules: Rules, table: Table) -> api.PastRound:
    return api.PastRound(
        number=record.number,
        revision=record.revision,
        corrected=was_corrected(record),
        status=record.status,
        game=game_text(rules.definition.title),
        reason=reason_text(record.reason),
        felt=with_debts(ended_felt(record, rules, table.settings), record.number, table),
        actions=tuple(round_corrections(record, rules, table)),
    )


def staff_member(person: Person) -> api.StaffMember:
    return api.StaffMember(id=person.id, name=person.name, role=person.role)


def _for_visitor(view: api.TableView, table: Table, viewer: Person) -> api.TableView:
    """Someone who is not dealing here: the relief, the pit, or an auditor."""
    if not viewer.at_least("dealer"):
        return _watching(view)
    if not table.round.begun:
        return _watching(view).model_copy(update={"primary": action(c.TakeTable)})
    details = (
        say(
            "{dealer} finishes this round.", dealer=view.dealer.name if view.dealer else say("Another dealer")
        ),
    )
    take_over = action(c.TakeTable, label=say("Take over the round"), approver="supervisor")
    prompt = view.prompt.model_copy(update={"details": details})
    update: dict[str, object] = {"prompt": prompt, "secondary": (take_over,)}
    if viewer.at_least("supervisor"):
        voids = [each for menu in view.menus for each in menu.actions if each.id == "void_round"]
        update["secondary"] = (take_over, *voids)
    return _watching(view).model_copy(update=update)


def _watching(view: api.TableView) -> api.TableView:
    felt = view.felt.model_copy(update={"seats": tuple(map(_watched_seat, view.felt.seats))})
    debts = tuple(debt.model_copy(update={"actions": ()}) for debt in view.debts)
    idle = dict.fromkeys(("primary", "first", "card_request", "seating"), None) | dict.fromkeys(
        ("secondary", "menus", "seat_requests"), ()
    )
    return view.model_copy(update=idle | {"felt": felt, "debts": debts})


def _watched_seat(seat: api.SeatView) -> api.SeatView:
    sitting = seat.sitting and seat.sitting.model_copy(update={"actions": (), "leave": None})
    return seat.model_copy(update={"actions": (), "buttons": (), "confirm": None, "sitting": sitting})
