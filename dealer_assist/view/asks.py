"""Requests to the pit, and the news: how they ended, and what was just booked."""

from collections.abc import Iterator
from datetime import date

from dealer_assist import api
from dealer_assist.table import commands as c
from dealer_assist.table.format.events import ApprovalAsked
from dealer_assist.table.format.people import Person
from dealer_assist.table.state import Table
from dealer_assist.view.inputs import action
from dealer_assist.wording.books import paper_news
from dealer_assist.wording.language import say
from dealer_assist.wording.terms import answer_text, ask_text, ask_title, terms_lines


def ask_view(ask: ApprovalAsked, table: Table, viewer: Person | None) -> api.AskView:
    actions = []
    if viewer and viewer.id == ask.author.id:
        actions.append(action(c.WithdrawAsk, key=ask.id, ask=ask.id))
    if viewer and table.is_dealt_by(viewer) and ask.command["type"] != "take_table":
        label = say("Sign here")
        actions.append(
            api.Action(id=f"sign:{ask.id}", label=label, command=ask.command, approver=ask.approver)
        )
    lines = terms_lines(ask.terms, table.rules) if ask.terms else ()
    return api.AskView(
        id=ask.id,
        author=ask.author.name,
        author_id=ask.author.id,
        approver=ask.approver,
        text=ask_text(ask, table.rules),
        title=ask_title(ask),
        terms=tuple(api.Line(**line._asdict()) for line in lines),
        seen=ask.terms.digest if ask.terms else "",
        actions=tuple(actions),
    )


def news(table: Table, today: date | None) -> Iterator[api.News]:
    """A refusal or a lapse stays through the next round too, so that a busy dealer cannot miss it."""
    for ending in reversed(table.endings):
        ask, answer = ending.ask, ending.answer
        if answer.outcome in ("refused", "lapsed") or ending.round == table.round.number:
            text = say(
                "{answer}. {request}", answer=answer_text(answer, ask.author.name), request=ask_title(ask)
            )
            yield api.News(kind=answer.outcome, text=text, ask=ask.id)
    if table.last_paper:
        yield api.News(kind="booked", text=paper_news(table.last_paper))
    if today and today < table.day:
        text = say("Play is booked to {day}, but the clock says {today}.", day=table.day, today=today)
        yield api.News(kind="clock", text=text)
