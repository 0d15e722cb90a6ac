"""What a card source's report means for the round in hand.

One card too many or too few shifts every later card by a seat. So what is not certain is put to the
dealer, who can count the cards that are out, and what a count cannot settle stops the round.
"""

import secrets
from collections.abc import Iterable

from dealer_assist.games.game import Game
from dealer_assist.table.format.sealing import SALT_BYTES, Sealed
from dealer_assist.table.readings import CardMishap, CardsDrawn, Reading
from dealer_assist.table.state import Table
from drivers.cards.source import Card, CaughtUp, Garbled, Mishap, Packet, Report, Unread

MISSED = CardMishap(kind="missed_card")


def packets_of(game: Game) -> tuple[int, int]:
    """The cards in a shuffler's first packet, and in each later one."""
    return len(game.layout.board) or game.layout.seat, game.layout.seat


def readings_of(report: Report, table: Table) -> list[Reading]:
    round_ = table.round
    last_packet = table.last_token if round_.drawn else None
    match report:
        case Mishap():
            return [CardMishap(kind=report.kind)]
        case CaughtUp():
            return [] if report.last_packet == last_packet else [MISSED]
        case Packet() if report.token == table.last_token:
            return []  # Stored before a restart, but not acknowledged.
        case Packet() if table.settings.card_source != "shuffler":
            return [MISSED]  # The config changed in mid-round, and this round deals in another order.
        case Packet() if report.delayed and not round_.begun:
            return []  # Its round was finished by hand, or voided.
        case Packet():
            # A first packet in mid-deal goes to the engine, for which it is a misdeal.
            in_turn = report.follows in (None, last_packet)
            return [_drawn(report.cards, report.token)] if in_turn else [MISSED]
        case Card() if not report.repeat or not round_.drawn:  # A round may begin as the last one ended.
            return [_drawn([report.card], _next_token(table))]
        case Card():
            return [] if report.repeat == "sure" else _doubt(report.card, table)
        case Garbled() if round_.begun:
            return [MISSED]
        case Garbled() | Unread():
            return _doubt(None, table)


def _doubt(card: str | None, table: Table) -> list[Reading]:
    round_ = table.round
    # With good cards between two open doubts, a count cannot say which of them was a card.
    if round_.doubts and round_.drawn[-1] not in round_.doubts:
        return [MISSED]
    return [_drawn([card], _next_token(table), doubtful=True)]


def _next_token(table: Table) -> str:
    """A commit that reports failure may have reached the disk, and the retry must not count again."""
    round_ = table.round
    return f"{round_.number}.{len(round_.drawn) + len(round_.discarded) + 1}"


def _drawn(cards: Iterable[str | None], token: str, doubtful: bool = False) -> CardsDrawn:
    sealed = tuple(Sealed(card=card, salt=secrets.token_hex(SALT_BYTES)) for card in cards)
    return CardsDrawn(cards=sealed, token=token, doubtful=doubtful)
