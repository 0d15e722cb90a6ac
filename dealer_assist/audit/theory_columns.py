"""The theoretical win and its band, beside a report's actual win."""

from sqlite_utils import Database

from dealer_assist.analysis.theory import Theory, theoretical_win
from dealer_assist.audit.report_model import Contents, columns
from dealer_assist.journal.search.filters import RoundFilter, matching
from dealer_assist.journal.search.tables import CAP

_COLUMNS = columns(
    theoretical=("Theoretical win", "amount"), low=("95% low", "amount"), high=("95% high", "amount")
)


def with_theory(db: Database, contents: Contents) -> Contents:
    """Bands do not add up, so a total has its own, unless it is that of a single row."""
    found: dict[tuple[tuple[int, ...], str | None], Theory] = {}
    for row in (*contents.rows, *contents.totals):
        figures: tuple[int | None, ...] = (None,) * len(_COLUMNS)
        if row.rounds and row.rounds.bet != CAP:
            # A round in which every seat folded has no Play bet, but counts towards that bet's theory.
            key = _round_ids(db, row.rounds.model_copy(update={"bet": None})), row.rounds.bet
            theory = found[key] = found.get(key) or theoretical_win(db, *key)
            figures = theory.win, theory.low, theory.high
        row.cells.update(zip((column.key for column in _COLUMNS), figures, strict=True))
    place = [column.key for column in contents.columns].index("win") + 1
    return contents._replace(
        columns=(*contents.columns[:place], *_COLUMNS, *contents.columns[place:]),
        note=" ".join(dict.fromkeys(theory.note for theory in found.values())),
        pending=any(theory.status == "computing" for theory in found.values()),
    )


def _round_ids(db: Database, wanted: RoundFilter) -> tuple[int, ...]:
    source, condition, parameters = matching(db, wanted)
    return tuple(id_ for (id_,) in db.execute(f"SELECT r.id FROM {source} WHERE {condition}", parameters))
