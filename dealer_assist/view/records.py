"""Writing results and records in the format that scripts rely on: add fields, never rename them."""

from typing import TYPE_CHECKING, Any

from dealer_assist.core.money import format_amount
from dealer_assist.games.results import BetResult, Cards, Result, SeatDeal, SeatResult
from dealer_assist.poker import Hand
from dealer_assist.wording.hands import bet_reason, hand_name, seat_reason

if TYPE_CHECKING:  # `settle` starts quicker without the table.
    from dealer_assist.table.format.records import EndedRound

Document = dict[str, Any]


def record_document(record: "EndedRound", table_id: str, epoch: int = 1) -> Document:
    document = {
        "table": table_id,
        "epoch": epoch,
        "round": record.number,
        "status": record.status,
        "revision": record.revision,
        "game": record.game,
        "rules": record.rules,
        "currency": record.currency,
        "day": record.day.isoformat(),
        "shift": record.shift,
        "dealer_id": record.dealer,
        "flags": list(record.flags),
        "reason": record.reason,
        "board": _cards(record.deal.board),
        "dealer": _cards(record.deal.house),
        "seats": [_seat(seat) | _player(record, seat.seat) for seat in record.deal.seats],
    }
    if record.deal.meter is not None:
        document["meter"] = format_amount(record.deal.meter)
    return document | ({"result": result_document(record.result)} if record.result else {})


def result_document(result: Result) -> Document:
    return {
        "dealer": _hand(result.house) | {"qualifies": result.qualifies},
        "seats": [_seat_result(seat, result.house) for seat in result.seats],
    }


def _cards(cards: Cards) -> str | list[str | None] | None:
    """Null where none is known, and a list with nulls where only some are."""
    known = [card for card in cards if card]
    if not known:
        return None
    return " ".join(known) if len(known) == len(cards) else list(cards)


def _seat(seat: SeatDeal) -> Document:
    bets = {bet: format_amount(stake) for bet, stake in seat.bets.items()}
    accepted = {"accepted": list(seat.accepted)} if seat.accepted else {}
    return {"seat": seat.seat, "cards": _cards(seat.cards), "bets": bets, **accepted}


def _player(record: "EndedRound", seat: int) -> Document:
    return dict(record.players[seat]) if seat in record.players else {}


def _hand(hand: Hand | None) -> Document:
    if hand is None:
        return {"hand": None, "hand_name": None, "five": None}
    return {"hand": hand.kind.value, "hand_name": hand_name(hand), "five": " ".join(hand.cards)}


def _seat_result(seat: SeatResult, house: Hand) -> Document:
    return {
        "seat": seat.seat,
        **_hand(seat.hand),
        "outcome": seat.outcome,
        "reason": seat_reason(seat, house),
        "net": {bet.bet: format_amount(bet.gain) for bet in seat.bets},
        "cap_deduction": format_amount(seat.cap_deduction),
        "total": format_amount(seat.gain),
        "bets": {bet.bet: _bet_result(bet, seat) for bet in seat.bets},
    }


def _bet_result(bet: BetResult, seat: SeatResult) -> Document:
    return {
        "stake": format_amount(bet.stake),
        "action": bet.action,
        "odds": str(bet.odds or bet.prize or "") or None,
        "amount": format_amount(bet.paid - bet.extra if bet.action == "pay" else bet.taken),
        "rounding": format_amount(bet.rounding),
        "reason": bet_reason(bet, seat),
        **(_hand(bet.hand) if bet.hand else {}),
        **({"extra": format_amount(bet.extra)} if bet.extra else {}),
        **({"from_meter": bet.from_meter and format_amount(bet.from_meter)} if bet is seat.jackpot else {}),
    }
