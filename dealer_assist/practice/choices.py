"""What the player is asked, and the buttons that answer it."""

from dealer_assist.api import Prompt, TableView
from dealer_assist.api.practice import Button
from dealer_assist.practice.jackpot import awaits_signature
from dealer_assist.practice.player import Player
from dealer_assist.table.round.bet_checks import OpenBets
from dealer_assist.table.state import Table
from dealer_assist.wording.formats import listing, money
from dealer_assist.wording.language import N_, say, say_in
from dealer_assist.wording.problems import problem_text

_HOW_TO_BET = N_("Pick a chip and click a spot, or drag it there. The X chip takes one chip back.")


def decisions(table: Table, live: bool) -> tuple[Button, ...]:
    """Every choice that the game has. A game with a single one calls it by its bet's name."""
    streets, street = table.game.streets, table.street
    every = sorted({times for each in streets for times in each.multiples}, reverse=True)
    now = street.multiples if street and live else ()
    label = say_in("practice", "Bet") if len(every) > 1 else table.rules.label(table.game.play)
    bets = (Button(id=f"bet-{n}", label=f"{label} {n}x", live=n in now, primary=True) for n in every)
    check = Button(id="check", label=say_in("practice", "Check"), live=live and not table.last_street)
    fold = Button(id="fold", label=say_in("practice", "Fold"), live=live and table.last_street)
    return (check, *bets, fold) if len(streets) > 1 else (*bets, fold)


def controls(view: TableView, player: Player, bets: OpenBets, idle: bool) -> tuple[Button, ...]:
    betting = idle and view.phase == "betting"
    deals = betting and player.has_chips_down and _may_tap(view, bets)
    confirms = idle and view.phase == "paying" and view.primary is not None and not awaits_signature(view)
    royal = Button(
        id="royal", label=say_in("practice", "Stack Royal"), live=betting and not player.is_due_a_royal
    )
    return (
        *[royal] * bool(view.meter),
        Button(id="clear", label=say_in("practice", "Clear"), live=betting and player.has_chips_down),
        Button(id="repeat", label=say_in("practice", "Repeat"), live=betting and bool(player.last_bets)),
        Button(id="deal", label=say_in("practice", "Deal"), live=deals, primary=True),
        Button(id="new-game", label=say_in("practice", "New Game"), live=confirms, primary=True),
    )


def go_on(view: TableView, table: Table, player: Player, bets: OpenBets) -> Button | None:
    """The dealer's tap, for a step in which the player has no part."""
    betting = view.phase == "betting"
    has_part = player.has_chips_down if betting else player.must_decide(table)
    if has_part or not _may_tap(view, bets):
        return None
    return Button(
        id="go-on",
        label=say_in("practice", "Sit out") if betting else say_in("practice", "Go on"),
        primary=not betting,
    )


def _may_tap(view: TableView, bets: OpenBets) -> bool:
    return view.primary is not None and view.primary.id == "tap" and not bets.problems


def prompt_for(view: TableView, table: Table, player: Player, bets: OpenBets) -> Prompt:
    """In the player's words where the round runs as usual, and otherwise in the kiosk's."""
    seat = view.felt.seats[player.seat - 1]
    own = (problem_text(problem, table.rules) for problem in bets.problems if problem.seat == player.seat)
    wrong = tuple(f"{text}." for text in own) or tuple(f"{text}." for text in seat.problems if view.step)
    if view.prompt.tone in ("attention", "stop"):
        return view.prompt.model_copy(update={"details": wrong or view.prompt.details})
    if view.phase == "betting":
        if wrong or not player.has_chips_down:
            return Prompt(cue=say("Place your bets"), details=wrong or (say(_HOW_TO_BET),))
        cue = say("A royal flush is on its way") if player.is_due_a_royal else say("Place your bets")
        return Prompt(cue=cue, details=(say("Press Deal, or tap on the kiosk as the dealer."),))
    if table.street and player.must_decide(table):
        ante = table.round.bets(player.seat)[table.game.ante]
        sizes = listing((money(ante * times) for times in table.street.multiples), "or")
        label = table.rules.label(table.game.play)
        cue = N_("{bet} {amounts}, or fold") if table.last_street else N_("{bet} {amounts}, or check")
        hint = say("To deal yourself, put the chips on {bet} and tap on the kiosk.", bet=label)
        return Prompt(cue=say(cue, bet=label, amounts=sizes), details=wrong or (hint,))
    if seat.payout:
        hint = say("Press New Game, or confirm on the kiosk.")
        return Prompt(cue=seat.payout.reason, details=(*(f"{note}." for note in seat.payout.notes), hint))
    return view.prompt
