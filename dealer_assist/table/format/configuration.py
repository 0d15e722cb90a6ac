"""Rules and settings as the journal stores them: whole, and read back without today's checks."""

from datetime import time
from typing import Annotated, Any, Literal, Self, TypeVar, cast

from pydantic import BeforeValidator, PlainSerializer

from dealer_assist.core.model import Model, added
from dealer_assist.core.money import format_amount
from dealer_assist.games import Rules
from dealer_assist.games.game import Game
from dealer_assist.games.prizes import WrittenPrize
from dealer_assist.table.chip_looks import ChipLook
from dealer_assist.table.settings import Settings

_Live = TypeVar("_Live", bound=Model)
# As "5.00".
_Amount = Annotated[
    int,
    BeforeValidator(lambda text: text.replace(".", "") if isinstance(text, str) else text),
    PlainSerializer(format_amount),
]


class StoredDealing(Model):
    board: Literal["auto", "first", "by_street"]
    cards: Literal["in_twos", "one_at_a_time"]
    burn: bool
    flop_end: Literal["first", "last"]
    settle_from: Literal["right", "left"]


class StoredPayouts(Model):
    smallest_chip: _Amount
    rounding: Literal["up", "down"]
    cap: _Amount | None


class StoredRules(Model):
    game: str
    pays: dict[str, dict[str, WrittenPrize]]
    side_bet_label: str | None
    side_bet_on_fold: Literal["pay", "take"] | None
    seat_cards: Literal["face_up", "face_down"]
    dealing: StoredDealing
    payouts: StoredPayouts
    definition: Game

    @classmethod
    def of(cls, rules: Rules) -> Self:
        return cls.model_validate(rules.model_dump(mode="json") | {"definition": rules.definition})

    def live(self) -> Rules:
        return _unchecked(Rules, self)


class StoredLimit(Model):
    min: _Amount
    max: _Amount


class StoredLimits(Model):
    ante: StoredLimit
    side: StoredLimit


class StoredControls(Model):
    count_tray: bool
    hold_wrong_payout: bool
    stub_count_rounds: int
    supervisor_payout: _Amount
    manager_payout: _Amount
    tax_odds: int
    tax_minimum: _Amount
    large_cash: _Amount = added(3_000_00)
    dealer_bet_max: _Amount = added(0)
    idle_minutes: int = added(20)
    pause_minutes: int = added(60)
    pin_with_badge: tuple[Literal["sign_in", "money", "other"], ...] = added(("sign_in", "money"))
    opening_min_antes: int = added(0)
    fill_equals_opening: bool = added(False)
    ante_max_times_min: tuple[int, ...] = added(())


class StoredGamingDay(Model):
    starts: time
    time_zone: str


class StoredChipLook(Model):
    value: _Amount
    colour: str
    label: str


class StoredSettings(Model):
    currency: str
    denominations: tuple[_Amount, ...]
    card_source: Literal["shuffler", "shoe", "scanner", "hand"]
    chip_readers: bool
    limits: StoredLimits
    controls: StoredControls
    gaming_day: StoredGamingDay
    shared_meter: bool = added(False)
    chips: tuple[StoredChipLook, ...] = added(())

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls.model_validate(settings.model_dump(mode="json"))

    def live(self) -> Settings:
        chips = tuple(_unchecked(ChipLook, look) for look in self.chips)
        return _unchecked(Settings, self).model_copy(update={"chips": chips})


def _unchecked(kind: type[_Live], stored: Model) -> _Live:
    values: dict[str, Any] = {}
    for name, value in stored:
        inner: Any = kind.model_fields[name].annotation
        values[name] = (
            _unchecked(inner, value) if isinstance(value, Model) and type(value) is not inner else value
        )
    return cast(_Live, kind.model_construct(**values))
