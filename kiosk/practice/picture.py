"""From the view to the marks on the felt."""

from collections.abc import Iterator, Sequence

from dealer_assist.api import CardView, HandView, MeterView
from dealer_assist.api.practice import PracticeView, SeatInSight, SpotName, Stack
from dealer_assist.wording.formats import meter_money, money, signed_money
from dealer_assist.wording.language import N_, say, say_in
from kiosk.art import theme
from kiosk.art.cards import ASPECT, rank_label
from kiosk.practice.layout import ARROW_ROOM, ERASER, Layout
from kiosk.practice.marks import FELT_INK, SHADE, SMALL, Arrow, Rail
from kiosk.stage.marks import Box, Card, Chips, Icon, Mark, Suit
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width

_LINE = 17  # Of small type.
_NARROWEST_CARD = 17
_CHALK, _LAMP = "#50ffffff", "#7a1626"


def felt(view: PracticeView, layout: Layout, chosen: int, aimed_at: SpotName | None) -> Iterator[Mark]:
    yield from _cards(layout.house.cards, view.house, view.winning_cards)
    yield from _cards(layout.board, view.board, view.winning_cards)
    yield from _cards(layout.own.cards, view.cards, view.winning_cards)
    yield from _name(
        layout.house.name, say_in("practice", "House"), view.house_hand, view.house_qualifies is False
    )
    yield from _name(layout.own.name, say_in("practice", "You"), view.hand)
    yield from _banner(layout.banner, view)
    if view.meter:
        yield from _meter(layout.meter, view.meter, view.game.currency)
    for stack in view.stacks:
        yield from _spot(layout.spots[stack.spot], stack, _size_rule(view, stack), stack.spot == aimed_at)
    for seat in view.seats:
        yield from _seat(layout.seats[seat.seat], seat, own=seat.seat == view.seat)
    yield Rail(layout.rail)
    for value, rect in layout.rack.items():
        if value == chosen:
            yield Box(rect.inset(-4), "#40e9c46f", theme.GOLD, rect.width, thickness=2.5)
        yield from chip(rect, value)


def chip(rect: Rect, value: int) -> Sequence[Mark]:
    if value != ERASER:
        return (Chips(rect, (value,)),)
    cross = Icon(rect.inset(rect.width / 5), "cross", theme.TAKE)
    return Box(rect, theme.RAISED, theme.MUTED, rect.width, thickness=2), cross


def signed(net: int) -> str:
    return signed_money(net, "−")


def _net_colour(net: int) -> str:
    return theme.PAY if net > 0 else theme.TAKE if net else theme.PUSH


def _pill(within: Rect, text: str, size: int, fill: str) -> Iterator[Mark]:
    rect = within.centred(min(text_width(text, size, bold=True) + size, within.width), within.height)
    yield Box(rect, fill, radius=rect.height / 2)
    yield Text(rect.inset(3, 0), text, size, theme.INK, bold=True, align="centre")


def _cards(rects: Sequence[Rect], cards: Sequence[CardView], winning: Sequence[str]) -> Iterator[Mark]:
    for rect, card in zip(rects, cards, strict=True):
        if card.state == "absent":
            yield Box(rect, "#14000000", "#30ffffff", rect.width / 10)
            continue
        yield Card(rect, card.card, card.card in winning if winning else None)
        if card.card in winning:
            yield Arrow(Rect(rect.x, rect.y - ARROW_ROOM, rect.width, 17).centred(20, 17))


def _name(rect: Rect, holder: str, hand: HandView | None, unqualified: bool = False) -> Iterator[Mark]:
    if not hand:
        yield Text(rect, holder, 16, FELT_INK, align="right")
        return
    name = say("{hand}, does not qualify", hand=hand.name) if unqualified else hand.name
    text = Text(rect.cut_top(_LINE)[1], name, 17, bold=True, align="right")
    size, lines, _ = text.fitted()
    height = min(_LINE + len(lines) * size * 1.25, rect.height)
    above, below = rect.centred(rect.width, height).cut_top(_LINE)
    yield Text(above, holder, SMALL, FELT_INK, align="right")
    yield text._replace(rect=below, size=size)


def _banner(rect: Rect, view: PracticeView) -> Iterator[Mark]:
    if view.net is None:
        yield Text(
            rect, say("House qualifies with {hand}", hand=view.game.qualifier), 15, theme.GOLD, align="centre"
        )
        return
    result = N_("You win {amount}") if view.net > 0 else N_("You lose {amount}")
    text = say(result, amount=money(abs(view.net))) if view.net else say("You break even")
    yield from _pill(rect.inset(0, 2), text, 18, _net_colour(view.net))


def _meter(rect: Rect, meter: MeterView, currency: str) -> Iterator[Mark]:
    unknown = say("{meter} is not known", meter=meter.label)
    text = unknown if meter.amount is None else f"{meter.label} {meter_money(meter.amount, currency)}"
    yield Box(rect, _LAMP, theme.GOLD, radius=8, sheen=True)
    yield Text(rect.inset(4, 1), text, 19, theme.GOLD, bold=True, align="centre")


