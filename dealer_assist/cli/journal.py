"""`export`, `verify` and `reindex`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from dealer_assist.cli.csv_locale import CsvLocale, spreadsheet_of

_Journal = Annotated[Path, typer.Option("--db", help="The journal file.")]


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


def export(
    path: _Journal,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="CSV has a row per bet.")
    ] = Format.JSONL,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
    locale: CsvLocale = None,
) -> None:
    """Write the records of the ended rounds to standard output."""
    from dealer_assist.audit.export import write_records
    from dealer_assist.journal.database import open_for_reading
    from dealer_assist.journal.epochs import count_rounds

    as_csv = format == Format.CSV and not as_json
    spreadsheet = spreadsheet_of(locale, as_csv)
    with open_for_reading(path) as db, progress_bar("Exporting", shown=not sys.stdout.isatty()) as advance:
        total = count_rounds(db)
        write_records(db, sys.stdout, as_csv, lambda done: advance(done, total), spreadsheet)


def verify(
    path: _Journal,
    head: Annotated[
        list[str] | None, typer.Option(help="The journal head of a closing report. May be repeated.")
    ] = None,
    key: Annotated[
        list[str] | None, typer.Option(help="The table key of a closing report. May be repeated.")
    ] = None,
    witness: Annotated[
        Path | None,
        typer.Option(help="The floor's journal, or a backup, whose entries and keys this one must hold."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="A line per fault, then the summary.")] = False,
) -> None:
    """Check the journal, and settle every round again. Exits 1 if a fault is found."""
    from dealer_assist.audit import verification
    from dealer_assist.audit.faults import Fault
    from dealer_assist.audit.heads import keys_in
    from dealer_assist.audit.witness import rounds_given_up, witnessed_heads
    from dealer_assist.journal.database import way_to_salvage
    from dealer_assist.wording.formats import counted, printable

    kinds = set[str]()

    def tell(fault: Fault) -> None:
        kinds.add(fault.kind)
        print(fault.model_dump_json() if as_json else printable(str(fault)))

    keys = [each for text in key or () for each in keys_in(text, required=True)]
    heads = [*(head or ()), *keys, *(witnessed_heads(path, witness) if witness else ())]
    with progress_bar("Verifying", shown=True) as advance:
        summary = verification.verify(path, tell, heads, advance)
    checked = f"{summary.entries:,} entries and {counted(summary.rounds, 'round')}"
    given_up = rounds_given_up(path, witness) if witness else {}
    for table, count in () if as_json else given_up.items():
        line = (
            f"The witness has {counted(count, 'round')} of table {table} that a restore or salvage gave up."
        )
        typer.secho(printable(line), fg="yellow", bold=True)
    if as_json:
        print(json.dumps({"ok": not summary.faults, "given_up": given_up} | summary.model_dump()))
    elif summary.faults:
        typer.secho(f"{counted(summary.faults, 'fault')} in {checked}.", fg="red", bold=True)
        if "file" in kinds:
            print(printable(way_to_salvage(path)))
    else:
        for held in summary.held:
            print(printable(f"The journal holds {held}"))
        for table, last in summary.heads.items():
            print(printable(f"Head of table {table}: {last}"))
        for line in summary.key_lines:
            print(printable(line))
        typer.secho(f"No fault in {checked}.", fg="green", bold=True)
        if not summary.held:
            risks = "a cut tail" if summary.is_vouched_for else "a cut tail or a rewrite"
            print(f"To rule out {risks} too, give --head or --witness.")
    raise typer.Exit(1 if summary.faults else 0)


def reindex(path: _Journal) -> None:
    """Rebuild the search tables from the entries. Stop the service first."""
    from dealer_assist.journal.database import open_for_reading, sound_tables
    from dealer_assist.journal.entries import count_entries
    from dealer_assist.journal.search.tables import rebuild_search_tables
    from dealer_assist.journal.store import Store

    # Reading first refuses a path that is no journal, where the store would create one.
    with open_for_reading(path) as db:
        total = count_entries(db)
    with Store(path) as store, store.transaction() as db, progress_bar("Indexing", shown=True) as advance:
        store.require_sound()
        with sound_tables(path):
            rebuild_search_tables(db, lambda done: advance(done, total))
    print(f"The search tables were rebuilt from {total:,} entries.")


@contextmanager
def progress_bar(label: str, shown: bool) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, where that is a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not (shown and sys.stderr.isatty()),
    ) as progress:
        task = progress.add_task(label, total=None)
        # One more keeps the bar alive through the checks that follow the last entry.
        yield lambda done, total: progress.update(task, completed=done, total=total + 1)
