"""What outlives a step: ended rounds, alerts, debts and the tray."""

from datetime import date
from typing import Literal

from dealer_assist.core.model import Model, added
from dealer_assist.games import Deal, Result
from dealer_assist.table.format.causes import AlertCause
from dealer_assist.table.format.sittings import Rated
from dealer_assist.table.format.stacks import Stack

Flag = Literal[
    "by_hand", "corrected", "alert", "large_payout", "tax", "accepted_bet", "override", "unverified",
    "card_changed", "jackpot",
]  # fmt: skip
AlertKind = Literal[
    "chips_added",
    "chips_removed",
    "chips_swapped",
    "chips_moved",
    "unknown_chip",
    "blocked_chip",
    "cloned_chip",
    "wrong_payout",
    "bets_by_hand",
    "round_stopped",
    "player_card_exposed",
    "supervisor_called",
    "tax_form",
    "tray_variance",
    "clock_set_back",
    "pin_guessing",
    "repaired",
    "floor",
    "new_key",
    "play_pattern",
    "deal_pattern",
    "large_cash",
    "win_owed",
    "drop_variance",
    "config_waits",
    "paid_unsigned",
    "pin_recovered",
    "backups_stopped",
    "disk_filling",
    "broker_filling",
    "broker_full",
    "jackpot_won",
    "jackpot_withdrawn",
    "meter_left",
    "blocked_badge",
    "barred_player",
    "meter_differs",
    "cash_adds_up",
]
TAMPERING: tuple[AlertKind, ...] = ("chips_added", "chips_removed", "chips_swapped", "chips_moved")
# Players can see the kiosk, and the dealer may be the cause.
FOR_THE_PIT: tuple[AlertKind, ...] = (
    "play_pattern",
    "deal_pattern",
    "drop_variance",
    "pin_guessing",
    "blocked_badge",
    "repaired",
    "pin_recovered",
    "backups_stopped",
    "disk_filling",
    "broker_filling",
    "broker_full",
    "barred_player",
    "cash_adds_up",
)


class EndedRound(Model):
    number: int
    revision: int = 1
    status: Literal["settled", "void"]
    game: str
    rules: str  # Their fingerprint.
    currency: str
    day: date
    shift: int  # The count of the table's openings so far.
    dealer: str | None
    deal: Deal
    result: Result | None
    flags: tuple[Flag, ...] = ()
    reason: str = ""  # For a void or a correction.
    relieved: tuple[str, ...] = added(())  # Those who dealt it before `dealer` took over.
    claim: str = added("")  # On the meter.
    shared_meter: bool = added(False)
    to_return: dict[int, int] = added(
        {}
    )  # After a void: the collected stakes of seats that were not settled.
    players: dict[int, Rated] = added({})  # By seat.

    @property
    def dealers(self) -> tuple[str, ...]:
        return (*self.relieved, self.dealer) if self.dealer else self.relieved

    @property
    def nets(self) -> dict[int, int]:
        return self.result.nets if self.result else {}

    @property
    def prizes(self) -> dict[int, int | None]:
        return self.result.prizes if self.result else {}

    def differences_from(self, earlier: "EndedRound") -> dict[int, int]:
        """What each seat gains by this revision, which may add or remove one."""
        old, new = earlier.nets, self.nets
        return {seat: gain for seat in new | old if (gain := new.get(seat, 0) - old.get(seat, 0))}


class Alert(Model):
    kind: AlertKind
    round: int | None = None
    seat: int | None = None
    bet: str | None = None
    amount: int = 0
    detail: str = ""  # Somebody's own words. In format 1, the program's too.
    chips: tuple[str, ...] = added(())  # Their UIDs.
    cause: AlertCause | None = added(None)


ChipCount = dict[int, int]  # Chips by denomination.


def value_of(count: ChipCount) -> int:
    return sum(value * chips for value, chips in count.items())


TIP_BOX = 0  # In place of a seat.


class Debt(Model):
    """It stays until someone records it as paid or written off. The tray moves only when it is paid."""

    round: int
    seat: int
    amount: int  # Negative where the seat owes the house.
    currency: str
    cause: Literal["void", "correction", "win"]  # A win has not been signed for yet.
    bets: tuple[Stack, ...] = added(())  # For the tip box: those that won it.


PaperKind = Literal["buy_in", "fill", "credit"]


class Paper(Model):
    """A buy-in, fill or credit of the open shift."""

    number: int  # From 1 in each shift.
    kind: PaperKind
    amount: int
    round: int
    seat: int | None = None
    count: ChipCount = added({})
    serial: int = added(0)  # Of a fill's or credit's slip, from 1 at each table. Format 1 has none.
    cashier: str = added("")
    runner: str = added("")
    dealer: str = added("")
    reversed: bool = added(False)
    rated: Rated | None = added(None)  # Of a buy-in.


class Tray(Model):
    opening: int
    fills: int = 0
    credits: int = 0
    drop: int = 0  # Cash and markers taken for chips.
    players_net: int = 0
    dealer_bets: int = added(0)  # What bets for the dealer have won.

    @property
    def expected(self) -> int:
        return self.opening + self.fills - self.credits - self.drop - self.players_net - self.dealer_bets


class ClosingReport(Model):
    shift: int
    tray: Tray
    count: ChipCount
    # As "epoch:sequence:hash". It is stored with the last entry before the closing, and shown with the one
    # that the closing's signature covers.
    head: str
    tips: int | None = added(None)  # Counted from their own box.
    debts: tuple[Debt, ...] = added(())  # Still open.
    earlier_variances: tuple[int, ...] = added(())  # Of counts that were not signed.
    dealers: tuple[str, ...] = added(())
    currency: str = added("")
    key: str = added("")  # The fingerprint of that signature's key. Never in an entry.

    @property
    def counted(self) -> int:
        return value_of(self.count)

    @property
    def variance(self) -> int:
        return self.counted - self.tray.expected

    @property
    def win(self) -> int:
        tray = self.tray
        return self.counted + tray.credits + tray.drop + tray.dealer_bets - tray.opening - tray.fills

    @property
    def hold_basis_points(self) -> int | None:
        return (self.win * 20_000 + self.tray.drop) // (2 * self.tray.drop) if self.tray.drop else None
