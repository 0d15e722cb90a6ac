"""Cards: drawn face down, turned when their stage opens, or entered by hand."""

from collections.abc import Iterable

from dealer_assist.games.deal_plan import draws_of
from dealer_assist.poker import DECK
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.phases import BETS_OPEN
from dealer_assist.table.readings import CardMishap, CardsDrawn
from dealer_assist.table.state import Table


def draw_cards(decision: Decision, reading: CardsDrawn) -> None:
    table = decision.table
    resent = reading.token is not None and reading.token == table.last_token
    # The stub may be counted through the shoe, and is never recorded.
    counting = can_count_the_stub(table) or table.round.trouble == "bad_stub"
    idle = table.cards_by_hand or table.phase == "closed" or counting
    if resent or idle or len(table.round.drawn) > len(DECK):
        return
    sealed = {card.commitment: card for card in reading.cards}
    decision.sealed |= sealed
    decision.emit(e.CardsDealt(commitments=tuple(sealed), token=reading.token, doubtful=reading.doubtful))
    check_deal(decision)


def card_mishap(decision: Decision, reading: CardMishap) -> None:
    table, round_ = decision.table, decision.table.round
    complete = round_.stage and len(round_.drawn) >= len(table.plan)
    if table.cards_by_hand or complete or not round_.begun or round_.trouble == "missed_card":
        return
    if reading.kind == "missed_card":
        decision.stop("missed_card")
    elif not round_.drawn:
        return  # No card is out, so the machine simply shuffles again.
    elif reading.kind == "jam":
        decision.stop("jam")
    elif not round_.unloaded:
        decision.emit(e.DeckUnloaded())
        check_deal(decision)


def check_deal(decision: Decision) -> None:
    """Stop a deal whose count is wrong. It looks at counts alone, so it gives no card away."""
    table, round_ = decision.table, decision.table.round
    if not round_.stage or round_.doubts or table.cards_by_hand or round_.trouble == "missed_card":
        return
    drawn, planned = len(round_.drawn), len(table.plan)
    packets = tuple(map(len, draws_of(table.plan, in_packets=True))) if table.settings.in_packets else None
    wrong_packets = packets and round_.packets != packets[: len(round_.packets)]
    if drawn > planned and round_.shown:
        decision.stop("extra_card")
    elif drawn > planned or (drawn < planned and round_.unloaded) or wrong_packets:
        decision.stop("misdeal")


def answer_doubt(decision: Decision, command: c.AnswerDoubt) -> None:
    decision.emit(e.DoubtAnswered(was_card=command.was_card))
    check_deal(decision)


def turn_due_cards(decision: Decision) -> None:
    """The one way in which a card leaves the vault before its round ends."""
    table, round_ = decision.table, decision.table.round
    if table.cards_by_hand or table.cards_to_draw > 0:
        return
    slots = zip(round_.drawn, table.plan, strict=False)
    _reveal(decision, ((drawn, slot.place) for drawn, slot in slots if slot.turned_at <= round_.stage))


def reveal_the_rest(decision: Decision) -> None:
    """At the round's end every commitment is opened, burnt and unused cards too."""
    table, round_ = decision.table, decision.table.round
    plan = () if table.cards_by_hand else table.plan
    places = {drawn: slot.place for drawn, slot in zip(round_.drawn, plan, strict=False)}
    _reveal(decision, ((drawn, places.get(drawn)) for drawn in round_.drawn + round_.discarded))


def _reveal(decision: Decision, due: Iterable[tuple[str, str | None]]) -> None:
    reveals = []
    for commitment, place in due:
        sealed = decision.sealed.get(commitment) or decision.context.vault.get(commitment)
        # A card that the vault has lost stays unknown, and the dealer is asked for it.
        if sealed and commitment not in decision.table.round.revealed:
            reveals.append(e.Reveal(commitment=commitment, card=sealed.card, salt=sealed.salt, place=place))
    if reveals:
        decision.emit(e.CardsTurned(reveals=tuple(reveals)))


def has_duplicate(table: Table) -> bool:
    return len(set(table.round.cards.values())) < len(table.round.cards)


def can_do_without_the_device(table: Table) -> bool:
    return table.round.trouble == "missed_card" or table.phase in (*BETS_OPEN, "doubt")


def cards_by_hand(decision: Decision, command: c.CardsByHand) -> None:
    decision.emit(e.WentByHand(what="cards"))
    decision.close_alerts("round_stopped")


def can_count_the_stub(table: Table) -> bool:
    """Before the seats' cards are entered too, since none is paid until it is counted."""
    phase = table.phase
    early = phase == "entering" and table.house_is_known and table.stub_is_due
    return early or phase == "counting" or table.deck_count_is_due


def count_stub(decision: Decision, command: c.CountStub) -> None:
    expected = len(DECK) - len(decision.table.plan)
    decision.emit(e.StubCounted(cards=command.cards, expected=expected))
    if command.cards != expected:
        decision.stop("bad_stub")
