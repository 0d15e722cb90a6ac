"""The life of a request to the pit. It belongs to its author, its shift and its situation."""

from dealer_assist.table.apply import MAX_OPEN_ASKS
from dealer_assist.table.commands import BuyIn, Command, CorrectRound, GiveRounds, MoveChips, TakeTable
from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.people import Approver, Person
from dealer_assist.table.proposal import Proposal, propose
from dealer_assist.table.refusals import Forbidden, Refusal, require
from dealer_assist.table.rows import parse_command, row_of
from dealer_assist.table.state import Table

COUNT_KEEPS_MS = 30 * 60_000


def asks_for(table: Table, proposal: Proposal) -> list[e.ApprovalAsked]:
    """Those that would do the same."""
    gist = _gist(proposal.command, proposal.author)
    return [ask for ask in table.asks.values() if _gist(_command_in(ask), ask.author) == gist]


def _gist(command: Command | None, author: Person) -> object:
    if isinstance(command, MoveChips):  # However the names are spelt.
        return command.type, {chip: chips for chip, chips in command.count.items() if chips}
    return author.id if isinstance(command, TakeTable) else command


def ask_the_pit(decision: Decision, proposal: Proposal, signer: Approver) -> None:
    table = decision.table
    require(not asks_for(table, proposal), "already_asked")
    require(len(table.asks) < MAX_OPEN_ASKS, "too_many_asks")
    decision.emit(
        e.ApprovalAsked(
            id=table.last_id + 1,
            author=proposal.author,
            command=proposal.command.model_dump(mode="json"),
            approver=signer,
            terms=proposal.terms,
            at_ms=decision.at_ms,
            epoch=decision.context.epoch,
        )
    )


def review_asks(decision: Decision, before: Table) -> None:
    """After every decision: each request lapses, or says what it would do now."""
    for ask in decision.table.asks.values():
        now = standing_of(ask, decision, before)
        if not isinstance(now, Proposal):
            decision.emit(e.ApprovalAnswered(id=ask.id, approved=False, lapse=now))
        elif (now.terms, now.signer) != (ask.terms, ask.approver):
            anew = {"terms": now.terms, "approver": now.signer, "again": True, "lapses": False}
            decision.emit(ask.model_copy(update=anew | {"epoch": decision.context.epoch}))


def standing_of(ask: e.ApprovalAsked, decision: Decision, before: Table) -> Proposal | e.Lapse:
    table, command = decision.table, _command_in(ask)
    if command is None:
        return "moot"
    bound_to = row_of(command).bound_to
    # The registry itself is written only after the decision.
    changes = (each for each in decision.events if isinstance(each, e.RegistryChanged))
    accounts = [account for each in changes for account in each.accounts if account.id == ask.author.id]
    if decision.context.is_disabled(ask.author.id) or not all(account.active for account in accounts):
        return "disabled"
    if any(account.role != ask.author.role for account in accounts):
        return "role"
    if ask.epoch not in (0, decision.context.epoch):  # The entries that were lost may have answered it.
        return "restored"
    if before.is_dealt_by(ask.author) and not table.is_dealt_by(ask.author):
        return "relief"
    if _shift(before) != _shift(table):
        return "shift"
    if bound_to == "step" and _step(before) != _step(table):
        return "moved_on"
    if bound_to == "count" and (before.tray != table.tray or table.round.begun):
        return "tray_moved"
    if bound_to == "count" and abs(decision.at_ms - ask.at_ms) > COUNT_KEEPS_MS:
        return "expired"
    revisions = (each for each in decision.events if isinstance(each, e.RoundCorrected))
    revised = (each.record.number for each in revisions if not each.for_rating)
    if isinstance(command, CorrectRound) and command.round in revised:
        return "revised"
    if isinstance(command, BuyIn | GiveRounds) and _has_lost_its_player(command.seat or 0, before, table):
        return "moot"
    try:
        proposal = propose(decision, command, ask.author)
    except Refusal as refusal:
        return "relief" if isinstance(refusal, Forbidden) else "moot"
    return proposal if proposal.signer else "moot"


def _command_in(ask: e.ApprovalAsked) -> Command | None:
    """None if this release would not take it."""
    try:
        return parse_command(ask.command)
    except ValueError:
        return None


def _has_lost_its_player(seat: int, before: Table, table: Table) -> bool:
    """A command names only the seat, so it would count for whoever sits there by then."""
    old, new = before.sittings.get(seat), table.sittings.get(seat)
    return bool(old and not (new and new.rated == old.rated))


def _shift(table: Table) -> tuple[int, bool]:
    return table.shift, table.tray is None


def _step(table: Table) -> tuple[int, int]:
    return table.round.number, table.round.stage
