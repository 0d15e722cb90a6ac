"""What can be done for the round and the table. Each action is offered only while it is legal."""

from collections.abc import Iterator, Mapping

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.table.betting import BETS_OPEN
from dealer_assist.table.corrections import can_correct_cards, cards_by_place
from dealer_assist.table.irregularities import can_reopen, can_resume
from dealer_assist.table.readings import Offer
from dealer_assist.table.records import EndedRound
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action, amount, bet_amounts, cards, chip_count, reason
from dealer_assist.view.words import TROUBLES, card_name, place_name

TAKE_TABLE = action("take_table", "Take the table")
CARDS_DIFFER = action("cards_differ", "Cards differ")
MARK_PAID = action("mark_paid", "Differences paid")
REPEAT_BETS = action("repeat_bets", "Repeat last bets")
BETS_BY_HAND = action("bets_by_hand", "Enter bets by hand")
CARDS_BY_HAND = action(
    "cards_by_hand",
    "Cards by hand",
    approver="supervisor",
    explanation="For the rest of this round, enter each card when it is turned.",
)
CHANGE_DECK = action(
    "change_deck", "Change the deck", reason("Routine change", "Damaged card", "Wrong count")
)
CALL_SUPERVISOR = action(
    "call_supervisor", "Call the supervisor", reason("Dispute", "Ruling needed", "Fill needed", "Relief")
)
APPROVE_RULES = action(
    "approve_rules",
    "Approve these rules",
    reason("Promotion"),
    approver="manager",
    explanation="Under these rules the house may lose in the long run.",
)
_RESUME = action(
    "resume",
    "Go on as read",
    reason("Checked: the screen is right", "Counted again: the deck is whole", "Nobody saw the card"),
    approver="supervisor",
    explanation="Nothing was wrong. The round goes on from where it stopped.",
)
_REOPEN = action(
    "reopen_step",
    "Tapped too early",
    reason("A player had not decided"),
    approver="supervisor",
    explanation="Opens the last step again. Players may have seen the next cards on this screen.",
)


def tray_count(kind: str, label: str, explanation: str, table: Table) -> api.Action:
    inputs = chip_count(table.settings.denominations)
    return action(kind, label, *inputs, approver="supervisor", explanation=explanation, count={})


def open_table(table: Table) -> api.Action:
    return tray_count("open_table", "Open the table", "Count the tray with the supervisor.", table)


def enter_again(table: Table, place: str) -> api.Action:
    known = table.round.cards[place]
    card = api.Input(kind="card", label=place_name(place), path=("card",), value=known)
    return action("enter_card", f"Change {card_name(known)}", card, key=place, place=place)


def ways_on(table: Table) -> Iterator[api.Action]:
    """Out of an irregularity, the likeliest first."""
    round_ = table.round
    if round_.trouble == "missed_card":
        yield CARDS_BY_HAND
    if can_correct_cards(table):
        yield action(
            "correct_cards",
            "Correct cards",
            *cards(table.face_up),
            reason("Misread card", "Hands dealt to the wrong seats", "Board spread the other way"),
            approver="supervisor",
            explanation="Enter the cards as they lie. The round is settled on them.",
            cards={},
        )
    if round_.begun:
        usual = [TROUBLES[round_.trouble]] if round_.trouble else ["Misdeal", "Bad deck", "Device failure"]
        explanation = "Every bet is returned."
        yield action(
            "void_round", "Void the round", reason(*usual), approver="supervisor", explanation=explanation
        )
    if can_resume(table):
        yield _RESUME


def menus(table: Table, offers: Mapping[str, Offer]) -> tuple[api.Menu, ...]:
    groups = {"Irregularity": _irregularities(table), "Tray": _tray(table), "Table": _table(table, offers)}
    every = (api.Menu(title=title, actions=tuple(actions)) for title, actions in groups.items())
    return tuple(menu for menu in every if menu.actions)


def round_corrections(record: EndedRound, rules: Rules) -> Iterator[api.Action]:
    if record.result is None:
        return

    def correction(label: str, key: object, inputs: list[api.Input], **fields: object) -> api.Action:
        return action(
            "correct_round",
            label,
            *inputs,
            reason("Misread, found in review", "Player's dispute upheld"),
            key=f"{record.number}:{key}",
            approver="supervisor",
            explanation=f"Round {record.number} is settled again, and the difference is shown.",
            round=record.number,
            **fields,
        )

    yield correction("Correct cards", "cards", cards(cards_by_place(record.deal)), cards={})
    for seat in record.deal.seats:
        inputs = bet_amounts(seat.bets, rules)
        yield correction(f"Correct seat {seat.seat}'s bets", seat.seat, inputs, seat=seat.seat, amounts={})


def _irregularities(table: Table) -> Iterator[api.Action]:
    round_, phase = table.round, table.phase
    yield CALL_SUPERVISOR
    if round_.stage and not table.showdown:
        holders = [api.Choice(label="House", value="house"), api.Choice(label="Board", value="board")]
        holders += (api.Choice(label=f"Seat {seat}", value=seat) for seat in round_.seats)
        yield action(
            "expose_card",
            "A card was exposed",
            api.Input(kind="choice", label="Whose card", path=("holder",), choices=tuple(holders)),
            reason("Flipped in the deal", "Turned too early"),
            explanation="A player's card plays on. A house card voids the round.",
        )
    if can_reopen(table):
        yield _REOPEN
    if phase in ("entering", "deciding", "counting"):
        yield from (enter_again(table, place) for place in round_.just_entered[-5:])
    if round_.cards and not round_.trouble:
        yield CARDS_DIFFER
    yield from ways_on(table)
    if not table.bets_by_hand and phase in (*BETS_OPEN, "closing"):
        yield BETS_BY_HAND
    if not table.cards_by_hand and phase in (*BETS_OPEN, "doubt"):
        yield CARDS_BY_HAND


def _tray(table: Table) -> Iterator[api.Action]:
    if table.tray is None:
        if not table.round.begun:
            yield open_table(table)
        return
    usual = (20_00, 50_00, 100_00, 200_00, 500_00, 1_000_00)
    cash = amount("Amount", "amount", usual=usual)
    yield action("buy_in", "Buy-in", cash, explanation="Cash for the drop box, chips from the tray.")
    yield tray_count("fill", "Fill", "Chips from the cage into the tray.", table)
    yield tray_count("credit", "Credit", "Chips from the tray to the cage.", table)
    if not table.round.begun:
        yield tray_count("close_table", "Close the table", "Count the tray with the supervisor.", table)


def _table(table: Table, offers: Mapping[str, Offer]) -> Iterator[api.Action]:
    if table.round.begun:
        return
    yield CHANGE_DECK
    limits, side = table.settings.limits, table.rules.side_bet_label
    yield action(
        "change_limits",
        "Change the limits",
        amount("Ante minimum", "ante_min", value=limits.ante.min),
        amount("Ante maximum", "ante_max", value=limits.ante.max),
        amount(f"{side} minimum", "side_min", value=limits.side.min),
        amount(f"{side} maximum", "side_max", value=limits.side.max),
        approver="supervisor",
    )
    others = tuple(
        api.Choice(label=f"{offer.rules.definition.title} ({name})", value=name)
        for name, offer in offers.items()
        if offer.rules != table.rules
    )
    if others:
        choice = api.Input(kind="choice", label="Game", path=("offer",), choices=others)
        yield action("change_game", "Change the game", choice, approver="supervisor")
