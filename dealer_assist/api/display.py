"""All that the players' display knows. It needs no sign-in, so it holds only what the room sees."""

from typing import Literal

from dealer_assist.api import CardView, GameView, HouseView, Message, MeterView, Spoken
from dealer_assist.core.model import added
from dealer_assist.wording.language import PLAIN


class SeatShown(Message):
    seat: int
    playing: bool = False
    cards: tuple[CardView, ...] = ()
    hand: str = ""
    status: str = ""  # Such as "Play 4x" or "Wins".
    outcome: Literal["win", "tie", "loss"] | None = None
    paid: int = 0  # From the tray, once no card to come can change it.
    paid_bets: tuple[str, ...] = ()  # Side bets and extras, such as "Bonus 3:1".


class Win(Message):
    seat: int
    hand: str
    cards: tuple[str, ...]
    prize: str = ""  # Such as "Bad Beat pays 500:1".
    amount: int | None = None  # From the meter, once it is known and signed for.


class Celebration(Message):
    """It is sent for as long as it is true."""

    round: int
    kind: Literal["rare_hand", "jackpot_hand", "jackpot"]  # A jackpot hand is still to be verified.
    title: str
    wins: tuple[Win, ...]


class DisplayView(Message):
    game: GameView
    meter: MeterView | None
    cue: str
    in_play: bool = False  # Otherwise there are no cards to show.
    board: tuple[CardView, ...] = ()
    house: HouseView = HouseView(cards=())
    seats: tuple[SeatShown, ...] = ()  # All seven, seat 1 first: it is at the players' far right.
    celebration: Celebration | None = None
    voice: Spoken = added(PLAIN)  # The table's, whoever deals.
