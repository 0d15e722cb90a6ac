"""The seats, the board and the house: of the round in hand, and of an ended one."""

from collections.abc import Mapping

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.games.game import SEATS, Bet
from dealer_assist.games.settlement import SeatResult
from dealer_assist.table.bet_checks import OpenBets
from dealer_assist.table.corrections import cards_by_place
from dealer_assist.table.deal_plan import BOARD, seat_places
from dealer_assist.table.records import EndedRound
from dealer_assist.table.settings import Settings
from dealer_assist.table.stacks import BetSpot, Stack
from dealer_assist.table.state import Table
from dealer_assist.view.cards import Layout, card_views, deciding_card, hand_view, house_view, layout_of
from dealer_assist.view.payouts import chip_cut, live_payout, payout
from dealer_assist.view.seat_actions import confirm_seat, seat_actions
from dealer_assist.view.words import problem_text

_OUTCOMES = {"higher": "Wins", "tie": "Ties", "lower": "Loses", "fold": "Folded"}


def live_felt(table: Table, bets: OpenBets) -> api.Felt:
    layout = layout_of(table)
    # A stopped round shows no payout: its result is in doubt.
    result = table.round.result if table.phase == "paying" else None
    results = {seat.seat: seat for seat in result.seats} if result else {}
    stacks = {stack.spot: stack for stack in table.round.locked + bets.stacks}
    seats = []
    for seat in SEATS:
        view = _live_seat(table, seat, stacks, bets, layout)
        if result and seat in results:
            shown = _result_of(results[seat], layout, table.rules, result.qualifies)
            paid = live_payout(results[seat], result, table)
            view = view.model_copy(update=shown | {"payout": paid, "confirm": confirm_seat(table, seat)})
        seats.append(view)
    return api.Felt(
        board=card_views(BOARD, layout, result.house if result else None),
        house=house_view(layout, result),
        seats=tuple(seats),
        paying_order=table.paying_order if result else (),
        total=sum(seat.total for seat in seats),
    )


def ended_felt(record: EndedRound, rules: Rules, settings: Settings) -> api.Felt:
    layout, result = cards_by_place(record.deal), record.result
    seats = {seat: api.SeatView(seat=seat) for seat in SEATS}
    for index, dealt in enumerate(record.deal.seats):
        ante = dealt.bets[rules.definition.ante]
        stacks = {bet: Stack(seat=dealt.seat, bet=bet, amount=amount) for bet, amount in dealt.bets.items()}
        view = api.SeatView(
            seat=dealt.seat,
            playing=True,
            status="Returned",
            cards=card_views(seat_places(dealt.seat), layout),
            bets=tuple(
                _bet(bet, stacks.get(bet.name), ante, rules, settings) for bet in rules.definition.bets
            ),
            total=sum(dealt.bets.values()),
        )
        if result:
            shown = _result_of(result.seats[index], layout, rules, result.qualifies)
            view = view.model_copy(
                update=shown | {"payout": payout(result.seats[index], result, rules, settings)}
            )
        seats[dealt.seat] = view
    return api.Felt(
        board=card_views(BOARD, layout, result.house if result else None),
        house=house_view(layout, result),
        seats=tuple(seats.values()),
        paying_order=tuple(sorted(record.nets, reverse=rules.dealing.settle_from == "right")),
        total=sum(seat.total for seat in seats.values()),
    )


def _result_of(seat: SeatResult, layout: Layout, rules: Rules, qualifies: bool) -> dict[str, object]:
    ante = next(bet for bet in seat.bets if bet.bet == rules.definition.ante)
    # In Casino Hold'em even the lower hand wins against a house that does not qualify.
    status = "Wins" if ante.action == "pay" else _OUTCOMES[seat.outcome]
    return {
        "status": status,
        "folds": seat.outcome == "fold",
        "cards": card_views(seat_places(seat.seat), layout, seat.hand, deciding_card(seat)),
        "hand": hand_view(seat.hand),
    }


def _live_seat(
    table: Table, seat: int, stacks: Mapping[BetSpot, Stack], bets: OpenBets, layout: Layout
) -> api.SeatView:
    game, open_spots = table.game, table.open_spots
    own = {bet.name: stack for bet in game.bets if (stack := stacks.get(BetSpot(seat, bet.name)))}
    problems = [problem for problem in bets.problems if problem.seat == seat]
    kinds = {problem.bet: problem.kind for problem in problems}
    ante = own[game.ante].amount if game.ante in own else 0
    views = []
    for bet in game.bets:
        is_open = BetSpot(seat, bet.name) in open_spots
        state = "unread" if kinds.get(bet.name) == "unread" else "open" if is_open else "locked"
        view = _bet(bet, own.get(bet.name), ante, table.rules, table.settings)
        views.append(view.model_copy(update={"state": state, "wrong": bet.name in kinds}))

    playing = seat in table.round.seats if table.round.stage else bool(own)
    folds = seat in table.folded or (seat in bets.folds and table.phase in ("deciding", "closing"))
    status = ""
    if folds:
        status = "Folded" if table.showdown else "Folds"
    elif playing and table.round.stage and not problems:
        play = next(view for view in views if view.spot == "play")
        status = f"{play.label} {play.note}".strip() if play.amount else "" if table.last_street else "Checks"
    return api.SeatView(
        seat=seat,
        playing=playing,
        status=status,
        folds=folds,
        cards=card_views(seat_places(seat), layout) if playing else (),
        bets=tuple(views),
        total=sum(stack.amount for stack in own.values()),
        problems=tuple(problem_text(problem, table.rules) for problem in problems),
        actions=seat_actions(table, seat, {bet: stack.amount for bet, stack in own.items()}, problems),
    )


def _bet(bet: Bet, stack: Stack | None, ante: int, rules: Rules, settings: Settings) -> api.BetView:
    if stack is None:
        return api.BetView(name=bet.name, label=rules.label(bet.name), spot=bet.spot, state="locked")
    multiple = bet.spot == "play" and ante and not stack.amount % ante
    return api.BetView(
        name=bet.name,
        label=rules.label(bet.name),
        spot=bet.spot,
        amount=stack.amount,
        chips=_chips(stack, settings),
        state="locked",
        by_hand=stack.by_hand,
        note=f"{stack.amount // ante}x" if multiple else "",
    )


def _chips(stack: Stack, settings: Settings) -> tuple[api.ChipCut, ...]:
    """The chips as they lie where the readers know them, and otherwise as they would be cut."""
    values = [chip.value for chip in stack.chips if chip.value]
    if sum(values) != stack.amount:
        return chip_cut(stack.amount, settings)
    return tuple(api.ChipCut(value=value, count=values.count(value)) for value in sorted(set(values))[::-1])
