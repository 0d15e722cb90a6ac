"""The showdown, with the seat that is being paid shown large."""

from collections.abc import Sequence
from functools import partial

from dealer_assist.api import ChipCut, Felt, JackpotView, Payout, PayoutLine, SeatView
from dealer_assist.wording.formats import money
from dealer_assist.wording.language import say
from kiosk.art import theme
from kiosk.art.cards import ASPECT
from kiosk.screens.cards import announcement, fitted_row, row_width, side_cards
from kiosk.screens.parts import MARGIN, banner
from kiosk.screens.verdicts import (
    STATUSES,
    Verb,
    bottom_line,
    is_for_the_cage,
    status_name,
    tag_width,
    verb_of,
)
from kiosk.stage.marks import Box, Card, Chips, Mark
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text, text_width
from kiosk.stage.tiles import Tile

_DONE = {"right": 1, "overridden": 1, "confirmed": 2}
_SMALLEST_CHIP = 30
_FOOT, _PRIZE, _LEAST_LINE = 66, 48, 19  # Heights, with their gaps.
_TWO_LINES = 36  # The least height for a bet above its reason.


def seat_to_show(felt: Felt, chosen: int | None, among_all: bool = True) -> SeatView | None:
    """The dealer's choice, or else a wrong payout, the seat just typed, or the next in paying order."""
    seats = [(seat, seat.payout) for number in felt.paying_order if (seat := felt.seats[number - 1]).payout]
    begun = any(payout.status != "waiting" and not seat.folds for seat, payout in seats)

    def urgency(seat: SeatView, payout: Payout) -> tuple[object, ...]:
        just_typed = seat.seat == felt.in_hand and (payout.status == "waiting" or not among_all)
        # A seat that waits for a signature is seen first, and then stands back for those that can be paid.
        by_signer = (1 if begun else -1) * bool(payout.signer)
        return (
            seat.seat != chosen,
            payout.status != "wrong",
            not just_typed,
            _DONE.get(payout.status, 0),
            by_signer,
            payout.jackpot is None,
        )

    if not among_all:
        seats = [
            pair for pair in seats if pair[0].seat in (chosen, felt.in_hand) or pair[1].status == "wrong"
        ]
    return min(seats, key=lambda pair: urgency(*pair))[0] if seats else None


def entry_halves(area: Rect) -> tuple[Rect, Rect]:
    """While cards or bets are entered: room for what is known, and for the keys."""
    keys, known = Rect(MARGIN, 424, area.width - 2 * MARGIN, 274).cut_right(720, 12)
    return known, keys


def lower_half(area: Rect) -> tuple[Rect, Rect, Rect]:
    """Under the arc: room for a plaque, for the board, and for a large panel."""
    cards, large = Rect(MARGIN, 424, area.width - 2 * MARGIN, 270).cut_left(area.width * 0.255, 14)
    return Rect(0, 362, area.width, 55).centred(area.width * 0.41, 55), cards.inset(4, 8), large


def showdown(felt: Felt, seat: SeatView, area: Rect, live: bool) -> list[Tile]:
    plaque, cards, large = lower_half(area)
    tiles = [*announcement(felt.house, plaque), *side_cards(felt, cards)]
    if seat.payout:
        hand, bets = large.inset(16, 12).cut_left(286, 22)
        marks = [_frame(seat.payout, large), *_hand(seat, seat.payout, felt, hand, live)]
        tiles.append(Tile("payout", large, marks + _bets(seat.payout, bets)))
    return tiles


