"""The cue, and the one obvious next action, for each phase."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from dealer_assist import api
from dealer_assist.table.bet_checks import OpenBets
from dealer_assist.table.betting import BLOCKERS, blocker
from dealer_assist.table.deal_plan import BOARD, HOUSE
from dealer_assist.table.paying import holds_round
from dealer_assist.table.state import Phase, Table
from dealer_assist.view import table_actions as offered
from dealer_assist.view.inputs import action
from dealer_assist.view.seat_actions import confirm_seat, override_payout
from dealer_assist.view.words import (
    TROUBLES,
    check_text,
    holder_name,
    owed_texts,
    place_name,
    problem_text,
    seats_name,
)
from dealer_assist.wording import hand_name, listing, sentence


class Step(NamedTuple):
    prompt: api.Prompt
    primary: api.Action | None = None
    secondary: tuple[api.Action, ...] = ()


def step_of(table: Table, bets: OpenBets, devices: Sequence[api.DeviceView]) -> Step:
    prompt, primary, secondary = _STEPS[table.phase](table, bets)
    if table.phase in ("betting", "dealing") and not table.cards_by_hand:
        for device in devices:
            if device.kind == "cards" and not device.ok:
                details = (device.problem, device.remedy)
                prompt = api.Prompt(cue=f"{device.name} needs attention", details=details, tone="attention")
                secondary = (offered.CARDS_BY_HAND,)
    if table.phase in ("entering", "deciding") and table.round.just_entered:
        secondary += (offered.enter_again(table, table.round.just_entered[-1]),)
    elif table.phase in ("deciding", "paying") and table.round.cards:
        secondary += (offered.CARDS_DIFFER,)
    return Step(prompt, primary, secondary)


def _closed(table: Table, bets: OpenBets) -> Step:
    if table.dealer is None:
        return Step(api.Prompt(cue="No dealer is at this table"), offered.TAKE_TABLE)
    details = ("Count the tray with the supervisor to open it.",)
    return Step(api.Prompt(cue="The table is closed", details=details), offered.open_table(table))


def _betting(table: Table, bets: OpenBets) -> Step:
    if blocked := blocker(table):
        mend = {"rules": offered.APPROVE_RULES, "deck": offered.CHANGE_DECK}.get(blocked)
        if blocked == "deck" and table.round.begun:
            *_, mend = offered.ways_on(table)
        details = (*_last_round(table), BLOCKERS[blocked])
        prompt = api.Prompt(cue="The next round cannot start", details=details, tone="attention")
        return Step(prompt, mend, () if mend else (offered.CARDS_BY_HAND,))
    if table.round.drawn:
        prompt = api.Prompt(cue="A card is out: betting is closed", tone="attention")
    elif details := _last_round(table):
        prompt = api.Prompt(cue=details[0], details=details[1:], tone="attention")
    else:
        hint = ("Tap a seat to enter its bets.",) if table.bets_by_hand else ()
        prompt = api.Prompt(cue="Place your bets", details=hint)
    paid = (offered.MARK_PAID,) if table.owed else ()
    repeat = (offered.REPEAT_BETS,) if table.bets_by_hand and table.last_bets else ()
    return _open_step(table, bets, Step(prompt, action("tap", "No more bets"), repeat + paid))


def _last_round(table: Table) -> tuple[str, ...]:
    """What is still to do on the felt after a void or a correction."""
    record = table.last_record
    if record and record.revision > 1:
        return f"Round {record.number} is corrected", *(owed_texts(table.owed) or ["Nothing is owed."])
    if record is None or record.status != "void":
        return ()
    if not table.owed:
        return (f"Round {record.number} is void: return every bet",)
    differences = owed_texts(table.owed, "Give seat {seat} back {amount} from the tray.")
    return f"Round {record.number} is void", "Return the bets that are still on the felt.", *differences


def _deciding(table: Table, bets: OpenBets) -> Step:
    multiples = table.street.multiples if table.street else ()
    sizes = listing((f"{times}x" for times in multiples), "or")
    choice = f"{table.rules.label(table.game.play)} {sizes}, or {'fold' if table.last_street else 'check'}"
    cue = _move_cards(table)
    details = [f"Players decide: {choice}." if table.open_spots else "Every seat has bet."]
    if table.bets_by_hand and table.open_spots:
        details.append("Tap a seat to enter its bet.")
    next_step = f"Next: {'showdown' if table.last_street else _board_cards(table, table.round.stage + 1)}"
    if bets.folds:
        next_step = f"{sentence(seats_name(bets.folds))} {'fold' if bets.folds[1:] else 'folds'}: showdown"
    prompt = api.Prompt(
        cue=cue or "Players decide", details=tuple(details) if cue else (f"{choice}.", *details[1:])
    )
    return _open_step(table, bets, Step(prompt, action("tap", next_step, folds=list(bets.folds))))


def _open_step(table: Table, bets: OpenBets, step: Step) -> Step:
    """Problems show at their seats as they arise, and take over the cue once they have held a tap."""
    held = {problem.kind for problem in table.round.held_for}
    problems = [problem for problem in bets.problems if held and (problem.seat or problem.kind in held)]
    if any(problem.kind == "unread" for problem in bets.problems):
        step = step._replace(secondary=(*step.secondary, offered.BETS_BY_HAND))
    if problems:
        seats = sorted({problem.seat for problem in problems if problem.seat})
        details = tuple(
            f"Seat {problem.seat}: " * bool(problem.seat) + problem_text(problem, table.rules)
            for problem in problems
        )
        cue = f"Check {seats_name(seats)}" if seats else "Wait for a bet"
        return step._replace(prompt=api.Prompt(cue=cue, details=details, tone="attention"))
    if "unseen_fold" in held and bets.folds:
        cue = f"Check the fold at {seats_name(bets.folds)}"
        details = ("If a bet is there, tap the seat. Otherwise go on.",)
        return step._replace(prompt=api.Prompt(cue=cue, details=details, tone="attention"))
    return step


def _closing(table: Table, bets: OpenBets) -> Step:
    return Step(api.Prompt(cue="No more bets", details=("Reading the chips.",), tone="busy"))


def _dealing(table: Table, bets: OpenBets) -> Step:
    what = "packet" if table.settings.card_source == "shuffler" else "card"
    details = (f"Next {what}: {holder_name(table.plan[len(table.round.drawn)].place)}.",)
    cue = "Deal" if table.round.stage == 1 else f"Deal the {_board_cards(table, table.round.stage)}"
    return Step(api.Prompt(cue=cue, details=details))


def _doubt(table: Table, bets: OpenBets) -> Step:
    # Asked by count alone, since good cards may have followed the failed read.
    def out(count: int) -> str:
        return "1 card is out" if count == 1 else f"{count} cards are out"

    drawn = len(table.round.drawn)
    fewer = "Fewer are out" if table.round.doubts[1:] else out(drawn - 1)
    answers = (
        action("answer_doubt", out(drawn), key="card", was_card=True),
        action("answer_doubt", fewer, key="none", was_card=False),
    )
    details = (f"The {table.settings.card_source} could not make sense of a read.", "Count burnt cards too.")
    if table.settings.card_source == "scanner":
        details = (details[0], "Scan a card again only before you answer. Count burnt cards too.")
    return Step(
        api.Prompt(cue="Count the cards that are out", details=details, tone="attention"), None, answers
    )


def _entering(table: Table, bets: OpenBets) -> Step:
    details = (f"Enter: {place_name(table.places_to_enter[0])}.",)
    return Step(api.Prompt(cue=_move_cards(table) or "Enter the cards", details=details))


def _counting(table: Table, bets: OpenBets) -> Step:
    number = api.Input(kind="number", label="Cards in the stub", path=("cards",))
    details = ("Count the undealt cards, face down, without burnt ones.",)
    cue = "Count the stub" if table.round.just_entered else "Turn the house's cards, count the stub"
    return Step(api.Prompt(cue=cue, details=details), action("count_stub", "Enter the count", number))


def _paying(table: Table, bets: OpenBets) -> Step:
    round_ = table.round
    if held := [seat for seat in table.unconfirmed if holds_round(table, seat)]:
        details = tuple(f"Seat {seat}: {check_text(round_.checks[seat])}" for seat in held)
        prompt = api.Prompt(cue=f"Mend the payout at {seats_name(held)}", details=details, tone="attention")
        return Step(prompt, None, (override_payout(held[0]),))
    details = ()
    if round_.result:
        verdict = "qualifies" if round_.result.qualifies else "does not qualify"
        details = (f"House: {hand_name(round_.result.house)}, {verdict}.",)
    under_way = round_.confirmed or round_.checks or round_.just_entered or round_.stub_counted
    cue = "Pay and take" if under_way else _move_cards(table) or "Pay and take"
    return Step(api.Prompt(cue=cue, details=details), confirm_seat(table))


def _stopped(table: Table, bets: OpenBets) -> Step:
    first, *others = offered.ways_on(table)
    details = ("Leave the cards and chips as they lie, and call the supervisor.",)
    cue = TROUBLES[table.round.trouble or "several"]
    return Step(api.Prompt(cue=cue, details=details, tone="stop"), first, tuple(others))


def _board_cards(table: Table, stage: int) -> str:
    """The community cards that a stage adds: "flop", "turn and river" or none."""
    shown = [0, *(street.board_cards for street in table.game.streets), 5]
    names = dict.fromkeys(("flop", "flop", "flop", "turn", "river")[shown[stage - 1] : shown[stage]])
    return listing(names) if names else ""


def _move_cards(table: Table) -> str:
    """What the dealer does with the cards as this stage opens, unless a device has seen it done."""
    round_, stage, by_hand = table.round, table.round.stage, table.cards_by_hand

    def done(places: Iterable[str]) -> bool:
        """By hand, a reopened or corrected stage must not be dealt a second time."""
        return by_hand and all(place in round_.cards and place not in round_.just_entered for place in places)

    moves = ["deal the hands"] if stage == 1 and by_hand and round_.drawn_at_reopening is None else []
    board = [slot for slot in table.plan if slot.place in BOARD and slot.turned_at == stage]
    if board and not done(slot.place for slot in board):
        names, lies_ready = _board_cards(table, stage), table.plan[0].place in BOARD
        if lies_ready:
            moves.append(f"{'show' if names.startswith('turn') else 'turn'} the {names}")
        elif by_hand:
            moves.append(f"the {names}" if moves else f"deal the {names}")
    if table.showdown and not done(HOUSE):
        moves.append("the house" if moves else "turn the house's cards")
    return sentence(", then ".join(moves))


_STEPS: dict[Phase, Callable[[Table, OpenBets], Step]] = {
    "closed": _closed,
    "betting": _betting,
    "closing": _closing,
    "dealing": _dealing,
    "doubt": _doubt,
    "entering": _entering,
    "deciding": _deciding,
    "counting": _counting,
    "paying": _paying,
    "stopped": _stopped,
}
