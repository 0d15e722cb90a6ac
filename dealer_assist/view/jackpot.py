"""What the dealer is told about a bet with a meter: collect it, give it back, and see a win through."""

from collections.abc import Iterator

from dealer_assist import api
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.round.paying import large_payouts, unconfirmed_seats
from dealer_assist.table.state import Table
from dealer_assist.wording.formats import listing, money, seats_name
from dealer_assist.wording.games import label_of
from dealer_assist.wording.language import say


def collecting_first(table: Table, prompt: api.Prompt) -> api.Prompt:
    """From "no more bets" until the hands are out."""
    round_, bet = table.round, table.game.meter_bet
    if not (bet and round_.stage == 1 and round_.drawn_at_reopening is None and prompt.tone == "normal"):
        return prompt
    dealing = not round_.cards if table.cards_by_hand else table.phase == "dealing"
    if not (dealing and (seats := [seat for seat in round_.seats if bet.name in round_.bets(seat)])):
        return prompt
    label = label_of(table.rules, bet.name)
    which = say("{bet} bets go into the tray: {seats}.", bet=label, seats=seats_name(seats))
    cue = prompt.cue if round_.drawn else say("Collect the {bet} bets. {deal}", bet=label, deal=prompt.cue)
    return api.Prompt(cue=cue, details=(which, *prompt.details))


def put_back(table: Table) -> Iterator[str]:
    """Betting that was reopened counts the spots afresh."""
    if (bet := table.game.meter_bet) and "corrected" in table.round.flags:
        yield say("Put any collected {bet} bet back on its spot.", bet=label_of(table.rules, bet.name))


def from_the_tray(void: EndedRound, table: Table) -> Iterator[str]:
    if (bet := table.game.meter_bet) and void.to_return:
        by_stake: dict[int, list[int]] = {}
        for seat, stake in sorted(void.to_return.items()):
            by_stake.setdefault(stake, []).append(seat)
        each = (say("{amount} to {seats}", amount=money(n), seats=seats_name(s)) for n, s in by_stake.items())
        label = label_of(table.rules, bet.name)
        yield say("{bet} bets go back from the tray: {stakes}.", bet=label, stakes=listing(each))


def win_prompt(table: Table) -> api.Prompt:
    seats, round_ = table.jackpot_seats, table.round
    named = {
        "seats": seats_name(seats),
        "bet": label_of(table.rules, bet.name) if (bet := table.game.meter_bet) else "",
    }
    if not round_.result:
        cue, step = say("{bet} at {seats}: leave the cards out", **named), say("Enter the remaining cards.")
    elif not round_.stub_counted:
        cue, step = (
            say("{bet} at {seats}: count the deck", **named),
            say("Leave the cards out. Call a manager."),
        )
    elif all(_is_signed(table, seat) for seat in seats):
        cue = say("{bet} is signed: settle {seats}", **named)
        return api.Prompt(
            cue=cue, details=(say("The cage pays the prize, from the pit's slip."),), tone="attention"
        )
    else:
        cue, step = say("{bet} at {seats}: a manager signs", **named), say("Leave the cards out until then.")
    large = large_payouts(table, unconfirmed_seats(table))
    others = set(round_.seats) - {*round_.confirmed, *(payout.seat for payout in large)}
    return api.Prompt(
        cue=cue, details=(step, *[say("Other seats can be settled.")] * bool(others)), tone="stop"
    )


def _is_signed(table: Table, seat: int) -> bool:
    return not large_payouts(table, unconfirmed_seats(table, seat))


def at_the_cage(record: EndedRound) -> Iterator[str]:
    for seat, amount in record.prizes.items():
        if amount is None:
            yield say("Seat {seat}: the floor has yet to give the prize. The cage pays it.", seat=seat)
        else:
            yield say(
                "Seat {seat}: the cage pays {amount}, from the pit's slip.", seat=seat, amount=money(amount)
            )
