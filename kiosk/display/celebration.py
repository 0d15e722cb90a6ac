"""A jackpot takes the screen, a rare hand the middle of the felt. Afterwards each is a ribbon."""

from collections.abc import Iterator
from math import cos, sin
from random import Random

from dealer_assist.api.display import Celebration, Win
from dealer_assist.wording.formats import money_with_currency
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.display.felt import card_places
from kiosk.display.marks import Bulbs, Flake, Gilt, Glow
from kiosk.stage.marks import Box, Card, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text

SECONDS = {"rare_hand": 7, "jackpot_hand": 7, "jackpot": 30}
_FLAKES = {"rare_hand": 50, "jackpot_hand": 0, "jackpot": 170}
_COLOURS = (theme.GOLD, "#fff3c9", "#d9a441", theme.GOLD, "#ff6b6b", theme.PAY, theme.PUSH)


def jackpot(stage: Rect, cheer: Celebration, currency: str) -> Iterator[Mark]:
    yield Glow(stage.inset(-2), "#a81f35", "#1d0409", rays=True)
    yield Box(stage.inset(16), None, theme.GOLD, radius=26, thickness=4)
    yield Bulbs(stage.inset(52, 36))
    upright = stage.height > stage.width
    area = stage.inset(60)
    area = area.centred(area.width, min(area.height, 260 + 560 * (len(cheer.wins) if upright else 1)))
    title, rest = area.cut_top(220, 10)
    yield Gilt(title, cheer.title.upper())
    places = (rest.rows if upright else rest.columns)(len(cheer.wins), 40)
    for place, win in zip(places, cheer.wins, strict=True):
        who, rest = place.cut_top(place.height * 0.15, 10)
        amount, cards = rest.cut_bottom(place.height * 0.36, 10)
        yield Text(who, f"{_seat(win)} · {win.hand}", 60, bold=True, align="centre")
        yield from _cards(cards, win)
        if win.amount is None:
            yield Text(amount, win.prize, 64, theme.GOLD, bold=True, align="centre")
        else:
            yield Gilt(amount.inset(0, 10), _won(win.amount, currency))


def hand(rect: Rect, cheer: Celebration) -> Iterator[Mark]:
    yield Glow(rect, "#2b4f8f", "#0b1630", radius=20, rays=True)
    yield Box(rect, None, theme.GOLD, radius=20, thickness=3)
    inner = rect.inset(28, 18)
    if rect.width > 3 * rect.height:
        words, cards = inner.columns(2, 30)
    else:
        words, cards = inner.rows(2, 8)
    title, lines = words.cut_top(words.height * 0.55)
    yield Gilt(title, cheer.title)
    yield from _cards(cards, cheer.wins[0])
    shown = cheer.wins[:3]
    for row, win in zip(lines.rows(len(shown), tallest=60), shown, strict=True):
        own_hand = [win.hand] * (win.hand != cheer.title)
        yield Text(row, " · ".join([_seat(win), *own_hand, win.prize]), 40, bold=True, align="centre")


def ribbon(rect: Rect, cheer: Celebration, currency: str) -> Iterator[Mark]:
    def told(win: Win) -> str:
        prize = win.prize if win.amount is None else f"{cheer.title} {_won(win.amount, currency)}"
        return say("Seat {seat}: {text}", seat=win.seat, text=f"{win.hand} · {prize}")

    yield Box(rect, theme.GOLD, radius=rect.height / 2, sheen=True)
    text = "  |  ".join(map(told, cheer.wins[:3]))
    yield Text(rect.inset(24, 2), text, int(rect.height * 0.58), theme.INK, bold=True, align="centre")


def confetti(stage: Rect, cheer: Celebration, seconds: float) -> Iterator[Mark]:
    """Each piece falls again and again, and none starts a fall that it could not finish."""
    dice, height = Random(cheer.round), stage.height + 160
    for number in range(_FLAKES[cheer.kind]):
        fall_s, start_s, phase = dice.uniform(2.6, 5), dice.uniform(0, 2.5), dice.uniform(0, 360)
        falls, share = divmod((seconds - start_s) / fall_s, 1)
        x = (dice.random() + 0.37 * falls) % 1 * stage.width + 36 * sin(phase + 2 * seconds)
        if falls < 0 or start_s + (falls + 1) * fall_s > SECONDS[cheer.kind]:
            continue
        y = share * height - 80
        if cheer.kind == "jackpot" and not number % 8:
            coin = Rect(x, y, 0, 0).centred(8 + 34 * abs(cos(phase + 3 * seconds)), 42)
            yield Box(coin, theme.GOLD, "#fff3c9", radius=21, thickness=2, sheen=True)
        else:
            flutter = Rect(x, y, 20, 2 + 10 * abs(cos(phase + 5 * seconds)))
            yield Flake(flutter, _COLOURS[number % len(_COLOURS)], phase + 140 * seconds)


def _won(amount: int, currency: str) -> str:
    return money_with_currency(amount, currency, as_meter=True)


def _seat(win: Win) -> str:
    return say("Seat {seat}", seat=win.seat)


def _cards(area: Rect, win: Win) -> Iterator[Mark]:
    for place, card in zip(card_places(area, len(win.cards), 14), win.cards, strict=True):
        yield Card(place, card, plays=True)
