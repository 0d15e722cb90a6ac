"""Every move of a meter but for the stakes, with its reason and its signer. Newest first."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from sqlite_utils import Database

from dealer_assist.audit.listing import WHEN, Facts, facts_of, row_of
from dealer_assist.audit.meter_days import meters_within
from dealer_assist.audit.prize_slips import signature_at_table
from dealer_assist.audit.report_model import Contents, Row, Scope, columns
from dealer_assist.audit.story import story_of
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Entry, entries_about
from dealer_assist.journal.epochs import records_so_far
from dealer_assist.journal.reading import event_in
from dealer_assist.journal.search.sparse_entries import METERS, sparse_entries
from dealer_assist.table.format import events as e
from dealer_assist.wording.formats import money, sentence, written_percent
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.reasons import reason_text

_COLUMNS = WHEN + columns(
    round=(N_("Round"), "count"),
    meter=(N_("Meter"), "text"),
    kind=(N_("Kind"), "text"),
    amount=(N_("Amount"), "amount"),
    reserve=(N_("Reserve"), "amount"),
    currency=(N_("Currency"), "text"),
    detail=(N_("Reason"), "text"),
    signer=(N_("Signed by"), "text"),
)


def meter_moves(db: Database, scope: Scope) -> Contents:
    return Contents(_COLUMNS, _moves(db, scope))


def _moves(db: Database, scope: Scope) -> Iterator[Row]:
    currencies = {(keeper, terms.id): terms.currency for keeper, terms in meters_within(db, scope)}
    for entry in sparse_entries(db, METERS, scope.stretch()._replace(table=None)) if currencies else ():
        move = event_in(entry)
        if not (
            isinstance(move, e.MeterMoved) and (currency := currencies.get((entry.table_id, move.meter)))
        ):
            continue
        facts = facts_of(entry) | move.model_dump(include={"meter", "amount"})
        facts |= {"table": move.table or entry.table_id, "round": move.round, "kind": move.reason}
        facts |= {"reserve": move.reserve, "currency": currency, "detail": _reason(move)}
        if move.reason == "adjustment":
            facts["signer"] = entry.approver or entry.author
        elif move.claim:
            with suppress(StorageError):  # A round's damage must not hide what the keeper booked.
                facts |= _of_claim(db, facts["table"], move)
        yield row_of(facts, _COLUMNS)


def _reason(move: e.MeterMoved) -> str:
    match move.reason:
        case "seed":
            return say("The meter was opened")
        case "reseed" if move.amount < 0:
            return say("Undone with its prize")
        case "reseed":
            return say("{amount} from the house", amount=money(move.amount + move.reserve))
        case "prize":
            return say("Won at {amount}", amount=money(move.stood_at))
    return move.note


def _of_claim(db: Database, table: str, move: e.MeterMoved) -> Facts:
    """From the round's entries, which can reach a floor later than its claim."""
    goes_back = move.reason == "returned" or (move.reason == "reseed" and move.amount < 0)
    entries = entries_about(db, table, move.round)
    claims = ((each, event_in(each)) for each in entries if each.kind == e.MeterClaimed.KIND)
    for entry, claim in claims:
        if isinstance(claim, e.MeterClaimed) and move.claim == (claim.replaces if goes_back else claim.id):
            ended = records_so_far(db, entry)
            facts: Facts = {"epoch": [*ended, entry][0].epoch}
            if move.reason == "reseed":
                return facts
            cause, signer = _cause(entries, entry), entry.approver or entry.author
            if goes_back:
                return facts | {"detail": cause or say("A card was typed again"), "signer": signer}
            won = say(
                "{shares}, on a meter of {amount}",
                shares=shares_text(claim.shares),
                amount=money(move.stood_at),
            )
            if ended:
                return facts | {"detail": f"{won}. {cause}", "signer": signer}
            return facts | {"detail": won, "signer": _signer_at_table(db, entry, claim)}
    return {}


def shares_text(shares: Mapping[int, object]) -> str:
    return sentence(
        ", ".join(
            say("seat {seat} wins {share}", seat=seat, share=written_percent(share))
            for seat, share in shares.items()
        )
    )


def _cause(entries: list[Entry], claim: Entry) -> str:
    """The void or the correction of the same command."""
    for entry in entries:
        if (entry.epoch, entry.at_ms, entry.request) == (claim.epoch, claim.at_ms, claim.request):
            match event_in(entry):
                case e.RoundEnded(record=record) if record.status == "void" and entry > claim:
                    return say("Round void: {reason}", reason=reason_text(record.reason))
                case e.RoundCorrected(record=record, corrects=True) if entry > claim:
                    return say("Round corrected: {reason}", reason=reason_text(record.reason))
                case e.CardsCorrected(reason=reason) | e.BetsCorrected(reason=reason):
                    return say("Corrected: {reason}", reason=reason_text(reason))
    return ""


def _signer_at_table(db: Database, entry: Entry, claim: e.MeterClaimed) -> str | None:
    """None for a round that is in play, and for a claim that did not last until its end."""
    story = story_of(db, entry.table_id, claim.round, entry.epoch)
    if story is None or story.revisions[0].claim != claim.id:
        return None
    signatures = filter(None, (signature_at_table(story, seat) for seat in claim.shares))
    return next((step.approver or step.author for step in signatures), None)
