"""The live table: seats, cards, the cue, and the next step."""

from dealer_assist.api import CardRequest, SeatView, TableView
from dealer_assist.wording.formats import currency_sign, money
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.controller import Controller, Flow
from kiosk.intents import Choose, Do, Page
from kiosk.screens.bet_pad import bet_pad, entry_at, seat_to_bet, typed_bets
from kiosk.screens.cards import announcement, centre_cards, side_cards
from kiosk.screens.controls import controls
from kiosk.screens.cue import cue, small_cue, wide_cue
from kiosk.screens.keys import deck
from kiosk.screens.parts import message, panel, rule, span
from kiosk.screens.payout import entry_halves, lower_half, narrow_panel, seat_to_show, showdown
from kiosk.screens.seats import seat_tiles
from kiosk.stage.marks import Box, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.stage.tiles import Tile


def table(controller: Controller, view: TableView, area: Rect) -> list[Tile]:
    felt = view.felt
    # A result that could not be stored, or is in doubt, is not one to pay from.
    if view.phase not in ("entering", "paying"):
        seats = (seat.model_copy(update={"payout": None}) if seat.payout else seat for seat in felt.seats)
        felt = felt.model_copy(update={"seats": tuple(seats)})
    request, chosen = controller.card_request, controller.chosen_seat
    if view.primary and view.primary.id == "count_stub":
        request = None  # No result shows before the count.
    shown = seat_to_show(felt, chosen, among_all=request is None)
    buttons, words = controls(view, shown, area)
    left, right = entry_halves(area)
    footnote, in_hand = small_cue(view, words), shown
    if request:
        in_hand = next((seat for seat in felt.seats if _holds(seat, request)), None)
        tiles = announcement(felt.house, lower_half(area)[0])
        tiles += [narrow_panel(felt, shown, left)] if shown else side_cards(felt, left.centred(340, 260))
        tiles += deck(right, request.label, controller.rank, request.taken)
    elif shown:
        tiles = showdown(felt, shown, area, live=True)
    elif view.report:
        report = _report(view, Rect(0, 84, area.width, 450).centred(880, 450))
        return [
            report,
            wide_cue(view, area),
            *buttons,
            *(message(words, controller.message) or [_limits(view, words)]),
        ]
    elif _takes_bets(view) and (entry := entry_at(in_hand := seat_to_bet(felt, chosen))):
        tiles, footnote = (
            [cue(view, left), *bet_pad(felt, seat_to_bet(felt, chosen), entry, area)],
            _limits(view, words),
        )
    else:
        in_hand, footnote = None, _limits(view, words)
        tiles = [*centre_cards(felt, Rect(0, 384, area.width, 150)), wide_cue(view, area)]
    seats_shown = seat_tiles(
        felt,
        area,
        lambda seat: _seat_intent(view, seat, (shown, in_hand)),
        in_hand.seat if in_hand else None,
        by_hand=view.bets_by_hand,
    )
    if _takes_bets(view):
        seats_shown = [_keyed(tile, seat) for tile, seat in zip(seats_shown, felt.seats, strict=True)]
    return seats_shown + tiles + buttons + (message(words, controller.message) or [footnote])


def is_typed_at_the_table(flow: Flow, view: TableView) -> bool:
    return view.bets_by_hand and flow.seat is not None and flow.action.id == f"enter_bets:{flow.seat}"


def table_with_keypad(controller: Controller, flow: Flow, view: TableView, area: Rect) -> list[Tile]:
    seat = view.felt.seats[(flow.seat or 1) - 1]
    seats = seat_tiles(view.felt, area, lambda seat: None, seat.seat, by_hand=True, buttons=False)
    return seats + typed_bets(controller, flow, seat, area)


def _takes_bets(view: TableView) -> bool:
    return view.phase == "betting" and view.bets_by_hand


def _holds(seat: SeatView, request: CardRequest) -> bool:
    return any(card.place == request.place for card in seat.cards)


def _keyed(tile: Tile, seat: SeatView) -> Tile:
    """On a keyboard, a seat's number is followed by its amounts."""
    entry = entry_at(seat)
    return tile._replace(shortcuts={str(seat.seat): Do(entry, seat.seat)}) if entry else tile


def _seat_intent(view: TableView, seat: SeatView, in_front: tuple[SeatView | None, ...]) -> object:
    """A first tap brings the seat to the front, and a second opens what can be done for it."""
    asked = any(_holds(seat, request) for request in view.seat_requests)
    if (_takes_bets(view) and seat.actions) or ((seat.payout or asked) and seat not in in_front):
        return Choose(seat.seat)
    if not seat.actions:
        return None
    first, *others = seat.actions
    quick = first.id.startswith("enter_bets") and first.inputs
    return Do(first, seat.seat, tuple(others)) if quick else Page("seat", seat.seat)


def _limits(view: TableView, rect: Rect) -> Tile:
    facts = [
        (
            say("BETS, {currency}", currency=currency_sign(view.game.currency)),
            money(view.felt.total),
            theme.GOLD,
        )
    ]
    # The rest are under Pay tables.
    for limit in view.game.limits[: int(rect.width // 110) - 1]:
        facts.append((limit.label.upper(), span(limit), theme.MUTED))
    marks: list[Mark] = []
    for (label, value, colour), cell in zip(facts, rect.inset(8).columns(len(facts), 12, 150), strict=True):
        first, second = cell.cut_top(24)
        marks += [
            Text(first, label, 15, theme.MUTED, bold=True),
            Text(second.inset(0, 4), value, 23, colour, True),
        ]
    return Tile("limits", rect, marks)


def _report(view: TableView, rect: Rect) -> Tile:
    marks: list[Mark] = [panel(rect)]
    if report := view.report:
        title, rest = rect.inset(32, 16).cut_top(48, 4)
        marks.append(Text(title, report.title, 30, theme.GOLD, bold=True))
        column = min(max([170, *(text_width(label, 20) + 1 for label, _ in report.lines)]), 260)
        for (label, value), row in zip(report.lines, rest.rows(len(report.lines), 0, 44), strict=True):
            name, amount = row.cut_left(column)
            urgent = label in report.urgent
            marks += [
                Box(row.inset(-12, 0), theme.STOP, radius=6) if urgent else rule(row),
                Text(name, label, 20, theme.TEXT if urgent else theme.MUTED),
                Text(amount, value, 22, bold=True, align="right"),
            ]
    return Tile("report", rect, marks)
