"""Each meter from its opening to its closing, by gaming day. Every figure is a sum of its keeper's moves."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.audit.report_model import Cell, Contents, Row, Scope, columns
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.entries import table_ids
from dealer_assist.journal.search.contexts import configurations
from dealer_assist.journal.search.meters import (
    RESTORED,
    KeptMeter,
    Level,
    kept_meters,
    level_before,
    moves_by_day,
)
from dealer_assist.table.format.meters import MeterTerms
from dealer_assist.table.meter.terms import meter_terms
from dealer_assist.wording.language import N_, say

# What lies between an opening and a closing. What leaves is negative, so that they add up.
LINES = {
    "stakes": N_("From stakes"),
    "seed": N_("Seed"),
    "from_house": N_("Reseed from the house"),
    "from_reserve": N_("Reseed from the reserve"),
    "adjustment": N_("Adjustments"),
    "prize": N_("Prizes"),
    "returned": N_("Prizes returned"),
    RESTORED: N_("Forgotten in a restore"),
}
_OF_THE_RESERVE = {
    "stakes": N_("Reserve, from stakes"),
    "from_reserve": N_("Reserve, to reseeds"),
    "adjustment": N_("Reserve, adjustments"),
    RESTORED: N_("Reserve, forgotten"),
}
_FIGURES = (
    *columns(opening=(N_("Opening"), "amount")),
    *columns(**{line: (label, "amount") for line, label in LINES.items()}),
    *columns(closing=(N_("Closing"), "amount"), reserve_opening=(N_("Reserve, opening"), "amount")),
    *columns(**{f"reserve_{line}": (label, "amount") for line, label in _OF_THE_RESERVE.items()}),
    *columns(reserve_closing=(N_("Reserve, closing"), "amount"), liability=(N_("Liability"), "amount")),
)
_COLUMNS = (
    *columns(day=(N_("Gaming day"), "text"), meter=(N_("Meter"), "text"), table=(N_("Kept by"), "text")),
    *columns(currency=(N_("Currency"), "text")),
    *_FIGURES,
)
_NOTE = N_(
    "A row adds up from its opening to its closing. The liability is the meter and its "
    "reserve together. Stakes are net of voids and corrections. A day on which a meter did "
    "not move has no row."
)


class Account(NamedTuple):
    """Of one meter, over a day or a period."""

    opening: Level
    lines: Mapping[str, Level]

    @property
    def closing(self) -> Level:
        return _sum([self.opening, *self.lines.values()])


class Book(NamedTuple):
    meter: KeptMeter
    opening: Level
    days: Mapping[str, Account]

    @property
    def whole(self) -> Account:
        days = self.days.values()
        return Account(self.opening, {line: _sum(day.lines[line] for day in days) for line in LINES})


def meter_days(db: Database, scope: Scope) -> Contents:
    rows, totals = [], defaultdict[str, Counter[str]](Counter)
    for book in books(db, scope):
        keeper, terms = book.meter
        named: dict[str, Cell] = {"meter": terms.id, "table": keeper, "currency": terms.currency}
        # One that lay still is owed all the same.
        days = book.days or {str(scope.last_day or scope.first_day): book.whole}
        rows += [Row(cells={"day": day, **named, **_figures(account)}) for day, account in days.items()]
        totals[terms.currency].update(_figures(book.whole))
    total_rows = [Row(cells={"currency": currency, **sums}) for currency, sums in totals.items()]
    return Contents(_COLUMNS, rows, total_rows, note=" ".join(filter(None, (kept_elsewhere(db), say(_NOTE)))))


def books(db: Database, scope: Scope) -> Iterator[Book]:
    """Of the meters that had been opened by the period's end."""
    stretch = scope.stretch()
    for meter in meters_within(db, scope):
        key = meter.keeper, meter.terms.id
        level = opening = level_before(db, *key, stretch.first_day)
        days = {}
        for day, moves in moves_by_day(db, *key, stretch.first_day, stretch.last_day).items():
            days[day] = Account(level, _lines(moves))
            level = days[day].closing
        if (days or any(opening)) and stretch.first_day <= stretch.last_day:
            yield Book(meter, opening, days)


def meters_within(db: Database, scope: Scope) -> list[KeptMeter]:
    """With a table, those that it keeps or has played for. A shared one counts in full."""
    meters = kept_meters(db)
    if scope.table is None or not meters:
        return meters
    shared = {terms.id for terms in _played_for(db, scope.table) if terms.shared}
    return [each for each in meters if each.keeper == scope.table or each.terms.id in shared]


def kept_elsewhere(db: Database) -> str:
    """For the journal of a table that plays for a floor's meter."""
    tables = list(table_ids(db))
    if DESK in tables or not any(terms.shared for table in tables for terms in _played_for(db, table)):
        return ""
    return say(
        "The floor keeps this table's shared meter. See its report, and adjust it, on the floor's console."
    )


def _played_for(db: Database, table: str) -> Iterator[MeterTerms]:
    for _, configured in configurations(db, table):
        settings = configured.settings.live()
        if terms := meter_terms(configured.rules.live(), settings.currency, settings.shared_meter):
            yield terms


def _lines(moves: Mapping[str, Level]) -> dict[str, Level]:
    """What a reseed does not take from the reserve, the house gives."""
    reseed = moves.get("reseed", Level())
    sources = {"from_house": Level(reseed.liability), "from_reserve": Level(-reseed.reserve, reseed.reserve)}
    return {line: moves.get(line, Level()) for line in LINES} | sources


def _figures(account: Account) -> dict[str, int]:
    levels = {"opening": account.opening, **account.lines, "closing": account.closing}
    figures = {line: level.amount for line, level in levels.items()} | {
        "liability": account.closing.liability
    }
    figures |= {f"reserve_{line}": level.reserve for line, level in levels.items()}
    return {column.key: figures[column.key] for column in _FIGURES}


def _sum(levels: Iterable[Level]) -> Level:
    return Level(*map(sum, zip(*levels, strict=True)))