def narrow_panel(felt: Felt, seat: SeatView, rect: Rect) -> Tile:
    """Beside the deck, while later seats' cards are entered."""
    assert seat.payout
    head, bets = rect.inset(12, 8).cut_top(54, 4)
    shared = (*felt.board, *felt.house.cards)
    corner, words = head.cut_right(260, 8)
    title, hand = words.cut_top(28)
    marks: list[Mark] = [
        _frame(seat.payout, rect),
        Text(title, _outcome(seat), 24, theme.GOLD, bold=True),
        Text(hand, seat.hand.name if seat.hand else "", 20, bold=True),
    ]
    house, board = corner.cut_right(corner.width * len(felt.house.cards) / len(shared) - 4, 10)
    for cards, row in ((felt.board, board), (felt.house.cards, house)):
        marks += fitted_row(cards, row.inset(0, 4), 33, False)
    if not felt.board:  # Or they could pass for the seat's.
        room = corner.width - row_width(len(shared), 33) - 6
        marks.append(Text(corner.cut_left(room)[0], say("HOUSE"), 15, theme.GOLD, bold=True, align="right"))
    strip, below = bets.cut_top(56, 4)
    notes = _notes(seat.payout, strip)
    bets = below if notes else bets
    room = (bets.height - _FOOT - _PRIZE * bool(seat.payout.jackpot)) // _LEAST_LINE
    # The seat itself shows every bet. Of many, this has room for those that are paid.
    lines = _from_the_tray(seat.payout)
    choices = (lines, tuple(line for line in lines if line.action == "pay"))
    fitting = next((each for each in choices if len(each) + bool(seat.payout.cap_deduction) <= room), ())
    return Tile(
        "payout", rect, marks + notes + _bets(seat.payout.model_copy(update={"lines": fitting}), bets)
    )


def _outcome(seat: SeatView) -> str:
    return say("Seat {seat} {outcome}", seat=seat.seat, outcome=seat.status.lower())


def _frame(payout: Payout, rect: Rect) -> Box:
    return Box(rect, "#0c161d", theme.ALARM if payout.signer else theme.GOLD, 14, 4 if payout.signer else 2)


def _notes(payout: Payout, rect: Rect) -> list[Mark]:
    notes = [note.rstrip(".") for note in payout.notes]
    if payout.uncuttable:
        notes.append(say("No chip makes the last {amount}", amount=money(payout.uncuttable)))
    return banner(rect, ". ".join(notes), "stop" if payout.signer else "warning", 17) if notes else []


def _hand(seat: SeatView, payout: Payout, felt: Felt, rect: Rect, live: bool) -> list[Mark]:
    head, rest = rect.cut_top(32, 8)
    state, title = head.cut_right(104, 4)
    marks: list[Mark] = [Text(title, _outcome(seat), 26, theme.GOLD, bold=True)]
    order = say(
        "{turn} of {seats}", turn=felt.paying_order.index(seat.seat) + 1, seats=len(felt.paying_order)
    )
    told = live and payout.status in STATUSES
    colour, words = (STATUSES[payout.status][1], status_name(payout)) if told else (theme.MUTED, order)
    marks.append(Text(state, words, 17, colour, align="right"))

    if notes := len(payout.notes) + bool(payout.uncuttable):
        strip, rest = rest.cut_bottom(44 if notes == 1 else 64, 4)
        marks += _notes(payout, strip)
    if seat.hand:
        row, rest = rest.cut_top(50 * ASPECT + 18)
        own = {
            card.card: say("DECIDES") if card.decides else say("OWN")
            for card in seat.cards
            if card.decides or felt.board
        }
        for card, cell in zip(seat.hand.cards, row.inset(2, 0).columns(5, 8), strict=False):
            face, under = cell.cut_top(cell.width * ASPECT, 3)
            marks.append(Card(face, card, plays=True))
            if card in own:
                marks.append(Text(under.inset(-4, 0), own[card], 15, theme.GOLD, bold=True, align="centre"))
        name, rest = rest.cut_top(min(rest.height / 2, 56))
        marks.append(Text(name, seat.hand.name, 27, bold=True))
    return [*marks, Text(rest.cut_top(min(rest.height, 56))[0], payout.reason, 23, theme.GOLD)]


