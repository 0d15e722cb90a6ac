"""The felt as one player sees it. Cards come from the felt itself, and never from the service."""

from collections.abc import Iterable, Mapping

from dealer_assist.api import CardView, HandView, HouseView, SeatView, TableView
from dealer_assist.api.practice import SeatInSight, SpotName, Stack
from dealer_assist.games.game import Game
from dealer_assist.games.results import SeatResult
from dealer_assist.poker import Card, Hand, HandKind
from dealer_assist.poker.cards import RANK_OF
from dealer_assist.poker.rankings import RANKINGS
from dealer_assist.practice.player import Player, values_on
from dealer_assist.simulation.hands import Hands
from dealer_assist.table.format.stacks import Problem
from dealer_assist.table.state import Table
from dealer_assist.view.cards import Lying, card_views, hand_view
from dealer_assist.wording.language import say_in
from drivers.emulation.felt import Spot


def cards_in_sight(table: Table, lying: Mapping[str, Card], seat: int, dealing: bool) -> Lying:
    """A stage's cards are turned once it is dealt in full."""
    stage = table.round.stage - dealing
    return {
        slot.place: lying[slot.place] if slot.turned_at <= stage or slot.seat == seat else "face_down"
        for slot in table.plan
        if slot.place in lying
    }


def own_hand(own: Iterable[CardView], board: Iterable[CardView], game: Game) -> HandView | None:
    cards = sorted((view.card for view in own if view.card), key=RANK_OF.__getitem__, reverse=True)
    if len(cards) < game.layout.seat:
        return None
    known, ranking = (
        list(dict.fromkeys([view.card for view in board if view.card] + cards)),
        RANKINGS[game.ranking],
    )
    if len(known) in ranking.sizes:
        return hand_view(ranking.best(known))
    # Too few for a whole hand. Two can be named all the same.
    kind = HandKind.PAIR if len({card[0] for card in cards}) == 1 else HandKind.HIGH_CARD
    return hand_view(Hand(kind=kind, cards=tuple(cards))) if len(known) == len(cards) == 2 else None


def winning_cards(seat: SeatView, house: HouseView) -> tuple[str, ...]:
    if not (payout := seat.payout):
        return ()
    # A house that does not qualify may pay even the lower hand.
    ante = next(bet.name for bet in seat.bets if bet.spot == "ante")
    paid = any(line.bet == ante and line.action == "pay" for line in payout.lines)
    winner = (
        seat.hand if paid or payout.outcome == "higher" else None if payout.outcome == "tie" else house.hand
    )
    return winner.cards if winner else ()


def seat_in_sight(seat: SeatView, view: TableView, lying: Lying, hands: Hands, thinking: bool) -> SeatInSight:
    down = sum(hands.amount_on(Spot(seat.seat, bet.spot)) for bet in seat.bets)
    return SeatInSight(
        seat=seat.seat,
        cards=card_views((card.place for card in seat.cards), lying) if view.step else (),
        chips=values_on(Spot(seat.seat, "ante"), hands),
        total=seat.total if seat.payout else down,
        status=say_in("practice", "Your turn") if thinking else seat.status,
        net=gain_of(seat),
    )


def stack_on(
    spot: SpotName, seat: SeatView, table: Table, player: Player, problems: Iterable[Problem]
) -> Stack:
    bet, result = table.game.bet_on[spot], result_of(seat, table)
    fate = next((each for each in (result.bets if result else ()) if each.bet == bet.name), None)
    limit, chips = table.settings.limits.on(bet), player.chips_on(spot)
    return Stack(
        spot=spot,
        label=table.rules.label(bet.name),
        chips=chips,
        open=player.may_touch(table, spot) and (spot != "play" or table.phase != "betting"),
        wrong=any(problem.seat == seat.seat and problem.bet == bet.name for problem in problems),
        stake=limit.min if limit and limit.min == limit.max else None,
        collected=table.round.bets(seat.seat).get(bet.name, 0) if bet.meter and not chips else 0,
        net=fate.gain if fate and fate.from_meter is not None else None,
        odds=str(fate.odds) if fate and fate.odds and not fate.extra else None,
    )


def result_of(seat: SeatView, table: Table) -> SeatResult | None:
    results = table.round.shown.seats if seat.payout and table.round.shown else ()
    return next((each for each in results if each.seat == seat.seat), None)


def gain_of(seat: SeatView) -> int | None:
    """With a prize from the meter, once that is known."""
    if not (payout := seat.payout):
        return None
    prize = payout.jackpot.amount if payout.jackpot else 0
    return None if prize is None else payout.net + prize
