"""The search tables against a fresh set, made from the entries in temporary files."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from sqlite_utils import Database

from dealer_assist.audit.faults import Fault
from dealer_assist.journal.database import MIGRATIONS
from dealer_assist.journal.reading import event_or_none, numbered_entries, read_ahead
from dealer_assist.journal.search.tables import LATER_TABLES, SEARCH_TABLES, UNINDEXED_KINDS, index_entry
from dealer_assist.wording.formats import number
from dealer_assist.wording.language import say_counted
from dealer_assist.wording.phrases import Phrase

_KEY_COLUMNS = 4


def search_table_faults(db: Database) -> Iterator[Fault]:
    _shadow_search_tables(db)
    entries = numbered_entries(db, but=UNINDEXED_KINDS)
    for entry_id, entry, event in read_ahead((*each, event_or_none(each[1])) for each in entries):
        if event:
            with suppress(Exception):  # A forged row can hold anything. The replay names it.
                index_entry(db, entry_id, entry, event)
    yield from (Fault(kind="search_table", message=message) for message in _disagreements(db))
    for table in SEARCH_TABLES:
        db.execute(f"DROP TABLE temp.{table}")


def _shadow_search_tables(db: Database) -> None:
    """Empty temporary tables of the same names. From now on this connection indexes into those."""
    for definition in _search_definitions():
        db.execute(definition.replace("CREATE TABLE", "CREATE TEMP TABLE", 1))


@cache
def _search_definitions() -> tuple[str, ...]:
    with Database(memory=True, execute_plugins=False) as blank:
        MIGRATIONS.apply(blank)
        rows = blank.execute("SELECT tbl_name, sql FROM sqlite_schema ORDER BY rowid")
        return tuple(definition for table, definition in rows if table in SEARCH_TABLES and definition)


def _disagreements(db: Database) -> Iterator[str]:
    present = {name for (name,) in db.execute("SELECT name FROM main.sqlite_schema")}
    lacking = set(LATER_TABLES) - present  # Where they are due, the schema's check says so.
    for table in (each for each in SEARCH_TABLES if each not in lacking):
        columns = [name for _, name, *_ in db.execute(f"PRAGMA temp.table_info({table})")]
        missing = list(_lacking(db, table, columns, "temp", "main", _missing))
        counts = {db.execute(f"SELECT count(*) FROM {side}.{table}").fetchone() for side in ("main", "temp")}
        if missing or len(counts) > 1:  # Otherwise there is no room for another row.
            yield from _lacking(db, table, columns, "main", "temp", _surplus)
        yield from missing


def _lacking(
    db: Database, table: str, columns: list[str], here: str, there: str, words: Callable[..., str]
) -> Iterator[str]:
    same = " AND ".join(f"b.{column} IS a.{column}" for column in columns)
    key = ", ".join(f"a.{column}" for column in columns[:_KEY_COLUMNS])
    rows = db.execute(
        f"SELECT {key} FROM {here}.{table} a WHERE NOT EXISTS (SELECT 1 FROM {there}.{table} b WHERE {same})"
    )
    if first := rows.fetchone():
        example = ", ".join(f"{name} {value}" for name, value in zip(columns, first, strict=False))
        yield Phrase.of(words, 1 + sum(1 for _ in rows), table=table, example=example)


def _surplus(count: int, **fields: str) -> str:
    return say_counted(
        "the search table {table} has {count} row that the entries do not give, first: {example}",
        "the search table {table} has {count} rows that the entries do not give, first: {example}",
        count,
        count=number(count),
        **fields,
    )


def _missing(count: int, **fields: str) -> str:
    return say_counted(
        "the search table {table} has {count} row missing, first: {example}",
        "the search table {table} has {count} rows missing, first: {example}",
        count,
        count=number(count),
        **fields,
    )