def _bets(payout: Payout, rect: Rect) -> list[Mark]:
    lines = _from_the_tray(payout)
    count = len(lines) + bool(payout.cap_deduction)
    foot, rows = rect.cut_bottom(_FOOT - 4 - 10 * (count + 2 * bool(payout.jackpot) > 7), 4)
    marks: list[Mark] = []
    if payout.jackpot:
        band, rows = rows.cut_top(_PRIZE - 4, 4)
        marks += _prize(payout.jackpot, band)
    cells = rows.rows(count, 0, 56)
    slim = partial(_slim_line, columns=_slim_widths(lines, rows, bool(payout.cap_deduction)))
    for line, row in zip(lines, cells, strict=False):
        verb = verb_of(line, payout)
        # Under a cap only the total is cut: the lines add up to more.
        marks += (_line if row.height >= _TWO_LINES else slim)(
            line, row, verb, verb.lit and not payout.cap_deduction
        )
    if payout.cap_deduction:
        words, amount, _ = _columns(cells[-1])
        small, large = (19, 28) if words.height >= _TWO_LINES else (15, 19)
        marks.append(Text(words, say("Less: over the payout cap"), small, theme.WARNING, bold=True))
        marks.append(Text(amount, f"−{money(payout.cap_deduction)}", large, theme.WARNING, True, "right"))

    return marks + _total(payout, foot)


def _from_the_tray(payout: Payout) -> tuple[PayoutLine, ...]:
    return tuple(line for line in payout.lines if not is_for_the_cage(line, payout))


def _prize(prize: JackpotView, rect: Rect) -> list[Mark]:
    """Outlined, since no chip moves for it."""
    amount, words = rect.inset(12, 2).cut_right(rect.width * (0.33 if prize.amount is None else 0.4), 8)
    hand, who = words.cut_top(22)
    shown, size = (prize.awaited, 16) if prize.amount is None else (money(prize.amount), 32)
    return [
        Box(rect, "#2b2512", theme.GOLD, 8, 2),
        Text(
            hand,
            say("{hand}: {share} of the meter", hand=prize.hand, share=prize.share),
            18,
            theme.GOLD,
            bold=True,
        ),
        Text(who, say("The cage pays it, not the tray"), 15),
        Text(amount, shown, size, theme.GOLD, bold=True, align="right"),
    ]


def _total(payout: Payout, rect: Rect) -> list[Mark]:
    total = bottom_line(payout)
    moves = total.order == "PAY"
    block, chips = rect.cut_left(_columns(rect)[2].x - rect.x - 10 if moves else rect.width, 10)
    label, amount = block.inset(12, 4).cut_left(128 if moves else 260)
    marks: list[Mark] = [total.box(block)]
    if moves and payout.take:
        also, label = label.cut_bottom(20)
        marks.append(
            Text(also, say("and take {amount}", amount=money(payout.take)), 16, total.ink, bold=True)
        )
    marks.append(Text(label, total.verb, 30, total.ink, bold=True))
    if total.amount:
        marks.append(Text(amount, money(total.amount), 46, total.ink, bold=True, align="right"))
    return marks + (_cut(payout.cut, chips, 48) if moves else [])


def _line(line: PayoutLine, rect: Rect, verb: Verb, cut: bool) -> list[Mark]:
    words, amount, chips = _columns(rect)
    needed = min(text_width(money(line.amount), 30, bold=True) + 2, amount.width)
    amount, words = Rect.around([words, amount]).cut_right(needed, 4)
    tag, words = words.cut_left(tag_width(), 10)
    label, why = words.centred(words.width, min(words.height, 38)).cut_top(min(words.height, 38) * 0.56)
    return [
        *_tag(verb, verb.word, tag.centred(tag.width, 29), 17),
        Text(label, _bet(line), 19, bold=True),
        Text(why, _reason(line), 15, theme.MUTED),
        Text(amount, money(line.amount), 30, verb.colour, verb.lit, "right"),
        *_cut(line.cut if cut else (), chips, min(rect.height - 2, 38)),
    ]


def _slim_widths(lines: Sequence[PayoutLine], rect: Rect, capped: bool) -> tuple[float, float]:
    """Names and amounts take no more than they need, to leave room for chips and reasons."""
    if capped:  # The amounts stand above the deduction.
        return 176, _columns(rect)[1].width
    names = max((text_width(_bet(line), 15, bold=True) for line in lines), default=0)
    amounts = max((text_width(money(line.amount), 20, bold=True) for line in lines), default=0)
    return min(names + 1, 184), min(amounts + 1, 120)


