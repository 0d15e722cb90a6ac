"""What the room may see: the sign, the meter, and what lies face up on the felt."""

from collections.abc import Iterator, Mapping
from typing import Literal

from dealer_assist.api.display import DisplayView, SeatShown
from dealer_assist.games import Rules
from dealer_assist.games.layout import SEATS
from dealer_assist.games.results import SeatResult
from dealer_assist.games.settlement import cards_matter
from dealer_assist.table.state import Table
from dealer_assist.view.cards import Lying, card_views, house_view, lying_on
from dealer_assist.view.celebration import celebration
from dealer_assist.view.game import game_view
from dealer_assist.view.meter import meter_view
from dealer_assist.wording.formats import sentence
from dealer_assist.wording.games import game_text, label_of, prize_text
from dealer_assist.wording.hands import hand_name
from dealer_assist.wording.language import N_, say, voice

_OUTCOMES: dict[str, tuple[str, Literal["win", "tie", "loss"]]] = {
    "higher": (N_("Wins"), "win"),
    "tie": (N_("Tie"), "tie"),
    "lower": (N_("House wins"), "loss"),
    "fold": (N_("Folded"), "loss"),
}


def display_view(table: Table, floor_meters: Mapping[str, int], halted: bool = False) -> DisplayView:
    return _display(table, floor_meters, halted).model_copy(update={"voice": voice()})


def _display(table: Table, floor_meters: Mapping[str, int], halted: bool) -> DisplayView:
    meter = meter_view(table, floor_meters)
    if meter and halted:
        meter = meter.model_copy(update={"amount": None})
    game = game_view(table.rules, table.settings)
    if halted or table.phase == "stopped":  # Cards and result are in doubt.
        return DisplayView(game=game, meter=meter, cue=say("One moment, please"))
    if not table.round.stage:
        return DisplayView(game=game, meter=meter, cue=_cue(table), celebration=celebration(table))
    layout, lying = table.game.layout, lying_on(table)
    result = table.round.shown if table.is_paying else None
    results, cheer = {seat.seat: seat for seat in result.seats} if result else {}, celebration(table)
    # Envy can come with a later seat's cards, and go with a jackpot hand that fails its check.
    in_doubt = table.round.result is None or (cheer and cheer.kind == "jackpot_hand")
    final = not (table.game.meter_bet and in_doubt)
    return DisplayView(
        game=game,
        meter=meter,
        cue=_cue(table),
        in_play=True,
        board=card_views(layout.board_places, lying),
        house=house_view(layout, lying, result, table.game.house_needs.ranks),
        seats=tuple(_seat(table, seat, lying, results.get(seat), final) for seat in SEATS),
        celebration=cheer,
    )


def _cue(table: Table) -> str:
    if table.phase == "closed":
        return say("Table closed")
    if table.phase == "betting":
        return say("Place your bets")
    if table.showdown:
        return say("Showdown")
    return game_text(table.street.label) if table.street and table.phase != "dealing" else say("No more bets")


def _seat(table: Table, seat: int, lying: Lying, result: SeatResult | None, final: bool) -> SeatShown:
    if seat not in table.round.seats:
        return SeatShown(seat=seat)
    game, bets = table.game, table.round.bets(seat)
    # A card device tells the table a folded hand, but the dealer turns it only if a bet needs it.
    mucked = table.showdown and not cards_matter(bets, table.rules)
    hand = result.hand if result and not mucked else None
    cards = () if mucked else card_views(game.layout.seat_places(seat), lying, hand)
    if result is None:
        times, odd = divmod(bets.get(game.play, 0), bets.get(game.ante) or 1)
        played = label_of(table.rules, game.play) + f" {times}x" * (not odd) if game.play in bets else ""
        status = say("Folded") if seat in table.folded else played
        return SeatShown(seat=seat, playing=True, cards=cards, status=status)
    ante = next(bet for bet in result.bets if bet.bet == game.ante)
    status, outcome = _OUTCOMES["higher" if ante.action == "pay" else result.outcome]
    return SeatShown(
        seat=seat,
        playing=True,
        cards=cards,
        hand=sentence(hand_name(hand)) if hand else "",
        status=say("Jackpot hand") if result.jackpot else say(status),
        outcome="win" if result.jackpot else outcome,
        paid=result.paid if final and not result.jackpot else 0,
        paid_bets=tuple(_paid_bets(result, table.rules)) if final else (),
    )


def _paid_bets(seat: SeatResult, rules: Rules) -> Iterator[str]:
    for result in seat.bets:
        bet = rules.definition.bet_named[result.bet]
        if bet.role == "side" and result.action == "pay" and result is not seat.jackpot:
            yield f"{label_of(rules, bet.name)} {prize_text(result.odds or result.prize)}"
        if bet.extra and result.extra:
            yield game_text(bet.extra.label)