def _size_rule(view: PracticeView, stack: Stack) -> str:
    """For the bets that have no range of their own."""
    if stack.stake:
        return money(stack.stake)
    if stack.spot != "play":
        return say("{times}x Ante", times=1) if stack.spot == "blind" else ""
    multiples = sorted(times for street in view.game.streets for times in street.multiples)
    return say("{times}x Ante", times="–".join(map(str, dict.fromkeys((multiples[0], multiples[-1])))))


def _spot(cell: Rect, stack: Stack, size_rule: str, aimed_at: bool) -> Iterator[Mark]:
    """Its name, the chips in their circle, their total in a square beside them, and the result beneath."""
    label, body = cell.inset(2, 0).cut_top(max(cell.height - 62, _LINE))
    size = min(body.height - 1, body.width * 0.54)
    circle, beside = body.cut_top(size)[0].cut_left(size, 2)
    ink = theme.TEXT if stack.open else FELT_INK
    if text_width(stack.label, 15, bold=True) <= size:
        label = label.cut_left(size)[0]
    yield Text(label, stack.label, 15, ink, bold=True, align="centre")
    edge = theme.WARNING if stack.wrong else theme.GOLD if stack.open else _CHALK
    yield Box(circle, "#38ffffff" if aimed_at else "#24000000", edge, size, thickness=2)
    if stack.chips:
        # The picture holds few chips, and the top one must be the one that is lifted.
        shown = stack.chips[-4:]
        yield Chips(circle.inset(size * 0.11).moved(0, (len(shown) - 1) * size * 0.027), shown)
        yield from _total(beside, stack)
    elif stack.collected:
        # As on a real felt, a lamp shows that the bet plays.
        yield Box(circle, theme.STOP, theme.GOLD, size, thickness=2, sheen=True)
        yield Text(circle.centred(size, 18), say_in("practice", "In"), 17, bold=True, align="centre")
    elif stack.net is None:
        yield Text(circle.inset(size * 0.12, 0), size_rule, SMALL, FELT_INK, align="centre")
    if stack.net is not None:
        text = signed(stack.net) if stack.net else say_in("practice", "Push")
        place = body.cut_bottom(_LINE)[0]
        odds = f"{text} ({stack.odds})"
        if stack.odds not in (None, "1:1") and text_width(odds, SMALL, bold=True) + 6 <= place.width:
            text = odds
        yield from _pill(place, text, SMALL, _net_colour(stack.net))


def _total(beside: Rect, stack: Stack) -> Iterator[Mark]:
    """The square widens for an amount that needs it."""
    text, side = money(sum(stack.chips)) + "!" * stack.wrong, min(32, beside.width)
    width = min(max(side, text_width(text, 15, bold=True) + 5), beside.width)
    square = Rect(beside.x, beside.y + 1, width, side)
    fill, ink = (theme.WARNING, theme.INK) if stack.wrong else (theme.NIGHT, theme.TEXT)
    yield Box(square, fill, theme.GOLD, radius=3)
    yield Text(square.inset(1.5), text, 15, ink, bold=True, align="centre")


def _seat(rect: Rect, seat: SeatInSight, own: bool) -> Iterator[Mark]:
    yield Box(rect, SHADE, theme.GOLD if own else _CHALK, radius=7, thickness=2 if own else 1)
    title, rest = rect.inset(2, 1).cut_top(_LINE)
    status, middle = rest.cut_bottom(_LINE - 1)
    number, total = title.inset(2, 0).cut_left(11)
    yield Text(number, str(seat.seat), SMALL, theme.GOLD, bold=True)
    if own:
        yield Text(total, say_in("practice", "You"), SMALL, theme.GOLD, bold=True, align="right")
    elif seat.total:
        yield Text(total, money(seat.total), SMALL, align="right")
    if seat.cards:
        yield from _small_cards(middle, seat.cards)
    elif seat.chips:
        yield Chips(middle.centred(36, 36).moved(0, 9), seat.chips[-3:])
    if seat.net is not None:
        net = signed(seat.net) if seat.net else say_in("practice", "Even")
        yield Text(status, net, SMALL, _net_colour(seat.net), bold=True, align="centre")
    elif seat.status:
        yield Text(status, seat.status, SMALL, FELT_INK, align="centre")


def _small_cards(area: Rect, cards: Sequence[CardView]) -> Iterator[Mark]:
    width = min(area.height / ASPECT, (area.width + 1) / len(cards) - 1)
    slim = width < _NARROWEST_CARD
    row = area.centred(len(cards) * (width + 1) - 1, area.height if slim else width * ASPECT)
    rects = row.columns(len(cards), 1)
    if not slim:
        yield from _cards(rects, cards, ())
        return
    # Too many to be read as pictures, so each shows its corner alone.
    for rect, card in zip(rects, cards, strict=True):
        if card.card:
            rank, suit = rect.rows(2)
            yield Box(rect, theme.TEXT, radius=2)
            yield Text(rank, rank_label(card.card[0]), SMALL, theme.INK, align="centre")
            yield Suit(suit.inset(0.5), card.card[1])
        else:
            yield Box(rect, "#14000000" if card.state == "absent" else theme.STOP, _CHALK, radius=2)
