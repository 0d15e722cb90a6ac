"""Who sits where. The journal is never edited, so it knows a player by number alone."""

from datetime import date
from typing import Literal

from dealer_assist.core.model import Model, added

GUEST = "guest-"  # Begins the number of a player without a card.
# "replaced": another player took the seat. "elsewhere": the player sat down at another table.
Leaving = Literal["left", "replaced", "idle", "elsewhere", "table_closed"]
Bar = Literal["barred", "self_excluded"]
BARS: tuple[Bar, ...] = ("barred", "self_excluded")


class PlayerState(Model):
    """All that the record says of a player's or a card's number."""

    number: str
    card_of: str = added("")  # The player that it stands for. Its own number, once it was taken back.
    bar: Literal[Bar, "lifted", ""] = added("")
    until: str = added("")  # The bar's last gaming day, as in "2027-06-30".
    erased: bool = added(False)  # No file may hold a name or a reason for it.

    def bar_on(self, day: date) -> Bar | None:
        return next((bar for bar in BARS if bar == self.bar and not "" < self.until < day.isoformat()), None)


class Rated(Model):
    """Whose rating a seat's round, or a buy-in, counts in."""

    player: str
    sitting: str  # One of a kind at its table.


class Sitting(Rated):
    first_round: int
    active_ms: int  # The end of its last round, or when it was last opened, moved, paused or resumed.
    paused: bool = added(False)
    seen_ms: int = added(0)  # When it was opened or last moved. Of two at two tables, the later holds.

    @property
    def rated(self) -> Rated:
        return Rated(player=self.player, sitting=self.sitting)
