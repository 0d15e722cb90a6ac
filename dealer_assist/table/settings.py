"""What a table chooses apart from its game's rules."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, model_validator

from dealer_assist.core.errors import InputError
from dealer_assist.core.keywords import AnyCase
from dealer_assist.core.model import Model
from dealer_assist.core.money import WrittenAmount, display_amount, smallest_unit, unit_faults
from dealer_assist.games.bets import Bet, Limit
from dealer_assist.table.chip_looks import ChipLook, look_faults
from dealer_assist.table.format.people import Approver

CardSourceKind = Literal["shuffler", "shoe", "scanner", "hand"]
Act = Literal["sign_in", "money", "other"]  # The last two are signatures.
_NO_SUCH_ZONE = (KeyError, ValueError, OSError)
_Positive = Annotated[WrittenAmount, Field(gt=0)]
_USUAL_CHIPS = (50, 1_00, 5_00, 25_00, 100_00, 500_00, 1_000_00)


def usual_chips(currency: str) -> tuple[int, ...]:
    return tuple(value for value in _USUAL_CHIPS if not value % smallest_unit(currency))


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except _NO_SUCH_ZONE:
        raise ValueError(f"{name[:40]!r} is not a time zone: write it like Europe/Paris") from None
    return name


class TableLimit(Limit):
    min: _Positive
    max: _Positive

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min > self.max:
            raise ValueError("min is above max")
        return self


class Limits(Model):
    ante: TableLimit = TableLimit.model_validate({"min": 5, "max": 200})
    side: TableLimit = TableLimit.model_validate({"min": 1, "max": 100})

    def on(self, bet: Bet) -> Limit | None:
        """A Blind follows its Ante, and no limit applies to Play and Call."""
        return bet.limits or {"ante": self.ante, "side": self.side}.get(bet.role)


class Controls(Model):
    count_tray: bool = True
    hold_wrong_payout: bool = True
    stub_count_rounds: Annotated[int, Field(ge=0)] = 5  # 0 for never. A shuffler counts by itself.
    supervisor_payout: _Positive = 5_000_00
    manager_payout: _Positive = 25_000_00
    tax_odds: Annotated[int, Field(gt=0)] = 300
    tax_minimum: WrittenAmount = 2_000_00
    large_cash: _Positive = 3_000_00
    dealer_bet_max: WrittenAmount = 0  # 0 where the house allows no bets for the dealer.
    idle_minutes: Annotated[int, Field(gt=0, le=1440)] = 20  # A sitting without a bet closes after this.
    pause_minutes: Annotated[int, Field(gt=0, le=1440)] = 60  # And a paused one after this.
    pin_with_badge: tuple[Annotated[Act, AnyCase], ...] = ("sign_in", "money")
    opening_min_antes: Annotated[int, Field(ge=0)] = (
        0  # The opening count is at least so many smallest Antes.
    )
    fill_equals_opening: bool = False
    ante_max_times_min: tuple[Annotated[int, Field(gt=0)], ...] = ()  # With none, any limits will do.

    def largest_antes(self, smallest: int) -> list[int]:
        """Those that may go with it. With none, any may."""
        return sorted(smallest * times for times in set(self.ante_max_times_min))

    def signer_of(self, amount: int) -> Approver | None:
        """Who must sign when so much moves."""
        if amount >= self.manager_payout:
            return "manager"
        return "supervisor" if amount >= self.supervisor_payout else None


class GamingDay(Model):
    starts: time = time(6)
    time_zone: Annotated[str, AfterValidator(_known_zone)] = "UTC"

    @property
    def zone(self) -> tzinfo:
        """UTC for one that a journal names and this machine no longer knows."""
        try:
            return ZoneInfo(self.time_zone)
        except _NO_SUCH_ZONE:
            return UTC

    def of(self, at_ms: int) -> date:
        # Wall-clock arithmetic, so that the day starts at the same hour under daylight saving.
        local = datetime.fromtimestamp(at_ms / 1000, UTC).astimezone(self.zone)
        return (local - timedelta(hours=self.starts.hour, minutes=self.starts.minute)).date()


class Settings(Model):
    currency: Annotated[str, Field(pattern=r"^[A-Za-z]{3}$"), AfterValidator(str.upper)] = "EUR"
    denominations: Annotated[tuple[_Positive, ...], Field(min_length=1, max_length=12)] = _USUAL_CHIPS
    chips: tuple[ChipLook, ...] = ()
    card_source: Annotated[CardSourceKind, AnyCase] = "shuffler"
    chip_readers: bool = True
    shared_meter: bool = False  # The floor keeps the jackpot's meter.

    @property
    def is_on_a_floor(self) -> bool:
        """Every table of a floor leaves its meter to it, whether or not it has one."""
        return self.shared_meter

    limits: Limits = Limits()
    controls: Controls = Controls()
    gaming_day: GamingDay = GamingDay()

    @model_validator(mode="before")
    @classmethod
    def _chips_of_its_currency(cls, given: Any) -> Any:
        if isinstance(given, dict) and smallest_unit(currency := str(given.get("currency"))) > 1:
            return {"denominations": [value // 100 for value in usual_chips(currency)]} | given
        return given

    def faults(self) -> list[str]:
        """Of a config. They are no validators, since a table's stored state may be older than these rules."""
        ante, controls = self.limits.ante, self.controls
        amounts = [("denominations", value) for value in self.denominations]
        amounts += ((f"limits.{bet}.{end}", amount) for bet, limit in self.limits for end, amount in limit)
        faults = unit_faults([*amounts, ("controls.dealer_bet_max", controls.dealer_bet_max)], self.currency)
        if (allowed := controls.largest_antes(ante.min)) and ante.max not in allowed:
            either = " or ".join(map(display_amount, allowed))
            faults.append(f"limits.ante.max: must be {either}, by controls.ante_max_times_min")
        return faults

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if faults := look_faults(self.chips, self.denominations):
            raise InputError(*faults)
        return self

    @property
    def in_packets(self) -> bool:
        return self.card_source == "shuffler"
