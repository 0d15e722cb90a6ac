"""The cue, and the one obvious next action, for each phase."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dealer_assist import api
from dealer_assist.games.layout import seat_at
from dealer_assist.table import commands as c
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.format.stacks import Problem
from dealer_assist.table.phases import Phase
from dealer_assist.table.refusals import Refusal, Why
from dealer_assist.table.round.bet_checks import OpenBets
from dealer_assist.table.round.betting import blocker
from dealer_assist.table.round.chip_questions import unasked
from dealer_assist.table.round.dealing import can_count_the_stub
from dealer_assist.table.round.paying import holds_round, large_payouts, unconfirmed_seats
from dealer_assist.table.state import Table
from dealer_assist.view.alerts import Alarms
from dealer_assist.view.books import debts_of_last_round, differences_paid
from dealer_assist.view.card_cues import board_cards, card_moves
from dealer_assist.view.card_entry import take_back_last
from dealer_assist.view.inputs import action
from dealer_assist.view.jackpot import at_the_cage, collecting_first, from_the_tray, put_back, win_prompt
from dealer_assist.view.seat_actions import confirm_seat, override_payout
from dealer_assist.view.table_actions import offered, tray_count, was_corrected, ways_on
from dealer_assist.wording.books import debt_order
from dealer_assist.wording.cards import holder_name, place_name
from dealer_assist.wording.devices import about_device
from dealer_assist.wording.formats import listing, money, seats_name
from dealer_assist.wording.games import label_of
from dealer_assist.wording.hands import house_text
from dealer_assist.wording.language import N_, say, say_counted
from dealer_assist.wording.problems import at_seat, check_text, problem_text, trouble_text
from dealer_assist.wording.refusals import refusal_text, role_name

_UNBLOCKED_BY: dict[Why, type[c.Command]] = {
    "rules_not_approved": c.ApproveRules,
    "deck_left_play": c.ChangeDeck,
}
_HOW_TO_COUNT = N_("Count the undealt cards, face down, without burnt ones.")


class NextStep(NamedTuple):
    prompt: api.Prompt
    primary: api.Action | None = None
    secondary: tuple[api.Action, ...] = ()


def step_of(table: Table, bets: OpenBets, devices: Sequence[api.DeviceView], alarms: Alarms) -> NextStep:
    phase = table.phase
    prompt, primary, secondary = _STEPS[phase](table, bets)
    if phase in ("betting", "dealing") and not table.cards_by_hand:
        for device in devices:
            if device.kind == "cards" and not device.ok:
                cue = say("{device} needs attention", device=device.name)
                prompt = _attention(cue, device.problem, device.remedy)
                secondary = offered(table, c.CardsByHand)
    prompt = collecting_first(table, prompt)
    if take_back := take_back_last(table):
        secondary = take_back + secondary
    elif phase in ("deciding", "paying") and table.round.revealed:
        secondary = offered(table, c.CardsDiffer) + secondary
    if alarms and prompt.tone != "stop":
        prompt = _alarm(alarms, prompt)
    if table.round.dealer_bets and not table.is_paying and prompt.tone == "normal":
        prompt = prompt.model_copy(update={"details": (*prompt.details, _for_the_dealer(table))})
    return NextStep(prompt, primary, secondary)


def _alarm(alarms: Alarms, prompt: api.Prompt) -> api.Prompt:
    seats = sorted({spot.seat for spot in alarms})
    cue = say("Chips changed at {seats}: call the supervisor", seats=seats_name(seats))
    orders = (at_seat(spot.seat, text) for spot, text in alarms.items())
    return api.Prompt(cue=cue, details=(*orders, *prompt.details * (prompt.tone == "attention")), tone="stop")


def _for_the_dealer(table: Table) -> str:
    bets = (
        say(
            "seat {seat} {bet} {amount}",
            seat=s.seat,
            bet=label_of(table.rules, s.bet),
            amount=money(s.amount),
        )
        for s in table.round.dealer_bets
    )
    return say("For the dealer: {bets}.", bets=listing(bets))


def _attention(cue: str, *details: str) -> api.Prompt:
    return api.Prompt(cue=cue, details=details, tone="attention")


def _closed(table: Table, bets: OpenBets) -> NextStep:
    if table.dealer is None:
        return NextStep(api.Prompt(cue=say("No dealer is at this table")), action(c.TakeTable))
    details = (say("Count the tray with the supervisor to open it."),)
    return NextStep(
        api.Prompt(cue=say("The table is closed"), details=details), tray_count(c.OpenTable, table)
    )


def _betting(table: Table, bets: OpenBets) -> NextStep:
    if blocked := blocker(table):
        prompt = _attention(
            say("The next round cannot start"), *_last_round(table, bets), refusal_text(Refusal(blocked))
        )
        if blocked not in _UNBLOCKED_BY:
            return NextStep(prompt, None, offered(table, c.CardsByHand))
        # With a card out, the deck changes only after a void.
        return NextStep(prompt, offered(table, _UNBLOCKED_BY[blocked], c.VoidRound)[0])
    if table.round.drawn:
        prompt = _attention(say("A card is out: betting is closed"))
    elif still_to_do := _last_round(table, bets):
        prompt = _attention(*still_to_do)
    else:
        record = table.last_record
        prizes = at_the_cage(record) if record else ()
        # No reader sees these go back, so they are named until somebody bets again.
        stakes = from_the_tray(record, table) if record and not bets.stacks else ()
        hint = (say("Tap a seat, then its amounts."),) if table.bets_by_hand else ()
        prompt = api.Prompt(cue=say("Place your bets"), details=(*prizes, *stakes, *put_back(table), *hint))
    others = offered(table, c.RepeatBets) + differences_paid(table)
    return _open_step(table, bets, NextStep(prompt, action(c.Tap), others))


def _last_round(table: Table, bets: OpenBets) -> tuple[str, ...]:
    """What is still to do on the felt after a void or a correction."""
    record, debts = table.last_record, debts_of_last_round(table)
    if record is None or (record.currency != table.settings.currency and debts):
        return ()
    orders = tuple(map(debt_order, debts))
    if debts and record.number < table.round.number - 1:
        orders += (say("Check that it is the same player."),)
    if was_corrected(record):
        nothing = say("Nothing is owed for it.") if table.debts else say("Nothing is owed.")
        orders += tuple(at_the_cage(record))
        return say("Round {round} is corrected", round=record.number), *(orders or [nothing])
    if record.status != "void":
        return (say("Round {round} is not paid yet", round=record.number), *orders) if debts else ()
    if not debts:
        cue = say("Round {round} is void: return every bet", round=record.number)
        # With no readers, nothing shows whether a seat was settled before the void.
        undo = (say("Undo any payout that was made."),) * (table.bets_by_hand and all(record.deal.house))
        stays = say("A bet that stays there plays in the next round.")
        return (cue, *undo, stays, *from_the_tray(record, table)) * _still_lie(record, table, bets)
    cue = say("Round {round} is void", round=record.number)
    return cue, say("Return the bets that are still on the felt."), *from_the_tray(record, table), *orders


def _still_lie(void: EndedRound, table: Table, bets: OpenBets) -> bool:
    """Whether the felt may hold that round's bets, and holds nothing else."""
    if table.bets_by_hand:
        return not table.round.entered
    old = {(seat.seat, bet): amount for seat in void.deal.seats for bet, amount in seat.bets.items()}
    return bool(bets.stacks) and all(old.get(stack.spot) == stack.amount for stack in bets.stacks)


