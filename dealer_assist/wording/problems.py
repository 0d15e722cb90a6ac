"""What stops a round, holds a step, or is still owed."""

from collections.abc import Mapping

from dealer_assist.games import Rules
from dealer_assist.table.format.causes import TroubleKind
from dealer_assist.table.format.stacks import PayoutCheck, PayoutVerdict, Problem, ProblemKind
from dealer_assist.wording.formats import listing, money, sentence
from dealer_assist.wording.games import label_of
from dealer_assist.wording.language import N_, say

TROUBLES: dict[TroubleKind, str] = {
    "misdeal": N_("Misdeal: the number of cards is wrong"),
    "extra_card": N_("A card was drawn after the showdown"),
    "duplicate_card": N_("The same card is on the table twice"),
    "jam": N_("The shuffler jammed during the deal"),
    "missed_card": N_("A card may have been missed"),
    "cards_differ": N_("The cards differ from the screen"),
    "house_card_exposed": N_("A house card was exposed"),
    "board_card_exposed": N_("A community card was exposed early"),
    "bad_stub": N_("The stub count is wrong"),
    "called_misdeal": N_("The dealer has called a misdeal"),
    "rewound": N_("The journal was put back to the middle of this round"),
    "several": N_("More than one thing went wrong"),
}
_PROBLEMS: dict[ProblemKind, str] = {
    "no_bets": N_("There is no bet on the table"),
    "unread": N_("{bet} cannot be read: enter it by hand"),
    "unknown_chip": N_("{bet} has an unknown chip: change it"),
    "blocked_chip": N_("{bet} has a blocked chip: call the supervisor"),
    "shared_chip": N_("{bet} shares a chip with another spot: straighten the stack"),
    "changed_after_card": N_("{bet} is {amount}, but was {right} when the card came: rule on it"),
    "no_ante": N_("{bet} {amount} has no Ante: add one, or return it"),
    "too_early": N_("{bet} {amount} is too early: return it"),
    "outside_limits": N_("{bet} {amount} is outside the limits: make it {right}"),
    "unequal": N_("{bet} is {amount}: make it {right}, like the Ante"),
    "wrong_size": N_("{bet} is {amount}: make it {right}"),
    "unseen_fold": N_("No {bet} bet: taken to fold"),
    "chip_in_doubt": N_("{bet} may be {right} or {amount}: the readers are not sure of a chip"),
    "unlike_answer": N_("{bet} now counts {amount}, not {right} as answered: look again"),
    "unpayable": N_("{bet} is {amount}, but this currency has no decimals: change it"),
}
_POOR_ANTENNA = N_("{bet} may be more than {amount}: its antenna reads poorly")
_TOO_SMALL = N_("{bet} is {amount}: make it {right}, or return it")
_VERDICTS: dict[PayoutVerdict, str] = {
    "right": N_("right"),
    "unverified": N_("unverified"),
    "overpaid": N_("overpaid"),
    "underpaid": N_("underpaid"),
    "loser_left": N_("a losing bet is left standing"),
    "winner_taken": N_("a bet that did not lose was taken"),
}
_LEFT_STANDING = N_("{bets} lost, and still on the felt")
_WRONGLY_TAKEN = N_("{bets} taken, but not lost")


def trouble_text(trouble: TroubleKind) -> str:
    return say(TROUBLES[trouble])


def verdict_text(verdict: PayoutVerdict) -> str:
    return say(_VERDICTS[verdict])


def at_seat(seat: int | None, text: str) -> str:
    return say("Seat {seat}: {text}", seat=seat, text=text) if seat else sentence(text)


def problem_text(problem: Problem, rules: Rules) -> str:
    too_small = problem.kind == "wrong_size" and problem.amount < min(problem.right)
    poor = problem.kind == "chip_in_doubt" and not problem.chips
    text = say(
        _TOO_SMALL if too_small else _POOR_ANTENNA if poor else _PROBLEMS[problem.kind],
        bet=label_of(rules, problem.bet) if problem.bet else "",
        amount=money(problem.amount),
        right=listing(map(money, problem.right or (0,)), "or"),
    )
    return sentence(text)


def check_text(check: PayoutCheck, rules: Rules) -> str:
    bets = listing(label_of(rules, bet) for bet in check.bets) if check.bets else ""
    verdict = verdict_text(check.verdict)
    if bets:
        lost = check.verdict == "loser_left"
        verdict = say(_LEFT_STANDING if lost else _WRONGLY_TAKEN, bets=bets)
    fields = {"verdict": sentence(verdict), "amount": money(abs(check.difference))}
    if check.difference > 0:
        return say("{verdict}: take back {amount}", **fields)
    return say("{verdict}: pay {amount}", **fields)


def owed_texts(owed: Mapping[int, int], after_a_void: bool = False) -> list[str]:
    to_seat = (
        N_("Give seat {seat} back {amount} from the tray.")
        if after_a_void
        else N_("Pay seat {seat} another {amount}.")
    )
    return [
        say(
            to_seat if amount > 0 else N_("Take {amount} back from seat {seat}."),
            seat=seat,
            amount=money(abs(amount)),
        )
        for seat, amount in owed.items()
    ]
