"""What the practice window sees and does. It is private to the demo, and no part of the table's API."""

from typing import Annotated, Literal

from pydantic import Field

from dealer_assist.api import CardView, GameView, HandView, Message, MeterView, Spoken
from dealer_assist.wording.language import PLAIN

URL_VARIABLE = "DEALER_ASSIST_PRACTICE_URL"
TOKEN_VARIABLE = "DEALER_ASSIST_PRACTICE_TOKEN"

SpotName = Annotated[str, Field(max_length=32)]
_Id = Annotated[str, Field(max_length=64)]


# What the player does


class PlaceChip(Message):
    type: Literal["place"] = "place"
    spot: SpotName
    value: int


class LiftChips(Message):
    """The top chip leaves a spot: for another spot, or for the player's pocket."""

    type: Literal["lift"] = "lift"
    spot: SpotName
    onto: SpotName | None = None


class Press(Message):
    type: Literal["press"] = "press"
    button: _Id


class Sit(Message):
    type: Literal["sit"] = "sit"
    seat: Annotated[int, Field(ge=1, le=7)]


class InviteOthers(Message):
    type: Literal["invite"] = "invite"
    play: bool


class SwitchFault(Message):
    type: Literal["fault"] = "fault"
    fault: _Id
    on: bool


class TouchCard(Message):
    type: Literal["touch"] = "touch"
    card: _Id


Move = Annotated[
    PlaceChip | LiftChips | Press | Sit | InviteOthers | SwitchFault | TouchCard, Field(discriminator="type")
]


# What the player sees


class Button(Message):
    id: str
    label: str
    live: bool = True
    primary: bool = False


class Stack(Message):
    spot: SpotName
    label: str
    chips: tuple[int, ...] = ()  # Values, from the bottom up.
    open: bool = False  # Takes chips, and gives them back.
    wrong: bool = False
    stake: int | None = None  # Where only one amount will do.
    collected: int = 0  # It plays, though its chips have gone into the tray.
    net: int | None = None  # The player's gain, once the round has a result.
    odds: str | None = None


class SeatInSight(Message):
    """A seat, as everybody at the table sees it."""

    seat: int
    cards: tuple[CardView, ...] = ()
    chips: tuple[int, ...] = ()  # Of the Ante.
    total: int = 0
    status: str = ""
    net: int | None = None


class Fault(Message):
    id: str
    group: str
    title: str
    state: Literal["off", "waiting", "standing"]


class Account(Message):
    id: str
    role: str
    pin: str


class PracticeView(Message):
    game: GameView
    meter: MeterView | None = None
    round: int
    seat: int
    can_change_seat: bool
    others_play: bool
    seats: tuple[SeatInSight, ...]

    board: tuple[CardView, ...]
    house: tuple[CardView, ...]
    house_hand: HandView | None = None
    house_qualifies: bool | None = None
    cards: tuple[CardView, ...]
    hand: HandView | None = None
    winning_cards: tuple[str, ...] = ()  # The player's hand or the house's, once one has beaten the other.
    stacks: tuple[Stack, ...]
    net: int | None = None
    winnings: int = 0  # Over all confirmed rounds.

    headline: str
    detail: str = ""
    needs_attention: bool = False
    way_on: Button | None = None  # Has the emulated staff do what the table waits for.
    decisions: tuple[Button, ...]
    controls: tuple[Button, ...]

    faults: tuple[Fault, ...] = ()
    accounts: tuple[Account, ...] = ()
    badges: tuple[Button, ...] = ()  # To touch the table's reader with.
    pit_url: str
    voice: Spoken = PLAIN  # The table's.