def _deciding(table: Table, bets: OpenBets) -> NextStep:
    sizes = listing((f"{times}x" for times in (table.street.multiples if table.street else ())), "or")
    fields = {"bet": label_of(table.rules, table.game.play), "sizes": sizes}
    last, cue = table.last_street, "" if table.round.just_entered else card_moves(table)
    choice = say("{bet} {sizes}, or fold.", **fields) if last else say("{bet} {sizes}, or check.", **fields)
    if not cue:
        details = [choice] if table.open_spots else []
    else:
        details = [
            say("Players decide: {choice}", choice=choice) if table.open_spots else say("Every seat has bet.")
        ]
    if table.bets_by_hand and table.open_spots:
        details.append(say("Tap the bet under each seat that makes one."))
    if folds := bets.folds:
        label = say_counted(
            "Seat {seats} folds: showdown", "Seats {seats} fold: showdown", len(folds), seats=listing(folds)
        )
    else:
        label = (
            say("Next: showdown")
            if last
            else say("Next: {cards}", cards=board_cards(table, table.round.stage + 1))
        )
    cue = cue or (say("Players decide") if table.open_spots else say("Every seat has bet"))
    prompt = api.Prompt(cue=cue, details=tuple(details))
    return _open_step(table, bets, NextStep(prompt, action(c.Tap, label=label, folds=list(folds))))


