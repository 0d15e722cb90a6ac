"""The JSON API's answers, written out in the worker so that the service only passes them on."""

from pathlib import Path

from dealer_assist.analysis.theory import TheoryMissing
from dealer_assist.audit import reports
from dealer_assist.audit.plain_rows import PlainRow, RowKind, RowPage, rows_after, start_at
from dealer_assist.audit.prize_slips import slips_of
from dealer_assist.audit.report_model import ReportName, Scope
from dealer_assist.audit.story import Story, settle_again
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search import rounds as search
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.pit.pages.rounds import ended_story, review_of
from dealer_assist.pit.queries import Unanswered
from dealer_assist.wording.language import say


def choices(journal: Path) -> str:
    with open_for_reading(journal) as db:
        return search.choices(db).model_dump_json()


def rounds(journal: Path, wanted: RoundFilter, before: str | None, limit: int) -> str:
    with open_for_reading(journal) as db:
        return search.find_rounds(db, wanted, before, limit).model_dump_json()


def report(journal: Path, name: ReportName, scope: Scope, sort: str, warning: str) -> str:
    with open_for_reading(journal) as db:
        db.execute("BEGIN")  # So that the totals are those of the rows, while the tables deal on.
        made = reports.report(db, name, scope, sort=sort)
        return made.model_copy(update={"warning": warning}).model_dump_json()


def story(journal: Path, table_id: str, number: int, epoch: int | None) -> str:
    return _story(journal, table_id, number, epoch).model_dump_json()


def settlement(journal: Path, table_id: str, number: int, epoch: int | None) -> str:
    return settle_again(_story(journal, table_id, number, epoch)).model_dump_json()


def prize_slips(journal: Path, table_id: str, number: int, epoch: int | None) -> str:
    slips = slips_of(_story(journal, table_id, number, epoch))
    return f"[{','.join(slip.model_dump_json() for slip in slips)}]"


def decisions(journal: Path, table_id: str, number: int, epoch: int | None) -> str:
    return review_of(_story(journal, table_id, number, epoch)).model_dump_json()


def _story(journal: Path, table_id: str, number: int, epoch: int | None) -> Story:
    with open_for_reading(journal) as db:
        return ended_story(db, table_id, number, epoch)


def rows(journal: Path, cursor: str, kinds: tuple[RowKind, ...], limit: int) -> str:
    with open_for_reading(journal) as db:
        db.execute("BEGIN")
        start, found, more = start_at(db, cursor), list[PlainRow](), False
        try:
            for group in rows_after(db, start, kinds):
                if more := len(found) >= limit:
                    break
                found += group
        except TheoryMissing as missing:
            raise Unanswered(say("{missing} Try again in a minute.", missing=missing)) from None
    last = str(found[-1]["cursor"]) if found else "" if start.anew else cursor
    return RowPage(rows=tuple(found), cursor=last, more=more, anew=start.anew).model_dump_json()
