"""An ended round's decisions beside the best ones."""

from dealer_assist.analysis.background import Status, ask, why_missing
from dealer_assist.analysis.choices import WeighedChoice, choice_label, choices_of
from dealer_assist.analysis.jobs import weigh_deal
from dealer_assist.core.model import Model
from dealer_assist.games import Rules
from dealer_assist.games.game import Game
from dealer_assist.odds.coverage import counts_main_game
from dealer_assist.table.format.records import EndedRound
from dealer_assist.wording.formats import listing
from dealer_assist.wording.games import game_text
from dealer_assist.wording.language import N_, PLAIN, say, say_counted, speaking

_MISSING: dict[Status, str] = {
    "computing": N_(
        "Best play is still being computed. The first time for a set of rules, that takes up to a minute."
    ),
    "needs_extra": N_("Best play needs {extra}, which is not installed."),
    "not_covered": N_("Best play is not computed for a game that is dealt or bet like this one."),
    "failed": N_("Best play could not be computed. The log says why, and it is tried again after a minute."),
}


class Review(Model):
    status: Status
    note: str
    decisions: tuple[WeighedChoice, ...] = ()


def review(record: EndedRound, rules: Rules, wait_s: float = 0) -> Review:
    """Waits `wait_s` at most. Ask again while the status is "computing"."""
    if record.status == "void":
        return Review(status="ready", note=say("A void round has no decisions to weigh."))
    if not counts_main_game(rules.definition):
        return Review(status="not_covered", note=why_missing(_MISSING["not_covered"]))
    deal = record.deal
    status, decisions = ask(weigh_deal, deal, rules, wait_s=wait_s)
    if decisions is None:
        return Review(status=status, note=why_missing(_MISSING[status]))
    note = say("Costs are exact expected values, from the cards that each player could see.")
    game = rules.definition
    if rules.seat_cards == "face_up" and game.layout.board and not game.streets[0].board_cards:
        note += " " + say("Before the flop, other seats' cards are left out.")
    if skipped := [seat.seat for seat in deal.seats if not any(choices_of(seat, deal, rules))]:
        note += " " + say_counted(
            "Seat {seats} cannot be weighed: the cards are unknown, or a bet stood by a ruling.",
            "Seats {seats} cannot be weighed: the cards are unknown, or a bet stood by a ruling.",
            len(skipped),
            seats=listing(skipped),
        )
    return Review(status=status, note=note, decisions=tuple(_in_voice(each, game) for each in decisions))


def _in_voice(choice: WeighedChoice, game: Game) -> WeighedChoice:
    """A deal is weighed once, in English, for all its readers."""
    every = [(street, times) for street in game.streets for times in (0, *street.multiples)]
    with speaking(PLAIN):
        named = {choice_label(game, *each): each for each in every}
    made, best = (choice_label(game, *named[label]) for label in (choice.made, choice.best))
    return choice.model_copy(update={"street": game_text(choice.street), "made": made, "best": best})