def _open_step(table: Table, bets: OpenBets, step: NextStep) -> NextStep:
    """Problems show at their seats as they arise, and take over the cue once they have held a tap."""
    held = {problem.kind for problem in table.round.held_for}
    problems = [problem for problem in bets.problems if held and (problem.seat or problem.kind in held)]
    if any(problem.kind == "unread" for problem in bets.problems):
        step = step._replace(secondary=step.secondary + offered(table, c.BetsByHand))
    if problems and problems[0].kind == "chip_in_doubt":
        return _question(table, bets, problems[0], step)
    if problems:
        seats = sorted({problem.seat for problem in problems if problem.seat})
        details = (at_seat(problem.seat, problem_text(problem, table.rules)) for problem in problems)
        cue = say("Check {seats}", seats=seats_name(seats)) if seats else say("Wait for a bet")
        return step._replace(prompt=_attention(cue, *details))
    if "unseen_fold" in held and bets.folds:
        cue = say("Check the fold at {seats}", seats=seats_name(bets.folds))
        return step._replace(prompt=_attention(cue, say("If a bet is there, tap the seat. Otherwise go on.")))
    return step


def _question(table: Table, bets: OpenBets, doubt: Problem, step: NextStep) -> NextStep:
    """The plain tap stays on offer, for a client that knows no other way on."""
    label, amounts = label_of(table.rules, doubt.bet or ""), dict.fromkeys((*doubt.right, doubt.amount))

    def answer(amount: int) -> api.Action:
        folds = [seat for seat in bets.folds if seat != doubt.seat]
        folds += [doubt.seat] if doubt.seat and table.last_street and not amount else []
        text = say("{bet} is {amount}", bet=label, amount=money(amount))
        text = text if amount else say("No {bet}", bet=label)
        return action(c.Tap, key=f"answer:{amount}", label=text, folds=folds, answer=amount)

    cue = say(
        "Seat {seat}: is the {bet} {amount}?", seat=doubt.seat, bet=label, amount=money(next(iter(amounts)))
    )
    other = say("Look at the spot. For any other amount, tap the seat.")
    more = [say("Another question follows.")] if len(unasked(table)) > 1 else []
    prompt = _attention(cue, f"{problem_text(doubt, table.rules)}.", " ".join((other, *more)))
    return NextStep(prompt, step.primary, tuple(map(answer, amounts)))


def _closing(table: Table, bets: OpenBets) -> NextStep:
    return NextStep(api.Prompt(cue=say("No more bets"), details=(say("Reading the chips."),), tone="busy"))


def _dealing(table: Table, bets: OpenBets) -> NextStep:
    stage, holder = table.round.stage, holder_name(table.plan[len(table.round.drawn)].place)
    in_packets = table.settings.in_packets
    detail = (
        say("Next packet: {holder}.", holder=holder)
        if in_packets
        else say("Next card: {holder}.", holder=holder)
    )
    cue = say("Deal") if stage == 1 else say("Deal the {cards}", cards=board_cards(table, stage))
    return NextStep(api.Prompt(cue=cue, details=(detail,)))


