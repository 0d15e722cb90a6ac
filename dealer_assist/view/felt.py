"""The seats, the board and the house: of the round in hand, and of an ended one."""

from collections import Counter
from collections.abc import Container, Mapping
from functools import lru_cache

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.games.layout import SEATS
from dealer_assist.games.results import SeatResult
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.format.stacks import BetSpot, Stack
from dealer_assist.table.round.bet_checks import OpenBets
from dealer_assist.table.settings import Settings
from dealer_assist.table.state import Table
from dealer_assist.view.alerts import Alarms
from dealer_assist.view.card_entry import seat_in_hand
from dealer_assist.view.cards import (
    Lying,
    card_views,
    deciding_card,
    hand_so_far,
    hand_view,
    house_view,
    lying_on,
)
from dealer_assist.view.payouts import as_cut, chip_cut, live_payout, payout
from dealer_assist.view.seat_actions import confirm_seat, play_buttons, seat_actions
from dealer_assist.view.sittings import sitting_view
from dealer_assist.wording.games import label_of
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.problems import problem_text

_AS_LOCKED = {"state": "locked", "wrong": False, "alarm": False}
_OUTCOMES = {"higher": N_("Wins"), "tie": N_("Ties"), "lower": N_("Loses"), "fold": N_("Folded")}


def live_felt(table: Table, bets: OpenBets, alarms: Alarms) -> api.Felt:
    layout, lying = table.game.layout, lying_on(table)
    # A stopped round shows no payout: its result is in doubt.
    result = table.round.shown if table.is_paying else None
    results = {seat.seat: seat for seat in result.seats} if result else {}
    stacks = {stack.spot: stack for stack in table.round.locked + bets.stacks}
    seats = []
    for seat in SEATS:
        view = _live_seat(table, seat, stacks, bets, lying, alarms)
        if result and seat in results:
            shown = _result_of(results[seat], lying, table.rules)
            paid = live_payout(results[seat], result, table)
            view = view.model_copy(update=shown | {"payout": paid, "confirm": confirm_seat(table, seat)})
        seats.append(view)
    return api.Felt(
        board=card_views(layout.board_places, lying, result.house if result else None),
        house=house_view(layout, lying, result, table.game.house_needs.ranks),
        seats=tuple(seats),
        paying_order=table.paying_order if result else (),
        in_hand=seat_in_hand(table) if result else None,
        total=sum(seat.total for seat in seats),
    )


def ended_felt(record: EndedRound, rules: Rules, settings: Settings) -> api.Felt:
    layout, lying, result = rules.definition.layout, record.deal.by_place, record.result
    seats = {seat: api.SeatView(seat=seat) for seat in SEATS}
    for index, dealt in enumerate(record.deal.seats):
        ante = dealt.bets[rules.definition.ante]
        stacks = {bet: Stack(seat=dealt.seat, bet=bet, amount=amount) for bet, amount in dealt.bets.items()}
        view = api.SeatView(
            seat=dealt.seat,
            playing=True,
            status=say("Returned"),
            cards=card_views(layout.seat_places(dealt.seat), lying),
            bets=tuple(
                _bet(
                    bet.name,
                    bet.spot,
                    label_of(rules, bet.name),
                    stacks.get(bet.name),
                    ante,
                    settings.denominations,
                )
                for bet in rules.definition.bets
            ),
            total=sum(dealt.bets.values()),
        )
        if result:
            shown = _result_of(result.seats[index], lying, rules)
            view = view.model_copy(
                update=shown | {"payout": payout(result.seats[index], result, rules, settings)}
            )
        seats[dealt.seat] = view
    return api.Felt(
        board=card_views(layout.board_places, lying, result.house if result else None),
        house=house_view(layout, lying, result, rules.definition.house_needs.ranks),
        seats=tuple(seats.values()),
        paying_order=tuple(sorted(record.nets, reverse=rules.dealing.settle_from == "right")),
        total=sum(seat.total for seat in seats.values()),
    )


