"""The one function from state to screen."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.money import display_amount, format_amount
from dealer_assist.table.bet_checks import open_bets
from dealer_assist.table.commands import Confirm
from dealer_assist.table.events import ApprovalAsked
from dealer_assist.table.people import Person
from dealer_assist.table.readings import Offer
from dealer_assist.table.records import ClosingReport, EndedRound
from dealer_assist.table.stacks import Stack
from dealer_assist.table.state import Table
from dealer_assist.view.felt import ended_felt, live_felt
from dealer_assist.view.game import game_view
from dealer_assist.view.inputs import action
from dealer_assist.view.seat_actions import confirm_seat
from dealer_assist.view.step import step_of
from dealer_assist.view.table_actions import TAKE_TABLE, menus, round_corrections
from dealer_assist.view.words import alert_text, command_text, place_name
from dealer_assist.wording import sentence

# Players can see the kiosk, and the dealer may be the cause.
_FOR_THE_PIT = ("play_pattern", "deal_pattern")
_ALERTS_SHOWN = 200  # Older ones come into view as these are acknowledged.


def project(
    table: Table,
    table_id: str,
    felt: Iterable[Stack] = (),
    devices: Sequence[api.DeviceView] = (),
    offers: Mapping[str, Offer] | None = None,
    viewer: Person | None = None,
    halted: str | None = None,
) -> api.TableView:
    """With no `viewer`, the dealer's actions and every alert. `halted` says why nothing can be stored."""
    bets = open_bets(table, felt)
    if table.phase == "closed":
        bets = bets._replace(stacks=(), problems=())
    prompt, primary, secondary = step_of(table, bets, devices)
    closing = table.last_closing if table.tray is None else None
    dealing = viewer is not None and table.dealer is not None and viewer.id == table.dealer.id
    at_kiosk = dealing or (viewer is not None and viewer.role == "dealer")
    view = api.TableView(
        table=table_id,
        version=table.version,
        round=table.round.number,
        phase=table.phase,
        steps=("Bets", *(_street_name(street.name) for street in table.game.streets), "Showdown"),
        step=table.round.stage,
        game=game_view(table.rules, table.settings),
        dealer=staff_member(table.dealer) if table.dealer else None,
        prompt=prompt,
        primary=primary,
        secondary=secondary,
        menus=menus(table, offers or {}),
        card_request=_card_request(table),
        felt=live_felt(table, bets),
        devices=tuple(devices),
        alerts=tuple(alert_views(table, at_kiosk)),
        asks=tuple(_ask_view(ask, table) for ask in table.asks.values()),
        report=closing_report(closing) if closing else None,
    )
    if halted:
        details = (
            halted,
            "Leave the cards and chips as they lie. Play goes on by itself once this is mended.",
        )
        stop = api.Prompt(cue="Stop: the record cannot be saved", details=details, tone="stop")
        return _watching(view).model_copy(update={"phase": "halted", "prompt": stop})
    if viewer is None or dealing:
        return view
    return _for_visitor(view, table, viewer)


def past_round(record: EndedRound, rules: Rules, table: Table) -> api.PastRound:
    return api.PastRound(
        number=record.number,
        revision=record.revision,
        status=record.status,
        game=rules.definition.title,
        reason=record.reason,
        felt=ended_felt(record, rules, table.settings),
        actions=() if table.round.begun else tuple(round_corrections(record, rules)),
    )


def staff_member(person: Person) -> api.StaffMember:
    return api.StaffMember(id=person.id, name=person.name, role=person.role)


def closing_report(report: ClosingReport) -> api.Report:
    tray, hold = report.tray, report.hold_basis_points
    amounts = {
        "Opening": tray.opening,
        "Fills": tray.fills,
        "Credits": tray.credits,
        "Drop": tray.drop,
        "Expected chips": tray.expected,
        "Counted chips": report.counted,
        "Variance": report.variance,
        "Win": report.win,
    }
    lines = [(name, display_amount(amount)) for name, amount in amounts.items()]
    lines += [
        ("Hold", "no drop" if hold is None else f"{format_amount(hold)}%"),
        ("Journal head", report.head),
    ]
    return api.Report(title=f"Shift {report.shift} closed", lines=tuple(lines))


def _street_name(name: str) -> str:
    return sentence(name.replace("preflop", "pre-flop"))


def _ask_view(ask: ApprovalAsked, table: Table) -> api.AskView:
    text = command_text(ask.command)
    if isinstance(ask.command, Confirm) and (confirm := confirm_seat(table, ask.command.seat)):
        text = f"Large payout: {confirm.explanation}"
    return api.AskView(id=ask.id, author=ask.author.name, approver=ask.approver, text=text)


def _card_request(table: Table) -> api.CardRequest | None:
    if table.phase != "entering":
        return None
    places = table.places_to_enter
    return api.CardRequest(
        place=places[0],
        label=place_name(places[0]),
        remaining=len(places),
        taken=tuple(sorted(table.round.cards.values())),
        command={"type": "enter_card", "place": places[0]},
    )


def alert_views(table: Table, at_kiosk: bool = False) -> Iterable[api.AlertView]:
    """The open alerts, newest first."""
    for number, alert in islice(reversed(table.alerts.items()), _ALERTS_SHOWN):
        if at_kiosk and alert.kind in _FOR_THE_PIT:
            continue
        text = alert_text(alert, table.rules)
        acknowledge = action(
            "acknowledge", "Acknowledge", key=number, approver="supervisor", explanation=text, alert=number
        )
        yield api.AlertView(
            id=number, kind=alert.kind, text=text, round=alert.round, seat=alert.seat, acknowledge=acknowledge
        )


def _for_visitor(view: api.TableView, table: Table, viewer: Person) -> api.TableView:
    """Someone who is not dealing here: the relief, the pit, or an auditor."""
    if not viewer.at_least("dealer"):
        return _watching(view)
    if not table.round.begun:
        return _watching(view).model_copy(update={"primary": TAKE_TABLE})
    details = (f"{view.dealer.name if view.dealer else 'Another dealer'} finishes this round.",)
    update: dict[str, object] = {"prompt": view.prompt.model_copy(update={"details": details})}
    if viewer.at_least("supervisor"):
        # The way on when the dealer cannot finish: a supervisor voids, and a second one signs.
        voids = [each for menu in view.menus for each in menu.actions if each.id == "void_round"]
        update["secondary"] = tuple(voids)
    return _watching(view).model_copy(update=update)


def _watching(view: api.TableView) -> api.TableView:
    seats = tuple(seat.model_copy(update={"actions": (), "confirm": None}) for seat in view.felt.seats)
    felt = view.felt.model_copy(update={"seats": seats})
    return view.model_copy(
        update={"primary": None, "secondary": (), "menus": (), "card_request": None, "felt": felt}
    )
