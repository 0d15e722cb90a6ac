"""What a dealer answers on the kiosk, from the screen and the felt. Only offered actions are used."""

from collections.abc import Iterator
from typing import Any

from dealer_assist.api import Action, SeatView, TableView
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.hands import Hands
from drivers.emulation.felt import Spot

CommandBody = dict[str, Any]  # As the table API takes it.


def next_command(view: TableView, croupier: Croupier) -> CommandBody | None:
    """What the prompt asks for. None while it asks only for patience, or for cards or chips to move."""
    hands, primary = croupier.hands, view.primary
    if view.phase == "stopped":
        return _way_on(view, croupier)
    if view.phase == "doubt":
        return offered(view, "answer_doubt", was_card=len(croupier.cards) >= view.cards_read)
    if croupier.owes_cards(view):
        return None
    if misread(view, croupier) and (differ := offered(view, "cards_differ")):
        return differ
    if view.card_request:
        return view.card_request.command | {"card": croupier.cards[view.card_request.place]}
    if formality := before_paying(view, croupier):
        return formality
    if answer := true_answer(view, hands):
        return answer
    if primary is None:
        return None
    if primary.id == "open_table":
        return answered(primary, count=hands.tray.count)
    if primary.id == "tap" and bets_are_by_hand(view):
        for seat in seats_unlike_the_felt(view, hands):
            return entered_bets(view, seat, hands)
    return answered(primary)


def before_paying(view: TableView, croupier: Croupier) -> CommandBody | None:
    """A count of the stub, or a signature."""
    if view.primary and view.primary.id == "count_stub":
        return answered(view.primary, cards=croupier.count_stub())
    return view.first.command if view.first else None


def true_answer(view: TableView, hands: Hands) -> CommandBody | None:
    """To the question about a chip in doubt, if one is asked and an answer fits."""
    answers = {action.command["answer"]: action for action in view.secondary if "answer" in action.command}
    for seat in view.felt.seats if answers else ():
        for bet in seat.bets:
            if bet.wrong and seat.problems and f"{seat.problems[0]}." in view.prompt.details:
                action = answers.get(hands.amount_on(Spot(seat.seat, bet.spot)))
                return action.command if action else entered_bets(view, seat, hands)
    return None


def offered(view: TableView, kind: str, **answers: Any) -> CommandBody | None:
    """The command of this kind with these answers, if the screen offers it."""
    for action in _actions(view):
        seat = action.command.get("seat")
        if action.command["type"] == kind and seat in (None, answers.get("seat", seat)):
            return answered(action, **answers)
    return None


def answered(action: Action, **answers: Any) -> CommandBody:
    """A reason that is not given is the first one that the screen suggests."""
    usual = {each.path[0]: each.choices[0].value for each in action.inputs if each.path == ("reason",)}
    return action.command | usual | answers


def bets_are_by_hand(view: TableView) -> bool:
    return offered(view, "bets_by_hand") is None


def open_spots(seat: SeatView) -> dict[str, Spot]:
    """By the name of the bet."""
    return {bet.name: Spot(seat.seat, bet.spot) for bet in seat.bets if bet.state != "locked"}


def seats_unlike_the_felt(view: TableView, hands: Hands) -> Iterator[SeatView]:
    """Seats whose open bets on the screen are not what lies there."""
    for seat in view.felt.seats:
        shown = {bet.name: bet.amount for bet in seat.bets}
        if any(hands.amount_on(spot) != shown[name] for name, spot in open_spots(seat).items()):
            yield seat


def entered_bets(view: TableView, seat: SeatView, hands: Hands) -> CommandBody | None:
    amounts = {name: hands.amount_on(spot) for name, spot in open_spots(seat).items()}
    return offered(view, "enter_bets", seat=seat.seat, amounts=amounts)


def _actions(view: TableView) -> Iterator[Action]:
    yield from filter(None, (view.primary, *view.secondary))
    yield from (action for menu in view.menus for action in menu.actions)
    yield from (action for seat in view.felt.seats for action in (seat.confirm, *seat.actions) if action)


def misread(view: TableView, croupier: Croupier) -> dict[str, str | None]:
    """Turned cards that lie otherwise than the screen shows them, as they lie."""
    felt, lying = view.felt, croupier.cards
    shown = (*felt.board, *felt.house.cards, *(card for seat in felt.seats for card in seat.cards))
    return {c.place: lying.get(c.place) for c in shown if c.card and c.card != lying.get(c.place)}


def _way_on(view: TableView, croupier: Croupier) -> CommandBody | None:
    if view.primary and view.primary.id == "cards_by_hand":
        return answered(view.primary)
    lying = misread(view, croupier)
    correction = offered(view, "correct_cards", cards=lying) if lying and all(lying.values()) else None
    return correction or offered(view, "void_round")