def _result_of(seat: SeatResult, lying: Lying, rules: Rules) -> dict[str, object]:
    ante = next(bet for bet in seat.bets if bet.bet == rules.definition.ante)
    # In Casino Hold'em even the lower hand wins against a house that does not qualify.
    status = say(_OUTCOMES["higher" if ante.action == "pay" else seat.outcome])
    return {
        "status": status,
        "folds": seat.outcome == "fold",
        "cards": card_views(
            rules.definition.layout.seat_places(seat.seat), lying, seat.hand, deciding_card(seat)
        ),
        "hand": hand_view(seat.hand),
    }


def _live_seat(
    table: Table, seat: int, stacks: Mapping[BetSpot, Stack], bets: OpenBets, lying: Lying, alarms: Alarms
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
        view = _bet(
            bet.name,
            bet.spot,
            label_of(table.rules, bet.name),
            own.get(bet.name),
            ante,
            table.settings.denominations,
        )
        marks = {"state": state, "wrong": bet.name in kinds, "alarm": (seat, bet.name) in alarms}
        if bet.meter and view.amount and not is_open:
            marks["collected"] = True
        views.append(view if marks == _AS_LOCKED else view.model_copy(update=marks))

    playing = seat in table.round.seats if table.round.stage else bool(own)
    folds = seat in table.folded or (seat in bets.folds and table.phase in ("deciding", "closing"))
    undecided = playing and _is_undecided(table, seat, own.keys())
    status = ""
    if undecided and not problems:
        status = say("To decide")
    elif folds:
        status = say("Folded") if table.showdown else say("Folds")
    elif playing and table.round.stage and not problems:
        play = next(view for view in views if view.spot == "play")
        status = (
            f"{play.label} {play.note}".strip() if play.amount else "" if table.last_street else say("Checks")
        )
    amounts, places = {bet: stack.amount for bet, stack in own.items()}, game.layout.seat_places(seat)
    hand = hand_so_far(game, places, lying) if playing and not table.showdown else None
    return api.SeatView(
        seat=seat,
        playing=playing,
        status=status,
        folds=folds,
        undecided=undecided,
        cards=card_views(places, lying, hand) if playing else (),
        hand=hand_view(hand),
        bets=tuple(views),
        total=sum(amounts.values()),
        problems=tuple(problem_text(problem, table.rules) for problem in problems),
        alarms=tuple(text for spot, text in alarms.items() if spot.seat == seat),
        actions=seat_actions(table, seat, amounts, problems),
        buttons=tuple(play_buttons(table, seat, amounts)),
        sitting=sitting_view(table, seat),
    )


def _is_undecided(table: Table, seat: int, placed: Container[str]) -> bool:
    """An empty Play spot is a check or a fold only once the dealer has said so."""
    round_, play = table.round, table.game.play
    entered = any(stack.spot == (seat, play) for stack in round_.entered)
    tapped = round_.closing or any(problem.kind == "unseen_fold" for problem in round_.held_for)
    return table.street is not None and play not in placed and not (entered or tapped)


@lru_cache(maxsize=256)
def _bet(
    name: str, spot: str, label: str, stack: Stack | None, ante: int, denominations: tuple[int, ...]
) -> api.BetView:
    if stack is None:
        return api.BetView(name=name, label=label, spot=spot, state="locked")
    multiple = spot == "play" and ante and not stack.amount % ante
    return api.BetView(
        name=name,
        label=label,
        spot=spot,
        amount=stack.amount,
        chips=_chips(stack, denominations),
        state="locked",
        by_hand=stack.by_hand,
        note=f"{stack.amount // ante}x" if multiple else "",
    )


def _chips(stack: Stack, denominations: tuple[int, ...]) -> tuple[api.ChipCut, ...]:
    """The chips as they lie where the readers know them, and otherwise as they would be cut."""
    values = [chip.value for chip in stack.chips if chip.value]
    return as_cut(Counter(values)) if sum(values) == stack.amount else chip_cut(stack.amount, denominations)
