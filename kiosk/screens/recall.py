"""The last rounds, one at a time."""

from dealer_assist.api import PastRound
from dealer_assist.wording.formats import number
from dealer_assist.wording.language import N_, say
from kiosk.art import theme
from kiosk.controller import Controller
from kiosk.intents import TABLE, Choose, Page
from kiosk.screens.cards import centre_cards
from kiosk.screens.parts import bottom_band, button, primary, top_band
from kiosk.screens.payout import seat_to_show, showdown
from kiosk.screens.seats import seat_tiles
from kiosk.stage.marks import Box
from kiosk.stage.rect import Rect
from kiosk.stage.text import Text
from kiosk.stage.tiles import Tile


def past_round(controller: Controller, area: Rect) -> list[Tile]:
    rounds, back = controller.past or [], controller.page.number
    go, bar = bottom_band(area).cut_right(340, 10)
    older, newer, correct = bar.columns(3, 10, 220)
    earlier = Page("recall", back + 1) if back + 1 < len(rounds) else None
    tiles = [
        primary(go, say("Back to the table"), TABLE, keys=("Return", "Esc")),
        button("older", older, say("‹  Earlier"), earlier, size=24, keys=("Down", "PgDown"), repeats=True),
        button(
            "newer",
            newer,
            say("Later  ›"),
            back and Page("recall", back - 1),
            size=24,
            keys=("Up", "PgUp"),
            repeats=True,
        ),
    ]
    if back >= len(rounds):
        return [
            *tiles,
            _title(area, say("Looking back") if controller.past is None else say("No round has ended yet")),
        ]
    past = rounds[back]
    if past.actions:
        tiles.append(
            button("correct", correct, say("Correct this round"), Page("corrections", back), keys=("F1",))
        )
    title = (
        N_("PAST ROUND {round} · {game} · corrected") if past.corrected else N_("PAST ROUND {round} · {game}")
    )
    return [
        *tiles,
        _title(area, say(title, round=number(past.number), game=past.game)),
        *_felt(past, controller, area),
    ]


def _title(area: Rect, title: str) -> Tile:
    rect = top_band(area)
    return Tile(
        "title", rect, [Box(rect, theme.PUSH), Text(rect.inset(16, 4), title, 26, theme.INK, True, "centre")]
    )


def _felt(past: PastRound, controller: Controller, area: Rect) -> list[Tile]:
    felt, shown = past.felt, seat_to_show(past.felt, controller.chosen_seat)
    tiles = seat_tiles(
        felt, area, lambda seat: seat.payout and Choose(seat.seat), shown.seat if shown else None, live=False
    )
    if shown:
        return tiles + showdown(felt, shown, area, live=False)
    rect = Rect(120, 552, area.width - 240, 136)
    title, reason = rect.cut_top(60)
    words = [
        Text(title, say("Void: every bet was returned"), 42, bold=True, align="centre"),
        Text(reason, past.reason, 24, align="centre"),
    ]
    return [*tiles, *centre_cards(felt, Rect(0, 384, area.width, 150)), Tile("void", rect, words)]