def _slim_line(
    line: PayoutLine, rect: Rect, verb: Verb, cut: bool, columns: tuple[float, float]
) -> list[Mark]:
    """The reason has the room that the chips leave. A cut too long for the line is left out whole."""
    tag, rest = rect.cut_left(52, 8)
    label, rest = rest.cut_left(columns[0], 12)
    amount, rest = rest.cut_left(columns[1], 12)
    marks = [
        *_tag(verb, verb.short, tag.inset(0, 1.5), 15),
        Text(label.centred(label.width, 18), _bet(line), 15, bold=True),
        Text(amount, money(line.amount), 20, verb.colour, verb.lit, "right"),
    ]
    side, counts = min(rect.height - 1, 26), [f"×{chips.count}" for chips in line.cut]
    widths = [text_width(count, 14, bold=True) + 2 for count in counts]
    if cut and sum(widths) + len(widths) * (side + 5) <= rest.width:
        for chips, count, width in zip(line.cut, counts, widths, strict=True):
            chip, rest = rest.cut_left(side)
            words, rest = rest.cut_left(width, 5)
            marks.append(Chips(chip.centred(side, side), (chips.value,)))
            marks.append(Text(words, count, 14, bold=True, align="right"))
    if text_width(_reason(line), 11) <= rest.width:
        marks.append(Text(rest, _reason(line), 15, theme.MUTED, align="right"))
    return [Box(Rect(label.x, rect.bottom - 0.5, rect.right - label.x, 1), theme.RAISED, radius=0), *marks]


def _tag(verb: Verb, word: str, rect: Rect, size: int) -> list[Mark]:
    order, colour, pays = verb
    return [
        Box(rect, colour if pays else None, colour, rect.height / 2 if order in ("PUSH", "EVEN") else 6, 1.5),
        Text(rect.inset(3, 0), word, size, theme.INK if pays else colour, bold=True, align="centre"),
    ]


def _bet(line: PayoutLine) -> str:
    bet = line.label + f" {money(line.stake)}" * (not line.is_extra)
    return say("{bet} at {odds}", bet=bet, odds=line.odds) if line.action == "pay" and line.odds else bet


def _reason(line: PayoutLine) -> str:
    return say("{reason}, rounded", reason=line.reason) if line.rounding else line.reason


def _columns(rect: Rect) -> tuple[Rect, Rect, Rect]:
    chips, rest = rect.cut_right((rect.width - 226) * 0.6, 20)
    amount, words = rest.cut_right(rest.width - 244, 4)
    return words, amount, chips


def _cut(cut: Sequence[ChipCut], rect: Rect, largest: float) -> list[Mark]:
    """Each chip with its count: beside it, or where even small chips leave no room, beneath it."""
    counts = [f"×{chips.count}" for chips in cut]
    marks: list[Mark] = []
    for side in range(int(largest), _SMALLEST_CHIP - 1, -2):
        widths = [text_width(count, side // 2, bold=True) + 1 for count in counts]
        if sum(widths) + len(cut) * side * 1.2 <= rect.width + side / 5:
            for chips, count, width in zip(cut, counts, widths, strict=True):
                chip, rect = rect.cut_left(side)
                words, rect = rect.cut_left(width, side / 5)
                marks.append(Chips(chip.centred(side, side), (chips.value,)))
                marks.append(Text(words, count, side // 2, bold=True, align="right"))
            return marks
    for chips, count, cell in zip(cut, counts, rect.columns(len(cut), 2, largest + 8), strict=True):
        words, chip = cell.inset(0, 1.5).cut_bottom(max(rect.height * 0.3, 12))
        small = min(chip.width, chip.height)
        marks.append(Chips(chip.centred(small, small), (chips.value,)))
        marks.append(Text(words, count, 17, bold=True, align="centre"))
    return marks
