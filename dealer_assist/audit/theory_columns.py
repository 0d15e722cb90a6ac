"""The theoretical win, its band and a verdict, beside a report's actual win."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial

from sqlite_utils import Database

from dealer_assist.analysis.theory import BetTheory, Theory, await_theory, theoretical_win, theory_by_bet
from dealer_assist.audit.report_model import Contents, Row, Scope, columns, inserted
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.search.filters import RoundFilter, matching
from dealer_assist.journal.search.tables import CAP
from dealer_assist.wording.language import N_, say

THEORY_COLUMNS = columns(
    theoretical=(N_("Theoretical win"), "amount", "rounds"),
    low=(N_("95% low"), "amount", "rounds"),
    high=(N_("95% high"), "amount", "rounds"),
    verdict=(N_("Verdict"), "text"),
)
_DAMAGE = (StorageError, sqlite3.DatabaseError, ValueError, LookupError, TypeError)


def with_theory(db: Database, scope: Scope, contents: Contents) -> Contents:
    """For rows that are sums."""
    judged = _judged(db, contents, list(contents.rows))
    return judged._replace(columns=inserted(contents.columns, "win", THEORY_COLUMNS))


def with_theory_by_round(db: Database, scope: Scope, contents: Contents) -> Contents:
    """For rows that are single rounds, which have no band."""
    return _judged(db, contents, [])._replace(
        columns=inserted(contents.columns, "win", THEORY_COLUMNS[:1]),
        rows=_by_round(db, scope, contents.rows),
    )


def wait_for_theory(db: Database, scope: Scope, wait_s: float) -> None:
    """Raises `TheoryMissing` if that was not long enough."""
    with suppress(*_DAMAGE):
        await_theory(db, _round_ids(db, scope.rounds(bet=None)), wait_s)


def _judged(db: Database, contents: Contents, rows: list[Row]) -> Contents:
    """Bands do not add up, so a total has its own, unless it is that of a single row."""
    theory_of = cache(partial(_theory, db))
    notes, pending = [contents.note], False
    for compared in (rows, contents.totals):
        theories = [
            # A round in which every seat folded has no Play bet, but counts towards that bet's theory.
            (row, theory_of(_round_ids(db, row.scope.rounds(bet=None)), row.scope.bet))
            for row in compared
            if row.scope and row.scope.bet != CAP
        ]
        among = sum(theory.low is not None for _, theory in theories)
        for row in compared:
            row.cells.update(dict.fromkeys(column.key for column in THEORY_COLUMNS))
        for row, theory in theories:
            verdict = theory.verdict(int(row.cells["win"] or 0), among)
            row.cells.update(theoretical=theory.win, low=theory.low, high=theory.high, verdict=verdict)
            notes.append(theory.note)
            pending |= theory.status == "computing"
    return contents._replace(note=" ".join(dict.fromkeys(notes)).strip(), pending=pending)


def _theory(db: Database, round_ids: tuple[int, ...], bet: str | None) -> Theory:
    try:
        return theoretical_win(db, round_ids, bet)
    except _DAMAGE:  # The report must still open, to say that the proof has failed.
        return Theory(
            status="failed", note=say("Theoretical win is missing where the journal is damaged: see Proof.")
        )


def _by_round(db: Database, scope: Scope, rows: Iterable[Row]) -> Iterator[Row]:
    """The running sum is rounded, not each round, so that the rows add up to the hundredth."""
    query = """SELECT rules, bet, b.placed, b.wagered FROM rounds r JOIN round_bets b ON round_id = r.id
        WHERE (table_id, number, epoch) = (:table, :number, :epoch)"""
    so_far: dict[object, Fraction] = {}

    @cache
    def theory_under(fingerprint: str) -> BetTheory | None:
        with suppress(*_DAMAGE):
            return theory_by_bet(db, fingerprint, scope.bet)
        return None

    for row in rows:
        stakes = db.execute(query, dict(row.round or ())).fetchall()
        win_on = theory_under(stakes[0][0]) if stakes else lambda *_: Fraction()
        row.cells["theoretical"] = None
        if win_on is not None:
            before = so_far.get(row.cells["currency"], Fraction())
            after = before + sum(win_on(*staked) for _, *staked in stakes)
            so_far[row.cells["currency"]], row.cells["theoretical"] = after, round(after) - round(before)
        yield row


def _round_ids(db: Database, wanted: RoundFilter) -> tuple[int, ...]:
    source, condition, parameters = matching(db, wanted)
    return tuple(id_ for (id_,) in db.execute(f"SELECT r.id FROM {source} WHERE {condition}", parameters))
