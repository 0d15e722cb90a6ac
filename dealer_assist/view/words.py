"""Places, problems, alerts and requests in English."""

from collections.abc import Iterable, Mapping

from dealer_assist.games import Rules
from dealer_assist.money import display_amount
from dealer_assist.table import commands as c
from dealer_assist.table.records import Alert, AlertKind, TroubleKind, value_of
from dealer_assist.table.stacks import PayoutCheck, Problem, ProblemKind
from dealer_assist.wording import listing, sentence

TROUBLES: dict[TroubleKind, str] = {
    "misdeal": "Misdeal: the number of cards is wrong",
    "extra_card": "A card was drawn after the showdown",
    "duplicate_card": "The same card is on the table twice",
    "jam": "The shuffler jammed during the deal",
    "missed_card": "A card may have been missed",
    "cards_differ": "The cards differ from the screen",
    "house_card_exposed": "A house card was exposed",
    "board_card_exposed": "A community card was exposed early",
    "bad_stub": "The stub count is wrong",
    "several": "More than one thing went wrong",
}
_PROBLEMS: dict[ProblemKind, str] = {
    "no_bets": "There is no bet on the table",
    "unread": "{bet} cannot be read: enter it by hand",
    "unknown_chip": "{bet} has an unknown chip: change it",
    "blocked_chip": "{bet} has a blocked chip: call the supervisor",
    "shared_chip": "{bet} shares a chip with another spot: straighten the stack",
    "changed_after_card": "{bet} is {amount}, but was {right} when the card came: rule on it",
    "no_ante": "{bet} {amount} has no Ante: add one, or return it",
    "too_early": "{bet} {amount} is too early: return it",
    "outside_limits": "{bet} {amount} is outside the limits: make it {right}",
    "unequal": "{bet} is {amount}: make it {right}, like the Ante",
    "wrong_size": "{bet} is {amount}: make it {right}",
    "unseen_fold": "no {bet} bet: taken to fold",
}
_ALERTS: dict[AlertKind, str] = {
    "chips_added": "{amount} added to {bet} after the lock",
    "chips_removed": "{amount} removed from {bet} after the lock",
    "chips_swapped": "chips swapped on {bet} after the lock ({amount})",
    "chips_moved": "{amount} moved to {bet} after the lock",
    "unknown_chip": "unknown chip on {bet}",
    "blocked_chip": "blocked chip on {bet}",
    "cloned_chip": "one chip is in two places",
    "wrong_payout": "wrong payout by {amount}",
    "bets_by_hand": "{bet} entered by hand",
    "round_stopped": "round stopped",
    "player_card_exposed": "a card was exposed, and plays on",
    "supervisor_called": "the dealer calls the supervisor",
    "tax_form": "a win of {amount} needs a tax form",
    "tray_variance": "the tray is {amount} {direction}",
    "clock_set_back": "the clock was set back",
    "floor": "floor",
    "play_pattern": "unusual pattern of play",
    "deal_pattern": "unusual pattern in the deal",
}
_WRONG_PAYOUTS = {
    "overpaid": "overpaid",
    "underpaid": "underpaid",
    "loser_left": "a losing bet is left standing",
    "winner_taken": "a bet that did not lose was taken",
}
_BOARD_CARDS = ("Flop, first card", "Flop, second card", "Flop, third card", "Turn", "River")


def seats_name(seats: Iterable[int]) -> str:
    numbers = list(seats)
    return f"seat{'s' * (len(numbers) > 1)} {listing(numbers)}"


def card_name(card: str) -> str:
    suit = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}[card[1]]
    return f"{card[0].replace('T', '10')} of {suit}"


def holder_name(place: str) -> str:
    holder = place.partition(".")[0]
    return {"board": "the board", "house": "the house", "burn": "the burn"}.get(holder, f"seat {holder[4:]}")


def place_name(place: str) -> str:
    holder, _, number = place.partition(".")
    if holder == "board":
        return _BOARD_CARDS[int(number) - 1]
    return (
        f"{sentence(holder_name(place).removeprefix('the '))}, {'first' if number == '1' else 'second'} card"
    )


def problem_text(problem: Problem, rules: Rules) -> str:
    text = _PROBLEMS[problem.kind].format(
        bet=rules.label(problem.bet) if problem.bet else "",
        amount=display_amount(problem.amount),
        right=listing(map(display_amount, problem.right or (0,)), "or"),
    )
    if problem.kind == "wrong_size" and problem.amount < min(problem.right):
        text += ", or return it"
    return sentence(text)


def alert_text(alert: Alert, rules: Rules) -> str:
    # An alert can outlive the game that it was raised in.
    bet = rules.label(alert.bet) if alert.bet and alert.bet in rules.definition.bet_named else alert.bet
    text = _ALERTS[alert.kind].format(
        bet=bet or "bets",
        amount=display_amount(abs(alert.amount)),
        direction="short" if alert.amount < 0 else "over",
    )
    known: dict[str, str] = {**_WRONG_PAYOUTS, **{str(kind): words for kind, words in TROUBLES.items()}}
    if alert.detail:
        text += f": {known.get(alert.detail, alert.detail)}"
    return f"Seat {alert.seat}: {text}" if alert.seat else sentence(text)


def check_text(check: PayoutCheck) -> str:
    verb = "take back" if check.difference > 0 else "pay"
    return sentence(f"{_WRONG_PAYOUTS[check.verdict]}: {verb} {display_amount(abs(check.difference))}")


def owed_texts(owed: Mapping[int, int], to_seat: str = "Pay seat {seat} another {amount}.") -> list[str]:
    return [
        (to_seat if amount > 0 else "Take {amount} back from seat {seat}.").format(
            seat=seat, amount=display_amount(abs(amount))
        )
        for seat, amount in owed.items()
    ]


def command_text(command: c.Command) -> str:
    """All that an approver signs for: "Correct bets: seat 3, play 40, reason: dead tag"."""
    parts = []
    for name, value in command:
        if name == "type" or value in (None, {}, ()):
            continue
        if name == "count":
            chips = ", ".join(f"{count} × {display_amount(chip)}" for chip, count in value.items() if count)
            parts.append(f"{display_amount(value_of(value))} ({chips})")
        elif name == "amounts":
            parts += (f"{bet} {display_amount(amount)}" for bet, amount in value.items())
        elif name == "cards" and isinstance(value, dict):
            parts += (f"{place} {card}" for place, card in value.items())
        elif name == "amount" or name.endswith(("_min", "_max")):
            parts.append(f"{name.replace('_', ' ')} {display_amount(value)}")
        else:
            parts.append(f"reason: {value}" if name == "reason" else f"{name} {value}")
    title = "Large payout" if isinstance(command, c.Confirm) else sentence(command.type.replace("_", " "))
    return f"{title}: {', '.join(parts)}" if parts else title
