"""Requests to the pit, and the news: how they ended, and what was just booked."""

from collections.abc import Iterator
from datetime import date

from dealer_assist import api
from dealer_assist.table import commands as c
from dealer_assist.table.format.events import ApprovalAsked
from dealer_assist.table.format.people import Person
from dealer_assist.table.round.dealer_bets import dealer_nets
from dealer_assist.table.round.paying import unconfirmed_seats
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action
from dealer_assist.wording.books import paper_news
from dealer_assist.wording.formats import day_name, listing, money
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.terms import answer_text, ask_lines, ask_text, ask_title

_DEALERS_ORDERS = {
    1: N_("seat {seat} wins {amount}"),
    0: N_("seat {seat} pushes"),
    -1: N_("seat {seat} loses {amount}"),
}


def ask_view(ask: ApprovalAsked, table: Table, viewer: Person | None) -> api.AskView:
    actions = []
    if viewer and viewer.id == ask.author.id:
        actions.append(action(c.WithdrawAsk, key=ask.id, ask=ask.id))
    if viewer and table.is_dealt_by(viewer) and ask.command["type"] != "take_table":
        label = say("Sign here")
        actions.append(
            api.Action(
                id=f"sign:{ask.id}",
                label=label,
                command=ask.command,
                approver=ask.approver,
                explanation=ask_title(ask),
            )
        )
    seat = ask.command["seat"] if ask.command["type"] == "sign_payout" else None
    return api.AskView(
        id=ask.id,
        author=ask.author.name,
        author_id=ask.author.id,
        barred=(*(ask.terms.dealt_by if ask.terms else ()), *([table.dealer.id] if table.dealer else [])),
        approver=ask.approver,
        text=ask_text(ask, table.rules),
        title=ask_title(ask),
        terms=tuple(api.Line(**line._asdict()) for line in ask_lines(ask, table.rules)),
        seen=ask.terms.digest if ask.terms else "",
        actions=tuple(actions),
        at_ms=ask.at_ms or None,
        pays_seat=seat,
        pays_too=tuple(payout.seat for payout in ask.terms.payouts[1:]) if seat and ask.terms else (),
    )


def news(table: Table, today: date | None) -> Iterator[api.News]:
    """A refusal or a lapse stays through the next round too, so that a busy dealer cannot miss it."""
    if table.is_paying and (orders := _dealers_orders(table)):
        yield api.News(kind="dealer_bets", text=orders)
    for ending in reversed(table.endings):
        ask, answer = ending.ask, ending.answer
        # An approval may be what ended the round.
        fresh = ending.round == table.round.number or not table.round.begun
        if fresh or answer.outcome in ("refused", "lapsed"):
            text = say(
                "{answer}. {request}", answer=answer_text(answer, ask.author.name), request=ask_title(ask)
            )
            yield api.News(kind=answer.outcome, text=text, ask=ask.id, fresh=fresh)
    if table.last_paper:
        yield api.News(kind="booked", text=paper_news(table.last_paper))
    if today and today < table.day:
        text = say(
            "Play is booked to {day}, but the clock says {today}.",
            day=day_name(table.day),
            today=day_name(today),
        )
        yield api.News(kind="clock", text=text)


def _dealers_orders(table: Table) -> str:
    """For every seat, since one tap can confirm them all. A bet at an empty seat is a push."""
    round_ = table.round
    waiting = set(round_.seats) - (round_.shown.nets.keys() if round_.shown else set())
    nets = {stack.seat: 0 for stack in round_.dealer_bets if stack.seat not in waiting}
    nets |= dealer_nets(table, unconfirmed_seats(table))
    orders = (
        say(_DEALERS_ORDERS[(net > 0) - (net < 0)], seat=seat, amount=money(abs(net)))
        for seat, net in nets.items()
    )
    return say("For the dealer: {bets}.", bets=listing(orders)) if nets else ""
