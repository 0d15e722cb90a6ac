"""The reports that add up: by day, shift, table, game, bet and dealer. Currencies are never mixed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from sqlite_utils import Database

from dealer_assist.audit.incident_lists import incidents_in
from dealer_assist.audit.report_model import Cell, Column, Contents, Row, Scope, columns, hundredths
from dealer_assist.journal.search.filters import RoundFilter, matching
from dealer_assist.journal.search.incidents import BUY_IN, BUY_IN_REVERSED, CLOSING
from dealer_assist.journal.search.rounds import dealer_name

_HOUR_MS = 3_600_000
_KEY_COLUMNS = {
    column.key: column
    for column in columns(
        day=("Gaming day", "text"),
        table=("Table", "text"),
        shift=("Shift", "count"),
        game=("Game", "text"),
        bet=("Bet", "text"),
        dealer=("Dealer id", "text"),
        currency=("Currency", "text"),
    )
}
_MONEY_COLUMNS = columns(
    rounds=("Rounds", "count"),
    voids=("Void", "count"),
    wagered=("Wagered", "amount"),
    win=("Win", "amount"),
    drop=("Drop", "amount"),
    hold=("Hold %", "percent"),
    variance=("Tray variance", "amount"),
)
_BET_COLUMNS = columns(
    rounds=("Rounds", "count"),
    placed=("Bets", "count"),
    wagered=("Wagered", "amount"),
    win=("Win", "amount"),
    margin=("Win % of wagered", "percent"),
)
_DEALER_COLUMNS = columns(
    rounds=("Rounds", "count"),
    pace=("Rounds an hour", "rate"),
    errors=("Payout errors caught", "count"),
    error_value=("Their value", "amount"),
    voids=("Void", "count"),
    by_hand=("Entered by hand", "count"),
    corrected=("Corrected", "count"),
)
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

_Sums = dict[tuple[Cell, ...], Counter[str]]  # By the values of the keys, the currency last.


def money_totals(db: Database, scope: Scope, keys: tuple[str, ...]) -> Contents:
    sums: _Sums = defaultdict(Counter)
    _add_rounds(db, scope, keys, sums, wagered="sum(r.wagered)", win="sum(r.win)")
    _add_incidents(db, scope, keys, sums, BUY_IN, drop="sum(amount)")
    _add_incidents(db, scope, keys, sums, BUY_IN_REVERSED, drop="sum(amount)")
    _add_incidents(db, scope, keys, sums, CLOSING, variance="sum(amount)", closings="count(*)")
    return _table(scope, keys, _MONEY_COLUMNS, sums)


def bet_totals(db: Database, scope: Scope) -> Contents:
    source, condition, parameters = matching(db, scope.rounds())
    sums: _Sums = defaultdict(Counter)
    figures = {
        "rounds": "count(*)",
        "placed": "sum(placed)",
        "wagered": "sum(b.wagered)",
        "win": "sum(b.win)",
    }
    rest = f"{source} CROSS JOIN round_bets b ON b.round_id = r.id WHERE {condition}"
    _add(db, sums, ("game", "bet"), figures, rest, parameters)
    contents = _table(scope, ("game", "bet"), _BET_COLUMNS, sums)
    for total in contents.totals:
        total.cells["rounds"] = None  # A round has several bets, so this column does not add up.
    return contents


def dealer_totals(db: Database, scope: Scope) -> Contents:
    sums: _Sums = defaultdict(Counter)
    flagged = {flag: f"sum(instr(r.flags, '{flag}') > 0)" for flag in ("by_hand", "corrected")}
    _add_rounds(db, scope, ("dealer",), sums, took_ms="sum(r.took_ms)", **flagged)
    _add_incidents(
        db, scope, ("dealer",), sums, "wrong_payout", errors="count(*)", error_value="sum(abs(amount))"
    )
    contents = _table(scope, ("dealer",), _DEALER_COLUMNS, sums)
    for row in contents.rows:
        row.cells["name"] = dealer_name(db, str(row.cells["dealer"] or ""))
    return contents._replace(columns=(*columns(name=("Dealer", "text")), *contents.columns))


def recent_pace(db: Database, table_id: str, now_ms: int) -> int | None:
    """Rounds an hour, in hundredths, over the rounds that ended in the last hour."""
    since = datetime.fromtimestamp((now_ms - _HOUR_MS) / 1000, UTC)
    source, condition, parameters = matching(db, RoundFilter(table=table_id, since=since))
    query = f"SELECT count(*), coalesce(sum(r.took_ms), 0) FROM {source} WHERE {condition}"
    rounds, took_ms = db.execute(query, parameters).fetchone()
    return _RATIOS["pace"](Counter(rounds=rounds, took_ms=took_ms))


def _add_rounds(db: Database, scope: Scope, keys: tuple[str, ...], sums: _Sums, **figures: str) -> None:
    source, condition, parameters = matching(db, scope.rounds())
    figures |= {"rounds": "count(*)", "voids": "sum(r.status = 'void')"}
    _add(db, sums, keys, figures, f"{source} WHERE {condition}", parameters)


def _add_incidents(
    db: Database, scope: Scope, keys: tuple[str, ...], sums: _Sums, kind: str, **figures: str
) -> None:
    source, parameters = incidents_in(scope)
    _add(db, sums, keys, figures, f"{source} AND kind = :kind", parameters | {"kind": kind})


def _add(
    db: Database,
    sums: _Sums,
    keys: tuple[str, ...],
    figures: dict[str, str],
    source: str,
    parameters: dict[str, object],
) -> None:
    groups = ", ".join("table_id" if key == "table" else key for key in (*keys, "currency"))
    query = f"SELECT {groups}, {', '.join(figures.values())} FROM {source} GROUP BY {groups}"
    for row in db.execute(query, parameters):
        values = (value or 0 for value in row[len(keys) + 1 :])
        sums[row[: len(keys) + 1]].update(dict(zip(figures, values, strict=True)))


def _table(scope: Scope, keys: tuple[str, ...], figures: tuple[Column, ...], sums: _Sums) -> Contents:
    keys = (*keys, "currency")
    by_currency: dict[Cell, Counter[str]] = defaultdict(Counter)
    rows = []
    for values in sorted(sums, key=lambda values: ["" if value is None else value for value in values]):
        rows.append(_row(scope, dict(zip(keys, values, strict=True)), figures, sums[values]))
        by_currency[values[-1]].update(sums[values])
    totals = [_row(scope, {"currency": currency}, figures, each) for currency, each in by_currency.items()]
    return Contents((*(_KEY_COLUMNS[key] for key in keys), *figures), rows, totals)


def _row(scope: Scope, named: dict[str, Cell], figures: Iterable[Column], sums: Counter[str]) -> Row:
    cells = named | {c.key: _RATIOS[c.key](sums) if c.key in _RATIOS else sums[c.key] for c in figures}
    if "variance" in cells and not sums["closings"]:
        cells["variance"] = None  # No tray was counted, which is not a variance of nothing.
    day = {"first_day": named["day"], "last_day": named["day"]} if "day" in named else {}
    rounds = scope.rounds(**day, **{key: value for key, value in named.items() if key != "day"})
    flags = {key: flag for key, flag in _FLAG_BEHIND.items() if key in cells}
    links = {key: rounds.model_copy(update={"flag": (flag,)}) for key, flag in flags.items()}
    return Row(cells=cells, rounds=rounds, links=links)
