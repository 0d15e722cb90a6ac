"""The buttons under the table."""

from dealer_assist.api import Action, SeatView, TableView
from kiosk.intents import Do
from kiosk.screens.parts import bottom_band, button, primary
from kiosk.stage.rect import Rect
from kiosk.stage.text import text_width
from kiosk.stage.tiles import Tile

_FINAL = ("confirm", "mark_paid")


def controls(view: TableView, shown: SeatView | None, area: Rect) -> tuple[list[Tile], Rect]:
    """And the room that they leave. A place stays empty when it has no button, so that none slides there."""
    if view.step == len(view.steps) - 1 and view.phase in ("entering", "paying"):
        return _at_the_showdown(view, shown, bottom_band(area))
    cell, rest = bottom_band(area).cut_right(340, 10)
    if answers := [action for action in view.secondary if "answer" in action.command]:
        # The gold button's place stays empty, so that a second tap there answers nothing.
        tiles = []
        for number, action in reversed(list(enumerate(answers, start=1))):
            cell, rest = rest.cut_right(240, 10)
            tiles.append(_small(action, cell, number, lit=True))
        return tiles, rest
    tiles = [_gold(view.primary, cell, ("Return", "Space"))] if view.primary else []
    for number, action in enumerate(view.secondary, start=1):
        width = min(max(text_width(action.label, 20, bold=True) + 32, 150), 210, rest.width / 2)
        # In a doubt, one of them is the next step. Otherwise they keep away from it.
        cell, rest = (rest.cut_right if view.phase == "doubt" else rest.cut_left)(width, 10)
        tiles.append(_small(action, cell, number, lit=view.phase == "doubt"))
    return tiles, rest


def _at_the_showdown(view: TableView, shown: SeatView | None, band: Rect) -> tuple[list[Tile], Rect]:
    """The cue lies where the finger has just asked for the showdown, so a second tap there does nothing."""
    words, rest = band.cut_right(500, 10)
    gold, rest = rest.cut_right(230, 10)
    own, rest = rest.cut_right(190, 10)
    tiles = []
    signatures = (
        action for action in (shown.actions if shown else ()) if action.id.startswith("sign_payout")
    )
    signature = next(signatures, None)
    ahead = _jackpot_step(view, shown)
    if onward := ahead or signature or view.first or view.primary:
        tiles.append(_gold(onward, gold, ("Return",)))  # Space is for one seat, and never for all.
    seats = [action for action in view.secondary if shown and action.command.get("seat") == shown.seat]
    if seats:
        tiles.append(button(seats[0].id, own, seats[0].label, Do(seats[0]), "warning", keys=("F3",)))
    elif ahead and signature and shown:
        tiles.append(button(signature.id, own, signature.label, Do(signature, then=shown.seat), keys=("F3",)))
    elif shown and shown.confirm and shown.payout and not shown.payout.signer:
        done = button(
            "confirm", own, shown.confirm.label, Do(shown.confirm), "chosen", size=25, keys=("Space",)
        )
        last = view.phase == "paying" and sum(bool(seat.confirm) for seat in view.felt.seats) == 1
        tiles.append(done._replace(final=last))
    others = (action for action in view.secondary if "seat" not in action.command)
    for number, (action, cell) in enumerate(zip(others, rest.columns(2, 10, 210), strict=False), start=1):
        tiles.append(_small(action, cell, number))
    return tiles, words


def _jackpot_step(view: TableView, shown: SeatView | None) -> Action | None:
    """It comes before the shown seat's signature, since the winner's takes all envy along."""
    if view.primary and view.primary.id == "count_stub":
        return view.primary
    if view.first and (winner := view.felt.seats[view.first.command["seat"] - 1]) is not shown:
        return view.first if winner.payout and winner.payout.jackpot else None
    return None


def _gold(action: Action, rect: Rect, keys: tuple[str, ...]) -> Tile:
    signed = action.command["seat"] if action.command["type"] == "sign_payout" else None
    return primary(rect, action.label, Do(action, then=signed), keys)._replace(
        final=action.command["type"] in _FINAL
    )


def _small(action: Action, rect: Rect, number: int, lit: bool = False) -> Tile:
    keys = (f"F{number}", "Backspace") if action.command["type"] == "erase_card" else (f"F{number}",)
    tile = button(action.id, rect, action.label, Do(action), "chosen" if lit else "normal", keys=keys)
    return tile._replace(final=action.command["type"] in _FINAL)
