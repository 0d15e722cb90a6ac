"""`ratings` and `rows`."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dealer_assist.cli.csv_locale import CsvLocale, spreadsheet_of
from dealer_assist.cli.journal import progress_bar
from dealer_assist.core.errors import InputError

if TYPE_CHECKING:
    from sqlite_utils import Database

    from dealer_assist.audit.plain_rows import PlainRow
    from dealer_assist.files.csv_output import Spreadsheet
    from dealer_assist.journal.search.ratings import Whose

_Journal = Annotated[Path, typer.Option("--db", help="The journal file: a table's, or the floor's.")]
_Csv = Annotated[bool, typer.Option("--csv", help="For spreadsheets and programs.")]
_DAY = ["%Y-%m-%d"]
_HEADINGS = {
    "player": "Player",
    "table": "Table",
    "day": "Day",
    "sittings": "Sittings",
    "seconds": "Time",
    "rounds": "Rounds",
    "average_ante": "Avg. Ante",
    "wagered": "Wagered",
    "buy_ins": "Buy-ins",
    "net": "Result",
    "theoretical": "Theor. win",
    "decisions_cost": "Decisions",
    "currency": "",
}
_LEGEND = (
    "Result is the player's. Theoretical win is the house's under best play. Decisions: what mistakes cost."
)


class Kind(StrEnum):
    SITTING = "sitting"
    BUY_IN = "buy_in"
    FILL = "fill"
    CREDIT = "credit"
    JACKPOT = "jackpot"


def ratings(
    path: _Journal,
    player: Annotated[str | None, typer.Option(help="Only this player's number.")] = None,
    table: Annotated[str | None, typer.Option(help="Only this table.")] = None,
    first: Annotated[
        datetime | None, typer.Option("--from", formats=_DAY, help="The first gaming day.")
    ] = None,
    last: Annotated[
        datetime | None, typer.Option("--until", formats=_DAY, help="The last gaming day.")
    ] = None,
    by_player: Annotated[
        bool, typer.Option("--by-player", help="A line for each player and currency.")
    ] = False,
    decisions: Annotated[
        bool, typer.Option(help="Weigh each decision against best play. A round takes milliseconds, once.")
    ] = True,
    as_json: Annotated[bool, typer.Option("--json", help="A line for each, for programs.")] = False,
    as_csv: _Csv = False,
    locale: CsvLocale = None,
) -> None:
    """Rate each sitting: time, rounds, stakes, result, theoretical win and what the decisions cost."""
    from dealer_assist.audit.plain_rows import FIGURES, SITTING_FIELDS, figures_of, sitting_row
    from dealer_assist.audit.ratings import Ratings
    from dealer_assist.journal.database import open_for_reading
    from dealer_assist.journal.players import player_for
    from dealer_assist.journal.search.ratings import Whose, numbers_of, sittings_in
    from dealer_assist.registries.players import parse_number

    if first and last and last < first:
        raise InputError("--until: the period ends before it begins")
    spreadsheet = spreadsheet_of(locale, as_csv and not as_json)
    with open_for_reading(path) as db:
        db.execute("BEGIN")  # One snapshot, while the tables deal on.
        holder = player_for(db, parse_number(player), None, datetime.max.date()).number if player else None
        days = (first.date() if first else None, last.date() if last else None)
        whose = Whose(numbers_of(db, holder) if holder else None, *days, table)
        _work_out_edges(db, whose)
        rated = Ratings(db, weighs=decisions, wait_s=None)

        def lines() -> Iterator["PlainRow"]:
            if by_player:
                for (number, _), rating in rated.by(whose, "player").items():
                    yield {"player": number, "sittings": rating.sittings, **figures_of(rating)}
                return
            sittings = list(sittings_in(db, whose))
            with progress_bar("Rating", shown=not (sys.stdout.isatty() and (as_json or as_csv))) as advance:
                for done, sitting in enumerate(sittings):
                    yield from (sitting_row(sitting, rating) for rating in rated.of(sitting, whose))
                    advance(done, len(sittings))

        fields = ["player", "sittings", *FIGURES] if by_player else SITTING_FIELDS
        if as_json or as_csv:
            _write(lines(), fields, as_csv and not as_json, spreadsheet)
        else:
            _show(list(lines()), fields)
    for note in rated.notes:
        print(note, file=sys.stderr)


def rows(
    path: _Journal,
    cursor: Annotated[
        str, typer.Option(help="That of the last row that you have. Without it, all come.")
    ] = "",
    kinds: Annotated[list[Kind] | None, typer.Option("--kind", help="Only these. May be repeated.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="A line for each row. It is the default.")] = False,
    as_csv: _Csv = False,
    locale: CsvLocale = None,
) -> None:
    """Write sittings, buy-ins, fills, credits and jackpots as plain rows for a management system."""
    from dealer_assist.audit.plain_rows import ROW_FIELDS, rows_after, start_at
    from dealer_assist.journal.database import open_for_reading
    from dealer_assist.journal.search.ratings import Whose

    spreadsheet = spreadsheet_of(locale, as_csv and not as_json)
    with open_for_reading(path) as db:
        db.execute("BEGIN")
        start = start_at(db, cursor)
        if start.anew:
            print("This file does not hold that cursor's entry, so all rows come again.", file=sys.stderr)
        if not kinds or Kind.SITTING in kinds:
            _work_out_edges(db, Whose())
        every = (row for group in rows_after(db, start, kinds or list(Kind)) for row in group)
        _write(every, ROW_FIELDS, as_csv and not as_json, spreadsheet)


def _work_out_edges(db: "Database", whose: "Whose") -> None:
    """Once for each set of rules, since the result is kept."""
    from dealer_assist.analysis.cache import has_extra, kept_main_game, main_game
    from dealer_assist.analysis.theory import await_edges, rules_in
    from dealer_assist.audit.ratings import rules_rated
    from dealer_assist.odds.coverage import counts_main_game

    for name in rules_rated(db, whose) if has_extra() else ():
        if counts_main_game((rules := rules_in(db, name)).definition) and not kept_main_game(rules):
            with progress_bar(f"Counting the deals of {rules.definition.title}", shown=True) as advance:
                main_game(rules, advance)
            await_edges(db, [name], wait_s=3600)  # At once, unless the cache folder cannot be written.


def _write(
    lines: Iterable["PlainRow"], fields: Sequence[str], as_csv: bool, spreadsheet: "Spreadsheet | None"
) -> None:
    from dealer_assist.audit.plain_rows import AMOUNTS
    from dealer_assist.files.csv_output import begin_csv

    def cells(line: "PlainRow") -> list[object]:
        return [Decimal(each) if (each := line.get(name)) and name in AMOUNTS else each for name in fields]

    if as_csv:
        begin_csv(sys.stdout, fields, spreadsheet)(map(cells, lines))
    else:
        sys.stdout.writelines(json.dumps(line) + "\n" for line in lines)


def _show(lines: list["PlainRow"], fields: Sequence[str]) -> None:
    """Never folded to the terminal's width, so that no figure is cut."""
    from dealer_assist.audit.plain_rows import AMOUNTS
    from dealer_assist.wording.formats import duration, printable

    def text(name: str, value: str | int | None) -> str:
        if value is None:
            return "-"
        if name == "seconds":
            return duration(int(value) * 1000)
        return f"{Decimal(value):,}" if name in AMOUNTS else printable(str(value))

    if not lines:
        print("No sitting fits. A player is rated once the dealer seats them.")
        return
    names = [name for name in _HEADINGS if name in fields]
    table = [[_HEADINGS[name] for name in names], *([text(n, line[n]) for n in names] for line in lines)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    sides = ["<" if name in ("player", "table", "day", "currency") else ">" for name in names]
    for row in table:
        print("  ".join(map("{:{}{}}".format, row, sides, widths)).rstrip())
    print(_LEGEND)