def _doubt(table: Table, bets: OpenBets) -> NextStep:
    # Asked by count alone, since good cards may have followed the failed read.
    def out(count: int) -> str:
        return say_counted("{count} card is out", "{count} cards are out", count)

    drawn, source = len(table.round.drawn), table.settings.card_source
    answers = (
        action(c.AnswerDoubt, key="card", label=out(drawn), was_card=True),
        action(
            c.AnswerDoubt, key="none", label="" if table.round.doubts[1:] else out(drawn - 1), was_card=False
        ),
    )
    advice = say("Count burnt cards too.")
    if source == "scanner":
        advice = say("Scan a card again only before you answer. Count burnt cards too.")
    cause = about_device(N_("The {device} could not make sense of a read."), source)
    return NextStep(_attention(say("Count the cards that are out"), cause, advice), None, answers)


def _entering(table: Table, bets: OpenBets) -> NextStep:
    place = table.places_to_enter[0]
    if can_count_the_stub(table):
        return _counting(table, bets)
    if place in table.round.typed:
        cue = say("Enter the right card")
    elif table.showdown and seat_at(place):
        cue = say("Turn each seat's cards, then settle it")
    else:
        cue = card_moves(table) or say("Enter the cards")
    detail = say("Enter: {place}.", place=place_name(place, table.game.layout))
    return _while_paying(table, NextStep(api.Prompt(cue=cue, details=(detail,))))


def _counting(table: Table, bets: OpenBets) -> NextStep:
    cue = say("Count the stub") if table.round.just_entered else say("Turn the house's cards, count the stub")
    return NextStep(api.Prompt(cue=cue, details=(say(_HOW_TO_COUNT),)), _count())


def _count(label: str = "", explanation: str = "") -> api.Action:
    number = api.Input(kind="number", label=say("Cards in the stub"), path=("cards",))
    return action(c.CountStub, number, label=label, explanation=explanation)


def _paying(table: Table, bets: OpenBets) -> NextStep:
    round_ = table.round
    begun = (round_.confirmed, round_.checks, round_.signed, round_.typed, round_.stub_counted)
    cue = ("" if any(begun) else card_moves(table)) or say("Pay and take")
    prompt = api.Prompt(cue=cue, details=(house_text(round_.result),) if round_.result else ())
    onward = (
        _count(say("Count the deck"), say(_HOW_TO_COUNT)) if table.deck_count_is_due else confirm_seat(table)
    )
    return _while_paying(table, NextStep(prompt, onward, offered(table, c.DeferWins)))


def _while_paying(table: Table, step: NextStep) -> NextStep:
    """A jackpot, or a payout that waits for its signature or is wrong, takes over the cue."""
    held = [seat for seat in table.unconfirmed if holds_round(table, seat)]
    wrong = [at_seat(seat, check_text(table.round.checks[seat], table.rules)) for seat in held]
    step = step._replace(secondary=(*map(override_payout, held), *step.secondary))
    large = large_payouts(table, unconfirmed_seats(table))
    if table.jackpot_seats:
        prompt = win_prompt(table)
        if prompt.tone == "stop" or not (large or held):
            return step._replace(prompt=prompt.model_copy(update={"details": (*prompt.details, *wrong)}))
    if large:
        role = table.settings.controls.signer_of(max(payout.weight for payout in large)) or "supervisor"
        seats = [payout.seat for payout in large]
        details = [say("A {role} signs for {seats} first.", role=role_name(role), seats=seats_name(seats))]
        if any(seat not in seats and seat not in table.round.confirmed for seat in table.round.seats):
            details.append(say("Other seats can be settled."))
        stop = api.Prompt(cue=say("Do not pay: call the supervisor"), details=(*details, *wrong), tone="stop")
        return step._replace(prompt=stop)
    if held:
        return step._replace(
            prompt=_attention(say("Mend the payout at {seats}", seats=seats_name(held)), *wrong)
        )
    return step


def _stopped(table: Table, bets: OpenBets) -> NextStep:
    first, *others = ways_on(table)
    details = (say("Leave the cards and chips as they lie, and call the supervisor."),)
    cue = trouble_text(table.round.trouble or "several")
    return NextStep(api.Prompt(cue=cue, details=details, tone="stop"), first, tuple(others))


_STEPS: dict[Phase, Callable[[Table, OpenBets], NextStep]] = {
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
