"""The reports that add up: by day, shift, table, game, bet and dealer. Currencies are never mixed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime

from sqlite_utils import Database

from dealer_assist.audit.listing import Facts, incidents_in
from dealer_assist.audit.payout_errors import slips
from dealer_assist.audit.report_model import Cell, Column, Contents, Row, Scope, columns, hundredths, inserted
from dealer_assist.core.text import natural
from dealer_assist.journal.search.filters import RoundFilter, matching
from dealer_assist.journal.search.incidents import BUY_IN, BUY_IN_REVERSED, CLOSING
from dealer_assist.journal.search.shifts import shift_hours
from dealer_assist.wording.language import N_, say

_HOUR_MS = 3_600_000
_KEY_COLUMNS = {
    column.key: column
    for column in columns(
        day=(N_("Gaming day"), "text"),
        table=(N_("Table"), "text"),
        shift=(N_("Shift"), "count"),
        game=(N_("Game"), "text"),
        bet=(N_("Bet"), "text"),
        dealer=(N_("Dealer id"), "text"),
        currency=(N_("Currency"), "text"),
    )
}
_HOURS_COLUMNS = columns(
    opened_ms=(N_("Opened"), "time"), closed_ms=(N_("Closed"), "time"), hours=(N_("Hours"), "rate")
)
# A count of rounds has no list behind it: the row's `rounds` and `links` find them.
_ROUND_COLUMNS = columns(
    rounds=(N_("Rounds"), "count"),
    voids=(N_("Void"), "count"),
    wagered=(N_("Wagered"), "amount", "rounds"),
    win=(N_("Win"), "amount", "rounds"),
)
_MONEY_COLUMNS = _ROUND_COLUMNS + columns(
    drop=(N_("Drop"), "amount", "buy-ins"),
    hold=(N_("Hold %"), "percent", "buy-ins"),
    variance=(N_("Tray variance"), "amount", "closings"),
)
_BET_COLUMNS = columns(
    rounds=(N_("Rounds"), "count"),
    placed=(N_("Bets"), "count", "wagers"),
    wagered=(N_("Wagered"), "amount", "wagers"),
    win=(N_("Win"), "amount", "wagers"),
    margin=(N_("Win % of wagered"), "percent", "wagers"),
)
_PACE = columns(pace=(N_("Rounds an hour"), "rate", "rounds"))
ERROR_COLUMNS = columns(
    errors=(N_("Payout errors caught"), "count", "payout-errors"),
    error_value=(N_("Their value"), "amount", "payout-errors"),
    overruled=(N_("Alerts overruled"), "count", "payout-errors"),
)
_DEALER_COLUMNS = (
    *columns(rounds=(N_("Rounds"), "count")),
    *_PACE,
    *ERROR_COLUMNS,
    *columns(
        voids=(N_("Void"), "count"),
        by_hand=(N_("Entered by hand"), "count"),
        corrected=(N_("Corrected"), "count"),
    ),
)
FIGURES = {column.key: column for column in (*_BET_COLUMNS, *_MONEY_COLUMNS, *_DEALER_COLUMNS)}
_FLAG_BEHIND = {
    "voids": "void",
    "errors": "wrong_payout",
    "error_value": "wrong_payout",
    "by_hand": "by_hand",
    "corrected": "corrected",
}
_RATIOS: dict[str, Callable[[Counter[str]], int | None]] = {
    "hold": lambda sums: hundredths(100 * sums["win"], sums["drop"]),
    "margin": lambda sums: hundredths(100 * sums["win"], sums["wagered"]),
    "pace": lambda sums: hundredths(_HOUR_MS * sums["rounds"], sums["took_ms"]),
}


class Sums:
    """Figures within a scope, for each value of the keys and each currency."""

    def __init__(self, db: Database, scope: Scope, *keys: str) -> None:
        self._db, self._scope, self._keys = db, scope, (*keys, "currency")
        self._sums: dict[tuple[Cell, ...], Counter[str]] = defaultdict(Counter)

    def add(self, found: Iterable[Facts], figures: Iterable[str]) -> None:
        for facts in found:
            sums = self._sums[tuple(facts[key] for key in self._keys)]
            sums.update({figure: facts[figure] or 0 for figure in figures})

    def add_rounds(self, **figures: str) -> None:
        source, condition, parameters = matching(self._db, self._scope.rounds())
        figures |= {"rounds": "count(*)", "voids": "sum(r.status = 'void')"}
        self._add_groups(figures, f"{source} WHERE {condition}", parameters)

    def add_bets(self, **figures: str) -> None:
        source, condition, parameters = matching(self._db, self._scope.rounds())
        bets = "CROSS JOIN round_bets b ON b.round_id = r.id" + " AND b.bet = :bet" * bool(self._scope.bet)
        self._add_groups(figures, f"{source} {bets} WHERE {condition}", parameters)

    def add_incidents(self, *kinds: str, **figures: str) -> None:
        self._add_groups(figures, *incidents_in(self._db, self._scope, kinds))

    def contents(self, figures: tuple[Column, ...]) -> Contents:
        by_currency: dict[Cell, Counter[str]] = defaultdict(Counter)
        rows = []
        for values in sorted(self._sums, key=lambda values: [natural(value) for value in values]):
            rows.append(self._row(dict(zip(self._keys, values, strict=True)), figures, self._sums[values]))
            by_currency[values[-1]].update(self._sums[values])
        totals = [self._row({"currency": currency}, figures, sums) for currency, sums in by_currency.items()]
        return Contents((*(_KEY_COLUMNS[key] for key in self._keys), *figures), rows, totals)

    def _add_groups(
        self, figures: dict[str, str], source: str, parameters: dict[str, object] | list[object]
    ) -> None:
        groups = ", ".join("table_id" if key == "table" else key for key in self._keys)
        query = f"SELECT {groups}, {', '.join(figures.values())} FROM {source} GROUP BY {groups}"
        names = (*self._keys, *figures)
        self.add((dict(zip(names, row, strict=True)) for row in self._db.execute(query, parameters)), figures)

    def _row(self, named: Mapping[str, Cell], figures: Iterable[Column], sums: Counter[str]) -> Row:
        cells = {**named} | {
            c.key: _RATIOS[c.key](sums) if c.key in _RATIOS else sums[c.key] for c in figures
        }
        if "variance" in cells and not sums["closings"]:
            cells["variance"] = None  # No tray was counted, which is not a variance of nothing.
        scope = self._scope.narrowed(named)
        rounds = scope.rounds()
        flags = {key: flag for key, flag in _FLAG_BEHIND.items() if key in cells}
        links = {key: rounds.model_copy(update={"flag": (flag,)}) for key, flag in flags.items()}
        return Row(cells=cells, scope=scope, rounds=rounds, links=links)


def money_totals(db: Database, scope: Scope, keys: tuple[str, ...] = ()) -> Contents:
    sums = Sums(db, scope, *keys)
    sums.add_rounds(wagered="sum(r.wagered)", win="sum(r.win)")
    sums.add_incidents(BUY_IN, BUY_IN_REVERSED, drop="sum(amount)")
    sums.add_incidents(CLOSING, variance="sum(amount)", closings="count(*)")
    return sums.contents(_MONEY_COLUMNS)


def shift_totals(db: Database, scope: Scope) -> Contents:
    contents = money_totals(db, scope, ("table", "shift"))
    for row in contents.rows:
        opened_ms, closed_ms = shift_hours(db, str(row.cells["table"]), int(row.cells["shift"] or 0))
        hours = hundredths(max(closed_ms - opened_ms, 0), _HOUR_MS) if opened_ms and closed_ms else None
        row.cells.update(opened_ms=opened_ms, closed_ms=closed_ms, hours=hours)
    return contents._replace(
        columns=inserted(contents.columns, "shift", _HOURS_COLUMNS),
        note=say("The hours are the whole shift's, and the figures those that fall in the period."),
    )


def round_totals(db: Database, scope: Scope) -> Contents:
    sums = Sums(db, scope)
    sums.add_rounds(wagered="sum(r.wagered)", win="sum(r.win)", took_ms="sum(r.took_ms)")
    return sums.contents(_ROUND_COLUMNS + _PACE)


def bet_totals(db: Database, scope: Scope) -> Contents:
    sums = Sums(db, scope, "game", "bet")
    sums.add_bets(rounds="count(*)", placed="sum(placed)", wagered="sum(b.wagered)", win="sum(b.win)")
    contents = sums.contents(_BET_COLUMNS)
    for total in contents.totals:
        total.cells["rounds"] = None  # A round has several bets, so this column does not add up.
    return contents


def dealer_totals(db: Database, scope: Scope) -> Contents:
    sums = Sums(db, scope, "dealer")
    flagged = {flag: f"sum(instr(r.flags, '{flag}') > 0)" for flag in ("by_hand", "corrected")}
    sums.add_rounds(took_ms="sum(r.took_ms)", **flagged)
    sums.add(slips(db, scope), [column.key for column in ERROR_COLUMNS])
    note = say("A wrong payout is one error, however many movements mended it. An overruled alert is none.")
    return sums.contents(_DEALER_COLUMNS)._replace(note=note)


def recent_pace(db: Database, table_id: str, now_ms: int) -> int | None:
    """Rounds an hour, in hundredths, over the rounds that ended in the last hour."""
    since = datetime.fromtimestamp((now_ms - _HOUR_MS) / 1000, UTC)
    source, condition, parameters = matching(db, RoundFilter(table=table_id, since=since))
    query = f"SELECT count(*), coalesce(sum(r.took_ms), 0) FROM {source} WHERE {condition}"
    rounds, took_ms = db.execute(query, parameters).fetchone()
    return _RATIOS["pace"](Counter(rounds=rounds, took_ms=took_ms))
