"""From the view to the marks of a whole screen, wide or upright."""

from collections.abc import Iterator

from dealer_assist.api import GameView, MeterView
from dealer_assist.api.display import DisplayView
from dealer_assist.wording.formats import currency_sign, meter_money, money, money_with_currency
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.display import celebration, felt, signs
from kiosk.display.marks import BRASS, Bulbs, Gilt, Glow
from kiosk.stage.marks import Box, Mark, Suit
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text

_LONG, _SHORT = 1600, 900
_GAP = 18


def stage_for(width: int, height: int) -> Rect:
    """The whole window, in units of which it has at least 1600 by 900, either way up."""
    scale = max(min(max(width, height) / _LONG, min(width, height) / _SHORT), 0.01)
    return Rect(0, 0, max(width, 1) / scale, max(height, 1) / scale)


def picture(view: DisplayView | None, stage: Rect, page: int, cheering: bool) -> Iterator[Mark]:
    yield Glow(stage.inset(-2), "#16242f", theme.NIGHT)
    if view is None:
        yield from _waiting(stage)
    elif cheering and view.celebration and view.celebration.kind == "jackpot":
        yield from celebration.jackpot(stage, view.celebration, view.game.currency)
    else:
        yield from _table(view, stage.inset(_GAP), page, cheering)


def _waiting(stage: Rect) -> Iterator[Mark]:
    suits, words = stage.centred(520, 170).cut_top(80, 30)
    for rect, suit in zip(suits.columns(4, 30), "shcd", strict=True):
        yield Suit(rect, suit, BRASS)
    yield Text(words, say("Please ask the dealer"), 40, theme.MUTED, align="centre")


def _table(view: DisplayView, area: Rect, page: int, cheering: bool) -> Iterator[Mark]:
    upright = area.height > area.width
    if upright:
        title, rest = area.cut_top(80, 8)
        meter, rest = rest.cut_top(220, _GAP) if view.meter else (title, rest)
        limits, rest = rest.cut_bottom(104, _GAP)
    else:
        top, rest = area.cut_top(176 if view.meter else 110, _GAP)
        title, meter = top.cut_left(top.width * (0.25 if view.meter else 0.45), _GAP)
        limits, meter = meter.cut_right(title.width, _GAP)
    yield from _title(title, view.game)
    if view.meter:
        yield from _meter(meter, view.meter, view.game.currency)
    yield from signs.limits(limits, view.game)

    yield Glow(rest, theme.FELT, theme.FELT_EDGE, radius=26)
    yield Box(rest, None, BRASS, radius=26, thickness=3)
    cue, cloth = rest.inset(_GAP, 14).cut_top(54 if view.in_play else 76, 10)
    if view.celebration and not cheering:
        yield from celebration.ribbon(cue, view.celebration, view.game.currency)
    else:
        yield Text(cue, view.cue, 38 if view.in_play else 56, bold=True, align="centre")
    if not view.in_play:
        yield from signs.pay_tables(cloth, view.game, page)
        return
    places = felt.upright(cloth) if upright else felt.wide(cloth)
    yield from felt.seats(places, view)
    if cheering and view.celebration:
        yield from celebration.hand(places.middle, view.celebration)
    else:
        yield from felt.house_and_board(places.dealer, view)
    if upright or not cheering:
        yield from signs.pay_tables(places.sign, view.game, page)


def _title(rect: Rect, game: GameView) -> Iterator[Mark]:
    name, needs = rect.centred(rect.width, min(rect.height, 110)).rows(2)
    yield Gilt(name.inset(4, -4), game.title)
    yield Text(
        needs, say("House qualifies with {hand}", hand=game.qualifier), 22, theme.MUTED, align="centre"
    )


def _meter(rect: Rect, meter: MeterView, currency: str) -> Iterator[Mark]:
    yield Glow(rect, "#8c1a2c", "#2c060d", radius=22)
    yield Box(rect, None, theme.GOLD, radius=22, thickness=3)
    yield Bulbs(rect.inset(26, 13))
    label, amount = rect.inset(30, 22).cut_top(34)
    # A symbol stands with the amount, and a code above it.
    coded = currency_sign(currency) == currency
    heading = "  ·  ".join(
        (meter.label.upper(), *[currency] * coded, say("BET {amount}", amount=money(meter.stake)))
    )
    yield Text(label, heading, 26, theme.PLAQUE, bold=True, align="centre")
    if meter.amount is None:
        yield Text(amount, say("Please ask the dealer"), 44, theme.GOLD, align="centre")
    else:
        bare, whole = (
            meter_money(meter.amount, currency),
            money_with_currency(meter.amount, currency, as_meter=True),
        )
        yield Gilt(amount.inset(0, -3).moved(0, -4), bare if coded else whole)
