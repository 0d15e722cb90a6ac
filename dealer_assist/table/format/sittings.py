"""Who sits where. The journal is never edited, so it knows a player by number alone."""

from typing import Literal

from dealer_assist.core.model import Model, added

GUEST = "guest-"  # Begins the number of a player without a card.
# "replaced": another player took the seat. "elsewhere": the player sat down at another table.
Leaving = Literal["left", "replaced", "idle", "elsewhere", "table_closed"]


class Rated(Model):
    """Whose rating a seat's round, or a buy-in, counts in."""

    player: str
    sitting: str  # One of a kind at its table.


class Sitting(Rated):
    first_round: int
    active_ms: int  # The end of its last round, or when it was last opened, moved, paused or resumed.
    paused: bool = added(False)

    @property
    def rated(self) -> Rated:
        return Rated(player=self.player, sitting=self.sitting)
